"""Presses random keys across every screen, and checks that the app stays sound."""

from collections import Counter
from random import Random

from core.catalog import GAMES
from core.model.record import Record
from tests.support.app import running
from tests.support.terminal import KEYS
from tui.screens.game import GameScreen

_STEERING = ["up", "down", "left", "right", "enter"]
_ANYTHING = [*KEYS, *"abcdefghijklmnopqrstuvwxyz0123456789,?/-é한"]
_SIZES = [(80, 24), (80, 24), (120, 40), (60, 18), (100, 19), (61, 50), (200, 60)]


async def run_monkey(pool, seed, presses):
    """Returns how many presses each kind of screen took."""
    rng, visits, anything = Random(seed), Counter(), sorted(_ANYTHING)
    async with running(pool, animations=True) as monkey:
        monkey.app.action_quit = _stay
        for number in range(presses):
            visits[type(monkey.app.screen).__name__] += 1
            width, height = monkey.app.size
            roll = rng.random()
            if roll < 0.003:
                await monkey.resize(rng.randint(1, 70), rng.randint(1, 20))
                await monkey.type_ahead(rng.choice(anything))
            if roll < 0.01:
                await monkey.resize(*rng.choice(_SIZES))
            elif roll < 0.05:
                await monkey.type_ahead("escape")
            elif roll < 0.06:
                await monkey.type_ahead("x", "y", "a")
            elif roll < 0.16:
                await monkey.click(rng.randrange(width), rng.randrange(height))
            else:
                await monkey.type_ahead(rng.choice(_STEERING if roll < 0.55 else anything))
            assert not monkey.app._exit, f"the app quit on press {number} of seed {seed}"
            _check_game(monkey)
            # Reading all the output would take far longer than making it, so only stretches are.
            if number % 400 == 0:
                monkey.app.written.clear()
                monkey.app.call_later(monkey.app.repaint)
            elif number % 400 == 30:
                await _check_screen(monkey)
        for data in monkey.app.session.store.everything():
            assert Record.from_json(data, GAMES).to_json() == data
    return visits


async def _stay():
    """The monkey finds every way to quit, and must not get out."""


def _check_game(monkey):
    page = monkey.page
    if isinstance(page, GameScreen) and page.game == "chomp" and page.view.steerable:
        assert page.view.position.has(page.view.cursor)
    assert not any("engine failed" in each.message for each in monkey.app._notifications)


async def _check_screen(monkey):
    """What all the small updates have left on the terminal is what a full repaint would draw."""

    def matches():
        drawn = "\n".join(
            line.text.rstrip() for line in monkey.app.screen._compositor.render_strips()
        )
        return drawn == monkey.text

    await monkey.until(matches, seconds=30)

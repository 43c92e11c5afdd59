"""Presses random keys across every screen, and checks that the app stays sound."""

import datetime
import json
import tempfile
from collections import Counter
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path
from random import Random
from unittest.mock import patch

from textual import events

from core.catalog import GAMES
from core.learning.requests import DaysPuzzle, Lessons, PracticeRequest
from core.model.game import IllegalMove
from core.model.players import Computer, Person
from core.model.record import Record
from tests.support.app import game, running
from tests.support.graphics import Emulator
from tests.support.programs import EXAMPLES
from tests.support.terminal import KEYS
from tui.drawing.picture import UNDER_PICTURE
from tui.screens.learn.menu import screen_for
from tui.screens.learn.puzzle import PuzzleScreen
from tui.screens.play.game import GameScreen
from tui.screens.review.screen import ReviewScreen

_STEERING = ["up", "down", "left", "right", "enter"]
_ANYTHING = sorted([*KEYS, *"abcdefghijklmnopqrstuvwxyz0123456789,.<>[]?/-é한"])
_SIZES = [(80, 24), (80, 24), (120, 40), (60, 18), (40, 24), (100, 19), (61, 50), (200, 60)]
_PASTES = [
    "h8 i9 j10",
    "2,2 pass",
    "rrgg:1,0 bbyy",
    "[red]x[/] \x07 \u202e",
    "(;SZ[9]C[a note]LB[aa:long label];B[ee](;W[dd])(;W[ff];B[]))",
    "(;AB[hh][ih][jh]PL[W])(;RU[Renju];B[hh];W[ih])",
]
_LEFT, _RIGHT, _WHEEL_UP, _WHEEL_DOWN = 0, 2, 64, 65
_PRESSES_BETWEEN_LOOKS = 400


class Monkey:
    """Blind keys would seldom get far, so it also plays moves and jumps to the deeper screens."""

    def __init__(self, person, rng):
        self.person, self.app, self.rng = person, person.app, rng
        self.visits = Counter()
        self.app.action_quit = _stay
        self.habits = {
            self.steer: 350,
            self.press_any_key: 250,
            self.press_a_bound_key: 200,
            self.click: 90,
            self.play_a_move: 60,
            self.go_back: 15,
            self.paste: 15,
            self.jump: 10,
            self.resign_and_review: 8,
            self.resize: 4,
            self.shrink: 2,
        }

    async def act(self):
        number = self.visits.total()
        self.visits[type(self.app.screen).__name__] += 1
        await self.rng.choices(list(self.habits), self.habits.values())[0]()
        assert not self.app._exit, f"the app quit on press {number}: {self.app._exception!r}"
        self._check_game()
        # Reading all the output would take far longer than making it, so only stretches are.
        if number % _PRESSES_BETWEEN_LOOKS == 0:
            self.app.written.clear()
            self.app.call_later(self.app.terminal_display.repaint)
        elif number % _PRESSES_BETWEEN_LOOKS == 30:
            await self._check_screen()

    async def steer(self):
        await self.person.type_ahead(self.rng.choice(_STEERING))

    async def press_any_key(self):
        await self.person.type_ahead(self.rng.choice(_ANYTHING))

    async def press_a_bound_key(self):
        """One of the screen's own, as the app's all lead away from it."""
        active = self.app.screen.active_bindings
        if bound := sorted(key for key in active if active[key].node is not self.app):
            self.app.inputs.put_nowait(events.Key(self.rng.choice(bound), None))
        await self.person.type_ahead()

    async def click(self):
        x, y = (self.rng.randint(1, side) for side in self.app.size)
        button = self.rng.choice([*[_LEFT] * 7, _RIGHT, _WHEEL_UP, _WHEEL_DOWN])
        await self.person.type_ahead(f"\x1b[<{button};{x};{y}M\x1b[<{button};{x};{y}m")

    async def play_a_move(self):
        page = self.person.page
        if isinstance(page, PuzzleScreen):
            moves = page.solving.left.solutions
        else:
            moves = _some_moves(page.game or "omok", self.rng)
        await self.person.type_ahead("/", self.rng.choice(moves or ["1,1"]), "enter")

    async def go_back(self):
        await self.person.type_ahead("escape")

    async def paste(self):
        await self.person.type_ahead(f"\x1b[200~{self.rng.choice(_PASTES)}\x1b[201~")

    async def resign_and_review(self):
        await self.person.type_ahead("x", "y", "a")

    async def resize(self):
        await self.person.resize(*self.rng.choice(_SIZES))

    async def shrink(self):
        await self.person.resize(self.rng.randint(1, 70), self.rng.randint(1, 20))
        await self.press_any_key()
        await self.resize()

    async def jump(self):
        opening = self.rng.choice(self.openings(self.rng.choice(list(GAMES))))

        async def go():
            with self.app.complaining():
                await opening(self.app)

        self.app.inputs.put_nowait(events.Callback(go))
        await self.person.type_ahead()

    def openings(self, name):
        record = _some_game(name, self.rng)
        day = datetime.date(2027, 1, self.rng.randint(1, 31))
        request = self.rng.choice(
            [Lessons(name, None), PracticeRequest(name), DaysPuzzle(name, day)]
        )
        link = self.rng.choice(["learn", "practice", "puzzles", "analyze", "history", "stats"])

        async def follow_a_link(app):
            await app.go_home()
            await app.run_action(link, app.screen)

        return [
            follow_a_link,
            lambda app: app.play(record),
            lambda app: app.go(app.analysis(record)),
            lambda app: app.go(ReviewScreen(record, 0)),
            lambda app: app.go(screen_for(request)),
            *self.own_openings(),
        ]

    def own_openings(self):
        """Those that only this machine's own user has."""
        return [game(GAMES["omok"].rules(), "You", f"bot:{EXAMPLES / 'neighbor.py'}")]

    def _check_game(self):
        page = self.person.page
        if isinstance(page, GameScreen) and page.game == "chomp" and page.view.steerable:
            assert page.view.position.has(page.view.cursor)
        assert not any("engine failed" in each.message for each in self.app._notifications)

    async def _check_screen(self):
        """What all the small updates have left on the terminal is what a repaint would draw."""

        def differences():
            with self.app._context():
                strips = self.app.screen._compositor.render_strips()
            wanted = (line.text.replace(UNDER_PICTURE, " ").rstrip() for line in strips)
            rows = zip_longest(self.person.text.split("\n"), wanted)
            return [(shown, right) for shown, right in rows if shown != right]

        try:
            await self.person.until(lambda: not differences(), seconds=30)
        except AssertionError as error:
            error.add_note(f"Rows as shown, and as they should be: {differences()}")
            raise


async def _stay():
    """The monkey finds every way to quit, and must not get out."""


def _some_moves(name, rng):
    if name == "mastermind":
        return ["".join(rng.choices("roygbiv", k=4)) for _ in range(4)]
    return [f"{rng.randint(2, 10)},{rng.randint(2, 10)}" for _ in range(12)]


def _some_game(name, rng):
    record = Record.begin(GAMES[name].rules(), (Person("You"), Computer(2)), rng.randrange(100))
    match = record.match
    for move in _some_moves(name, rng):
        with suppress(IllegalMove):
            match = match.play(move)
    return replace(record, match=match)


async def check_store(store):
    for data in await store.soon(list, store.everything()):
        assert json.loads(json.dumps(Record.from_json(data, GAMES).to_json())) == data


@contextmanager
def _files_confined():
    """Whatever the monkey types for a file's name, the file is in a folder of its own."""
    with tempfile.TemporaryDirectory() as folder:

        def confined(typed):
            return Path(folder, f"file{Path(typed).suffix}")

        with patch("tui.screens.analysis.exchange._path", confined):
            yield


async def run_monkey(pool, seed, presses, graphics=None):
    """Returns how many presses each kind of screen took. `graphics` is kitty or sixel."""
    emulator = graphics and Emulator(graphics, (80, 24))
    with _files_confined():
        async with running(pool, emulator=emulator, animations=True) as person:
            monkey = Monkey(person, Random(seed))
            for _ in range(presses):
                await monkey.act()
            await check_store(person.app.session.store)
    assert not emulator or emulator.picture_bytes
    return monkey.visits

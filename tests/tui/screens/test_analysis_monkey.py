from random import Random

import pytest

from core.catalog import GAMES
from core.games.chomp.rules import Chomp
from core.games.mastermind.rules import Mastermind
from core.games.omok.rules import Omok
from core.model.record import Record
from core.study.study import empty_board
from tests.support.app import running
from tui.screens.analysis.screen import AnalysisScreen
from tui.screens.home import HomeScreen

STEERING = ["up", "down", "left", "right", "enter", "enter", *",.t"]
OTHERS = [*",.{}[]+-;@!*=upefgbw01/", "ctrl+y", "tab", "escape", "delete", "end", "rroy"]
PRESSES = 60


@pytest.mark.parametrize(
    "rules",
    [Omok(7, "renju", swap2=True), Chomp(3, 4, treats=True, origin=0), Mastermind(guesses=3)],
    ids=lambda rules: rules.name,
)
async def test_random_keys_break_nothing(pool, store, rules):
    def opening(app):
        return app.go(app.analysis(empty_board(rules)))

    rng = Random(PRESSES)
    async with running(pool, opening) as monkey:
        for _ in range(PRESSES):
            if isinstance(monkey.page, HomeScreen):
                monkey.app.call_later(opening, monkey.app)
                await monkey.until(lambda: isinstance(monkey.page, AnalysisScreen))
            if (roll := rng.random()) < 0.1:
                await monkey.click(rng.randrange(80), rng.randrange(23))
            else:
                await monkey.type_ahead(rng.choice(STEERING if roll < 0.55 else OTHERS))
            assert not any("engine failed" in each.message for each in monkey.app._notifications)
    for data in store.everything():
        assert Record.from_json(data, GAMES).to_json() == data

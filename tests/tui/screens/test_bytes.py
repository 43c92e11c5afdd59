"""What an arrow key sends at 80x24, in true color."""

import pytest

from core.games.chomp.rules import Chomp
from core.games.mastermind.rules import Mastermind
from core.games.omok.rules import Omok
from core.model.match import Match
from core.model.record import Record
from core.storage.store import HOME, Slot
from tests.support.app import game, running

ON_A_BOARD, ELSEWHERE = 600, 4000
SWEEP = [*["left"] * 9, *["up"] * 6, *["right"] * 9, *["down"] * 6]
DOUBLE_THREE = ["8,6", "1,1", "8,7", "1,3", "6,8", "1,5", "7,8", "1,7"]
FIVE = ["8,4", "1,1", "8,5", "1,3", "8,6", "1,5", "8,7", "1,7", "8,8"]


async def dearest(person, keys):
    return max([await person.bytes_for(key) for key in keys])


@pytest.mark.parametrize(
    ("rules", "moves"),
    [
        (Mastermind(), ["goro", "rrrr"]),
        (Chomp(), []),
        (Chomp(treats=True), []),
        (Omok(), ["8,8", "7,7"]),
        (Omok(rule="renju"), DOUBLE_THREE),
    ],
    ids=["mastermind", "chomp", "treats", "omok", "renju"],
)
async def test_on_a_board(pool, rules, moves):
    async with running(pool, game(rules, "Ada", "Bo", moves)) as ada:
        assert 0 < await dearest(ada, SWEEP) <= ON_A_BOARD


@pytest.mark.parametrize(
    ("link", "keys"),
    [
        ("", ()),
        ("", ("s",)),
        ("", ("ctrl+p",)),
        ("Learn", ()),
        ("Practice", ()),
        ("Daily", ()),
        ("History", ()),
        ("History", ("enter",)),
        ("Stats", ()),
    ],
    ids=["home", "options", "palette", "learn", "practice", "daily", "history", "review", "stats"],
)
async def test_on_any_other_screen(pool, store, link, keys):
    for _ in range(30):
        store.save(Slot({HOME: 0}), Record(Match.start(Omok(), 0, FIVE), ("You", "computer:3")))
    async with running(pool) as you:
        if link:
            await you.click_on(link)
        await you.press(*keys)
        await you.until(
            lambda: not any(w.node.is_attached and w.node is not you.app for w in you.app.workers)
        )
        keys = ["down", "down", "right", "right", "left", "up", "up", "left", "left"]
        assert 0 < await dearest(you, keys) <= ELSEWHERE

"""How often Textual lays a screen out and draws it. Each layout costs milliseconds of a host."""

from collections import Counter

import pytest
from textual._compositor import Compositor

from core.games.chomp.rules import Chomp
from core.games.mastermind.rules import Mastermind
from core.games.omok.rules import Omok
from tests.support.app import game, running

GAMES = {
    "mastermind": game(Mastermind(), "Ada", "Bo", ["goro", "rrrr"]),
    "chomp": game(Chomp(), "Ada", "Bo", ["10,20"]),
    "omok": game(Omok(), "Ada", "Bo", ["8,8"]),
}


@pytest.fixture
def work(monkeypatch):
    counts = Counter()

    def count(kind, name):
        method = getattr(Compositor, name)
        monkeypatch.setattr(
            Compositor, name, lambda *a, **k: counts.update([kind]) or method(*a, **k)
        )

    count("layouts", "_arrange_root")
    count("whole frames", "render_full_update")
    return counts


@pytest.mark.parametrize("opening", [None, *GAMES.values()], ids=["home", *GAMES])
async def test_a_first_screen_is_laid_out_once_and_drawn_once(pool, work, opening):
    async with running(pool, opening):
        assert work == {"layouts": 1, "whole frames": 1}


@pytest.mark.parametrize("opening", [None, *GAMES.values()], ids=["home", *GAMES])
async def test_an_arrow_key_causes_no_layout(pool, work, opening):
    async with running(pool, opening) as ada:
        work.clear()
        for key in ("left", "up", "right", "down"):
            await ada.press(key)
        assert not work


async def test_a_move_causes_no_layout_whether_it_is_steered_or_typed(pool, work):
    async with running(pool, GAMES["omok"]) as ada:
        await ada.press("9,9", "enter")  # The field is mounted when it is first needed.
        work.clear()
        for key in ("up", "up", "enter", *"12,13", "enter"):
            await ada.press(key)
        assert ada.moves == ["8,8", "9,9", "7,9", "12,13"] and not work


async def test_a_help_screen_and_the_way_back_each_take_two_layouts_at_most(pool, work):
    async with running(pool, GAMES["omok"]) as ada:
        for key in ("?", "escape"):
            work.clear()
            await ada.press(key)
            assert max(work.values()) <= 2

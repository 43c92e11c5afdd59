"""The slimmest window, as on a phone."""

import pytest

from core.catalog import GAMES
from core.games.chomp.rules import Chomp
from core.games.mastermind.rules import Mastermind
from core.games.omok.rules import Omok
from core.learning.lessons import read_lessons
from core.learning.requests import Lessons
from tests.support.app import game, running
from tui.screens.learn.menu import screen_for
from tui.screens.learn.puzzle import PuzzleScreen

PHONE = (40, 24)


@pytest.mark.parametrize(
    ("rules", "moves", "last"),
    [
        (Omok(), ["8,4", "1,1", "8,5", "1,3", "8,6", "1,5", "8,7", "1,7"], "8,8"),
        (Chomp(), ["1,2", "2,1"], "1,1"),
        (Mastermind(), ["goro"], "goro"),
    ],
    ids=["omok", "chomp", "mastermind"],
)
async def test_a_game_is_played_to_its_end_with_the_panel_under_the_board(pool, rules, moves, last):
    async with running(pool, game(rules, "Ada", "Bo", moves), size=PHONE) as ada:
        assert ada.page.board.region.bottom == ada.page.query_one("#panel").region.y
        assert "Ada" in ada.words and "Bo" in ada.words and "Esc back" in ada.text
        await ada.press("/", last)
        await ada.sees(f"Move {last}")
        await ada.press("enter")
        await ada.reads(" wins")
        await ada.reads("rematch")


async def test_all_of_a_usual_omok_board_is_in_sight(pool):
    async with running(pool, game(Omok()), size=PHONE) as you:
        assert all(corner in you.text for corner in "┌┐└┘")


@pytest.mark.parametrize("name", GAMES)
async def test_the_wordiest_lesson_can_be_read_to_its_end(pool, name):
    lesson = max(read_lessons(GAMES[name].material), key=lambda each: len(each.steps[0].text))
    async with running(
        pool, lambda app: app.go(screen_for(Lessons(name, lesson))), size=PHONE
    ) as you:
        await you.until(lambda: isinstance(you.page, PuzzleScreen) and you.page.is_mounted)
        await you.reads(" ".join(str(you.page.query_one("#brief").render()).split()))
        assert you.page.board.size.height >= 7


async def test_every_link_at_home_is_in_sight_and_its_screen_shows_the_way_back(pool):
    async with running(pool, size=PHONE) as you:
        for link in ("Learn", "Practice", "Daily", "Analyze", "History", "Stats", "Options"):
            await you.click_on(link)
            await you.sees(f"› {link}")
            await you.click_on("Esc ")
            await you.until(lambda: "›" not in you.text.split("\n")[0])


@pytest.mark.parametrize("name", GAMES)
async def test_the_longest_title_of_a_lesson_leaves_room_for_its_step(pool, name):
    lesson = max(read_lessons(GAMES[name].material), key=lambda each: len(each.title))
    async with running(
        pool, lambda app: app.go(screen_for(Lessons(name, lesson))), size=PHONE
    ) as you:
        await you.until(lambda: f"1 of {len(lesson.steps)}" in you.text.split("\n")[0])
        assert lesson.title in you.text.split("\n")[0]


async def test_both_arrows_of_an_option_can_be_clicked(pool):
    async with running(pool, game(Omok()), size=PHONE) as you:
        await you.press("s")
        await you.click_on("  ›", 2)
        await you.sees("‹ 16")
        await you.click_on("‹")
        await you.sees("‹ 15")


@pytest.mark.parametrize("size", [(39, 24), (40, 23), (59, 18), (60, 17)])
async def test_a_smaller_window_is_told_both_sizes(pool, size):
    async with running(pool, size=size) as you:
        await you.sees("needs 60x18 or 40x24")

"""Lessons, practice, the daily code and pencil marks, as a person meets them."""

import datetime

from core.catalog import GAMES
from core.games.chomp.rules import Chomp
from core.games.mastermind.daily_code import DAILY_CODE
from core.games.mastermind.rules import Mastermind
from core.learning.collection import read_themes
from core.learning.lessons import lesson_named, read_lessons, topic_of
from core.learning.requests import DaysPuzzle, Lessons, PracticeRequest
from core.model.grid import Point
from tests.support.app import game, running
from tui.screens.learn.menu import screen_for
from tui.screens.learn.puzzle import PuzzleScreen


def working_on(request):
    return lambda app: app.go(screen_for(request))


def lesson(game, name):
    return working_on(Lessons(game, lesson_named(read_lessons(GAMES[game].material), name)))


async def go_to(you, request):
    before = you.page
    you.app.call_later(working_on(request), you.app)
    await you.until(lambda: you.page is not before)


async def puzzle_of(you, after=None):
    await you.until(lambda: isinstance(you.page, PuzzleScreen) and you.page.solving is not after)
    await you.painted()
    return you.page.solving


async def test_a_newcomer_takes_the_first_lesson_and_home_shows_how_far_they_are(pool):
    async with running(pool) as you:
        await you.click_on("Take a lesson")
        await you.sees("Exact pegs")
        await you.press("enter")
        await you.reads("Copy the code")
        await you.press("royb", "enter")
        await you.reads("That scores 3 exact, 0 misplaced.")
        await you.press("royg", "enter", "enter")
        await you.sees("2 of 2")
        await you.press("x", "enter")
        await you.reads("Lesson done. Next: Misplaced pegs.")
        await you.press("escape")
        await you.sees("1 of 9 lessons done")
        await you.press("escape")
        assert "New here?" not in await you.sees("lesson 2 of 9")


async def test_a_wrong_move_is_answered_on_the_board_and_then_taken_back(pool):
    async with running(pool, lesson("omok", "open-three"), letters=True) as you:
        start = (await puzzle_of(you)).puzzle.view
        await you.press("9,5", "enter")
        await you.reads("White plays e9 and has two ways to make five.")
        assert you.page.view.position.placed == (*start.placed, Point(9, 5), Point(7, 5))
        await you.press("up")
        assert (you.page.view.position, you.page.view.cursor) == (start, Point(8, 5))
        await you.press("enter")
        await you.until(lambda: len(you.page.view.position.placed) > len(start.placed))
        await you.press("7,9", "enter")
        await you.reads("One end is enough.")


async def test_a_miss_costs_rating_even_if_you_leave(pool):
    async with running(pool, working_on(PracticeRequest("chomp"))) as you:
        first = await puzzle_of(you)
        await you.press(first.puzzle.solutions[0], "enter")
        await you.reads("(+")
        await you.press("enter")
        await puzzle_of(you, after=first)
        rating = (await you.app.session.learner.practice("chomp")).rating
        await you.press("1,1", "enter", "escape", "escape")
        progress = await you.app.session.learner.practice("chomp")
        assert progress.rating < rating and len(progress.waiting) == 1


async def test_a_hint_is_priced_first_and_a_set_ends_in_a_summary(pool):
    async with running(pool, working_on(PracticeRequest("chomp", count=2))) as you:
        first = await puzzle_of(you)
        await you.press("t")
        await you.reads("A hint counts as a miss, and lowers your rating.")
        assert (await you.app.session.learner.practice("chomp")).tried == 0
        await you.press("t", "t", "t")
        await you.reads("Hint 3 of 3")
        await you.press("enter", "enter")
        second = await puzzle_of(you, after=first)
        await you.press(second.best_move, "enter", "enter")
        await you.sees("You solved 1 of 2.")
        await you.click_on("Lesson: The L")
        await puzzle_of(you, after=second)
        await you.press("escape", "escape")
        await you.until(lambda: "Daily" in you.text)


async def test_stats_show_puzzles_themes_and_lessons(pool):
    async with running(pool, working_on(PracticeRequest("mastermind", streak=True))) as you:
        await you.press("/", (await puzzle_of(you)).best_move, "enter", "escape", "escape")
        await you.click_on("Stats")
        text = await you.sees("Puzzles: 1 of 1 solved")
        assert "Best streak 1" in text and "▆ 1 of 1" in text and "Next: Exact pegs" in text


async def test_the_last_lesson_to_be_taken_completes_the_course(pool):
    async with running(pool) as you:
        course = read_lessons(GAMES["chomp"].teaching)
        solved = {each.name: len(each.steps) for each in course} | {"poison": 1}
        await you.app.session.learner.keep(topic_of("chomp"), solved)
        await go_to(you, Lessons("chomp", lesson_named(course, "poison")))
        await puzzle_of(you)
        await you.press("x", "enter")
        await you.reads("The reply is")
        await you.press("x", "enter")
        await you.reads("Course complete")


async def test_a_wrong_guess_in_a_lesson_keeps_its_row(pool):
    async with running(pool, lesson("mastermind", "exact")) as you:
        await puzzle_of(you)
        for guess in ("yyyy", "oooo", "royb", "bbbb"):
            await you.press(guess, "enter")
            await you.until(lambda: you.page.view.steerable)
        await you.press("r")
        assert [str(guess) for guess, _ in you.page.view.position.rows][-1:] == ["bbbb"]


async def test_the_calendar_shows_a_month_and_shares_a_day(pool):
    day = datetime.date(2026, 12, 21)
    async with running(pool, working_on(DaysPuzzle("chomp", day))) as you:
        solving = await puzzle_of(you)
        await you.press("1,1", "enter")
        await you.press(solving.best_move, "enter", "escape")
        rows = (await you.sees("··●·")).splitlines()
        (y,) = (y for y, row in enumerate(rows) if "··●·" in row)
        assert rows[y - 1][rows[y].index("··●·") :].split()[0] == "21"
        await you.press("=")
        assert you.app.clipboard.splitlines() == [
            "Parlour dailies 2026-12-21",
            "Chomp puzzle: solved in 2 tries, no hints",
            "❌🟩",
        ]
        await you.press("[")
        await you.click_on(" 17 ", offset=1)
        await you.sees("Tuesday, 17 November 2026")


async def test_your_own_blunder_comes_back_as_a_puzzle(pool):
    lost = game(Chomp(3, 3), moves=["1,2", "2,1"], second="computer:1")
    async with running(pool, lost) as you:
        await you.press("1,1", "enter")
        await you.reads("Accuracy")
        await go_to(you, PracticeRequest("chomp"))
        first = await puzzle_of(you)
        await you.press(first.puzzle.solutions[0], "enter", "enter")
        await you.reads("a game of yours, in which you played 1,2.")
        await you.press("3,3", "enter")
        await you.until(lambda: len(you.page.view.position.cells()) < 8)
        await you.press("2,2", "enter")
        await you.reads("Solved: 2,2")


async def test_each_result_of_a_visit_is_printed_at_the_end(pool):
    day = datetime.date(2026, 12, 21)
    async with running(pool) as you:
        for name in ("chomp", "mastermind", "chomp"):
            await go_to(you, DaysPuzzle(name, day))
            solving = await puzzle_of(you)
            if not solving.attempt.over:
                await you.press("/", solving.puzzle.solutions[0], "enter")
        assert [line.split()[1] for line in you.app.session.farewell] == ["Chomp", "Mastermind"]


async def test_a_long_title_leaves_room_for_the_count(pool):
    async with running(pool, lesson("mastermind", "probes"), size=(60, 18)) as you:
        await you.sees("1 of 3")


async def test_each_theme_has_one_line(pool):
    async with running(pool) as you:
        await you.click_on("Practice")
        for spec in GAMES.values():
            for theme in read_themes(spec.teaching).values():
                await you.sees(theme.meaning)
            await you.press("right")


async def test_the_daily_code_gives_a_grid_and_a_streak(pool):
    (code,) = DAILY_CODE.match_on(datetime.date.today(), "").moves
    async with running(pool) as you:
        await you.click_on("Daily")
        await you.sees("not broken yet")
        await you.press("enter", code, "enter")
        await you.reads("Daily streak 1")
        assert you.words.count("in 1 guess") == 1
        assert "n another code" in you.text and "next:" not in you.text
        await you.press("enter")
        assert you.app.clipboard.splitlines()[1:] == ["🟩🟩🟩🟩"]
        await you.press("escape")
        await you.sees("daily streak 1")
        await you.click_on("Daily")
        await you.sees("broken in 1 guess")


async def test_pencil_marks_are_saved_with_the_game_and_are_no_assistance(pool, store):
    async with running(pool, game(Mastermind())) as you:
        await you.press("m", "ro", "gg", "right", "y", "right", "b", "backspace", "enter")
        await you.click_on("Slot 4 ", offset=len("Slot 4 × × y g "))
        await you.press("royg", "enter")
        assert you.moves == ["royg"]
    (saved,) = store.everything()
    assert (saved["table"]["pencil"], saved["assisted"]) == (["roG", "y", "", "", "b"], False)
    async with running(pool) as you:
        await you.press("enter")
        await you.reads("Code × × y G b i v Slot 1 × × × g b i v")

"""Review, history, stats and puzzles."""

import datetime
import re

import pytest

from core.games.chomp.rules import Chomp
from core.games.mastermind.rules import Mastermind
from core.games.omok.rules import Omok
from core.model.match import Match
from core.model.record import Record
from core.progress.stats import Stats
from core.storage.store import HOME, Slot
from tests.support.app import game, running
from tui.drawing.terminal import Terminal
from tui.drawing.theme import Look
from tui.screens.history.stats_charts import rating_chart
from tui.screens.learn.dailies import PuzzlesScreen

# The first bite throws away the win at 2,3, and the second player never lets go.
THROWN = ["2,2", "1,4", "3,1", "1,3", "2,1", "1,2", "1,1"]


def keep(store, rules, moves, rival="computer:3"):
    store.save(Slot({HOME: 0}), Record(Match.start(rules, 0, moves), ("You", rival)))


async def test_a_review_names_the_blunder_and_does_not_blame_lost_moves(pool):
    async with running(pool, game(Chomp(3, 4), "Ada", "Bo", THROWN)) as ada:
        await ada.press("a")
        await ada.sees("Review")
        await ada.press("right")
        await ada.reads("Blunder gave up a sure win")
        await ada.reads("Better: 2,3")
        assert "★" in ada.text
        await ada.until(lambda: "to judge" not in ada.text)
        await ada.reads("Ada 1 blunder")
        await ada.press("right", "right")
        assert "Move 3 of 7" in ada.words and "Blunder" not in ada.words
        await ada.press("up")
        assert "Move 1 of 7" in ada.words


async def test_a_low_panel_has_room_for_both_players_and_the_verdict(pool):
    async with running(pool, game(Chomp(), "Ada", "Bo", ["5,5", "1,1"])) as ada:
        await ada.press("a")
        await ada.press("right")
        await ada.reads("hard to see")
        assert "Better: 7,11" in ada.words and "Move 1 of 2 Ada: 5,5" in ada.words
        assert re.search("Ada +1 blunder", ada.text) and re.search("Bo +1 blunder", ada.text)


async def test_trying_again_leaves_the_original_and_comes_back_to_the_review(pool, store):
    keep(store, Chomp(3, 4), THROWN)
    async with running(pool) as you:
        await you.click_on("History")
        await you.press("enter", "right", "right", "right", "f", "enter")
        assert you.moves[:2] == THROWN[:2] and "assisted" in await you.sees("Parlour › Chomp  ")
        await you.press("escape")
        await you.reads("Move 3 of 7")
    original, retried = store.everything()
    assert original["moves"] == THROWN and retried["players"] == ["You", "computer:3"]


async def test_a_mastermind_review_has_only_words_that_a_beginner_knows(pool):
    moves = ["gggo", "gggg", "gggg", "gggo"]
    async with running(pool, game(Mastermind(), "Ada", "Bo", moves)) as ada:
        await ada.press("a", "right")
        await ada.reads("The feedback told more than it usually would.")
        assert not re.search(r"(?i)luck|bits|skill", ada.words) and "the better guess" in ada.text
        await ada.press("right")
        await ada.reads("It repeats guess 1")
        assert "by force" not in ada.words
        await ada.press("d")
        await ada.reads("A guess of one color counts that color.")


async def test_a_review_waits_for_the_end(pool):
    async with running(pool, game(Mastermind())) as you:
        await you.press("a")
        await you.reads("The review opens once the game is over.")


async def test_history_filters_and_deletes(pool, store):
    keep(store, Chomp(3, 4), THROWN)
    keep(store, Omok(), ["8,8"], rival="Bo")
    async with running(pool) as you:
        await you.click_on("History")
        assert "You v Bo" in await you.sees("You v Puddle")
        await you.press("tab")
        await you.sees("No games here yet.")
        await you.press("tab", "right", "right")
        assert "You v Bo" not in await you.sees("You v Puddle")
        await you.press("delete", "n", "delete", "y")
    assert [each["game"] for each in store.everything()] == ["omok"]


async def test_history_reads_on_as_you_scroll(pool, store):
    for number in range(450):
        keep(store, Omok(), [], rival=f"rival {number}")
    async with running(pool) as you:
        await you.click_on("History")
        await you.sees("rival 449")
        await you.press("end")
        await you.sees("rival 0 ")


async def test_stats_name_the_next_opponent_and_start_that_game(pool, store):
    for _ in range(6):
        keep(store, Chomp(1, 2), ["1,2", "1,1"], rival="computer:4")
    async with running(pool) as you:
        await you.click_on("Stats")
        await you.press("right")
        assert "Next on the ladder: Bramble the bear, level 5." in await you.sees("6-0-0")
        await you.press("enter")
        assert you.page.snapshot.players[1].level == 5


async def test_a_puzzle_counts_tries_and_gives_a_line_to_share(pool):
    day = datetime.date(2026, 12, 21)
    async with running(pool, lambda app: app.go(PuzzlesScreen("chomp", day))) as you:
        await you.press("enter")
        await you.sees("Chomp › Daily puzzle")
        puzzle = you.page.solving.puzzle
        wrong = next(c for c in puzzle.match.position.cells()[1:] if str(c) not in puzzle.solutions)
        await you.press(
            str(wrong), "enter", "99,99", "enter", puzzle.solutions[0], "enter", "enter"
        )
        assert you.app.clipboard == "Parlour Chomp 2026-12-21: solved in 2 tries, no hints [xO]"
        await you.press("escape")
        await you.sees("solved in 2 tries")


def omok_puzzle(pool):
    """Win in 3, starting with 5,12."""
    day = datetime.date(2026, 12, 22)
    return running(pool, lambda app: app.go(PuzzlesScreen("omok", day)))


async def test_a_win_in_three_is_played_out_and_a_later_slip_costs_a_try(pool):
    async with omok_puzzle(pool) as you:
        await you.press("enter")
        await you.sees("Win in 3")
        await you.press("5,12", "enter")
        await you.reads("Now win in 2.")
        await you.press("15,15", "enter")
        await you.reads("Not 15,15. Try again.")
        await you.press(you.page.solving.left.solutions[0], "enter")
        await you.reads("Now win in 1.")
        await you.press("t")
        await you.reads("Look for a line that lacks one stone.")
        await you.press(you.page.solving.left.solutions[0], "enter", "enter")
        await you.reads("You won with 5,12")
        assert you.page.view.position.five
        assert you.app.clipboard == "Parlour Omok 2026-12-22: solved in 2 tries, with a hint [xO]"


async def test_giving_up_halfway_shows_the_rest_of_the_win(pool):
    async with omok_puzzle(pool) as you:
        await you.press("enter")
        await you.sees("Win in 3")
        await you.press("5,12", "enter")
        await you.reads("Now win in 2.")
        await you.press("x", "y", "enter")
        await you.reads(f"The answer: {you.page.solving.left.solutions[0]}")
        assert you.app.clipboard == "Parlour Omok 2026-12-22: gave up [-]"


@pytest.mark.parametrize("ratings", [[1040], [1040, 1040], [1040, 1003, 1121, 1087]])
def test_the_rating_charts_labels_are_its_highest_and_lowest_ratings(ratings):
    _, *rows = rating_chart(Stats(ratings=ratings), 40, 8, Look.of("evening", Terminal()))
    labels = {int(row[0].text): row[1:] for row in rows if row[0].text.strip()}
    assert set(labels) == {min(ratings), max(ratings)}
    for label, row in labels.items():  # The bars that reach a label are those of at least as much.
        assert [span.text == "█" for span in row[::4]] == [each >= label for each in ratings]

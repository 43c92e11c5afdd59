"""The ladder, the card at the end of a game, and the review's summary and exercises."""

import asyncio
import re

import pytest

from core.engines import Engines
from core.games.chomp.rules import Chomp
from core.games.mastermind.rules import Mastermind
from core.games.omok.rules import Omok
from core.model.grid import Point
from core.model.match import Match
from core.model.players import Computer, Person
from core.model.record import Record
from core.progress.ladder import OPPONENTS
from core.storage.store import HOME, Slot
from tests.support.app import game, running
from tui.drawing.portraits import portrait
from tui.drawing.terminal import Depth, Terminal
from tui.drawing.theme import Look
from tui.flags.common import NewGame
from tui.screens.review.screen import ReviewScreen
from tui.settings.preferences import Preferences, Setup

# The first bite throws away the win at 2,3, and the second player never lets go.
THROWN = ["2,2", "1,4", "3,1", "1,3", "2,1", "1,2", "1,1"]


@pytest.mark.parametrize("depth", [Depth.TRUE, Depth.NONE])
def test_every_opponent_has_a_face_of_its_own(depth):
    look = Look.of("evening", Terminal(depth))
    faces = {str(portrait(each.animal, None, look).rows) for each in OPPONENTS.values()}
    assert len(faces) == 8


async def test_a_review_may_be_closed_before_it_is_first_drawn(pool):
    record = Record(Match.start(Chomp(3, 4), 0, THROWN), ("Ada", "Bo"))

    async def open_and_leave(app):
        await app.go(review := ReviewScreen(record, None))
        refit = []
        review.call_after_refresh = refit.append
        review.on_resize()
        await app.go_home()
        while review.children:  # noqa: ASYNC110
            await asyncio.sleep(0)
        refit[0]()

    async with running(pool) as you:
        with you.app._context():
            await open_and_leave(you.app)
        await you.sees("History")


def test_a_new_best_moves_the_setup_up_once_and_the_cookie_with_it():
    start = Preferences()
    assert start.setup("chomp") == (Chomp(3, 5), (Person("You"), Computer(1)))
    climbed = start.having_beaten("chomp", 1)
    assert climbed.setup("chomp") == (Chomp(4, 6), (Person("You"), Computer(2)))
    back_down = climbed.remembering(start.setup("chomp"))
    assert back_down.having_beaten("chomp", 1).setup("chomp").level == 1


def test_climbing_keeps_chosen_options_and_seats():
    chosen = Preferences().remembering(Setup(Chomp(9, 9), (Computer(3), Person("Ada"))))
    moved = chosen.having_beaten("chomp", 3).setup("chomp")
    assert moved == (Chomp(9, 9), (Computer(4), Person("Ada")))
    assert chosen.having_beaten("chomp", 2).setup("chomp").level == 3


def test_knowing_the_secret_is_assistance_only_for_the_breaker():
    assert NewGame(Mastermind(), setup=("goro",)).begin("Ada").assisted
    assert NewGame(Mastermind(), sees_all=True).begin("Ada").assisted
    assert not NewGame(Mastermind(), ("computer", None), setup=("goro",)).begin("Ada").assisted


async def test_a_win_is_summed_up_and_leads_to_the_next_opponent(pool):
    async with running(
        pool, game(Chomp(3, 5), "You", "computer:1", ["2,2", "3,1", "1,3", "2,1"])
    ) as you:
        await you.reads("Pip")
        await you.press("1,2", "enter")
        await you.reads("Decided by move")
        for words in ("You win", "You beat Pip!", "Rating 1000 → 1019", "Accuracy"):
            assert words in you.words
        assert "> next: Clover" in you.words and "n rematch" in you.text
        await you.press(">")
        await you.reads("Clover")
        assert you.page.snapshot.players[1] == Computer(2)


async def test_a_code_broken_too_slowly_does_not_beat_the_maker(pool):
    slow = ["rrrr", "oooo", "yyyy", "gggg", "bbbb", "iiii"]
    secret = Record.begin(Mastermind(), (Person("You"), Computer(8)), seed=1).match.moves[0]
    async with running(pool, game(Mastermind(), "You", "computer:8", slow)) as you:
        await you.reads("Onyx dares you to break the code in 6 guesses.")
        await you.press(secret, "enter")
        await you.reads("The dare was to break the code in 6 guesses.")
        await you.reads("Decided by guess")
        assert "You beat" not in you.words and "dares" not in you.words
        await you.press("a")
        assert not re.search(r"  Onyx *$", await you.sees("Decided by"), re.MULTILINE)


async def test_home_offers_the_opponent_after_the_best_one_beaten(pool, store):
    won = Match.start(Chomp(1, 2), 0, ["1,2", "1,1"])
    store.save(Slot({HOME: 0}), Record(won, ("You", "computer:2")))
    async with running(pool) as you:
        assert (await you.sees("next: level 3 · 5x7")).count("next: level 1") == 2


async def test_continue_is_lit_as_any_other_link_is(pool, store):
    store.save(Slot({HOME: 0}), Record(Match.start(Omok(), 0, ["8,8"]), ("You", "Bo")))
    async with running(pool) as you:
        await you.sees("Continue")
        lit = you.page.focused.rich_style
        await you.press("down")
        assert you.page.focused.rich_style.color == lit.color


async def test_a_review_opens_on_its_summary_and_is_not_worked_out_twice(pool, monkeypatch):
    async with running(pool, game(Chomp(3, 4), "Ada", "Bo", THROWN)) as ada:
        await ada.reads("Accuracy Ada 0%, Bo 100%")
    monkeypatch.delattr(Engines, "judge")
    async with running(pool, game(Chomp(3, 4), "Ada", "Bo", THROWN)) as ada:
        await ada.press("a")
        await ada.reads("Decided by move 1 Ada: 2,2??")
        assert "Accuracy" in ada.words and "2,3" not in ada.words
        view = ada.page.view
        assert view.position == Match.start(Chomp(3, 4), 1, THROWN[:1]).position
        assert [mark.point for mark in view.marks] == [Point(1, 4)] and not view.advice


async def test_the_better_move_can_be_tried_before_it_is_shown(pool):
    async with running(pool, game(Chomp(3, 4), "Ada", "Bo", THROWN)) as ada:
        await ada.reads("Decided by")
        await ada.press("a", "t")
        await ada.reads("Ada played 2,2 here. Find a better move.")
        await ada.press("3,1", "enter")
        await ada.reads("Not 3,1. Try again. Lets Bo win by biting 2,4")
        assert [mark.point for mark in ada.page.view.marks] == [Point(2, 4)]
        await ada.press("2,3", "enter")
        await ada.reads("That's it!")
        assert "Enter done" in ada.words
        await ada.press("enter")
        await ada.reads("Accuracy")


async def test_a_slip_beyond_a_person_is_retried_by_punishing_it(pool):
    lost = ["5,9", "3,6", "2,9", "3,1", "1,1"]
    async with running(pool) as you:
        record = Record(Match.start(Chomp(6, 9), 0, lost), ("You", "Bo"))
        with you.app._context():
            await you.app.go(ReviewScreen(record, 0))
        await you.reads("Decided by move 3")
        assert "decided ▴" in you.words and "3,1" not in str(you.page.view.marks)
        await you.press("t")
        await you.reads("You played 2,9. Take the other side, and find the reply that punishes it.")
        await you.press("4,1", "enter")
        await you.reads("Not 4,1.")
        await you.press("3,1", "enter")
        await you.reads("That's it!")
        await you.reads("3,1: Leaves a two-row step.")
        assert you.page.view.advice[0] == "3,1" and "1-6 on the board: how it goes on" in you.words


async def test_a_slip_has_its_lines_on_the_board_and_its_lesson_a_key_away(pool):
    async with running(pool, game(Chomp(3, 4), "Ada", "Bo", THROWN)) as ada:
        await ada.reads("Decided by")
        await ada.press("a", "right")
        await ada.reads("1-6 on the board: the punishment")
        assert ada.page.view.advice[:2] == ("2,2", "1,4")
        await ada.press(">")
        await ada.reads("show the move played")
        assert ada.page.view.position == Match.start(Chomp(3, 4), 1, ["2,3"]).position
        for opener in ("ReviewScreen", "GameScreen"):
            await ada.press("e")
            await ada.reads("Make the arms equal")
            await ada.press("escape")
            await ada.until(lambda opener=opener: type(ada.page).__name__ == opener)
            if opener == "ReviewScreen":
                await ada.press("escape")
                await ada.reads("Decided by")


async def test_the_move_list_numbers_moves_as_the_review_does(pool):
    moves = ["8,8", "1,1", "8,9", "1,3", "8,10", "1,5", "8,11", "1,7", "8,12"]
    async with running(pool, game(Omok(), "Ada", "Bo", moves), size=(120, 40)) as ada:
        assert re.search(r"1\. 8,8 +1,1.*\n.*3\. 8,9 +1,3", ada.text)
        await ada.press("a", "right", "right", "right")
        await ada.reads("Move 3 of 9 Ada: 8,9")


async def test_the_aids_belong_to_one_game(pool):
    async with running(pool, game(Chomp(3, 4))) as you:
        await you.press("e")
        await you.sees("assisted")
        await you.press("n")
        assert not (you.page.view.aids or you.page.snapshot.assisted)

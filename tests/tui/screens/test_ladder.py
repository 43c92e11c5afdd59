"""The ladder's screen, the place on it, and what the opponents say."""

import datetime
from dataclasses import replace

import pytest

from core.catalog import GAMES
from core.games.chomp.rules import POISON, Chomp
from core.games.mastermind.rules import Mastermind
from core.games.omok.rules import Omok
from core.learning.lessons import read_lessons
from core.model.match import Match
from core.model.players import LEVELS, Computer, Person
from core.model.record import Record
from core.storage.store import HOME, Slot
from tests.support.app import game, running
from tui.drawing.portraits import Mood, portrait
from tui.drawing.prose import wrapped
from tui.drawing.terminal import Depth, Terminal
from tui.drawing.theme import Look
from tui.flags.common import NewGame
from tui.games.chomp.view import ChompView
from tui.screens.destinations import DESTINATIONS
from tui.settings.preferences import Setup
from tui.words.voices import voices

ONE_BITE_FROM_BEATING_ONYX = game(Chomp(), "You", "computer:8", ["1,3", "2,1"])


def win_against(store, rival):
    won = Match.start(Chomp(1, 2), 0, ["1,2", "1,1"])
    store.save(Slot({HOME: 0}), Record(won, ("You", rival)))


def test_every_line_is_said_by_one_opponent_and_fits_its_box():
    kinds = [kind for kind in voices()[1].__struct_fields__ if kind != "about"]
    said = [line for voice in voices().values() for kind in kinds for line in getattr(voice, kind)]
    assert len(set(said)) == len(said)
    shown = [f'"{line}"' for line in said] + [voice.about for voice in voices().values()]
    assert [line for line in shown if len(wrapped(line, 20)) > 3] == []


@pytest.mark.parametrize("depth", [Depth.TRUE, Depth.NONE])
def test_each_mood_has_its_own_face(depth):
    look = Look.of("evening", Terminal(depth))
    assert len({str(portrait("owl", None, look, mood).rows) for mood in Mood}) == len(Mood)


@pytest.mark.parametrize("spec", GAMES.values(), ids=GAMES)
def test_each_level_names_a_lesson_that_exists(spec):
    known = {lesson.name for lesson in read_lessons(spec.teaching)}
    assert {spec.ladder.lessons[level] for level in LEVELS} <= known


@pytest.mark.parametrize(
    ("rules", "moves", "seat"),
    [
        (Omok(), "8,8 1,1 8,9 1,3 8,10", None),  # To remark on a threat would be a hint.
        (Omok(), "8,8 1,1 8,9 1,3 8,10 1,5", None),  # And so it would on one that is overlooked.
        (Omok(), "8,8 1,1 8,9 1,3 8,10 8,11", 1),
        (Chomp(4, 6), "4,6", None),
        (Chomp(4, 6), "4,6 2,2", 1),
        (Mastermind(), "goro rbbb goob", 0),
        (Mastermind(), "goro rbbb yyyy", 1),
    ],
)
def test_a_highlight_is_something_that_both_have_seen(rules, moves, seat):
    before, after = Match.start(rules, 0, moves.split()).positions[-2:]
    assert GAMES[rules.name].ladder.highlight(before, after) == seat


async def test_other_ways_to_play_leave_the_climb_as_it_was(pool, store):
    win_against(store, "computer:3")
    async with running(pool, lambda app: app.begin(NewGame(Chomp()).begin("You"))) as you:
        await you.press("escape")
        for key, rules, rival in (
            ("f", Chomp(6, 9), Person("Guest")),
            ("m", Chomp(6, 9, treats=True), Computer(4)),
            ("1", None, None),
        ):
            assert "★★★····· Mitten" in await you.sees("next: level 4 · 6x9")
            await you.press("#")
            assert (await you.sees("Lesson: Two rows")).count("★ beaten") == 3
            await you.press(key)
            if rules:
                assert (you.page.snapshot.rules, you.page.snapshot.players[1]) == (rules, rival)
                await you.press("escape")
        await you.sees("Play Pip")
        await you.press("enter", "escape", "ctrl+p", "stats", "enter")
        await you.sees("Mitten the cat, level 4")


async def test_a_deleted_game_stays_climbed(pool):
    async with running(pool, beaten={"mastermind": 8}) as you:
        await you.click_on("Ladder ★")
        await you.sees("Champion of Mastermind")


async def test_the_card_of_a_code_maker_says_so(pool):
    async with running(pool) as you:
        await you.press("s", *["down"] * 4, "right", "down", "home", "escape")
        assert "Break the secret code" not in await you.sees("Make a code for Pip")
        await you.press("enter")
        assert you.page.snapshot.players == (Computer(1), Person("You"))


async def test_friends_keep_a_running_score_as_they_change_sides(pool):
    async with running(pool, game(Chomp(2, 2), "Ada", "Bo")) as both:
        for score in ("Ada 0, Bo 1", "Bo 1, Ada 1", "Ada 1, Bo 2"):
            await both.press("x", "y")
            await both.reads(f"Games won {score}")
            await both.press("n")


async def test_an_opponent_has_a_new_line_each_time_and_one_first_defeat(pool):
    onyx, start = voices()[8], slice(12)  # A whole line wraps around the face.
    async with running(pool, ONE_BITE_FROM_BEATING_ONYX) as you:
        await you.reads(onyx.greeting[0][start])
        await you.press("1,2", "enter")
        await you.reads("Chomp champion")
        await you.reads(onyx.outdone[0][start])
        with you.app._context():
            await ONE_BITE_FROM_BEATING_ONYX(you.app)
        await you.reads(onyx.greeting[1][start])
        await you.press("1,2", "enter")
        await you.reads("Rating")
        assert onyx.lost[1][start] in you.words and "champion" not in you.words


async def test_an_opponent_reacts_to_a_block(pool):
    moves = ["1,1", "8,8", "1,3", "8,9", "1,5", "8,10"]
    async with running(pool, game(Omok(), "You", "computer:1", moves)) as you:
        await you.reads("Hatched on Tuesday.")  # Its three goes unmentioned.
        await you.press("8,11", "enter")
        await you.reads("Eep!")


async def test_a_missed_dare_is_decided_by_a_wasted_guess_and_not_by_a_good_one(pool):
    slow = Match.start(Mastermind(3, 5), 0, ["rby", *["rrr"] * 7, "oro", "rby"])
    async with running(pool, lambda app: app.play(Record(slow, ("You", "computer:2")))) as you:
        await you.reads("It repeats guess 1")
        await you.press("t")
        await you.reads("You played RRR here. Find a better move.")


async def test_the_maker_of_a_code_is_offered_no_retry_and_no_easier_opponent(pool):
    broken = game(Mastermind(3, 5), "computer:2", "You", ["roy", "bby", "ory", "roy"])
    async with running(pool, broken) as you:
        await you.reads("Decided by")
        assert not any(word in you.words for word in ("retry", "lesson", "easier"))


async def test_a_loss_offers_the_move_its_lesson_and_an_easier_opponent(pool):
    thrown = ["2,2", "1,4", "3,1", "1,3", "2,1", "1,2", "1,1"]
    async with running(pool, game(Chomp(3, 4), "You", "computer:2", thrown)) as you:
        await you.reads("t retry move 1 e lesson:")
        assert "< easier: Pip" in you.words and "next" not in you.words
        await you.press("t")
        await you.reads("Find")
        await you.press("escape", "<")
        assert you.page.snapshot.players[1] == Computer(1)


async def test_history_names_opponents_missed_dares_and_the_daily(pool, store):
    slow = Match.start(Mastermind(), 0, ["goro", *["rrrr"] * 9, "goro"])
    store.save(Slot({HOME: 0}), Record(slow, ("You", "computer:8")))
    daily = Record(slow, ("You", "computer:4"))
    daily = replace(daily, table=type(daily.table)(daily=datetime.date(2026, 5, 3)))
    store.save(Slot({HOME: 0}), daily)
    async with running(pool) as you:
        await you.click_on("History")
        rows = (await you.sees("You v Onyx")).splitlines()
        assert next(row for row in rows if "Onyx" in row).endswith("missed dare")
        assert next(row for row in rows if "Daily code, 2026-05-03" in row).endswith("won")
        await you.press("/", "onyx")
        await you.sees("1 to 1 of 1")


def test_the_daily_code_is_no_step_up_the_ladder(store):
    quick = Record(Match.start(Mastermind(), 0, ["goro", "goro"]), ("You", "computer:4"))
    today = type(quick.table)(daily=datetime.date(2026, 5, 3))
    for record, beaten in ((replace(quick, table=today), 0), (quick, 4)):
        store.save(Slot({HOME: 0}), record)
        assert store.totals(HOME, "mastermind", GAMES["mastermind"].stats).beaten == beaten


async def test_the_palette_leads_to_every_screen_of_home(pool):
    async with running(pool) as you:
        await you.sees("Today's code and 3 puzzles are waiting.")
        for name, screen in DESTINATIONS.items():
            await you.press("ctrl+p", name, "enter")
            with you.app._context():
                kind = type(screen(you.app.session, "omok"))
            await you.until(lambda kind=kind: isinstance(you.page, kind))


def test_chomps_cursor_is_not_left_on_the_poison():
    match = Match.start(Chomp(3, 2), 0, ["2,2", "1,2"])
    view = ChompView(match.positions[1])
    view.go_to(match.position.last_bite)
    view.show(match.position)
    assert view.cursor != POISON


async def test_a_first_win_under_a_wide_board_leaves_the_rating_in_sight(pool):
    async with running(pool, ONE_BITE_FROM_BEATING_ONYX) as you:
        await you.press("1,2", "enter")
        await you.reads("Chomp champion")
        await you.reads("Accuracy")
        await you.until(lambda: not you.page.query_one("#facts").max_scroll_y)
        assert "Rating 1000" in await you.painted() and "You win" in you.text
        assert you.page.query_one("#facts").size.width > 40  # Although a move was typed.


async def test_a_win_on_a_small_cookie_climbs_nothing_and_takes_no_step_away(pool):
    async with running(pool, game(Chomp(1, 5), second="computer:8")) as you:
        win_against(you.app.session.store, "computer:3")  # Stored games stay as they were counted.
        await you.press("1,2", "enter")
        await you.reads("No step up the ladder: Onyx's own game is 10x20.")
        await you.reads("Rating")
        assert "champion" not in you.words and voices()[8].outdone[0] not in you.words
        assert (await you.app.session.stats("chomp")).beaten == 3


@pytest.mark.parametrize(
    ("rules", "seat", "is_off"),
    [
        (Chomp(20, 10), 0, False),
        (Chomp(9, 20), 1, True),
        (Omok(), 1, False),
        (Omok(9), 0, True),
        (Mastermind(5, 8, guesses=6), 0, False),
        (Mastermind(4, 8), 0, True),
        (Mastermind(5, 8), 1, False),
        (Mastermind(5, 8, guesses=1), 1, True),
    ],
)
def test_only_options_as_hard_as_the_opponents_own_are_on_the_ladder(rules, seat, is_off):
    players = (Computer(8), Person("You")) if seat else (Person("You"), Computer(8))
    assert Setup(rules, players).is_off_ladder == is_off


async def test_a_broken_code_is_not_decided_by_the_blind_first_guess(pool):
    won = Match.start(Mastermind(), 0, ["ogvb", "rrgg", "bbyy", "oogg", "ogvb"])
    async with running(pool, lambda app: app.play(Record(won, ("You", "computer:2")))) as you:
        await you.reads("Decided by guess")
        assert "Decided by guess 1" not in you.words

import datetime
from collections import Counter
from contextlib import closing
from dataclasses import replace
from types import SimpleNamespace

import pytest

from core.catalog import GAMES
from core.games.mastermind.daily_code import DAILY_CODE
from core.model.players import Computer, Person
from core.storage.documents import Topic
from core.storage.store import HOME, Store
from core.workers.thinking import Control

DAY = datetime.date(2027, 1, 4)
PLAYERS = Person("Ada"), Computer(1)


@pytest.fixture(autouse=True)
def today(monkeypatch):
    """Its `date` is what the calendar says."""
    today = SimpleNamespace(date=DAY)
    calendar = SimpleNamespace(today=lambda: today.date, fromordinal=datetime.date.fromordinal)
    monkeypatch.setattr("core.progress.daily_game.datetime", SimpleNamespace(date=calendar))
    return today


def day(offset):
    return DAY + datetime.timedelta(offset)


def code(date):
    return DAILY_CODE.match_on(date, "").moves[0]


def played(store, date, guesses, assisted=False):
    record, _ = DAILY_CODE.open(store, HOME, date, PLAYERS)
    for guess in guesses:
        record = replace(record, match=record.match.play(guess))
    return replace(record, assisted=record.assisted or assisted)


def finish(store, today, date, how):
    today.date = date
    guesses = ["rrrr"] * 10 if how == "lost" else [code(date)]
    return DAILY_CODE.conclude(store, HOME, played(store, date, guesses, how == "helped"))


def test_a_dates_code_never_changes():
    assert [code(day(offset)) for offset in range(3)] == ["ivig", "viog", "robg"]


def test_every_color_turns_up_about_as_often_in_each_slot():
    seen = Counter(each for offset in range(1400) for each in enumerate(code(day(offset))))
    assert len(seen) == 4 * 7 and all(150 < count < 250 for count in seen.values())


def test_the_lines_to_share_have_the_key_pegs_and_no_color(store):
    secret = code(DAY)
    absent = next(color for color in "roygbiv" if color not in secret)
    guesses = [absent * 4, secret[0] + absent * 2 + secret[1], secret]
    assert DAILY_CODE.conclude(store, HOME, played(store, DAY, guesses[:2])) is None
    assert DAILY_CODE.conclude(store, HOME, played(store, DAY, guesses)).to_share() == [
        "Parlour daily code 2027-01-04: broken in 3 guesses, streak 1",
        "····",
        "●○··",
        "●●●●",
    ]


@pytest.mark.parametrize(
    ("days", "streak"),
    [
        ({}, 0),
        ({-2: "won", -1: "won", 0: "won"}, 3),
        ({-2: "won", -1: "won"}, 2),
        ({-3: "won", -2: "won"}, 0),
        ({-2: "won", 0: "won"}, 1),
        ({-1: "won", 0: "lost"}, 0),
        ({-2: "won", -1: "helped", 0: "won"}, 2),
    ],
)
def test_the_streak(store, today, days, streak):
    for offset, how in days.items():
        finish(store, today, day(offset), how)
    assert DAILY_CODE.streak(store, HOME, DAY) == streak
    assert DAILY_CODE.streak(store, "another", DAY) == 0


@pytest.mark.parametrize("offset", [-1, 1])
def test_only_the_days_own_code_counts_for_a_streak(store, today, offset):
    finish(store, today, DAY, "won")
    report = DAILY_CODE.conclude(store, HOME, played(store, day(offset), [code(day(offset))]))
    assert report.summary == "broken in 1 guess"
    assert DAILY_CODE.streak(store, HOME, DAY) == DAILY_CODE.streak(store, HOME, day(1)) == 1


def test_a_result_that_does_not_say_when_it_was_played_counts(store):
    stored = {"grid": ["●●●●"], "solved": True, "assisted": False}
    store.write_note(HOME, Topic(f"daily code {DAY}", dict), stored)
    assert DAILY_CODE.streak(store, HOME, DAY) == 1


def test_a_clubs_dailies_are_its_own_and_the_same_for_all_its_visitors(store, tmp_path):
    def week(store, owner):
        return [DAILY_CODE.open(store, owner, day(n), PLAYERS)[0].match.moves for n in range(7)]

    with closing(Store(GAMES, tmp_path / "other.db")) as other:
        assert week(store, "Ada") == week(store, "guest:1") != week(other, "Ada")
    assert week(store, "Ada") != week(store, HOME) == [(code(day(n)),) for n in range(7)]


@pytest.mark.parametrize("game", GAMES)
def test_a_salt_gives_other_puzzles(game):
    def moves(salt):
        return GAMES[game].daily(DAY, Control(), salt).match.moves

    assert moves("one") == moves("one") and len({moves(""), moves("one"), moves("two")}) == 3

import datetime
from collections import Counter
from dataclasses import replace

import pytest

from core.games.mastermind.daily_code import DAILY_CODE
from core.model.players import Computer, Person
from core.model.table_state import TableState
from core.storage.store import HOME, Slot

DAY = datetime.date(2027, 1, 4)
PLAYERS = Person("Ada"), Computer(1)


def day(offset):
    return DAY + datetime.timedelta(offset)


def code(date):
    return DAILY_CODE.match_on(date).moves[0]


def played(store, date, guesses, assisted=False):
    record, _ = DAILY_CODE.open(store, HOME, date, PLAYERS)
    for guess in guesses:
        record = replace(record, match=record.match.play(guess))
    return replace(record, assisted=record.assisted or assisted)


def finish(store, date, how):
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
    assert DAILY_CODE.conclude(store, HOME, played(store, DAY, guesses[:2])) == []
    assert DAILY_CODE.conclude(store, HOME, played(store, DAY, guesses)) == [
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
def test_the_streak(store, days, streak):
    for offset, how in days.items():
        finish(store, day(offset), how)
    assert DAILY_CODE.streak(store, HOME, DAY) == streak
    assert DAILY_CODE.streak(store, "another", DAY) == 0


def test_there_is_one_go_a_day(store):
    store.save(slot := Slot({HOME: 0}), played(store, DAY, ["rrrr"]))
    record, found = DAILY_CODE.open(store, HOME, DAY, PLAYERS)
    assert (found.id, record.match.moves[1:]) == (slot.id, ("rrrr",))
    DAILY_CODE.conclude(store, HOME, played(store, DAY, ["rrrr"] * 9))
    store.delete(HOME, slot.id)
    again = played(store, DAY, [code(DAY)])
    assert again.assisted
    assert DAILY_CODE.conclude(store, HOME, again)[0].endswith("not broken")


def test_a_game_with_another_code_is_not_that_days(store):
    record = replace(played(store, DAY, [code(DAY)]), table=TableState(daily=day(1)))
    assert DAILY_CODE.conclude(store, HOME, record) == []

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.catalog import GAMES
from core.files.reading import read_games
from core.games.chomp.rules import Chomp
from core.games.mastermind.rules import Mastermind
from core.games.omok.rules import Omok
from core.model.game import BadRecord, Refusal
from core.model.match import Match
from core.model.record import Record
from tests.support.saved import only_game, records, written

FIXTURE = Path(__file__).parent / "fixtures" / "format1.json"
STORED = json.loads(FIXTURE.read_text(encoding="utf-8"))


def test_format_1_is_read_and_written_as_it_was_first_stored():
    reading = read_games(FIXTURE, GAMES.formats())
    assert [record.to_json() for record in reading.records] == STORED
    broken, kept, chomp, omok = (record.match for record in reading.records)
    assert [str(row.feedback) for row in broken.position.rows] == ["1,0", "0,4", "4,0"]
    assert kept.position.kept
    assert chomp.position.outcome.winner == 0
    assert omok.position.black_seat == 1


@given(records())
def test_json_keeps_everything(record):
    assert only_game(written(record, "json")) == record


def test_only_the_game_is_needed():
    assert Record.from_json({"game": "omok"}, GAMES) == Record(
        Match.start(Omok()), ("Black", "White")
    )


def test_letter_case_changes_nothing():
    shouted = {"GAME": "OMOK", "Options": {"RULE": "Renju"}, "MOVES": ["H8"]}
    assert Record.from_json(shouted, GAMES).match == Match.start(Omok(rule="renju"), 0, ["8,8"])


@pytest.mark.parametrize(
    ("text", "started"),
    [
        ("2026-12-25 15:00:00+0530", "2026-12-25T09:30:00Z"),
        ("2026-12-25t09:30:00z", "2026-12-25T09:30:00Z"),
        ("2026-12-25", "2026-12-25"),
        ("0001-01-01T00:00:00+05:00", ""),
        ("last week", ""),
    ],
)
def test_the_start_is_kept_in_utc(text, started):
    assert Record.from_json({"game": "omok", "started": text}, GAMES).started == started


def test_the_moves_outrank_the_stated_winner():
    assert Record.from_json({**STORED[2], "winner": 1}, GAMES).match.outcome.winner == 0


def test_a_name_cannot_steer_the_terminal():
    record = Record.from_json({"game": "omok", "players": ["\x1b[2JAda\ud800", "B\u202e"]}, GAMES)
    assert record.players == ("Ada", "B")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"format": 3}, "needs a newer Parlour"),
        ({"format": 0}, '"format" must be 1 or more'),
        ({"format": True}, "Expected `int`, got `bool` - at `..format`"),
        ({"game": "chess"}, "must be mastermind, chomp or omok"),
        ({"options": {"size": 99}}, "from 7 to 20"),
        ({"options": {"komi": 6}}, "no option"),
        ({"players": ["Ada"]}, "two players"),
        ({"moves": [[8, 8]]}, "Expected `str`, got `array` - at `..moves"),
        ({"moves": ["8,8", "8,8"]}, "move 2: 8,8 is already taken"),
        ({"moves": ["8,8"] * 2001}, "at most 2,000 moves"),
        ({"setup": ["8,8"]}, 'belongs in "moves"'),
        ({"game": "mastermind", "moves": ["rrrr"]}, "must give the secret"),
        ({"winner": True}, "at `..winner`"),
        ({"winner": 2}, "at `..winner`"),
        ({"\ud800": 1, "format": 0}, "wrong value|1 or more"),
    ],
)
def test_a_bad_record_is_refused_with_its_cause(change, words):
    with pytest.raises(BadRecord, match=words):
        Record.from_json({"game": "omok", **change}, GAMES)


values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=4,
)


@settings(max_examples=200)
@given(st.sampled_from(STORED), st.data(), values)
def test_any_value_in_any_field_is_read_or_refused(stored, data, value):
    key = data.draw(st.sampled_from([*stored, *stored["options"]]))
    change = {key: value} if key in stored else {"options": {**stored["options"], key: value}}
    try:
        record = Record.from_json({**stored, **change}, GAMES)
    except BadRecord as fault:
        assert fault.cause
    else:
        assert Record.from_json(record.to_json(), GAMES).match == record.match


STARTS = [
    Match.start(Omok(swap2=True)),
    Match.start(Omok(swap2=True), 0, ["1,1", "2,2", "3,3"]),
    Match.start(Chomp()),
    Match.start(Mastermind()),
    Match.start(Mastermind(), 0, ["goro"]),
    Match.start(Mastermind(), 0, ["keep", "rrrr"]),
    Match.start(Mastermind(), 0, ["keep", "rrrr", "1,0", "rrrr", "2,0"]),
    Match.start(Mastermind(), 0, ["keep", "rrrr", "1,0", "rrrr", "2,0", "challenge:1,2"]),
]
pieces = st.sampled_from([*"012,: ()-+hr²٣İ\0", "9" * 5000, "challenge:", "keep", "white", "red"])


@settings(max_examples=300)
@given(st.lists(pieces | st.characters(), max_size=6).map("".join))
def test_any_text_is_a_move_or_is_refused(text):
    for match in STARTS:
        try:
            after = match.play(text)
        except Refusal as refusal:
            assert len(str(refusal)) < 400
        else:
            assert match.play(after.moves[-1]) == after

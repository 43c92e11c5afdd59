"""One suite of random games, for what must hold in every game."""

import json
import pickle
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.catalog import GAMES
from core.games.chomp.rules import Chomp
from core.games.mastermind.rules import Mastermind
from core.games.omok.rules import Omok
from core.games.omok.shapes import RULE_SETS
from core.model.game import IllegalMove, Refusal
from core.model.match import Match
from core.model.record import Record
from core.model.text import printable

RULES = st.one_of(
    st.builds(Mastermind, st.integers(2, 8), st.integers(2, 10), st.integers(1, 20)),
    st.builds(Mastermind, st.integers(2, 5), st.integers(5, 10), repeats=st.just(False)),
    st.builds(Chomp, st.integers(1, 30), st.integers(1, 30), st.booleans(), st.integers(0, 1)),
    st.builds(Omok, st.integers(7, 10), st.sampled_from(list(RULE_SETS)), st.booleans()),
)
SEEDS = st.integers(0, 2**32)


def playout(rules, seed):
    match, rng = Match.start(rules, seed), Random(seed)
    while not match.outcome:
        match = match.play(str(match.position.random_move(rng)))
    return match


@given(RULES, SEEDS)
def test_a_game_ends_once_and_takes_no_move_after(rules, seed):
    match = playout(rules, seed)
    assert match.outcome.winner in (0, 1, None) and match.outcome.reason
    assert all(each.outcome is None and each.turn in (0, 1) for each in match.positions[:-1])
    with pytest.raises(IllegalMove):
        match.play(match.moves[-1])


@given(RULES, SEEDS, st.data())
def test_any_part_of_a_game_survives_json(rules, seed, data):
    whole = playout(rules, seed)
    part = whole.rewound(data.draw(st.integers(0, len(whole.moves))))
    read = Record.from_json(json.loads(json.dumps(Record(part, ("Ada", "Bo")).to_json())), GAMES)
    assert read.match == part
    assert read.match.positions == part.positions == whole.positions[: len(part.positions)]


@given(RULES, SEEDS)
def test_moves_read_in_any_case_and_spacing(rules, seed):
    match = playout(rules, seed)
    untidy = [f"  {move.upper().replace(',', ' , ')} " for move in match.moves]
    assert Match.start(rules, seed, untidy).moves == match.moves


@given(RULES, SEEDS)
def test_a_view_reaches_a_worker_and_agrees_on_whose_turn_it_is(rules, seed):
    for position in playout(rules, seed).positions[::5]:
        for seat in (0, 1, None):
            view = pickle.loads(pickle.dumps(position.seen_by(seat)))
            assert view == position.seen_by(seat)
            assert (view.turn, view.outcome) == (position.turn, position.outcome)


@given(RULES, SEEDS, st.text() | st.from_regex(r"[-( ]?\d{1,4}[, :]*\d{1,4}\)?", fullmatch=True))
def test_any_text_is_a_move_or_a_printable_refusal(rules, seed, text):
    match = playout(rules, seed)
    match = match.rewound(len(match.moves) // 2)
    try:
        assert len(match.play(text).moves) == len(match.moves) + 1
    except Refusal as refusal:
        assert printable(str(refusal)) == str(refusal) and len(str(refusal)) < 400

from collections import Counter
from itertools import product

import pytest

from core.games.omok.renju_openings import opening_name
from core.games.omok.rules import Omok
from core.model.match import Match

RENJU = Omok(rule="renju")


def name_of(moves, rules=RENJU):
    match = Match.start(rules)
    for move in moves.split():
        match = match.replay(move)
    return opening_name(match.position)


@pytest.mark.parametrize(
    ("moves", "name"),
    [
        ("h8 h9 i9", "Kagetsu (D4)"),
        ("h8 g8 g7 a1 b2", "Kagetsu (D4)"),
        ("h8 h9 h6", "Zuisei (D11)"),
        ("h8 i9 i7", "Hogetsu (I7)"),
        ("h8 g7 j10", "Suisei (I13)"),
        ("h8 h9", ""),
        ("h8 h10 i9", ""),
        ("g8 g9 h9", ""),
        ("h8 pass h9 i9", ""),
    ],
)
def test_an_opening_is_named_however_the_board_is_turned(moves, name):
    assert name_of(moves) == name


def test_every_start_that_the_opening_rule_allows_is_one_of_26():
    def around(reach):
        return [f"{row},{col}" for row, col in product(range(8 - reach, 9 + reach), repeat=2)]

    starts = [pair for pair in product(around(1), around(2)) if len({"8,8", *pair}) == 3]
    names = Counter(name_of(f"8,8 {second} {third}") for second, third in starts)
    assert len(names) == 26 and "" not in names
    # Three of each family have their stones in a line, and so are their own mirror images.
    assert Counter(names.values()) == {4: 6, 8: 20}


def test_other_rules_have_no_named_openings():
    assert name_of("h8 h9 i9", Omok()) == ""

from random import Random

import pytest

from core.games.omok.shapes import RULE_SETS, Stone
from core.games.omok.threats import threats
from core.model.grid import Point
from tests.core.games.omok.diagrams import crowded, drawn, marks


@pytest.mark.parametrize(
    ("diagram", "rule", "kinds"),
    [
        ("+XXX+", "freestyle", ["three"]),
        ("O.XXX+", "freestyle", ["three"]),
        ("X+XX", "freestyle", ["three"]),
        ("OXXX", "freestyle", []),
        ("O.XXX.O", "freestyle", []),
        ("X.X.X", "freestyle", []),
        ("+XXXX+", "freestyle", ["open four"]),
        ("OXXXX+", "freestyle", ["four"]),
        ("X+XXX", "freestyle", ["four"]),
        ("X+XXX+X", "freestyle", ["four", "four"]),
        ("+XXXX+X", "freestyle", ["open four"]),
        ("X+XXXX+", "freestyle", ["open four"]),
        ("+XXXX.X", "exact", ["four"]),
        ("XXX+XX", "freestyle", ["four"]),
        ("XXX.XX", "renju", []),
        ("X..XXX..X", "renju", []),
    ],
)
def test_shapes_are_named_and_their_gaps_found(diagram, rule, kinds):
    found = threats(drawn(diagram, rule))
    assert [threat.kind for threat in found] == kinds
    assert {gap for threat in found for gap in threat.gaps} == set(marks(diagram, "+"))


def test_a_three_is_no_threat_when_its_open_four_is_forbidden():
    diagram = "..X. ..X. XX.X ..X. ..X. ..X."
    row = tuple(point for point in marks(diagram, "X") if point.row == 6)
    assert row in [threat.stones for threat in threats(drawn(diagram, "exact"))]
    assert row not in [threat.stones for threat in threats(drawn(diagram, "renju"))]


def winning_points(board):
    return {p for p in board.rules.points() if board.allows(p) and board.play(p).five}


@pytest.mark.parametrize("rule", RULE_SETS)
@pytest.mark.parametrize("color", Stone)
def test_threats_are_what_playing_the_moves_shows(rule, color):
    rng = Random(7)
    threes = 0
    for _ in range(15):
        board = crowded(rng, rule, 9, rng.randint(10, 22), color)
        own = [threat for threat in threats(board) if threat.color is color]
        fives = {gap for threat in own if threat.kind != "three" for gap in threat.gaps}
        assert fives == winning_points(board)
        if fives:
            continue
        opens_four = set()
        for point in filter(board.allows, board.rules.points()):
            shapes = board.play(point).shapes(color)
            for down, across in ((0, 1), (1, 0), (1, 1), (1, -1)):
                line = [Point(point.row + down * n, point.col + across * n) for n in range(-4, 5)]
                wins = [
                    n
                    for n, p in enumerate(line)
                    if p != point and p not in board.stones and 0 < min(p) <= max(p) <= 9
                    if shapes.five(p)
                ]
                if any(n + 5 in wins for n in wins):
                    opens_four.add(point)
        assert {gap for threat in own for gap in threat.gaps} == opens_four
        threes += len(own)
    assert threes > 3

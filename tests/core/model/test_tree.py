import json

import pytest
from hypothesis import given, settings

from core.catalog import GAMES
from core.model.game import BadRecord
from core.model.record import Record
from core.model.tree import Node
from tests.support.trees import studies


def lines(root):
    found, path = [], []
    for depth, node in root.preorder():
        path[depth:] = [node.move]
        if not node.children:
            found.append("".join(path))
    return found


@pytest.fixture
def forked():
    fork = Node("x", children=(Node("y"), Node("z")))
    return Node(children=(Node("a", children=(*Node.of_line("bc").children, fork)),))


def test_promoting_climbs_one_fork_at_a_time(forked):
    once, route = forked.promoted((0, 1, 1))
    assert (lines(once), route) == (["abc", "axz", "axy"], (0, 1, 0))
    twice, route = once.promoted(route)
    assert (lines(twice), route) == (["axz", "axy", "abc"], (0, 0, 0))
    assert twice.promoted(route) == (twice, route)


def test_deleting_and_commenting_leave_the_earlier_tree_as_it_was(forked):
    assert lines(forked.without((0, 0))) == ["axy", "axz"]
    assert forked.commented((0, 1), "Sharp").at((0, 1)).comment == "Sharp"
    assert lines(forked) == ["abc", "axy", "axz"]
    assert not forked.at((0, 1)).comment


def test_a_tree_may_be_as_deep_as_a_game_is_long():
    deepest = Node.of_line(["pass"] * 2000)
    assert deepest != deepest.commented((0,) * 2000, "The end")


@settings(max_examples=60, derandomize=True, deadline=None)
@given(studies())
def test_json_holds_a_tree(record):
    assert Record.from_json(json.loads(json.dumps(record.to_json())), GAMES) == record


def omok(moves, rule="freestyle", **more):
    data = {"game": "omok", "options": {"rule": rule}, "moves": moves.split(), **more}
    return Record.from_json(data, GAMES)


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ({"variations": [{"after": 1, "moves": ["8,8"]}]}, "move 2: In variation 1: 8,8 is alr"),
        ({"variations": [{"after": 3, "moves": ["1,1"]}]}, "move 3 of line 0, which isn't"),
        ({"variations": [{"line": 1, "moves": ["1,1"]}]}, "move 0 of line 1, which isn't"),
        ({"variations": [{"after": 2, "moves": ["1,1"]}]}, "after the last move of its line"),
        (
            {"notes": [{"after": 1, "comment": 5}]},
            "Expected `str`, got `int` - at `..notes.0..comment`",
        ),
        ({"notes": ["nice"]}, "Expected `object`, got `str`"),
        ({"given": 3}, '"given" must be from 0 to 2'),
    ],
)
def test_a_broken_tree_is_refused_with_the_cause(more, cause):
    with pytest.raises(BadRecord, match=cause):
        omok("8,8 8,9", **more)


def test_only_a_pass_makes_it_format_2():
    assert omok("8,8 8,9", given=2).to_json()["format"] == 1
    assert omok("8,8 PASS 8,9").to_json()["format"] == 2


DOUBLE_THREE = "8,6 1,1 8,7 1,3 6,8 1,5 7,8 1,7 8,8"


def test_a_renju_record_may_end_on_a_foul_but_not_go_on():
    outcome = omok(DOUBLE_THREE, "renju").match.outcome
    assert (outcome.winner, outcome.reason) == (1, "foul")
    with pytest.raises(BadRecord, match="8,8 is forbidden to Black"):
        omok(DOUBLE_THREE + " 1,9", "renju")
    with pytest.raises(BadRecord, match="8,8 is forbidden to Black"):
        omok(DOUBLE_THREE, "korean")


def test_given_stones_are_judged_only_as_a_whole():
    assert omok(DOUBLE_THREE, "renju", given=9).match.outcome is None
    six = " ".join(f"8,{col} pass" for col in range(1, 7))
    assert omok(six, "exact", given=12).match.outcome is None
    assert omok(six, "freestyle", given=12).match.outcome.winner == 0
    with pytest.raises(BadRecord, match="both have five"):
        omok(" ".join(f"8,{col} 9,{col}" for col in range(1, 6)), given=10)

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.catalog import GAMES
from core.games.omok.rules import Omok
from core.model.game import Refusal
from core.model.record import Record
from core.model.tree import Node
from core.study.study import Study, empty_board
from tests.support.trees import studies

POINTS = ["1,1", "1,3", "3,1", "5,5", "pass"]
EDITS = st.lists(
    st.tuples(st.just("played"), st.lists(st.sampled_from(POINTS), min_size=1, max_size=3))
    | st.tuples(st.sampled_from(["stepped", "switched"]), st.integers(-3, 3))
    | st.tuples(st.sampled_from(["promoted", "pruned"])),
    max_size=30,
)


def after(moves):
    return Study.of(empty_board(Omok())).played(moves.split())


def every_line(tree):
    lines, line = set(), ()
    for depth, node in tree.preorder():
        lines.add(line := (*line[: depth - 1], node.move) if depth else ())
    return lines


@given(EDITS)
def test_a_study_holds_just_the_lines_that_were_played_and_not_deleted(edits):
    study, lines = Study.of(empty_board(Omok(7))), {()}
    for name, *arguments in edits:
        here = study.match.moves
        try:
            study = getattr(study, name)(*arguments)
        except Refusal:
            continue
        if name == "played":
            assert study.match.moves == (*here, *arguments[0])
            lines |= {study.match.moves[:length] for length in range(study.depth + 1)}
        elif name == "pruned":
            lines = {line for line in lines if line[: len(here)] != here}
        elif name == "promoted":
            assert study.match.moves == here
        assert every_line(study.tree) == lines
        assert tuple(node.move for node in study.tree.along(study.route)[1:]) == study.match.moves
        assert not study.tree.at(study.line).children
        assert Record.from_json(study.record.to_json(), GAMES).tree == study.tree


@given(studies())
def test_opening_a_record_changes_nothing(record):
    assert Study.of(record).record == record


def test_stepping_back_and_on_stays_in_the_variation():
    study = after("8,8 7,7 9,9").stepped(-2).played(["7,8", "6,6"])
    assert study.stepped(-3).stepped(9).match.moves == ("8,8", "7,8", "6,6")
    assert study.record.match.moves == ("8,8", "7,7", "9,9")
    assert study.promoted().record.match.moves == ("8,8", "7,8", "6,6")


def test_a_line_is_played_whole_or_not_at_all():
    with pytest.raises(Refusal, match="8,8 is already taken"):
        after("8,8").played(["7,7", "8,8"])


def test_a_whole_game_can_be_entered_from_the_middle_of_one():
    study = after("8,8 7,7 9,9").entered(["8,8", "7,8", "6,6"])
    assert every_line(study.tree) >= {("8,8", "7,7", "9,9"), ("8,8", "7,8", "6,6")}


def test_a_line_can_be_no_longer_than_a_game():
    with pytest.raises(Refusal, match="at most 2,000 moves"):
        Study.of(empty_board(Omok())).played(["pass"] * 2001)


def test_a_full_tree_takes_no_more_moves(monkeypatch):
    monkeypatch.setattr("core.model.tree.MAX_NODES", 50)
    full = empty_board(Omok()).with_tree(Node(children=(Node("1,1"),) * 50))
    with pytest.raises(Refusal, match="at most 50 moves"):
        Study.of(full).played(["8,8"])

import datetime
from dataclasses import replace
from random import Random

import pytest

from core.games.omok.proofs import jobs
from core.games.omok.proofs.book_marks import marked_winner, recommended
from core.games.omok.proofs.branch import Branch
from core.games.omok.proofs.claims import Gap
from core.games.omok.proofs.holes import checked
from core.games.omok.rules import Omok
from core.games.omok.shapes import Stone
from core.model.match import Match
from core.model.tree import Node
from core.study.branches import grafted, route_to
from core.study.drill import Drill, answered
from core.study.study import Study, unnamed
from core.workers.thinking import Control, Limit

THREE_AND_MORE = "8,8 2,2 8,9 2,3 6,10 2,4 7,10 15,15 2,1 15,1 8,10"
TODAY = datetime.date(2027, 1, 1)


def book(start, *lines):
    study = Study.of(unnamed(Match.start(Omok(), 0, start.split())))
    for line in lines:
        study = study.played(line.split()).at(study.route)
    return study


def noted(study, moves, **notes):
    route = route_to(study, moves.split())
    return replace(study, tree=study.tree.replaced(route, replace(study.tree.at(route), **notes)))


def holes(study):
    found = checked([claim for claim in Branch(study).claims() if claim], Control())
    return [(h.gap, " ".join(h.moves), [*map(str, h.lacking[:2])]) for h in found if h]


def test_a_proof_has_no_holes_until_a_defense_is_taken_out():
    study = book(THREE_AND_MORE)
    study = grafted(study, jobs.whole_proof(study.position, Limit(nodes=10**6), Control()))
    assert holes(study) == []
    cut = study.at(route_to(study, ["2,5"])).pruned()
    assert holes(cut) == [(Gap.STILL_WON, "", ["2,5"])]


def test_a_missing_defense_that_wins_refutes_the_line():
    # White has an open three, so Black's comes too late.
    study = book("8,8 2,3 8,9 2,4 12,12 2,5", "8,10 8,11 2,6")
    (gap, where, lacking), *_ = holes(study)
    assert (gap, where, sorted(lacking)) == (Gap.NOT_WON, "8,10", ["2,2", "2,6"])


def test_only_a_proved_loss_is_called_not_won():
    study = noted(book("8,8 2,3 15,15 2,4 1,15 2,5", "12,1"), "", labels={"12,1": "a"})
    assert holes(study) == [(Gap.NOT_WON, "12,1", [])]
    study = noted(book("8,8 7,7", "1,1"), "1,1", comment="黑胜")
    assert holes(study) == [(Gap.NOT_SHOWN, "1,1", [])]


def test_an_unmarked_branch_is_a_win_for_the_side_with_fewer_choices():
    assert Branch(book("8,8", "7,7 7,9 6,6", "7,8 7,9 6,6")).winner is Stone.BLACK
    assert Branch(book("8,8", "7,7 7,9 6,6")).winner is Stone.WHITE


def test_a_mirror_image_or_another_order_of_moves_is_no_hole():
    study = book("8,8", "7,7 9,9 7,9 6,6 5,5", "7,9 9,9 7,7")
    ends = [claim.moves[-1] for claim in Branch(study).claims() if claim and claim.absent is None]
    assert ends == ["5,5"]
    study = noted(book("8,8", "7,7 6,6"), "", comment="Black wins")
    absent = set(map(str, next(Branch(study).claims()).absent))
    assert len(absent) == 34 and not absent & {"7,7", "7,9", "9,7", "9,9"}


@pytest.mark.parametrize(
    ("labels", "comment", "winner"),
    [
        ({"8,8": "a"}, "", Stone.BLACK),
        ({"8,8": "C"}, "", Stone.WHITE),
        ({"8,8": "L12"}, "", Stone.WHITE),
        ({"8,8": "A", "7,7": "B"}, "", None),
        ({"8,8": "A2"}, "", None),
        ({}, "白必胜", Stone.WHITE),
        ({}, "A trap.\nBlack wins in 7.", Stone.BLACK),
        ({}, "Black wins if White blocks above", None),
    ],
)
def test_how_books_mark_a_win(labels, comment, winner):
    assert marked_winner(Node(labels=labels), Node("8,8", comment), Stone.BLACK) is winner


def test_a_drill_takes_only_the_books_best_moves_and_tries_each_defense():
    study = book("8,8 7,8", "7,9 6,10 9,7", "7,9 9,7 6,10", "1,1 2,2 3,3")
    drill = Drill(noted(study, "", labels={"1,1": "c"}), 0, recommended, Random(0))
    defenses = set()
    for first in ("7,9", "7,7"):  # The second is the first's mirror image.
        drill.begin([])
        assert not drill.play("1,1") and drill.play(first)
        defenses.add(drill.study.match.moves[-1])
    assert defenses == {"6,10", "9,7"}


def test_a_miss_comes_back_at_longer_and_longer_intervals():
    drill = Drill(book("8,8 7,8", "7,9 6,10 9,7"), 0, recommended, Random(0))
    place, days = "8,8 7,8 7,9 6,10", []
    misses = answered(answered(None, "1,1 2,2", False, TODAY), place, False, TODAY)
    for number in range(60):
        day = TODAY + datetime.timedelta(number)
        if due := drill.due(misses, day):
            drill.begin(due)
            assert drill.place == place
            days.append(number)
        misses = answered(misses, place, True, day)
    assert days == [0, 1, 4, 11, 32]

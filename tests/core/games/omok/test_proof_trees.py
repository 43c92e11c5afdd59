import csv
from functools import reduce

import pytest

from core.catalog import GAMES
from core.files.reading import read_games
from core.games.omok.proofs import jobs, trees
from core.games.omok.puzzles.forced_wins import proofs_for
from core.games.omok.rules import Omok
from core.model.game import Refusal
from core.model.match import Match
from core.workers.thinking import Control, Decision, Limit, Value
from tests.core.games.omok.proof_checker import Flaw, check_proof

LIMIT = Limit(nodes=3_000_000)
TWO_TWOS = "8,8 1,1 8,9 1,15 6,10 15,1 7,10 15,15"
COUNTER_FOUR = "8,8 2,2 8,9 2,3 6,10 2,4 7,10 15,15 2,1 15,1"


def match_of(moves, rule="freestyle", size=15):
    return reduce(Match.replay, moves.split(), Match.start(Omok(size, rule)))


def proved(match, winner=None, limit=LIMIT):
    tree = jobs.whole_proof(match.position, limit, Control())
    check(match, tree, winner)
    return tree


def check(match, tree, winner=None):
    winner = len(match.moves) % 2 if winner is None else winner
    check_proof(match.rules.size, match.rules.rule, match.moves, tree, winner)


def rows(outside_data, name):
    with (outside_data / "data" / name).open(encoding="utf-8") as file:
        return [row["moves"] for row in csv.DictReader(file, delimiter="\t")]


@pytest.mark.parametrize("rule", ["freestyle", "exact", "korean", "renju"])
def test_a_proof_passes_the_checker_and_ends_every_line(rule):
    match = match_of(f"{COUNTER_FOUR} 9,9 14,8", rule)
    tree = proved(match)
    waiting = [(tree, match)]
    while waiting:
        node, here = waiting.pop()
        assert node.children or here.outcome.winner == 0
        waiting += [(child, here.replay(child.move)) for child in node.children]


def test_a_counter_four_is_a_defense_and_the_checker_misses_it():
    match = match_of(f"{COUNTER_FOUR} 8,10")
    tree = proved(match, winner=0)
    moves = [child.move for child in tree.children]
    assert {"2,5", "2,6"} <= set(moves)
    with pytest.raises(Flaw, match="2,5 is missing"):
        check(match, tree.without((moves.index("2,5"),)), winner=0)


def test_the_checker_knows_the_fouls():
    match = match_of(TWO_TWOS)
    tree = proved(match)
    assert tree.children[0].move == "8,10"
    with pytest.raises(Flaw, match="can't play 8,10"):
        check(match_of(TWO_TWOS, "renju"), tree)


def test_a_proof_can_end_in_a_foul():
    match = match_of("8,8 4,6 8,9 5,7 6,10 15,1 7,10 15,15 3,5 6,8 1,1", "renju")
    line = [node.move for node in proved(match).main_line()]
    assert line == ["7,9", "8,10"]


def test_a_large_tree_is_cut_down_and_then_refused(monkeypatch):
    match = match_of("8,8 1,1 8,9 1,15 9,9 15,1", "renju")
    full = proved(match).size
    monkeypatch.setattr(trees, "_MOST_IN_FULL", 5)
    assert proved(match).size < full
    monkeypatch.setattr(trees, "MOST_MOVES", 2)
    with pytest.raises(Refusal, match="Black wins, but the proof has over 2 moves"):
        proved(match)


def test_an_open_position_has_no_proof():
    with pytest.raises(Refusal, match="No win was proved"):
        proved(match_of("8,8 7,7"), limit=Limit(nodes=20_000))


def test_a_quicker_win_is_written_in_place_of_the_one_found():
    match = match_of("8,8 1,1 8,9 1,15 8,10 15,1 4,4 15,15 4,5 15,8 4,6 4,3")
    slower = Decision("4,7", Value.WIN, True, 30_000 - 5)
    tree = jobs.whole_proof(match.position, LIMIT, Control(), slower)
    check(match, tree)
    assert len(list(tree.main_line())) == 3


@pytest.mark.parametrize(
    ("name", "rule", "numbers"),
    [
        ("forced-wins.tsv", "freestyle", (0, 6, 12)),
        ("forced-wins.tsv", "exact", (0, 6)),
        ("renju-puzzles.tsv", "renju", (0, 6, 18, 24, 48, 60)),
    ],
)
def test_real_problems(outside_data, name, rule, numbers):
    for number in numbers:
        proved(match_of(rows(outside_data, name)[number], rule))


def test_takamuras_problem(outside_data):
    file = outside_data / "data/study/win_in_6.pos"
    proved(read_games(file, GAMES.formats()).records[0].match)


def test_the_checker_misses_a_real_problems_main_defense(outside_data):
    match = match_of(rows(outside_data, "renju-puzzles.tsv")[6], "renju")
    tree = proved(match)
    fork = next(n for n, node in enumerate(tree.main_line(), 1) if node.children[1:])
    with pytest.raises(Flaw, match="is missing"):
        check(match, tree.without((0,) * (fork + 1)))


@pytest.mark.parametrize("rule", ["freestyle", "renju"])
def test_every_move_agrees_with_brute_force_on_short_wins(rule):
    board = match_of("4,3 1,1 4,4 1,7 4,5", rule, size=7).position
    found = jobs.every_move(board, Limit(nodes=100_000), Control())
    assert {each.move for each in found} == {
        str(p) for p in board.rules.points() if board.allows(p)
    }
    exact = proofs_for(board, 10**7, Control())
    for each in found:
        loses_at_once = exact.wins(board.play(board.parse(each.move)), 2)
        assert loses_at_once == (each.move not in ("4,2", "4,6"))
        assert each.proved == (each.value is not Value.UNKNOWN)
        assert each.value is Value.LOSS or not loses_at_once


def test_what_every_move_calls_proved_has_a_proof():
    match = match_of(COUNTER_FOUR, "renju")
    found = jobs.every_move(match.position, Limit(nodes=300_000), Control())
    assert "8,10" not in [each.move for each in found]
    assert found[0].nodes < 330_000
    wins = [each.move for each in found if each.value is Value.WIN]
    assert wins
    for move in wins[:2]:
        proved(match.play(move), winner=0)

"""The threat solver's proofs, checked with the rules alone."""

import csv
from random import Random

import pytest

from core.games.omok.engine.layout import WIN
from core.games.omok.engine.setup import point_of, turns_of
from core.games.omok.engine.team import ThreatSolver, team_at
from core.games.omok.engine.vct import OPEN, glance
from core.games.omok.shapes import RULE_SETS
from core.workers.thinking import Control, Value
from tests.core.games.omok.engine.positions import (
    after,
    allowed,
    brute_force,
    engine,
    fives,
    scrambled,
    searcher_at,
)

# Black wins, by way of several threes.
LONG_WIN = "8,8 1,1 8,9 1,15 9,8 15,1"


def wins_within(solver, board, plies):
    """The solver suggests the attacker's moves. Every reply that the rules allow must lose."""
    if fives(board, board.color):
        return plies >= 1
    turns = turns_of(board)
    if plies < 3 or not (cell := solver.known_win(turns, WIN - len(turns) - plies)):
        return False
    board = board.play(point_of(cell, board.rules.size))
    if board.outcome or fives(board, board.color):
        return False
    threats = fives(board, board.color.other)
    replies = [p for p in threats if threats == [p] and board.allows(p)] if threats else None
    return all(
        wins_within(solver, board.play(reply), plies - 2)
        for reply in (allowed(board) if replies is None else replies)
    )


@pytest.mark.parametrize("rule", RULE_SETS)
def test_every_defense_to_a_vct_loses_in_time(rule):
    rng, checked = Random(rule), 0
    while checked < 3:
        board = scrambled(rng, rule, 8, rng.randint(14, 26))
        with searcher_at(board) as searcher:
            solver = ThreatSolver(searcher, 1 << 14)
            proof = solver.prove(turns_of(board), board.color, 1500)
            if proof and glance(searcher.state) == OPEN:
                assert wins_within(solver, board, proof.depth), board
                checked += 1


@pytest.mark.parametrize(
    "moves", ["3,3 7,5 4,8 7,8 4,6 3,6 5,3 2,4", "7,5 3,3 7,8 4,8 3,6 4,6 2,4 5,3 8,1"]
)
def test_every_defense_to_a_win_that_needs_a_quiet_move_loses_in_time(moves):
    board = after(moves, size=8, rule="exact")
    with searcher_at(board) as searcher:
        solver = ThreatSolver(searcher, 1 << 14)
        assert solver.prove(turns_of(board), board.color, 10**6) is None
        proof = solver.prove(turns_of(board), board.color, 10**6, threats_only=False)
        assert wins_within(solver, board, proof.depth)


@pytest.mark.parametrize("threats_only", [True, False])
@pytest.mark.parametrize("rule", RULE_SETS)
def test_on_nearly_full_boards_it_never_contradicts_brute_force(rule, threats_only):
    rng, proofs = Random(rule), 0
    for _ in range(15):
        board = scrambled(rng, rule, 7, 38)
        for _ in range(4):
            board = board if board.outcome else board.play(board.random_move(rng))
        if board.outcome or len(board.stones) < 42:
            continue
        with searcher_at(board) as searcher:
            for attacker, truth in ((board.color, 1), (board.color.other, -1)):
                solver = ThreatSolver(searcher, 1 << 14)
                if solver.prove(turns_of(board), attacker, 10_000, threats_only=threats_only):
                    assert brute_force(board) == truth, board
                    proofs += 1
    assert proofs


def test_it_carries_on_where_it_stopped_and_outgrows_its_first_graph(monkeypatch):
    monkeypatch.setattr("core.games.omok.engine.team._FIRST_SLOTS", 4)
    board = after(LONG_WIN)
    with searcher_at(board) as searcher:
        solver = ThreatSolver(searcher, 1 << 14)
        proofs = [solver.prove(turns_of(board), board.color, 50) for _ in range(200)]
    assert not proofs[0] and proofs[-1]


def test_a_full_graph_ends_the_search_without_a_proof():
    board = after(LONG_WIN)
    with searcher_at(board) as searcher:
        solver = ThreatSolver(searcher, 4)
        assert solver.prove(turns_of(board), board.color, 10**9) is None
        assert solver.is_exhausted


def test_a_quiet_position_is_soon_given_up():
    board = after("8,8 8,9")
    with team_at(board, Control(), 1 << 18) as team:
        assert team.solver.prove(turns_of(board), board.color, 10**9) is None
        assert team.solver.searcher.nodes < 1000
        assert team.vct(board.color.other, 10**9) is None
        assert not team.solver.is_exhausted and team.searcher.nodes < 100_000


def test_composed_renju_problems_are_proved_and_played_out(outside_data):
    with (outside_data / "data" / "renju-puzzles.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))[::12]
    proved = 0
    for board in (after(row["moves"], rule="renju") for row in rows):
        found = engine.analyse(board, 400_000, Control())
        if found.value is Value.WIN:
            proved += 1
            end = board
            for point in found.line:
                end = end.play(point)
            assert end.outcome.winner == board.turn
            assert len(found.line) <= found.plies
    assert proved > len(rows) / 2


def test_hard_renju_problems_are_proved_with_quiet_moves(outside_data):
    with (outside_data / "data" / "renju-hard.tsv").open(encoding="utf-8") as file:
        rows = [
            row for row in csv.DictReader(file, delimiter="\t") if row["number"] in ("212", "229")
        ]
    boards = [after(row["moves"], rule="renju") for row in rows]
    assert [engine.analyse(board, 1_000_000, Control()).value for board in boards] == [
        Value.WIN
    ] * 2

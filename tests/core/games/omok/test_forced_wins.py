import csv
from collections import Counter
from functools import cache
from random import Random

import pytest

from core.games.omok.puzzles.forced_wins import OutOfWork, Prover, Sides, bit_of
from core.games.omok.rules import Board, Omok
from core.games.omok.threats import threats
from core.model.match import Match
from core.workers.thinking import Control
from tests.core.games.omok.diagrams import drawn, marks


def prover():
    return Prover(10**7, Control())


def winning_moves(board, moves):
    sides, search = Sides.of(board), prover()
    empty = (point for point in board.rules.points() if point not in board.stones)
    return {p for p in empty if search.wins_with(sides, bit_of(p, board.rules.size), moves)}


def by_brute_force(board, moves):
    """Tries every move of both sides, with no idea of a threat."""
    side = range(1, board.rules.size + 1)
    empty = [point for point in board.rules.points() if point not in board.stones]
    bits = {point: 1 << n for n, point in enumerate(board.rules.points())}
    rows = [
        sum(bits[row + down * n, col + across * n] for n in range(5))
        for row, col in bits
        for down, across in ((0, 1), (1, 0), (1, 1), (1, -1))
        if row + 4 * down in side and col + 4 * across in side
    ]
    free = [bits[point] for point in empty]

    @cache
    def has_five(stones):
        return any(stones & row == row for row in rows)

    @cache
    def wins(own, other, left):
        return any(wins_with(own | bit, other, left) for bit in free if not bit & (own | other))

    def wins_with(own, other, left):
        if has_five(own) or left == 1:
            return has_five(own)
        replies = [other | bit for bit in free if not bit & (own | other)]
        return bool(replies) and all(not has_five(r) and wins(own, r, left - 1) for r in replies)

    own, other = (sum(bits[p] for p in board.placed[c::2]) for c in (board.color, 1 - board.color))
    return {point for point in empty if wins_with(own | bits[point], other, moves)}


def tense_board(rng, empty):
    """A 7x7 board with no four on it, whose stones went to the edges first."""
    while True:
        board = Board(Omok(7))
        points = board.rules.points()
        points.sort(key=lambda p: max(abs(p.row - 4), abs(p.col - 4)) + 3 * rng.random())
        board = Board(board.rules, tuple(points[empty:]))
        sides = Sides.of(board)
        if all(way.bit_count() > 1 for way in sides.ours | sides.theirs):
            return board


@pytest.mark.parametrize(("moves", "empty", "boards"), [(2, 16, 40), (3, 20, 25), (4, 13, 25)])
def test_every_winning_move_is_what_brute_force_finds(moves, empty, boards):
    rng, seen = Random(moves), Counter()
    for _ in range(boards):
        board = tense_board(rng, empty)
        expected = by_brute_force(board, moves)
        assert winning_moves(board, moves) == expected, board.placed
        assert prover().wins(Sides.of(board), moves) == bool(expected)
        seen[bool(expected)] += 1
    assert min(seen[True], seen[False]) >= 3


def test_each_four_of_the_defender_costs_the_attacker_a_move():
    diagram = "..X...... ..X...... XX*...... ......... ......... ......... ...XOOO.."
    board = drawn(diagram)
    assert threats(board) == ()
    assert winning_moves(drawn(diagram.replace("OOO", "...")), 3) >= set(marks(diagram, "*"))
    assert not winning_moves(board, 3)
    assert prover().wins_with(Sides.of(board), bit_of(*marks(diagram, "*"), 15), 4)


def test_the_search_gives_up_when_its_steps_run_out():
    with pytest.raises(OutOfWork):
        Prover(10, Control()).wins(Sides.of(drawn("X.O ..X")), 5)


def test_wins_that_another_engine_found_are_proved(outside_data):
    with (outside_data / "data" / "forced-wins.tsv").open() as table:
        rows = [row for row in csv.DictReader(table, delimiter="\t") if int(row["plies"]) <= 9]
    assert rows
    for row in rows:
        board = Match.start(Omok(), 0, row["moves"].split()).position
        move = bit_of(board.parse(row["winning_move"]), 15)
        assert prover().wins_with(Sides.of(board), move, (int(row["plies"]) + 1) // 2), row

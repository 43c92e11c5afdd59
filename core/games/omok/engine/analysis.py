"""What the engine makes of a position, in the terms of the rules.

A score is for the player to move. An estimate lies within 2,000 points of 0, and `win_chance`
turns it into a probability. A win that was seen but not proved scores LIKELY_WIN, and a proved one
PROVED_WIN less its plies. Losses are the negatives of these.
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from random import Random

import numpy as np

from core.games.omok import stand_in
from core.games.omok.engine.layout import DECIDED, NOWHERE, POINTS_PER_LOGIT, WIN
from core.games.omok.engine.searcher import MAX_DEPTH, Result, Searcher
from core.games.omok.engine.setup import cell_of, point_of, turns_of
from core.games.omok.engine.weights import shipped
from core.games.omok.rules import Board
from core.games.omok.shapes import DIRECTIONS, FIVE
from core.model.grid import Point
from core.workers.jit import stop_flag
from core.workers.thinking import FULL_STRENGTH, Control, Progress, Value

PROVED_WIN, LIKELY_WIN = WIN, 3000
_MOST_ENTRIES = 1 << 20
_PLAY_OUT_POINTS = 10
_NODES_PER_LINE_MOVE = 20_000
_LONGEST_GUESSED_LINE = 16
_REPORT_FROM_DEPTH = 8

_idle: dict[tuple[int, str], Searcher] = {}


@dataclass(frozen=True)
class Analysis:
    line: tuple[Point, ...]
    """The principal variation: how play could go, starting with the best move."""
    score: int
    value: Value = Value.UNKNOWN
    """Anything but UNKNOWN has been proved."""
    depth: int = 0
    nodes: int = 0

    @property
    def move(self) -> Point:
        return self.line[0]

    @property
    def plies(self) -> int | None:
        """In a proved win or loss, five comes within this many stones, counting both sides'."""
        return PROVED_WIN - abs(self.score) if self.value in (Value.WIN, Value.LOSS) else None


def win_chance(score: int) -> float:
    """The expected result between equal engines, from 0 to 1, with a draw as a half."""
    return (1 + math.tanh(score / (2 * POINTS_PER_LOGIT))) / 2


def analyse(board: Board, nodes: int, control: Control) -> Analysis:
    """Search an unfinished game. The same `nodes` always give the same answer.

    The line of a proved win or loss is followed to the five, on a few further nodes.
    """
    with searcher_at(board, control, entries_for(nodes)) as searcher:
        found = examine(searcher, board, nodes, control)
        return _to_the_five(searcher, board, found) if found.plies else found


def analyse_move(board: Board, move: Point, nodes: int, control: Control) -> Analysis:
    """As `analyse`, for the player who makes `move`: the score, value and line if they do."""
    after = replace(board, black_seat=0).play(move)
    if after.five:
        return Analysis((move,), PROVED_WIN - 1, Value.WIN)
    if after.outcome:
        return Analysis((move,), 0, Value.DRAW)
    reply = analyse(after, nodes, control)
    value = {Value.WIN: Value.LOSS, Value.LOSS: Value.WIN}.get(reply.value, reply.value)
    one_ply_later = {Value.WIN: -1, Value.LOSS: 1}.get(value, 0)
    score = -reply.score + one_ply_later
    return replace(reply, line=(move, *reply.line), score=score, value=value)


def entries_for(nodes: int) -> int:
    return min(1 << max(nodes, 1000).bit_length(), _MOST_ENTRIES)


@contextmanager
def searcher_at(
    board: Board, control: Control, entries: int, afresh: bool = True
) -> Iterator[Searcher]:
    """A searcher set to `board`: the last one used, if it is free and has the same rules."""
    size, rule = board.rules.size, board.rules.rule
    searcher = _idle.pop((size, rule), None) or Searcher(size, rule, shipped())
    if afresh or entries != len(searcher.slots):
        searcher.forget(entries)
    searcher.stop = stop_flag(control)
    searcher.go_to(turns_of(board))
    yield searcher
    _idle.clear()
    _idle[size, rule] = searcher


def examine(
    searcher: Searcher, board: Board, nodes: int, control: Control, max_depth: int = MAX_DEPTH
) -> Analysis:
    """Find the best move, and try to prove a win or loss if one turns up."""

    def report(depth: int) -> None:
        if depth >= _REPORT_FROM_DEPTH:
            control.report(Progress(f"depth {depth}"))

    if not board.stones:
        searcher.play(cell_of(board.rules.center, searcher.size))
        reply = examine(searcher, board.play(board.rules.center), nodes - 1, control, max_depth)
        searcher.undo()
        score = -max(-LIKELY_WIN, min(reply.score, LIKELY_WIN))
        return Analysis(
            (board.rules.center, *reply.line), score, depth=reply.depth, nodes=reply.nodes
        )
    crowded = searcher.size**2 - len(board.stones) <= _PLAY_OUT_POINTS
    if crowded and (exact := searcher.play_out(nodes // 2)):
        return _described(searcher, board, exact, proved=True)
    if _nobody_can_win(board):
        return _described(searcher, board, Result(NOWHERE, 0, 0), proved=True)
    found = searcher.deepen(nodes - searcher.nodes, max_depth, report)
    if abs(found.score) < DECIDED:
        return _described(searcher, board, found, proved=False)
    checked = searcher.prove(found, nodes - searcher.nodes)
    if checked.score:
        return _described(searcher, board, checked, proved=True)
    return _described(searcher, board, found._replace(cell=checked.cell), proved=False)


def _nobody_can_win(board: Board) -> bool:
    side = range(1, board.rules.size + 1)
    # Even the smallest board needs more stones than this to block every row.
    if len(board.stones) < len(side) ** 2 // 3:
        return False
    rows = (
        [Point(start.row + down * n, start.col + across * n) for n in range(FIVE)]
        for start in board.rules.points()
        for down, across in DIRECTIONS
        if start.row + down * (FIVE - 1) in side and start.col + across * (FIVE - 1) in side
    )
    return all(len(set(map(board.stones.get, row)) - {None}) == 2 for row in rows)


def _described(searcher: Searcher, board: Board, result: Result, proved: bool) -> Analysis:
    score, value, nodes = result.score, Value.DRAW if proved else Value.UNKNOWN, searcher.nodes
    if abs(score) > DECIDED:
        size = abs(score) + len(searcher.cells) if proved else LIKELY_WIN
        score = size if score > 0 else -size
        if proved:
            value = Value.WIN if score > 0 else Value.LOSS
    first = _move_or_any(searcher, board, result.cell)
    line = (first, *_guessed_line(searcher, cell_of(first, searcher.size)))
    return Analysis(line, score, value, result.depth, nodes)


def _move_or_any(searcher: Searcher, board: Board, cell: int) -> Point:
    if not cell and not searcher.is_forced():
        cell = next(iter(searcher.liked_moves(1)), NOWHERE)
    if cell and board.allows(point := point_of(cell, searcher.size)):
        return point
    return stand_in.pick(board, Random(0), FULL_STRENGTH)


def _guessed_line(searcher: Searcher, first: int) -> list[Point]:
    """The moves that the table remembers after `first`."""
    start, cell = len(searcher.cells), first
    line: list[Point] = []
    while len(line) < _LONGEST_GUESSED_LINE and not searcher.makes_five(cell):
        searcher.play(cell)
        if not (cell := searcher.hash_move()):
            break
        line.append(point_of(cell, searcher.size))
    while len(searcher.cells) > start:
        searcher.undo()
    return line


def _to_the_five(searcher: Searcher, board: Board, found: Analysis) -> Analysis:
    score = abs(found.score) - len(searcher.cells)
    winner = board.color if found.score > 0 else board.color.other
    line, board = [found.move], replace(board, black_seat=0).play(found.move)
    searcher.stop = np.zeros(1, np.uint8)
    while not board.outcome:
        searcher.play(cell_of(line[-1], searcher.size))
        cell = searcher.hash_move()
        if board.color is winner:
            step = searcher.prove(Result(cell, score, 1), _NODES_PER_LINE_MOVE, bar=score - 1)
            if not step.score:
                break
            cell = step.cell
        else:
            cell = searcher.deepen(_NODES_PER_LINE_MOVE // 20).cell
        line.append(_move_or_any(searcher, board, cell))
        board = board.play(line[-1])
    return replace(found, line=tuple(line))

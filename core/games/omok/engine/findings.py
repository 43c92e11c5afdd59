"""A search's result in the terms of the rules: points for cells, and a line to go with the move.

A score is for the player to move. An estimate lies within 2,000 points of 0, and `win_chance`
turns it into a probability. A win that was seen but not proved scores LIKELY_WIN, and a proved one
PROVED_WIN less its plies. Losses are the negatives of these.
"""

import math
from dataclasses import dataclass, replace
from random import Random

from core.games.omok import stand_in
from core.games.omok.engine.layout import DECIDED, NOWHERE, POINTS_PER_LOGIT, WIN
from core.games.omok.engine.searcher import Result, Searcher
from core.games.omok.engine.setup import cell_of, point_of
from core.games.omok.engine.team import Team
from core.games.omok.rules import Board
from core.model.grid import Point
from core.workers.thinking import FULL_STRENGTH, Value

PROVED_WIN, LIKELY_WIN = WIN, 3000
_NODES_FOR_A_WINNING_MOVE, _NODES_FOR_A_DEFENSE = 100_000, 1000
_LONGEST_GUESSED_LINE = 16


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


def described(searcher: Searcher, board: Board, result: Result, proved: bool) -> Analysis:
    score, value, nodes = result.score, Value.DRAW if proved else Value.UNKNOWN, searcher.nodes
    if abs(score) > DECIDED:
        size = abs(score) + len(searcher.cells) if proved else LIKELY_WIN
        score = size if score > 0 else -size
        if proved:
            value = Value.WIN if score > 0 else Value.LOSS
    first = _move_or_any(searcher, board, result.cell)
    line = (first, *_guessed_line(searcher, cell_of(first, searcher.size)))
    return Analysis(line, score, value, depth_on(board, result.depth), nodes)


def depth_on(board: Board, depth: int) -> int:
    """The depth to report: a search goes on deepening after its lines have filled the board."""
    return min(depth, board.rules.size**2 - len(board.stones))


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


def to_the_five(team: Team, board: Board, found: Analysis) -> Analysis:
    """A proved win or loss with its line followed to the end, even if time is up."""
    if not found.plies:
        return found
    searcher = team.searcher
    start, nodes = list(searcher.cells), searcher.nodes
    score = abs(found.score) - len(start)
    winner = board.color if found.score > 0 else board.color.other
    line, board = [found.move], board.free.play(found.move)
    with searcher.unstoppable():
        while not board.outcome:
            searcher.play(cell_of(line[-1], searcher.size))
            if board.color is not winner:
                cell = searcher.deepen(_NODES_FOR_A_DEFENSE).cell
            elif not (cell := _winning_cell(team, score)):
                break
            line.append(_move_or_any(searcher, board, cell))
            board = board.play(line[-1])
    searcher.go_to(start)
    searcher.state["nodes"] = nodes
    return replace(found, line=tuple(line))


def _winning_cell(team: Team, score: int) -> int:
    """A move that keeps at least `score`, or NOWHERE if none is found soon."""
    if known := team.solver.known_win(team.searcher.cells, score):
        return known
    claim = Result(team.searcher.hash_move(), score, 1)
    step = team.searcher.prove(claim, _NODES_FOR_A_WINNING_MOVE, bar=score - 1)
    return step.cell if step.score else NOWHERE

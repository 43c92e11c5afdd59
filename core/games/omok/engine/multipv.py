"""Multi-PV: the best few moves of a position, each with a score of its own.

At each depth the leading moves are scored exactly. Every other move only has to show, by a reduced
search with a null window, whether it beats the last of them.
"""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from core.games.omok.engine.endgame import can_play_out, nobody_can_win
from core.games.omok.engine.findings import LIKELY_WIN, Analysis, depth_on, described, to_the_five
from core.games.omok.engine.layout import DECIDED, MAX_AREA, NOWHERE, WIN
from core.games.omok.engine.searcher import MAX_DEPTH, NO_LIMIT, Result, Searcher
from core.games.omok.engine.setup import cell_of
from core.games.omok.engine.team import Team
from core.games.omok.rules import Board

_WINDOW = 60
_SOLVER_SHARE = 1.0
_LEAST_PROOF_NODES = 2000


class _CutShort(Exception):
    """The nodes or the time ran out."""


@dataclass
class _RootMove:
    cell: int
    score: int = 0
    """Exact if `depth` is the current one. Otherwise the move is no better than this."""
    depth: int = 0
    proved: bool = False
    checked_at: int = 0
    """The depth at which a proof was last tried."""
    finished: Analysis | None = None
    """A proved move's analysis, which needn't be made again."""

    @property
    def worth(self) -> int:
        return self.score if self.proved else max(-LIKELY_WIN, min(self.score, LIKELY_WIN))


class _Ranking:
    """Every allowed move, best first."""

    def __init__(self, searcher: Searcher, cells: list[int], count: int) -> None:
        self._searcher, self._count = searcher, count
        self.moves = [_RootMove(cell) for cell in cells]
        for move in self.moves:
            if searcher.makes_five(move.cell):
                move.score, move.proved = WIN - len(searcher.cells) - 1, True
        self.sort()

    @property
    def leaders(self) -> list[_RootMove]:
        return self.moves[: self._count]

    def sort(self) -> None:
        self.moves.sort(key=lambda move: (-move.worth, not move.proved, -move.depth))

    def search(self, depth: int) -> None:
        for move in self.leaders:
            self.score_exactly(move, depth)
        others = self.moves[self._count :]
        bar = min(move.worth for move in self.leaders)
        for lateness, move in enumerate(others, 2):
            if move.proved:
                continue
            reduced = max(1, depth - round(math.log2(lateness)))
            if self._beats(move, bar, reduced) and self._beats(move, bar, depth):
                self.score_exactly(move, depth)
                self.sort()
                bar = self.leaders[-1].worth
        self.sort()

    def score_exactly(self, move: _RootMove, depth: int) -> None:
        if move.proved or move.depth == depth:
            return
        alpha, beta = max(move.score - _WINDOW, -WIN), min(move.score + _WINDOW, WIN)
        while not alpha < (score := self._score(move, depth, alpha, beta)) < beta:
            alpha, beta = -WIN, WIN
        move.score, move.depth = score, depth

    def _beats(self, move: _RootMove, bar: int, depth: int) -> bool:
        # To beat an unproved win, any win is enough. To beat a loss, any other score is.
        alpha = bar if abs(bar) < LIKELY_WIN else int(math.copysign(DECIDED, bar))
        score = self._score(move, depth, alpha, alpha + 1)
        if score <= alpha:
            move.score = score
        return score > alpha

    def _score(self, move: _RootMove, depth: int, alpha: int, beta: int) -> int:
        if (score := self._searcher.score_move(move.cell, depth, alpha, beta)) is None:
            raise _CutShort
        return score


def candidates(searcher: Searcher, board: Board, count: int) -> list[int]:
    """The network's choices and then the rest. On an empty board, only the most central points."""
    points = sorted(board.rules.points(), key=lambda point: math.dist(point, board.rules.center))
    cells = [cell_of(point, searcher.size) for point in points if board.allows(point)]
    if not board.stones:
        return cells[:count]
    forced = (
        [searcher.best_cell()] if searcher.is_forced() and searcher.best_cell() in cells else []
    )
    return list(dict.fromkeys([*forced, *searcher.liked_moves(MAX_AREA), *cells]))


def help_with(searcher: Searcher, cells: list[int], count: int) -> None:
    """A helper thread's search. Its results reach the main thread through the shared table."""
    ranking = _Ranking(searcher, cells, count)
    searcher.begin(NO_LIMIT, strict=False)
    with suppress(_CutShort):
        for depth in range(1, MAX_DEPTH + 1):
            ranking.search(depth)


def deepening_lines(
    team: Team, board: Board, cells: list[int], count: int, nodes: int
) -> Iterator[list[Analysis]]:
    """The best lines after each whole depth. The first depth is finished even if time is up."""
    searcher = team.searcher
    ranking = _Ranking(searcher, cells, count)
    if nobody_can_win(board):
        for move in ranking.moves:
            move.proved = True
    with searcher.unstoppable():
        searcher.begin(NO_LIMIT, strict=False)
        ranking.search(1)
    for depth in range(1, MAX_DEPTH + 1):
        try:
            searcher.begin(nodes - searcher.nodes, strict=False)
            if depth > 1:
                ranking.search(depth)
                _look_for_vcts(team, board, ranking)
            _check_leaders(team, board, ranking, depth, nodes)
        except _CutShort:
            if depth > 1:
                return
        yield [_analysis_of(team, board, move, depth) for move in ranking.leaders]
        if _is_final(ranking):
            return


def _is_final(ranking: _Ranking) -> bool:
    """Whether the leaders are proved. If the last is a draw, another move might yet win."""
    if not all(move.proved for move in ranking.leaders):
        return False
    return ranking.leaders[-1].score != 0 or all(move.proved for move in ranking.moves)


def _look_for_vcts(team: Team, board: Board, ranking: _Ranking) -> None:
    """Ask the solver whether any move wins, and whether each leader wins or loses."""
    searcher = team.searcher
    open_moves = [move for move in ranking.leaders if not move.proved]
    each = team.solver_allowance(_SOLVER_SHARE) // (2 + 2 * len(open_moves))
    if each <= 0:
        return
    if proof := team.vct(board.color, 2 * each):
        move = next(move for move in ranking.moves if move.cell == proof.cell)
        if not move.proved:
            move.score, move.proved = proof.score, True
    for move in open_moves:
        if not move.proved and abs(move.score) < DECIDED:
            searcher.play(move.cell)
            if proof := team.vct(board.color, each) or team.vct(board.color.other, each):
                move.score, move.proved = -proof.score, True
            searcher.undo()
    ranking.sort()


def _check_leaders(team: Team, board: Board, ranking: _Ranking, depth: int, nodes: int) -> None:
    """Try to prove each leader's result. One that is proved to lose makes way for the next."""
    searcher = team.searcher
    each = max(_LEAST_PROOF_NODES, searcher.nodes // (2 * len(ranking.leaders)))
    while move := next((m for m in ranking.leaders if not m.proved and m.checked_at < depth), None):
        searcher.begin(nodes - searcher.nodes, strict=False)
        ranking.score_exactly(move, depth)
        move.checked_at, budget = depth, min(each, nodes - searcher.nodes)
        searcher.play(move.cell)
        if can_play_out(board) and (exact := searcher.play_out(budget)):
            move.score, move.proved = -exact.score, True
        elif abs(move.score) > DECIDED:
            checked = team.prove(Result(NOWHERE, -move.score, depth - 1), budget)
            if checked.score:
                move.score, move.proved = -checked.score, True
        searcher.undo()
        ranking.sort()


def _analysis_of(team: Team, board: Board, move: _RootMove, depth: int) -> Analysis:
    found = move.finished
    if not found:
        found = described(team.searcher, board, Result(move.cell, move.score, depth), move.proved)
    if move.proved and not move.finished:
        found = move.finished = to_the_five(team, board, found)
    return replace(found, depth=depth_on(board, depth), nodes=team.searcher.nodes)

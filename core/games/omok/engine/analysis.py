"""What the engine makes of a position: its best move, or its best few."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from core.games.omok.engine import multipv
from core.games.omok.engine.endgame import can_play_out, nobody_can_win
from core.games.omok.engine.findings import LIKELY_WIN, PROVED_WIN, Analysis, described, to_the_five
from core.games.omok.engine.layout import DECIDED, NOWHERE
from core.games.omok.engine.searcher import MAX_DEPTH, NO_LIMIT, Result, Searcher
from core.games.omok.engine.setup import cell_of
from core.games.omok.engine.team import Team, entries_for, team_at
from core.games.omok.rules import Board
from core.model.grid import Point
from core.workers.thinking import Control, Progress, Value

_REPORT_FROM_DEPTH = 8
_LEAST_PROOF_NODES = 20_000
_SOLVER_SHARE = 5.0
"""The solver's nodes for each of the search's, for as long as a proof looks within reach."""


class Effort(NamedTuple):
    nodes: int
    solver_share: float
    threads: int
    max_depth: int = MAX_DEPTH


def analyse(board: Board, nodes: int, control: Control, threads: int = 1) -> Analysis:
    """Search an unfinished game. On one thread, the same `nodes` always give the same answer.

    The line of a proved win or loss is followed to the five, on a few further nodes.
    """
    with team_at(board, control, entries_for(nodes)) as team:
        found = examine(team, board, control, Effort(nodes, _SOLVER_SHARE, threads))
        return to_the_five(team, board, found)


def analyse_move(board: Board, move: Point, nodes: int, control: Control) -> Analysis:
    """As `analyse`, for the player who makes `move`: the score, value and line if they do."""
    after = board.free.play(move)
    if after.five:
        return Analysis((move,), PROVED_WIN - 1, Value.WIN)
    if after.outcome:
        return Analysis((move,), 0, Value.DRAW)
    reply = analyse(after, nodes, control)
    value = {Value.WIN: Value.LOSS, Value.LOSS: Value.WIN}.get(reply.value, reply.value)
    one_ply_later = {Value.WIN: -1, Value.LOSS: 1}.get(value, 0)
    score = -reply.score + one_ply_later
    return replace(reply, line=(move, *reply.line), score=score, value=value)


def best_lines(
    board: Board,
    count: int,
    nodes: int,
    control: Control,
    threads: int = 1,
    on_depth: Callable[[list[Analysis]], None] = lambda _: None,
    max_memory: int | None = None,
) -> list[Analysis]:
    """As `analyse`, for the best `count` moves, best first. `on_depth` gets them as they improve.

    It returns early once all of them are proved.
    """
    with team_at(board, control, entries_for(nodes, max_memory)) as team:
        # Only this thread may ask the board: checking for a forbidden point isn't thread-safe.
        cells = multipv.candidates(team.searcher, board, count)
        with team.helped(threads, partial(multipv.help_with, cells=cells, count=count)):
            for lines in multipv.deepening_lines(team, board, cells, count, nodes):
                on_depth(lines)
    return [replace(line, nodes=team.searcher.nodes) for line in lines]


def examine(team: Team, board: Board, control: Control, effort: Effort) -> Analysis:
    """Find the best move, and try to prove a win or loss if one turns up."""
    searcher = team.searcher
    if not board.stones:
        return _open_in_the_center(team, board, control, effort)
    if can_play_out(board) and (exact := searcher.play_out(effort.nodes // 2)):
        return described(searcher, board, exact, proved=True)
    if nobody_can_win(board):
        return described(searcher, board, Result(NOWHERE, 0, 0), proved=True)
    deepen = partial(Searcher.deepen, nodes=NO_LIMIT, max_depth=effort.max_depth)
    with team.helped(effort.threads, deepen):
        found, proved = _search_and_prove(team, board, control, effort)
    return described(searcher, board, found, proved)


def _open_in_the_center(team: Team, board: Board, control: Control, effort: Effort) -> Analysis:
    center = board.rules.center
    team.searcher.play(cell_of(center, board.rules.size))
    reply = examine(team, board.play(center), control, effort._replace(nodes=effort.nodes - 1))
    team.searcher.undo()
    score = -max(-LIKELY_WIN, min(reply.score, LIKELY_WIN))
    return Analysis((center, *reply.line), score, depth=reply.depth, nodes=reply.nodes)


def _search_and_prove(
    team: Team, board: Board, control: Control, effort: Effort
) -> tuple[Result, bool]:
    """The search and the solver take turns. Also says whether the result is proved."""
    searcher = team.searcher
    for found in searcher.iterations(effort.nodes - searcher.nodes, effort.max_depth):
        if found.depth >= _REPORT_FROM_DEPTH:
            control.report(Progress(f"depth {found.depth}"))
        allowance = team.solver_allowance(effort.solver_share)
        if abs(found.score) > DECIDED or allowance <= 0:
            continue
        if proof := team.vct(board.color, allowance if found.score > 0 else allowance * 3 // 4):
            return proof._replace(depth=found.depth), True
        # If the best move loses to a VCT, the next iteration will find that in the table.
        if found.cell and (allowance := team.solver_allowance(effort.solver_share)) > 0:
            searcher.play(found.cell)
            team.vct(board.color.other, allowance)
            searcher.undo()
    if abs(found.score) < DECIDED:
        return found, False
    nodes = effort.nodes - searcher.nodes
    if effort.max_depth < MAX_DEPTH:
        # A proof has no depth of its own, and one of a mistaken claim would never end.
        nodes = min(nodes, max(searcher.nodes, _LEAST_PROOF_NODES))
    checked = team.prove(found, nodes)
    return (checked, True) if checked.score else (found._replace(cell=checked.cell), False)

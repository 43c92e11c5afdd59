"""What can be proved of a position, or of each of its moves. Importing it loads the engine."""

from collections.abc import Callable
from dataclasses import replace
from itertools import count

from core.games.omok.engine.endgame import can_play_out, nobody_can_win
from core.games.omok.engine.findings import PROVED_WIN, Analysis, described, to_the_five
from core.games.omok.engine.layout import DECIDED, MAX_AREA, NOWHERE
from core.games.omok.engine.searcher import Result
from core.games.omok.engine.setup import cell_of, point_of
from core.games.omok.engine.team import Team, entries_for, team_at
from core.games.omok.rules import Board
from core.model.grid import Point
from core.workers.thinking import Control, Value

_FIRST_NODES = 200
_LEADERS = 16
"""The best move gets so many times the nodes of a poor one, the next half as many, and so on."""
_OPPOSITE = {Value.WIN: Value.LOSS, Value.LOSS: Value.WIN}


def value_of(team: Team, board: Board, nodes: int) -> Analysis:
    """Of the team's position, which is the unfinished `board`, on at most `nodes` more nodes."""
    searcher, limit = team.searcher, team.searcher.nodes + nodes
    if can_play_out(board) and (exact := searcher.play_out(nodes // 2)):
        return described(searcher, board, exact, proved=True)
    if nobody_can_win(board):
        return described(searcher, board, Result(NOWHERE, 0, 0), proved=True)
    for attacker in (board.color, board.color.other):
        if proof := team.vct(attacker, (limit - searcher.nodes) // 3):
            return described(searcher, board, proof, proved=True)
    found = searcher.deepen((limit - searcher.nodes) // 2)
    if abs(found.score) > DECIDED and (checked := team.prove(found, limit - searcher.nodes)).score:
        return described(searcher, board, checked, proved=True)
    return described(searcher, board, found, proved=False)


def value_of_move(team: Team, board: Board, move: Point, nodes: int) -> Analysis:
    """As `value_of`, for the player who makes `move`."""
    after = board.play(move)
    if after.five:
        return Analysis((move,), PROVED_WIN - 1, Value.WIN)
    if after.outcome:
        return Analysis((move,), 0, Value.DRAW)
    team.searcher.play(cell_of(move, board.rules.size))
    reply = value_of(team, after, nodes)
    team.searcher.undo()
    value = _OPPOSITE.get(reply.value, reply.value)
    score = -reply.score + {Value.WIN: -1, Value.LOSS: 1}.get(value, 0)
    return Analysis((move, *reply.line), score, value, reply.depth + 1)


def every_move(
    board: Board,
    nodes: int,
    control: Control,
    on_round: Callable[[list[Analysis]], None] = lambda _: None,
) -> list[Analysis]:
    """Each allowed move, best first. It returns early once all are proved.

    Every round gives the moves that are still open twice the nodes of the last. The first round,
    which looks at little more than fours, is finished even if time is up.
    """
    points, board = board.opening_points or board.rules.points(), board.free
    with team_at(board, control, entries_for(nodes)) as team:
        searcher = team.searcher
        liked = [point_of(cell, searcher.size) for cell in searcher.liked_moves(MAX_AREA)]
        moves = filter(
            board.allows, dict.fromkeys([*(at for at in liked if at in points), *points])
        )
        found = {move: value_of_move(team, board, move, 0) for move in moves}
        for doublings in count():
            on_round(ranked := _ranked(found))
            open_moves = [each.move for each in ranked if each.value is Value.UNKNOWN]
            if not open_moves or control.stopped or searcher.nodes >= nodes:
                break
            each = _FIRST_NODES << doublings
            whole = value_of(team, board, min(_LEADERS * each, nodes - searcher.nodes))
            found |= _implied_by(whole, open_moves)
            for rank, move in enumerate(open_moves, 1):
                share = min(each * max(1, _LEADERS // rank), nodes - searcher.nodes)
                if share > 0 and not control.stopped and found[move].value is Value.UNKNOWN:
                    value = value_of_move(team, board, move, share)
                    if value.value is not Value.UNKNOWN or not control.stopped:
                        found[move] = value
        best, *others = (replace(each, nodes=searcher.nodes) for each in ranked)
        return [to_the_five(team, board, best), *others]


def _implied_by(whole: Analysis, moves: list[Point]) -> dict[Point, Analysis]:
    """A won position has a winning move, and in a lost one every move loses."""
    if whole.value is Value.LOSS:
        return {move: replace(whole, line=(move,)) for move in moves}
    return {whole.move: whole} if whole.value is Value.WIN and whole.move in moves else {}


def _ranked(found: dict[Point, Analysis]) -> list[Analysis]:
    return sorted(found.values(), key=lambda each: -each.score)

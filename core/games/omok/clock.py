"""How much of a tournament clock to spend on one move."""

from core.games.omok.rules import Board

_LATENCY = 0.015
_SAFE_SHARE = 0.93
_MOVES_AHEAD = 18
"""Games are mostly decided early, so time is spent as if this many moves were always left."""


def move_budget(
    board: Board, turn_limit: float | None, time_left: float | None, increment: float = 0.0
) -> float | None:
    """Seconds for `Limit.seconds`, leaving time for the answer to arrive. None means no limit."""
    limits = [] if turn_limit is None else [turn_limit]
    if time_left is not None:
        moves = min(_MOVES_AHEAD, (board.rules.size**2 - len(board.placed)) // 2 + 1)
        limits += [time_left / moves + increment, time_left / 2]
    return max(0.0, min(limits) * _SAFE_SHARE - _LATENCY) if limits else None

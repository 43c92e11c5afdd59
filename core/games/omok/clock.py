"""How much of a tournament clock to spend on one move."""

import time
from dataclasses import dataclass, field

from core.games.omok.rules import Board

_LATENCY = 0.015
_SAFE_SHARE = 0.93
_MOVES_AHEAD = 15
"""Games are mostly decided early, so time is spent as if this many moves were always left."""
_MOST_SHARES, _SHARES_WHEN_SURE = 5, 0.35
_FOR_A_CHANGE, _CHANGES_FADE = 2, 0.6
_WORRYING_FALL, _WORRY = 60, 1.5
_LEAST_DEPTHS = 3


def fair_share(board: Board, time_left: float) -> float:
    """The seconds that an average move can take."""
    moves = min(_MOVES_AHEAD, (board.rules.size**2 - len(board.placed)) // 2 + 1)
    return max(0.0, time_left / moves - _LATENCY)


def move_budget(board: Board, turn_limit: float | None, time_left: float | None) -> float | None:
    """The most seconds to search, leaving time for the answer to arrive. None means no limit."""
    limits = [] if turn_limit is None else [turn_limit]
    if time_left is not None:
        limits += [_MOST_SHARES * fair_share(board, time_left) + _LATENCY, time_left / 2]
    return max(0.0, min(limits) * _SAFE_SHARE - _LATENCY) if limits else None


def patience(choices: list[tuple[int, int]]) -> float:
    """The fair shares that a move deserves, given the best move and score at each depth so far.

    A choice that keeps changing deserves more, and so does a falling score.
    """
    if len(choices) < _LEAST_DEPTHS:
        return _MOST_SHARES
    moves, scores = zip(*reversed(choices), strict=True)
    changes = sum(
        _CHANGES_FADE**age for age in range(len(moves) - 1) if moves[age] != moves[age + 1]
    )
    fall = max(-0.25, min((scores[_LEAST_DEPTHS - 1] - scores[0]) / _WORRYING_FALL, 1))
    return float(_SHARES_WHEN_SURE * (1 + _FOR_A_CHANGE * changes) * (1 + _WORRY * fall))


@dataclass
class Pace:
    """Tells one search when to stop, so that easy moves save time for hard ones."""

    share: float
    _began: float = field(default_factory=time.monotonic)
    _choices: list[tuple[int, int]] = field(default_factory=list)

    def wants_more(self, move: int, score: int) -> bool:
        """Call this after each depth."""
        self._choices.append((move, score))
        return self.has_time(patience(self._choices))

    def has_time(self, shares: float = 1) -> bool:
        return time.monotonic() - self._began < shares * self.share

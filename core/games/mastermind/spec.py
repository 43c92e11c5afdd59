"""Mastermind, as the shared code knows it."""

from core.games.mastermind.rating import BreakerStats
from core.games.mastermind.rules import Mastermind, PegBoard
from core.spec import Coach, Engine, GameSpec, PuzzleMaker, Thinker
from core.workers.compiled import Compiled


def _engine() -> Engine[PegBoard]:
    from core.games.mastermind import engine

    return engine


def _stand_in() -> Thinker[PegBoard]:
    from core.games.mastermind import stand_in

    return stand_in


def _coach() -> Coach[PegBoard]:
    from core.games.mastermind import coach

    return coach


def _puzzles() -> PuzzleMaker:
    from core.games.mastermind import puzzles

    return PuzzleMaker(puzzles.daily)


MASTERMIND = GameSpec(
    rules=Mastermind,
    engine=Compiled(_engine),
    stand_in=_stand_in,
    coach=_coach,
    puzzles=_puzzles,
    stats=BreakerStats,
)

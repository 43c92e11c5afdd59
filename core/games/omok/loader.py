"""Loads the engine, for the game's spec and for `pbrain-parlour`, which needs no more of it."""

from core.games.omok.rules import Board
from core.spec import Engine
from core.workers.compiled import Compiled


def _engine() -> Engine[Board]:
    from core.games.omok import engine

    return engine


ENGINE = Compiled(_engine)

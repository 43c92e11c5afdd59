"""How Nim joins the shared code."""

from core.spec import Engine, GameSpec, Thinker
from core.workers.compiled import Compiled
from docs.nim import engine, stand_in
from docs.nim.rules import Nim, Pile


def _engine() -> Engine[Pile]:
    return engine


def _stand_in() -> Thinker[Pile]:
    return stand_in


NIM = GameSpec(rules=Nim, engine=Compiled(_engine), stand_in=_stand_in)

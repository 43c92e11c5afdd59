from core.spec import GameSpec
from core.workers.compiled import Compiled
from tests.support.nim import engine, stand_in
from tests.support.nim.rules import Nim


def _engine():
    return engine


def _stand_in():
    return stand_in


NIM = GameSpec(rules=Nim, engine=Compiled(_engine), stand_in=_stand_in)

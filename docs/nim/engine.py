"""Nim needs nothing compiled, so its stand-in is its engine."""

from core.workers.thinking import Control, Limit
from docs.nim.rules import Pile
from docs.nim.stand_in import think

__all__ = ["bench", "think"]


def bench(control: Control) -> int:
    return len([think(Pile(n), Limit(), 0, control) for n in range(1, 10_000)])

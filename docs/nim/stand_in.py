"""Leave a multiple of four, and the last stick is yours."""

from core.workers.thinking import Control, Decision, Limit
from docs.nim.rules import Pile


def think(position: Pile, limit: Limit, seed: int, control: Control) -> Decision:
    return Decision(str(position.sticks % 4 or 1))

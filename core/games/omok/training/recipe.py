"""The options that decide what a training run learns."""

from typing import NamedTuple

ROUNDS = 60


class Recipe(NamedTuple):
    seed: int = 1
    pairs: int = 400
    """Pairs of games in a round."""
    nodes: int = 1200
    rule: str = "freestyle"
    sizes: tuple[int, ...] = (15,)
    """The rounds take these boards in turn."""
    epochs: int = 8
    """A round fits to this many times as many positions as it played."""

"""The options that decide what a training run learns. The defaults made the freestyle weights."""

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

"""The options that decide what a training run learns."""

from msgspec import Struct

ROUNDS = 60


class Recipe(Struct, frozen=True):
    seed: int = 1
    pairs: int = 400
    """Pairs of games in a round."""
    nodes: int = 1200
    rule: str = "freestyle"
    sizes: tuple[int, ...] = (15,)
    """The rounds take these boards in turn."""
    epochs: int = 8
    """How many positions a round trains on, for each one that it played."""

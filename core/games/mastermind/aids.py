"""What the rows so far say about the secret, for the aids beside the board."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Insight:
    remaining: int
    """How many codes still fit."""
    slots: tuple[frozenset[int], ...]
    """The colors that each slot can still hold."""

"""What the rows so far say about the secret, for the aids beside the board."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Insight:
    remaining: int
    """How many codes still fit."""
    exact: bool
    """Whether `remaining` is a count rather than an estimate."""
    slots: tuple[frozenset[int], ...]
    """The colors that each slot can still hold."""

"""A position's eight Zobrist keys, one for each symmetry. The least stands for all its images.

The keys are stored, so they must never change.
"""

import hashlib
from functools import cache
from operator import xor
from typing import NamedTuple

from core.games.omok.geometry import symmetries
from core.games.omok.rules import Board, Omok
from core.games.omok.shapes import Stone
from core.model.game import PASS

Keys = tuple[int, ...]

_PASS_NUMBER = 0


class Images(NamedTuple):
    """One move, through each symmetry."""

    numbers: tuple[int, ...]
    keys: tuple[Keys, Keys]
    """What it changes in a position's keys, when Black makes it and when White does."""


def changes(move: str, size: int) -> tuple[Keys, Keys]:
    """As in `Images`. A library's move off the board has no images, and so only one key."""
    images = images_of(size).get(move)
    return images.keys if images else ((_key(move),) * 8,) * 2


def keys_of(board: Board) -> Keys:
    images = images_of(board.rules.size)
    keys: Keys = (_key(f"{board.rules.size} {board.rules.rule}"),) * 8
    for turn, move in enumerate(board.turns):
        keys = tuple(map(xor, keys, images[str(move)].keys[turn % 2]))
    return keys


@cache
def images_of(size: int) -> dict[str, Images]:
    """From the top right, the corner toward which books draw their openings."""
    turn = _key("the other side moves")
    images = {PASS: Images((_PASS_NUMBER,) * 8, ((turn,) * 8, (turn,) * 8))}
    for point in sorted(Omok(size).points(), key=lambda point: (point.row, -point.col)):
        turned = symmetries(point, size)
        black, white = (tuple(turn ^ _key(f"{c.label} {at}") for at in turned) for c in Stone)
        images[str(point)] = Images(tuple(row * 100 + col for row, col in turned), (black, white))
    return images


@cache
def _key(name: str) -> int:
    """63 bits, as SQLite's integers are signed."""
    return int.from_bytes(hashlib.sha256(name.encode()).digest()[:8]) >> 1

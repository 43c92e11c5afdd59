"""Points on a board, for the games that are played on one."""

import re
from typing import NamedTuple

from core.model.text import folded

_NUMBER = r"([+-]?[0-9]{1,100})"
_PAIR = re.compile(rf"{_NUMBER}(?: ?, ?| ){_NUMBER}")


class Point(NamedTuple):
    """Counted from 1 at the top left."""

    row: int
    col: int

    def __str__(self) -> str:
        return f"{self.row},{self.col}"


def read_pair(text: str) -> tuple[int, int] | None:
    """The two whole numbers in `2,5`, `2 5` or `(2, 5)`."""
    bare = folded(text)
    if bare[:1] + bare[-1:] in ("()", "[]"):
        bare = bare[1:-1]
    found = _PAIR.fullmatch(" ".join(bare.split()))
    return (int(found[1]), int(found[2])) if found else None

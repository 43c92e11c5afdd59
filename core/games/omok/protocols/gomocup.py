"""The notation of the Gomocup protocol, for both of its ends: 0-based `x,y`, column first."""

import re

from core.model.grid import Point

RULE_CODES = {"freestyle": 0, "exact": 1, "renju": 4}
OWN, OPPONENT = 1, 2
UNLIMITED_TIME_LEFT = 2**31 - 1

_NUMBER = r"[+-]?[0-9]{1,20}"
_PAIR = re.compile(rf"({_NUMBER})\s*,\s*({_NUMBER})")
_PAIRS = re.compile(rf"{_PAIR.pattern}(\s+{_PAIR.pattern})*")


def write_point(point: Point) -> str:
    return f"{point.col - 1},{point.row - 1}"


def read_points(text: str) -> list[Point]:
    """The points in `7,7` or `7,7 8,7`, or none if the text holds anything else."""
    if not _PAIRS.fullmatch(text.strip()):
        return []
    return [Point(int(y) + 1, int(x) + 1) for x, y in _PAIR.findall(text)]

"""The notation of Yixin Board's dialect of Gomocup, for both of its ends.

Its points are `row,column`, where Gomocup's are the other way round. Every rule is the same in a
mirror, so both ends use Gomocup's notation: an answer comes back in the order that was asked in.
"""

import re
from collections.abc import Iterable
from itertools import takewhile
from typing import NamedTuple

from core.games.omok.protocols.gomocup import read_points, write_point
from core.model.grid import Point

RENJU_CODE = 2

_MOST_LINES = 400
_LONGEST_LINE = 40
_DEPTH = re.compile(r"[0-9]{1,3}")
_EVAL = re.compile(r"([+-]?)(M?)([0-9]{1,6})")
_WINRATE = re.compile(r"[0-9]+(\.[0-9]*)?(E-[0-9]+)?")


class BestLine(NamedTuple):
    """One of an engine's best moves, and how play could go on. Values are for the mover."""

    points: tuple[Point, ...] = ()
    depth: int = 0
    score: int | None = None
    mate: int = 0
    """The stones until a five, counting both sides'. It is negative for a loss."""
    chance: float | None = None

    @property
    def merit(self) -> tuple[float, float, float]:
        """A quick win is best, and a quick loss worst."""
        return 1 / self.mate if self.mate else 0, self.score or 0, self.chance or 0

    @property
    def evaluation(self) -> str:
        return f"{'+' if self.mate > 0 else '-'}M{abs(self.mate)}" if self.mate else str(self.score)


def write_block(index: int, line: BestLine) -> list[str]:
    return [
        f"INFO PV {index}",
        f"INFO DEPTH {line.depth}",
        f"INFO EVAL {line.evaluation}",
        f"INFO WINRATE {line.chance:.4f}",
        f"INFO BESTLINE {' '.join(map(write_point, line.points))}",
        "INFO PV DONE",
    ]


def write_forbidden(points: Iterable[Point]) -> str:
    pairs = sorted(f"{point.col - 1:02}{point.row - 1:02}" for point in points)
    return f"FORBID {''.join(pairs)}."


class BlockReader:
    """Collects the blocks of one search. It passes over whatever it can't read."""

    def __init__(self) -> None:
        self._block: BestLine | None = None
        self._is_first = False
        self._round: list[BestLine] = []
        """The lines since the last `PV 0`, with which each depth begins."""
        self._earlier: list[BestLine] = []

    @property
    def lines(self) -> list[BestLine]:
        """This depth's best is first. Moves that it has yet to reach keep their earlier values."""
        latest = {line.points[0]: line for line in self._round}
        older = (line for line in self._earlier if line.points[0] not in latest)
        lines = [*_best_first(latest.values()), *older][: max(len(latest), len(self._earlier))]
        return lines[:1] + _best_first(lines[1:])

    def read(self, text: str) -> None:
        match text.upper().split():
            case ["INFO", "PV", "DONE"]:
                self._finish_block()
            case ["INFO", "PV", index]:
                self._block, self._is_first = BestLine(), index == "0"
            case ["INFO", "BESTLINE", *words] if self._block:
                points = takewhile(bool, map(read_points, words[:_LONGEST_LINE]))
                self._block = self._block._replace(points=tuple(each[0] for each in points))
            case ["INFO", key, value] if self._block:
                self._block = _with_field(self._block, key, value)

    def _finish_block(self) -> None:
        block, self._block = self._block, None
        if block and block.points:
            if self._is_first:
                self._earlier, self._round = self.lines, []
            self._round = [*self._round[-_MOST_LINES:], block]


def _best_first(lines: Iterable[BestLine]) -> list[BestLine]:
    return sorted(lines, key=lambda line: line.merit, reverse=True)


def _with_field(line: BestLine, key: str, value: str) -> BestLine:
    if key == "DEPTH" and _DEPTH.fullmatch(value):
        return line._replace(depth=int(value))
    if key == "WINRATE" and _WINRATE.fullmatch(value) and float(value) <= 1:
        return line._replace(chance=float(value))
    if key == "EVAL" and (found := _EVAL.fullmatch(value)):
        number = int(found[1] + found[3])
        return line._replace(mate=number) if found[2] else line._replace(score=number)
    return line

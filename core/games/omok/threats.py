"""The threes and fours on a board, under its rule set. Quick enough for a screen to ask."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Literal

from msgspec import Struct

from core.games.omok.geometry import DIRECTIONS, FIVE, Direction
from core.games.omok.rules import Board
from core.games.omok.shapes import RULE_SETS, Shapes, Stone
from core.model.grid import Point

Kind = Literal["three", "open four", "four"]


class Threat(Struct, frozen=True):
    color: Stone
    kind: Kind
    stones: tuple[Point, ...]
    gaps: tuple[Point, ...]
    """Where a four becomes five, or where a three may become an open four."""

    @property
    def is_four(self) -> bool:
        return self.kind != "three"

    def overlaps(self, other: "Threat") -> bool:
        return len(set(self.stones) & set(other.stones)) > 1


def threats(board: Board) -> tuple[Threat, ...]:
    """Both colors' threats, fours first. A won game has none."""
    if board.five:
        return ()
    found = (_threats_of(color, board.shapes(color), board.stones_of(color)) for color in Stone)
    return _fours_first(chain(*found))


def made_by(board: Board, point: Point, color: Stone | None = None) -> tuple[Threat, ...]:
    """The threats that a stone on the empty `point` would be part of. By default, the mover's."""
    color = board.color if color is None else color
    restrictions = RULE_SETS[board.rules.rule][color]
    shapes = Shapes({**board.stones, point: color}, board.rules.size, color, restrictions)
    made: list[Threat] = []
    for threat in _fours_first(_threats_of(color, shapes, (point,))):
        # Threes that overlap on one line, as in X.XX.X, are not a double threat.
        if threat.is_four or not any(map(threat.overlaps, made)):
            made.append(threat)
    return tuple(made)


def _fours_first(found: Iterable[Threat]) -> tuple[Threat, ...]:
    return tuple(
        sorted(found, key=lambda threat: ("open four", "four", "three").index(threat.kind))
    )


def _threats_of(color: Stone, shapes: Shapes, stones: tuple[Point, ...]) -> Iterator[Threat]:
    for direction in DIRECTIONS:
        gaps = sorted({gap for stone in stones for gap in shapes.gaps(stone, direction)})
        rows = {gap: row for gap in gaps if len(row := shapes.run(gap, direction)) >= FIVE - 1}
        fours = list(_fours(color, shapes, rows, direction))
        yield from fours
        for three in _threes(color, shapes, rows, direction):
            if not any(set(three.stones) <= set(four.stones) for four in fours):
                yield three


def _fours(
    color: Stone, shapes: Shapes, rows: dict[Point, tuple[Point, ...]], direction: Direction
) -> Iterator[Threat]:
    winning = {gap: row for gap, row in rows.items() if shapes.wins(row)}
    ends: set[Point] = set()
    for first, row in winning.items():
        # The gaps are sorted along the line, so an open four is met at its first end.
        four = row[row.index(first) + 1 :]
        last = shapes.gaps(four[0], direction)[-1] if len(four) == FIVE - 1 else first
        if last != first and last in winning:
            ends.add(last)
            yield Threat(color, "open four", four, (first, last))
        elif first not in ends:
            yield Threat(color, "four", _without(first, row), (first,))


def _threes(
    color: Stone, shapes: Shapes, rows: dict[Point, tuple[Point, ...]], direction: Direction
) -> Iterator[Threat]:
    gaps_of: dict[tuple[Point, ...], list[Point]] = {}
    for gap, row in rows.items():
        if shapes.opens_four(gap, direction):
            gaps_of.setdefault(_without(gap, row), []).append(gap)
    return (Threat(color, "three", stones, tuple(gaps)) for stones, gaps in gaps_of.items())


def _without(gap: Point, row: tuple[Point, ...]) -> tuple[Point, ...]:
    return tuple(point for point in row if point != gap)

"""Everything that a Chomp board shows, whether it is then drawn in text or as a picture."""

from typing import NamedTuple

from core.games.chomp.rules import Cookie
from core.model.grid import Point
from tui.drawing.boards.marks import Mark


class Scene(NamedTuple):
    cookie: Cookie
    marks: tuple[Mark, ...] = ()
    arrival: float = 1

    def just_eaten(self, cell: Point) -> bool:
        before = self.cookie.lengths_before
        return bool(before) and cell.col <= before[cell.row - 1] and not self.cookie.has(cell)

    def taken_by(self, bite: Point) -> list[Point]:
        return [
            Point(row, col)
            for row, length in enumerate(self.cookie.lengths[bite.row - 1 :], bite.row)
            for col in range(bite.col, length + 1)
        ]

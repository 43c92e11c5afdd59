"""A rectangle of colored characters to paint on. Whatever falls outside it is clipped."""

import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from rich.cells import cell_len

from core.model.text import printable
from tui.drawing.color import Color
from tui.drawing.picture import PictureAt

BOLD, UNDERLINE, REVERSE, STRIKE = 1, 2, 4, 8
SAME = -1
"""As a background: whatever is there already."""

Cell = tuple[str, Color, Color, int]
"""A character, its color, its background, and BOLD and the like.

A double-width character is followed by a cell that holds "".
"""


class Span(NamedTuple):
    """A piece of text. It is only ever drawn, never read as markup."""

    text: str
    color: Color = None
    back: Color = SAME
    style: int = 0


Line = list[Span]


def glyphs(text: str) -> list[str]:
    """`text` cut into one string for each column that it takes."""
    if text.isascii() and text.isprintable():
        return list(text)
    cut: list[str] = []
    for char in unicodedata.normalize("NFC", printable(text)):
        width = cell_len(char)
        if width:
            cut += [char, ""][:width]
        elif cut and unicodedata.category(char)[0] == "M" and not "\ufe00" <= char <= "\ufe0f":
            # Joiners and emoji selectors are left out: terminals disagree on the width they give.
            cut[-1 if cut[-1] else -2] += char
    return cut


def width_of(line: Iterable[Span]) -> int:
    return sum(len(glyphs(span.text)) for span in line)


class Canvas:
    def __init__(self, width: int, height: int, back: Color = None) -> None:
        self.width, self.height = max(0, width), max(0, height)
        blank: Cell = (" ", None, back, 0)
        self.rows = [[blank] * self.width for _ in range(self.height)]
        self._targets: list[tuple[range, range, object]] = []
        self.picture: PictureAt | None = None
        """It covers the cells under it, which are left blank."""

    @classmethod
    def of(cls, lines: Iterable[Line], width: int, height: int, back: Color) -> "Canvas":
        canvas = cls(width, height, back)
        for y, line in enumerate(lines):
            canvas.line(0, y, line)
        return canvas

    def copy(self) -> "Canvas":
        twin = Canvas(self.width, 0)
        twin.height, twin.rows = self.height, [row[:] for row in self.rows]
        twin._targets, twin.picture = self._targets[:], self.picture
        return twin

    def at(self, x: int, y: int) -> Cell:
        inside = 0 <= x < self.width and 0 <= y < self.height
        return self.rows[y][x] if inside else (" ", None, None, 0)

    def back_at(self, x: int, y: int) -> Color:
        return self.at(x, y)[2]

    def put(
        self, x: int, y: int, char: str, color: Color = None, back: Color = SAME, style: int = 0
    ) -> None:
        if 0 <= x < self.width and 0 <= y < self.height:
            row = self.rows[y]
            row[x] = (char, color, row[x][2] if back == SAME else back, style)

    def text(
        self, x: int, y: int, text: str, color: Color = None, back: Color = SAME, style: int = 0
    ) -> int:
        """Returns the column after the text."""
        cut = glyphs(text)
        first, end = max(x, 0), min(x + len(cut), self.width)
        if 0 <= y < self.height and first < end:
            row = self.rows[y]
            for column in range(first, end):
                row[column] = (
                    cut[column - x],
                    color,
                    row[column][2] if back == SAME else back,
                    style,
                )
            if end - x < len(cut) and not cut[end - x]:
                row[end - 1] = (" ", *row[end - 1][1:])
            self._mend(row, first, end)
        return x + len(cut)

    def line(self, x: int, y: int, spans: Iterable[Span]) -> int:
        for span in spans:
            x = self.text(x, y, *span)
        return x

    def centered(self, y: int, spans: Line) -> None:
        self.line(max(0, (self.width - width_of(spans)) // 2), y, spans)

    def fill(self, x: int, y: int, width: int, height: int, back: Color) -> None:
        first, end = max(x, 0), min(x + width, self.width)
        if first < end:
            blanks: list[Cell] = [(" ", None, back, 0)] * (end - first)
            for row in self.rows[max(y, 0) : max(y + height, 0)]:
                row[first:end] = blanks
                self._mend(row, first, end)

    def paste(self, x: int, y: int, other: "Canvas") -> None:
        first, end = max(x, 0), min(x + other.width, self.width)
        if first < end:
            for line in range(max(y, 0), min(y + other.height, self.height)):
                self.rows[line][first:end] = other.rows[line - y][first - x : end - x]
        if other.picture:
            self.picture = other.picture.moved(x, y)
        for across, down, target in other._targets:
            self.target(x + across.start, y + down.start, len(across), len(down), target)

    def target(self, x: int, y: int, width: int, height: int, target: object) -> None:
        """Say what a click on this rectangle means."""
        self._targets.append((range(x, x + width), range(y, y + height), target))

    def target_at(self, x: int, y: int) -> object:
        hits = (target for across, down, target in self._targets[::-1] if x in across and y in down)
        return next(hits, None)

    def __str__(self) -> str:
        return "\n".join("".join(cell[0] for cell in row).rstrip() for row in self.rows)

    @staticmethod
    def _mend(row: list[Cell], first: int, end: int) -> None:
        """Blank what is left of a double-width character that was half painted over."""
        if not row[first][0]:
            row[first] = (" ", *row[first][1:])
        if first and row[first - 1][0] > "\u10ff" and cell_len(row[first - 1][0]) > 1:
            row[first - 1] = (" ", *row[first - 1][1:])
        if end < len(row) and not row[end][0]:
            row[end] = (" ", *row[end][1:])

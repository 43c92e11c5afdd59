"""A position as books print it: black on white, with each stone's number."""

import io
from itertools import product
from string import ascii_lowercase

from PIL import Image, ImageDraw, ImageFont

from core.games.omok.formats.transcript import Transcript, point_of
from core.model.game import PASS
from core.model.grid import Point

CELL = 56
"""In pixels. The point in row 1 and column 1 is MARGIN cells from the top left."""
MARGIN = 1.25

_OVERSAMPLING = 3
_BLACK, _WHITE = 0, 255


class _Sheet:
    """Its measures are in cells, and its places are rows and columns."""

    def __init__(self, size: int) -> None:
        self._side = round((size - 1 + 2 * MARGIN) * CELL)
        self._image = Image.new("L", (self._side * _OVERSAMPLING,) * 2, _WHITE)
        self._draw = ImageDraw.Draw(self._image)
        self._cell = CELL * _OVERSAMPLING

    def _xy(self, row: float, col: float) -> tuple[float, float]:
        return (col - 1 + MARGIN) * self._cell, (row - 1 + MARGIN) * self._cell

    def box(self, first: Point, last: Point, width: float) -> None:
        near = self._xy(first.row - width / 2, first.col - width / 2)
        far = self._xy(last.row + width / 2, last.col + width / 2)
        self._draw.rectangle((near, far), outline=_BLACK, width=round(width * self._cell))

    def disc(self, at: Point, radius: float, fill: int) -> None:
        self._draw.circle(self._xy(*at), radius * self._cell, fill, _BLACK, self._cell // 32)

    def text(self, row: float, col: float, text: str, fill: int = _BLACK) -> None:
        font = ImageFont.load_default(self._cell * (0.48 if len(text) < 3 else 0.38))
        self._draw.text(self._xy(row, col), text, fill, font, "mm", stroke_width=1)

    def png(self) -> bytes:
        self._image.reduce(_OVERSAMPLING).save(data := io.BytesIO(), "PNG")
        return data.getvalue()


def write(game: Transcript) -> bytes:
    """Stones that were set up have no number, and a pass uses one up."""
    sheet = _empty_board(game.size)
    moves = [*game.given, *(step.node.move for step in game.main_line)][: game.legal_moves]
    for turn, move in enumerate(moves):
        if move != PASS:
            stone, ink = (_WHITE, _BLACK) if turn % 2 else (_BLACK, _WHITE)
            sheet.disc(at := point_of(move), 0.48, stone)
            if turn >= len(game.given):
                sheet.text(*at, str(turn - len(game.given) + 1), ink)
    return sheet.png()


def _empty_board(size: int) -> _Sheet:
    sheet = _Sheet(size)
    for line in range(1, size + 1):
        sheet.box(Point(1, 1), Point(line, size), 0.025)
        sheet.box(Point(1, 1), Point(size, line), 0.025)
        sheet.text(line, 0.15, str(size + 1 - line))
        sheet.text(size + 0.8, line, ascii_lowercase[line - 1])
    sheet.box(Point(1, 1), Point(size, size), 0.06)
    corners = product((4, size - 3), repeat=2) if size > 10 else ()
    center = [(size // 2 + 1,) * 2] if size % 2 else []
    for row, col in (*corners, *center):
        sheet.disc(Point(row, col), 0.09, _BLACK)
    return sheet

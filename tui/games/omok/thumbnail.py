"""A few moves of Omok, for its card on the home screen."""

from core.games.omok.rules import Board, Omok
from core.model.grid import Point
from tui.drawing.boards.view import centered, framed, room_for_picture
from tui.drawing.boards.window import Window
from tui.drawing.canvas import Canvas
from tui.drawing.theme import Look
from tui.games.omok import art
from tui.games.omok.scene import Scene

_MOVES = ((0, 0), (0, 2), (-1, -1), (-1, 0), (1, 1), (1, -1), (-2, -2), (2, 0), (-1, 2), (0, -2))
"""From the middle."""


def paint(width: int, height: int, look: Look) -> Canvas:
    if look.pictures:
        from tui.games.omok import picture

        size = room_for_picture(width, height, look).in_pixels(look.terminal.cell)
        pitch = max(4, int(min(size) / 5.7))
        window = Window.filling(size, pitch, pitch, margin=pitch // 2)
        board = framed(picture.draw(_scene(window), window, look), look)
        return centered(board, width, height, look)
    across, down = (4, 2) if look.blocks and height >= 10 and width >= 20 else (2, 1)
    window = Window.filling((width, height), across, down, margin=0)
    return art.draw(_scene(window), window, look)


def _scene(window: Window) -> Scene:
    row, col = (window.all_rows + 1) // 2, (window.all_cols + 1) // 2
    return Scene(Board(Omok(), tuple(Point(row + down, col + across) for down, across in _MOVES)))

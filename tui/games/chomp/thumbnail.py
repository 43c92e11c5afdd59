"""A cookie with two bites gone, for Chomp's card on the home screen."""

from core.games.chomp.rules import SIDES, Chomp, Cookie
from tui.drawing.boards.view import centered, framed, room_for_picture
from tui.drawing.boards.window import Window
from tui.drawing.canvas import Canvas
from tui.drawing.theme import Look
from tui.games.chomp import art
from tui.games.chomp.scene import Scene


def paint(width: int, height: int, look: Look) -> Canvas:
    if look.pictures:
        from tui.games.chomp import picture

        size = room_for_picture(width, height, look).in_pixels(look.terminal.cell)
        pitch = max(4, int(min(size) / 5), size[0] // SIDES[-1] + 1)
        window = Window.filling(size, pitch, pitch, margin=pitch * 4 // 5)
        board = framed(picture.draw(_scene(window), window, look), look)
        return centered(board, width, height, look)
    across, down = (4, 2) if look.sculpted and height >= 10 else (3, 1)
    window = Window.filling((width, height), across, down, margin=2)
    return art.draw(_scene(window), window, look)


def _scene(window: Window) -> Scene:
    rows, cols = min(window.all_rows, SIDES[-1]), min(window.all_cols, SIDES[-1])
    whole, bitten = rows // 2, (rows - 1) // 2
    lengths = (cols,) * whole + (cols * 3 // 4,) * bitten + (max(1, cols // 3),)
    return Scene(Cookie(Chomp(rows, cols), lengths))

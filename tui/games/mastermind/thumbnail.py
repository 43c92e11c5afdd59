"""A few guesses, for Mastermind's card on the home screen."""

from core.games.mastermind.pegs import Code, score
from tui.drawing.boards.view import centered, framed, room_for_picture
from tui.drawing.canvas import Canvas
from tui.drawing.theme import Look
from tui.games.mastermind import art, colors
from tui.games.mastermind.layout import PictureLayout, TextLayout
from tui.games.mastermind.scene import Scene, ShownRow

_SECRET = Code((3, 1, 0, 4))
_GUESSES = ((0, 0, 1, 2), (4, 5, 6, 1), (6, 1, 3, 0), (3, 1, 2, 4), (2, 1, 0, 4), (3, 6, 0, 4))
_ROWS = tuple(
    ShownRow(number, guess, score(_SECRET, Code(guess))) for number, guess in enumerate(_GUESSES, 1)
)


def paint(width: int, height: int, look: Look) -> Canvas:
    if look.pictures:
        return centered(_as_picture(width, height, look), width, height, look)
    large = look.sculpted and height >= 11 and width >= 44
    shape = (6, 3, 4) if large else (4, 2 if height >= 7 else 1, 3 if width >= 32 else 2)
    layout, walnut = TextLayout(len(_SECRET), *shape), look.color(colors.WALNUT)
    rows = _ROWS[: -(-height // layout.down) if layout.down == 2 else height // layout.down]
    board = Canvas(layout.well.stop - layout.tray.start, len(rows) * layout.down)
    for index, row in enumerate(rows):
        drawn = art.draw_row(row, layout, walnut, look)
        board.paste(-layout.tray.start, index * layout.down, drawn)
    canvas = Canvas(width, height, walnut)
    canvas.paste(max(0, (width - board.width) // 2), (height - board.height + 1) // 2, board)
    return canvas


def _as_picture(columns: int, lines: int, look: Look) -> Canvas:
    """As wide as the room, with as many rows as fit under the lid."""
    from tui.games.mastermind import picture

    room, cell = room_for_picture(columns, lines, look), look.terminal.cell
    width, height = room.in_pixels(cell)
    pitch = max(8, int(min((width - 12) / 6.25, height / 2.3)))
    rows = max(1, min(len(_ROWS), int(height / pitch - 1.2)))
    top = round(height - (rows - 0.2) * pitch)
    layout = PictureLayout(len(_SECRET), rows, pitch, top, cell, filling=room)
    scene = Scene(ShownRow(0, _SECRET), _ROWS[:rows], colors=7, lid=1)
    return framed(picture.draw(scene, layout, look), look)

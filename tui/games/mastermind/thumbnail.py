"""A few guesses, for Mastermind's card on the home screen."""

from core.games.mastermind.pegs import Code, score
from tui.drawing.boards.view import centered, framed, room_for_picture
from tui.drawing.canvas import Canvas
from tui.drawing.shapes import wood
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
    large = look.sculpted and height >= 11 and width >= 32
    layout = TextLayout(4, 6, 3) if large else TextLayout(4, 4, 2 if height >= 7 else 1)
    rows = _ROWS[: (height + 1 if layout.down == 2 else height) // layout.down]
    board = Canvas(layout.words_x + width, height)
    wood(board, look.color(colors.WALNUT), look)
    top = (height - (len(rows) - 1) * layout.down - 1) // 2
    for index, row in enumerate(rows):
        art.pegs(board, layout, row, top + index * layout.down, look)
    used = layout.keys_x + layout.pegs * layout.key_step - layout.left
    canvas = Canvas(width, height, look.color(colors.WALNUT))
    canvas.paste(min(0, (width - used + 1) // 2 - layout.left), 0, board)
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

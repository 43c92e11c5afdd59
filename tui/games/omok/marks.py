"""Paints one position of Omok with everything that is marked on it, except the cursor."""

from typing import NamedTuple

from core.games.omok.rules import Board
from core.games.omok.shapes import Stone
from core.games.omok.threats import threats
from core.model.grid import Point
from tui.boards.grid import Window
from tui.drawing.canvas import BOLD, REVERSE, Canvas
from tui.drawing.color import Color, blend, readable_on
from tui.drawing.shapes import highlighted
from tui.drawing.theme import Look
from tui.games.omok import art

_ADVICE_LENGTH = 6


class Scene(NamedTuple):
    board: Board
    window: Window
    look: Look
    numbers: bool
    aids: bool
    advice: tuple[Point, ...]
    advised: Stone
    arrival: float

    @property
    def large(self) -> bool:
        return self.window.scale is art.LARGE and self.look.sculpted


def paint(scene: Scene) -> Canvas:
    canvas = art.empty_board(scene.window, scene.look).copy()
    if scene.large:
        _large_stones(canvas, scene)
    else:
        _small_stones(canvas, scene)
    if scene.numbers and scene.window.scale.across > 2:
        _move_numbers(canvas, scene)
    if scene.aids:
        _threats(canvas, scene)
    for point in scene.board.forbidden:
        _write(canvas, scene, point, "×" if scene.look.colored else "!", scene.look.theme.last)
    _advice(canvas, scene)
    return canvas


def _lit_part_of_five(scene: Scene) -> tuple[Point, ...]:
    five = scene.board.five
    return five[: round(len(five) * scene.arrival)]


def _large_stones(canvas: Canvas, scene: Scene) -> None:
    board, window, theme = scene.board, scene.window, scene.look.theme
    colors = {point: art.stone_color(stone, scene.look) for point, stone in board.stones.items()}
    for point in board.placed[-1:]:
        colors[point] = blend(theme.kaya, colors[point], min(1, 0.6 + scene.arrival))
    if board.five:
        # The other stones step back, so that the five stands out.
        for point in colors.keys() - set(board.five):
            colors[point] = blend(colors[point], theme.kaya, 0.3 * scene.arrival)
    art.place_stones(canvas, window, colors, scene.look)
    for point in board.placed[-1:]:
        _write(canvas, scene, point, "●", theme.last)
    for point in _lit_part_of_five(scene):
        _write(canvas, scene, point, "★", theme.last)


def _small_stones(canvas: Canvas, scene: Scene) -> None:
    board, window, look = scene.board, scene.window, scene.look
    for point, stone in board.stones.items():
        if window.shows(point):
            art.place_small_stone(canvas, window, point, stone, look)
    for point in filter(window.shows, () if board.five else board.placed[-1:]):
        art.bracket(canvas, window, point, "()", look.theme.last, look)
    for point in filter(window.shows, _lit_part_of_five(scene)):
        if look.sculpted:
            art.tint(canvas, window, point, look.theme.last, 0.6)
            _write(canvas, scene, point, "★", art.stone_color(board.stones[point], look))
        else:
            art.bracket(canvas, window, point, "‹›", look.theme.last, look)


def _move_numbers(canvas: Canvas, scene: Scene) -> None:
    board = scene.board
    for number, point in enumerate(board.placed, 1):
        if not scene.window.shows(point):
            continue
        x, y = art.center(scene.window, point)
        stone = board.stones[point]
        back = art.stone_color(stone, scene.look)
        latest = number == len(board.placed) or point in board.five
        ink = scene.look.theme.last if latest else readable_on(back)
        style = BOLD * latest | REVERSE * (back is None and stone is Stone.WHITE)
        canvas.text(x - 1, y, f"{number:^3}", ink, back, style)


def _threats(canvas: Canvas, scene: Scene) -> None:
    """Each point that would carry a three or a four further is marked in its owner's color."""
    for threat in reversed(threats(scene.board)):
        color = art.stone_color(threat.color, scene.look)
        for gap in filter(scene.window.shows, threat.gaps):
            x, y = art.center(scene.window, gap)
            if not scene.large:
                art.tint(canvas, scene.window, gap, scene.look.theme.last, 0.3)
            digit = "3" if threat.kind == "three" else "4"
            canvas.text(x - 1, y, f" {digit} " if scene.large else f"‹{digit}›", color, style=BOLD)


def _advice(canvas: Canvas, scene: Scene) -> None:
    """The move to consider, then how play goes on: numbered, each in its stone's color."""
    look, window, board = scene.look, scene.window, scene.board
    reach = int(window.scale.across > 2)
    for index, point in reversed(list(enumerate(scene.advice[:_ADVICE_LENGTH]))):
        if point in board.stones or not window.shows(point):
            continue
        x, y = art.center(window, point)
        stone = scene.advised if index % 2 == 0 else scene.advised.other
        ghost = blend(art.stone_color(stone, look), look.theme.kaya, 0.45)
        mark, color = (str(index + 1), ghost) if index else ("★", look.theme.advice)
        canvas.line(x - reach, y, [highlighted(mark.center(1 + 2 * reach), color)])


def _write(canvas: Canvas, scene: Scene, point: Point, char: str, color: Color) -> None:
    if scene.window.shows(point):
        canvas.put(*art.center(scene.window, point), char, color, style=BOLD)

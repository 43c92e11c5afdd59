"""Omok as a picture: a kaya board with slate and clamshell stones."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from PIL.Image import Image

from core.games.omok.shapes import Stone
from core.model.grid import Point
from tui.drawing.boards.window import Window
from tui.drawing.picture import Layer, Picture, Placed, Ramp, Sprite, sprite
from tui.drawing.pictures import sprites
from tui.drawing.pictures.paint import BLACK, WHITE, Field, Sheet, inside, outline, tone
from tui.drawing.pictures.sprites import GOLD
from tui.drawing.shapes import CROSS
from tui.drawing.theme import ADVICE, BACK, CURSOR, LAST, Look
from tui.games.omok import colors
from tui.games.omok.scene import Scene, star_points

_SLATE, _SHELL = 0x17181C, 0xF4F1E8
_SHELL_PATTERNS = 3
_DIMMED = -0.24
_HELD = 16
"""The largest radius of the stone that the cursor carries, in pixels."""


@lru_cache(128)
def draw(scene: Scene, window: Window, look: Look) -> Picture:
    placed = (*_stones(scene, window, look), *_marks(scene, window, look))
    # Once the game is won the lights go down, and the five shines.
    light = _DIMMED if scene.board.five else 0
    return Picture(
        window.pixels,
        _board(window, look.rgb(BACK), look.rgb(colors.KAYA), light),
        _palette(look, light),
        placed,
    )


def cursor(
    scene: Scene, window: Window, look: Look, point: Point, *, holding: bool
) -> Iterator[Placed]:
    """With the stone that would be played, if the player is `holding` one."""
    board, pitch = scene.board, window.spacing.across
    x, y = window.middle(scene.shown(point))
    yield Placed(Layer.TOP, x, y, sprites.brackets(pitch + 3, look.rgb(CURSOR)))
    if holding and point not in board.stones and point not in board.forbidden:
        yield Placed(Layer.GLOW, x, y, _ghost(min(pitch * 0.34, _HELD), board.color))
    yield from sprites.edge_tags(window, scene.shown(point), look.rgb(CURSOR))


def _palette(look: Look, light: float) -> tuple[Ramp, ...]:
    """No more shades than hide the steps between them, as sixel makes a pass for each."""
    kaya = look.rgb(colors.KAYA)
    return (
        Ramp(kaya, light - 0.12, light + 0.06, 12),
        Ramp(kaya, -0.9, light - 0.16, 10),
        Ramp(kaya, light + 0.12, 0.8, 6),
        Ramp(_SLATE, -0.6, 0.7, 17),
        Ramp(_SHELL, -0.42, 0, 11),
        Ramp(WHITE, 0, 0, 1),
        Ramp(look.rgb(BACK), -0.4, 0, 5),
        Ramp(GOLD, -0.5, 0.8, 14),
        *sprites.mark_ramps(look, -0.3, 0.75, 8),
    )


def _stones(scene: Scene, window: Window, look: Look) -> Iterator[Placed]:
    board, pitch, lit = scene.board, window.spacing.across, scene.lit
    radius = pitch * 0.475
    for number, point in enumerate(board.placed, 1):
        if not window.shows(scene.shown(point)):
            continue
        x, y = window.middle(scene.shown(point))
        stone, latest = board.stones[point], point == scene.latest
        pattern = number % _SHELL_PATTERNS if stone is Stone.WHITE else 0
        yield Placed(Layer.SHADOW, x, y, sprites.shadow(radius))
        yield Placed(Layer.PIECE, x, y, _stone(radius, stone, pattern))
        if point in lit:
            yield Placed(Layer.GLOW, x, y, sprites.glow(radius, GOLD))
            yield Placed(Layer.TINT, x, y, sprites.ring(radius + 1, GOLD))
        if scene.numbers:
            ink = look.rgb(LAST) if latest else _ink_on(stone)
            size = pitch * (0.48 if number < 100 else 0.38)
            yield Placed(Layer.LABEL, x, y, sprites.label(str(number), size, ink))
        elif point in lit:
            yield Placed(Layer.LABEL, x, y, _gold_star(radius * 0.6))
        elif latest:
            yield Placed(Layer.LABEL, x, y, sprites.dot(radius * 0.27, look.rgb(LAST), 1))


def _marks(scene: Scene, window: Window, look: Look) -> Iterator[Placed]:
    pitch = window.spacing.across
    marks = {point: [sprites.dot(pitch * 0.13, look.rgb(ADVICE), 1)] for point in scene.square()}
    marks |= {
        point: [_threat(label, pitch * 0.3, stone, look.rgb(LAST))]
        for point, (stone, label) in scene.threats().items()
    }
    for point in scene.barred():
        marks[point] = [sprites.label(CROSS, pitch * 0.62, look.rgb(LAST))]
    for point, (stone, label) in scene.ghosts().items():
        marks[point] = [
            _ghost(pitch * 0.44, stone),
            sprites.label(label, pitch / 2, _ink_on(stone)),
        ]
    for point, label, kind in scene.all_marks():
        marks[point] = [sprites.mark(label, pitch, look.rgb(kind.value))]
    for point, layers in marks.items():
        if window.shows(at := scene.shown(point)):
            yield from (Placed(Layer.MARK, *window.middle(at), mark) for mark in layers)


def _ink_on(stone: Stone) -> int:
    return _SHELL if stone is Stone.BLACK else _SLATE


@sprite
def _board(window: Window, back: int, kaya: int, light: float) -> Image:
    sheet, pitch = Sheet(*window.pixels), window.spacing.across
    sheen = -0.025 * (sheet.y / sheet.height * 2)
    grain = 0.048 * sheet.grain(max(5, pitch * 0.17), seed=3)
    sprites.slab(sheet, back, kaya, light + grain + sheen, pitch)
    sheet.paint(kaya, _lines(sheet, window), light / 2 - 0.66)
    ink = tone(kaya, light / 2 - 0.6)
    sprites.engrave(sheet, window.numbers(), window.number_size, ink)
    return sheet.image()


def _lines(sheet: Sheet, window: Window) -> Field:
    """The grid, on whole pixels so that it is sharp. It runs off the sides that scroll."""
    pitch, last = window.spacing.across, Point(window.all_rows, window.all_cols)
    thin = max(1, round(pitch / 50))
    ink = np.zeros((sheet.height, sheet.width), np.float32)
    left, top = window.middle(Point(1, 1))
    right, bottom = window.middle(last)
    x, y = window.corner(Point(window.rows.start, window.cols.start))
    across = slice(max(left, x), min(right + 1, x + len(window.cols) * pitch))
    down = slice(max(top, y), min(bottom + 1, y + len(window.rows) * pitch))
    for row in window.rows:
        y = window.middle(Point(row, 1))[1]
        ink[y : y + thin, across] = 0.8
    for col in window.cols:
        x = window.middle(Point(1, col))[0]
        ink[down, x : x + thin] = 0.8
    if not window.hidden_sides():
        border = ink[top - thin : bottom + thin + 1, left - thin : right + thin + 1]
        border[: thin + 1] = border[-thin - 1 :] = 1
        border[:, : thin + 1] = border[:, -thin - 1 :] = 1
    dot = inside(Sheet(pitch // 2 | 1).disc(max(2.2, pitch * 0.085)))
    for point in filter(window.shows, star_points(window)):
        x, y = (each - len(dot) // 2 for each in window.middle(point))
        ink[y : y + len(dot), x : x + len(dot)] += dot
    return ink


@sprite
def _stone(radius: float, stone: Stone, pattern: int) -> Image:
    sheet = Sheet(2 * radius + 3)
    diffuse, mirror = sheet.dome(radius, bulge=0.9)
    shape = inside(sheet.disc(radius))
    if stone is Stone.BLACK:
        bounce = 0.1 * np.clip(0.25 - diffuse, 0, 1)
        sheet.paint(_SLATE, shape, 0.16 * mirror**7 + 0.3 * mirror**42 + bounce - 0.02)
    else:
        # A clamshell's growth lines are arcs about a hinge that lay somewhere off the stone.
        hinge = 3 * radius * np.exp(2.1j * pattern + 0.6j)
        lines = 0.007 * np.sin(sheet.disc(0, hinge.real, hinge.imag) * 22 / radius)
        sheet.paint(_SHELL, shape, np.minimum(0, 0.3 * (diffuse - 0.86)) + lines)
        sheet.paint(WHITE, shape * mirror**30)
    return sheet.image()


def _ghost(radius: float, stone: Stone) -> Sprite:
    return sprites.dot(radius, *((BLACK, 0.55) if stone is Stone.BLACK else (WHITE, 0.7)))


@sprite
def _threat(label: str, radius: float, stone: Stone, rim: int) -> Image:
    sheet = Sheet(2 * radius + 5)
    shape = sheet.disc(radius)
    sheet.paint(_ink_on(stone.other), inside(shape))
    sheet.paint(rim, outline(shape, max(1.5, radius * 0.18)))
    sheet.write(label, radius * 1.4, _ink_on(stone))
    return sheet.image()


@sprite
def _gold_star(radius: float) -> Image:
    sheet = Sheet(2 * radius + 7)
    star = sheet.star(radius)
    sheet.paint(GOLD, inside(star - 0.7), -0.4)
    sheet.paint(GOLD, inside(star), -0.3 * sheet.y / radius)
    return sheet.image()

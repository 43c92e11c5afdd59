"""Mastermind as a picture: glossy pegs in a walnut board, and a brass lid over the code."""

import math
from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from PIL.Image import Image

from core.games.mastermind.pegs import INITIALS
from tui.drawing.color import readable_on
from tui.drawing.picture import Layer, Picture, Placed, Ramp, sprite
from tui.drawing.pictures import sprites
from tui.drawing.pictures.paint import (
    BLACK,
    WHITE,
    Field,
    Sheet,
    bevel,
    inside,
    outline,
    tone,
    union,
)
from tui.drawing.pictures.sprites import GOLD, SHADOW
from tui.drawing.theme import BACK, LAST, Look
from tui.games.mastermind import colors
from tui.games.mastermind.layout import PictureLayout
from tui.games.mastermind.scene import HIDDEN, Light, Scene, ShownRow

_IVORY, _BRASS, _PEWTER = 0xF6EBD2, 0xC9983C, 0x6E6A68
_LAMP, _MAPLE = 0xFFB870, 0xB48A58
_PEG, _KEY = 0.4, 0.17
"""Radii, as shares of a row's height."""


def draw(scene: Scene, layout: PictureLayout, look: Look) -> Picture:
    placed = list(_row(scene.secret, layout, layout.secret_y, look))
    for index, row in enumerate(scene.rows):
        placed += _row(row, layout, layout.row_y(index), look)
    if scene.lid:
        lid = _lid(layout, scene.lid)
        placed.append(Placed(Layer.TOP, layout.pegs_x, layout.secret_y, lid))
    board = _board(layout, scene.rows[0].number, look.rgb(BACK), look.rgb(colors.WALNUT))
    return Picture(layout.pixels, board, _palette(look, scene.colors), tuple(placed))


def _palette(look: Look, count: int) -> tuple[Ramp, ...]:
    walnut, pegs = look.rgb(colors.WALNUT), list(map(look.rgb, colors.PEGS[:count]))
    return (
        Ramp(walnut, -0.2, 0.04, 9),
        Ramp(walnut, -0.9, -0.26, 9),
        Ramp(walnut, 0.07, 0.6, 9),
        Ramp(look.rgb(BACK), -0.4, 0, 4),
        Ramp(_BRASS, -0.6, 0.5, 16),
        Ramp(_MAPLE, -0.45, 0.1, 6),
        Ramp(_IVORY, -0.5, 0, 4),
        Ramp(WHITE, -0.92, 0, 8),
        Ramp(GOLD, -0.3, 0.3, 3),
        *sprites.mark_ramps(look, -0.3, 0, 2),
        *(Ramp(peg, -0.55, 0, 12) for peg in pegs),
        *(Ramp(peg, 0.1, 0.8, 6) for peg in pegs),
    )


@lru_cache(1024)
def _row(row: ShownRow, layout: PictureLayout, y: int, look: Look) -> tuple[Placed, ...]:
    return tuple(_place_row(row, layout, y, look))


def _place_row(row: ShownRow, layout: PictureLayout, y: int, look: Look) -> Iterator[Placed]:
    pitch = layout.pitch
    radius = min(pitch * _PEG, layout.head * 0.34) if not row.number else pitch * _PEG
    if row.light and row.number:
        color = {Light.LIVE: _IVORY, Light.CHALLENGED: look.rgb(LAST), Light.WON: GOLD}[row.light]
        yield Placed(Layer.GROUND, layout.pixels.width // 2, y, _band(layout, color))
        text = "!" if row.light is Light.CHALLENGED else str(row.number)
        yield Placed(Layer.PIECE, layout.number_x, y, sprites.tag(text, layout.number_size, color))
    for slot, peg in enumerate(row.pegs):
        x = layout.peg_x(slot)
        if peg is not None:
            face = (
                (_PEWTER, "?")
                if peg == HIDDEN
                else (look.rgb(colors.PEGS[peg]), INITIALS[peg].upper())
            )
            yield Placed(Layer.SHADOW, x, y, sprites.shadow(radius))
            yield Placed(Layer.PIECE, x, y, _peg(radius, *face))
        elif row.pencil and row.pencil[slot]:
            noted = tuple(
                (INITIALS[n].upper(), look.rgb(colors.PEGS[n])) for n in sorted(row.pencil[slot])
            )
            yield Placed(Layer.PIECE, x, y, _pencil(pitch, noted))
        if slot in row.held:
            pin = sprites.badge("=", pitch * 0.19, SHADOW)
            yield Placed(Layer.TOP, x + round(pitch * 0.29), y + round(pitch * 0.26), pin)
        if slot == row.cursor:
            yield Placed(Layer.MARK, x, y, sprites.brackets(round(radius * 2.3), WHITE))
    for (_, slot), label, kind in row.marks:
        mark = sprites.mark(label, round(pitch * (0.55 if label else 0.95)), look.rgb(kind.value))
        shift = round(pitch * 0.26) if label else 0
        yield Placed(Layer.MARK, layout.peg_x(slot - 1) + shift, y - shift, mark)
    exact, misplaced = row.keys or (0, 0)
    for index in range(exact + misplaced)[: layout.pegs]:
        x, down = layout.key_at(index)
        yield Placed(Layer.PIECE, x, y + down, _key_peg(pitch * _KEY, index < exact))


@sprite
def _board(layout: PictureLayout, first: int, back: int, walnut: int) -> Image:
    sheet, pitch = Sheet(*layout.pixels), layout.pitch
    left, top = sheet.width // 2, sheet.height // 2
    grain = 0.085 * sheet.grain(max(5, pitch * 0.14), seed=11) - 0.03
    sprites.slab(sheet, back, walnut, grain, pitch * 0.7)
    width, height = layout.lid_size
    _recess(
        sheet, sheet.box(width, height, pitch * 0.16, layout.pegs_x - left, layout.secret_y - top)
    )
    image, drilled = sheet.image(), _drilled_row(layout, walnut)
    for index in range(layout.rows):
        y = layout.row_y(index)
        image.alpha_composite(drilled, (0, y - drilled.height // 2))
        number = str(first + index)
        sheet.write(number, layout.number_size, tone(walnut, 0.6), layout.number_x - left, y - top)
    return image


def _recess(sheet: Sheet, shape: Field, depth: float = 0.45) -> None:
    """Cut a hollow: dark under its near wall, with a lit lip on the far side."""
    wall = -bevel(shape, 3)
    sheet.paint(SHADOW, inside(shape) * (depth - 0.55 * np.minimum(wall, 0)))
    sheet.paint(_IVORY, 0.3 * outline(shape - 0.5, 1.2) * np.clip(wall, 0, 1))


def _drilled_row(layout: PictureLayout, walnut: int) -> Image:
    sheet, pitch = Sheet(layout.pixels.width, layout.pitch), layout.pitch
    left = sheet.width // 2
    centers = union(*(sheet.disc(0, layout.peg_x(slot) - left) for slot in range(layout.pegs)))
    _recess(sheet, centers - pitch * 0.27, 0.2)
    sheet.paint(walnut, inside(centers - pitch * 0.14), -0.85)
    keys = [layout.key_at(index) for index in range(layout.pegs)]
    middle, span = (keys[0][0] + max(keys)[0]) / 2, max(keys)[0] - keys[0][0]
    well = sheet.box(span + pitch * 0.5, pitch * 0.9, pitch * 0.2, middle - left)
    sheet.paint(_MAPLE, inside(well))
    _recess(sheet, well, 0.02)
    holes = union(*(sheet.disc(pitch * 0.06, x - left, y) for x, y in keys))
    sheet.paint(_MAPLE, inside(holes), -0.3)
    return sheet.image()


@sprite
def _peg(radius: float, color: int, letter: str) -> Image:
    sheet = Sheet(2 * radius + 3)
    diffuse, _ = sheet.dome(radius, bulge=0.96)
    shape = inside(sheet.disc(radius))
    sheet.paint(color, shape, np.clip(0.42 * (diffuse - 0.84), -0.5, 0.03))
    # The lamp's reflection lies along the rim, clear of the letter.
    along, across = (sheet.x * 0.8 - sheet.y * 0.6), (sheet.x * 0.6 + sheet.y * 0.8)
    gleam = np.hypot(along * 0.5, across + radius * 0.68 - along**2 / radius * 0.6) - radius * 0.15
    sheet.paint(WHITE, 0.72 * inside(gleam, radius * 0.16))
    sheet.write(letter, radius * 1.05, readable_on(color) or BLACK, y=radius * 0.04)
    return sheet.image()


@sprite
def _key_peg(radius: float, exact: bool) -> Image:
    """Black for an exact peg and white for a misplaced one, as in the board game."""
    sheet = Sheet(2 * radius + 7)
    shape, (diffuse, _) = inside(sheet.disc(radius)), sheet.dome(radius)
    sheet.paint(SHADOW, 0.6 * inside(sheet.disc(radius, 0.7, 1.2), 2.5))
    sheet.paint(WHITE, shape, 0.25 * diffuse**4 - 0.96 if exact else 0.35 * (diffuse - 1))
    return sheet.image()


@sprite
def _pencil(pitch: int, noted: tuple[tuple[str, int], ...]) -> Image:
    """Small lettered dots, in the place of a peg."""
    sheet, side = Sheet(pitch), max(2, math.ceil(math.sqrt(len(noted))))
    step, lines = pitch * 0.88 / side, math.ceil(len(noted) / side)
    for index, (letter, color) in enumerate(noted):
        line, place = divmod(index, side)
        beside = min(side, len(noted) - line * side)
        x, y = round((place - (beside - 1) / 2) * step), round((line - (lines - 1) / 2) * step)
        sheet.paint(color, inside(sheet.disc(step * 0.48, x, y)))
        sheet.write(letter, step * 0.7, readable_on(color) or BLACK, x, y)
    return sheet.image()


@sprite
def _band(layout: PictureLayout, color: int) -> Image:
    width, height = round(layout.pixels.width - layout.pitch * 0.36) | 1, layout.pitch - 1 | 1
    sheet = Sheet(width, height)
    shape = sheet.box(width, height, layout.pitch * 0.2)
    sheet.paint(_LAMP if color == _IVORY else color, 0.15 * inside(shape))
    sheet.paint(color, outline(shape + 1, 2) * (0.3 if color == _IVORY else 1))
    return sheet.image()


@sprite
def _lid(layout: PictureLayout, closed: float) -> Image:
    """It slides to the right, into the board."""
    width, height = layout.lid_size
    sheet = Sheet(width + 2, height + 2)
    shift = round((1 - closed) * width)
    plate = sheet.box(width - 2, height - 2, layout.pitch * 0.15, shift)
    brushed = 0.03 * sheet.noise(width, 1.5, seed=5) - 0.3 * sheet.y / height
    opacity = inside(plate) * inside(sheet.box(width, height, layout.pitch * 0.16))
    sheet.paint(_BRASS, opacity, brushed + 0.5 * bevel(plate, max(2, layout.pitch * 0.07)))
    for slot in range(layout.pegs):
        x = layout.peg_x(slot) - layout.pegs_x + shift
        if x < (width - height / 2) / 2:
            sheet.write("?", height * 0.62, tone(_BRASS, 0.5), x, 1)
            sheet.write("?", height * 0.62, tone(_BRASS, -0.6), x)
    return sheet.image()

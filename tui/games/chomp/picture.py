"""Chomp as a picture: a biscuit on an enamel tray."""

import math
from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache
from random import Random
from typing import NamedTuple

import numpy as np
from PIL.Image import Image

from core.games.chomp.rules import POISON, Cookie, Treat
from core.model.grid import Point
from tui.drawing.boards.window import Window
from tui.drawing.color import blend
from tui.drawing.picture import Layer, Picture, Placed, Ramp, sprite
from tui.drawing.pictures import sprites
from tui.drawing.pictures.paint import (
    BLACK,
    WHITE,
    Field,
    Sheet,
    bevel,
    inside,
    relief,
    tone,
    union,
)
from tui.drawing.shapes import CROSS, noise
from tui.drawing.theme import BACK, Look
from tui.games.chomp import colors
from tui.games.chomp.scene import Scene

_CRUMB_PATTERNS = 12
_BONE, _VENOM = 0xF3EFE0, 0x9CFF57
_PREVIEW, _PREVIEW_OPACITY = 0x6B1D08, 0.56
_TREAT_COLORS = {Treat.CURRANT: 0x8E1445, Treat.CHIP: 0x4A2410, Treat.FLUFF: 0x8FA3BA}
_SOCKET = 0x1E0A30


class _Edge(IntEnum):
    JOINED = 0
    BAKED = 1
    BITTEN = 2


class _Edges(NamedTuple):
    left: _Edge
    top: _Edge
    right: _Edge
    bottom: _Edge


@lru_cache(128)
def draw(scene: Scene, window: Window, look: Look) -> Picture:
    cookie, pitch = scene.cookie, window.spacing.across
    placed = [*_leavings(scene, window, look), *_pieces(cookie, window, look)]
    for cell, label, kind in scene.marks:
        if window.shows(cell):
            mark = sprites.mark(label, pitch, look.rgb(kind.value))
            placed.append(Placed(Layer.MARK, *window.middle(cell), mark))
    if cookie.outcome:
        placed += _poison_eaten(scene.arrival, window, look)
    tray = _tray(window, look.rgb(BACK), look.rgb(colors.TRAY))
    return Picture(window.pixels, tray, _palette(look), tuple(placed))


def cursor(
    scene: Scene, window: Window, look: Look, bite: Point, *, biting: bool
) -> Iterator[Placed]:
    """With all that the bite would take in shade, if the player is `biting`."""
    pitch = window.spacing.across
    for cell in filter(window.shows, scene.taken_by(bite) if biting else ()):
        shade = _preview(pitch, _edges(scene.cookie, cell))
        yield Placed(Layer.TINT, *window.middle(cell), shade)
    yield Placed(Layer.TOP, *window.middle(bite), sprites.brackets(pitch - 3, WHITE))
    yield from sprites.edge_tags(window, bite, sprites.GOLD)


def _palette(look: Look) -> tuple[Ramp, ...]:
    dough, tray = look.rgb(colors.DOUGH), look.rgb(colors.TRAY)
    shaded = blend(dough, _PREVIEW, _PREVIEW_OPACITY) or 0
    return (
        Ramp(dough, -0.9, 0, 19),
        Ramp(dough, 0.12, 0.84, 7),
        Ramp(shaded, -0.36, 0.16, 14),
        Ramp(tray, -0.6, 0, 13),
        Ramp(tray, 0.03, 0.15, 5),
        Ramp(tray, 0.22, 0.85, 8),
        Ramp(look.rgb(BACK), -0.4, 0, 5),
        Ramp(look.rgb(colors.PURPLE), -0.8, 0.5, 27),
        Ramp(_BONE, -0.5, 1, 13),
        Ramp(_VENOM, -0.4, 0.4, 5),
        *(Ramp(color, -0.6, 0.6, 11) for color in _TREAT_COLORS.values()),
        *sprites.mark_ramps(look, -0.3, 0.6, 7),
        Ramp(sprites.GOLD, -0.6, 0, 4),
    )


def _edges(cookie: Cookie, cell: Point) -> _Edges:
    row, col = cell

    def toward(neighbor: Point, at_the_rim: bool) -> _Edge:
        if at_the_rim:
            return _Edge.BAKED
        return _Edge.JOINED if cookie.has(neighbor) else _Edge.BITTEN

    return _Edges(
        left=toward(cell, col == 1),
        top=toward(cell, row == 1),
        right=toward(Point(row, col + 1), col == cookie.rules.cols),
        bottom=toward(Point(row + 1, col), row == cookie.rules.rows),
    )


def _pieces(cookie: Cookie, window: Window, look: Look) -> Iterator[Placed]:
    pitch = window.spacing.across
    for cell in filter(window.shows, cookie.cells()):
        x, y = window.middle(cell)
        edges, treat = _edges(cookie, cell), cookie.treats.get(cell)
        if any(edges):
            yield Placed(Layer.SHADOW, x, y, _shadow(pitch, edges))
        color = look.rgb(colors.PURPLE if cell == POISON else colors.DOUGH)
        topping = _treat(pitch, treat) if treat else None
        if cell == POISON:
            topping = _skull(pitch * 0.39)
        yield Placed(Layer.PIECE, x, y, _piece(pitch, edges, color, topping is None))
        if topping:
            yield Placed(Layer.LABEL, x, y, topping)


def _leavings(scene: Scene, window: Window, look: Look) -> Iterator[Placed]:
    """Crumbs wherever the cookie was, and the print of the last bite."""
    cookie, pitch = scene.cookie, window.spacing.across
    for cell in window.points():
        if cookie.has(cell):
            continue
        x, y = window.middle(cell)
        fresh = scene.just_eaten(cell)
        if fresh:
            yield Placed(Layer.GROUND, x, y, _stain(pitch, tone(look.rgb(colors.TRAY), 0.06)))
        if cell == cookie.last_bite:
            cross = sprites.label(CROSS, pitch * 0.45, tone(look.rgb(colors.TRAY), 0.5))
            yield Placed(Layer.GROUND, x, y, cross)
        elif noise(*cell, 1) < (0.6 if fresh else 0.22):
            pattern = int(noise(*cell, 2) * _CRUMB_PATTERNS)
            yield Placed(Layer.GROUND, x, y, _crumbs(pitch, look.rgb(colors.DOUGH), pattern))


def _poison_eaten(arrival: float, window: Window, look: Look) -> Iterator[Placed]:
    """The skull rises from its corner, and swells in the middle of the tray."""
    pitch, eased = window.spacing.across, 1 - (1 - arrival) ** 2
    left, top = window.corner(Point(window.rows.start, window.cols.start))
    width, height = len(window.cols) * pitch, len(window.rows) * pitch
    start, end = complex(pitch, pitch) / 2, complex(width, height) / 2
    at = complex(left, top) + start + (end - start) * eased
    largest = max(pitch * 0.39, min(width, height, 420) * 0.3)
    radius = round(pitch * 0.39 + (largest - pitch * 0.39) * eased)
    x, y = round(at.real), round(at.imag)
    yield Placed(Layer.PIECE, x, y, _splash(radius * 1.35, look.rgb(colors.PURPLE)))
    yield Placed(Layer.LABEL, x, y, _skull(radius))


@sprite
def _tray(window: Window, back: int, tray: int) -> Image:
    sheet, pitch = Sheet(*window.pixels), window.spacing.across
    top = sprites.slab(sheet, back, tray, 0, pitch)
    lip = max(2, pitch * 0.07)
    sheet.paint(tray, inside(top) * inside(-top - lip), 0.6 + 0.5 * bevel(top, lip))
    sprites.engrave(sheet, window.numbers(), window.number_size, tone(tray, 0.6))
    return sheet.image()


@sprite
def _stain(pitch: int, color: int) -> Image:
    sheet = Sheet(pitch | 1)
    sheet.paint(color, inside(sheet.box((pitch | 1) - 4, (pitch | 1) - 4, pitch * 0.14)))
    return sheet.image()


class _Outline:
    """The outline of one cell, on a sheet with room around it."""

    def __init__(self, pitch: int, edges: _Edges) -> None:
        self.sheet = sheet = Sheet(pitch * 1.6)
        # An even pitch has its center between two pixels.
        self.x, self.y = x, y = sheet.x - (1 - pitch % 2) / 2, sheet.y - (1 - pitch % 2) / 2
        far: Field = np.full((sheet.height, sheet.width), -4.0 * pitch)
        self.joined = self.baked = self.bitten = far
        sides = ((-x, y), (-y, x), (x, y), (y, x))
        for edge, (outward, along) in zip(edges, sides, strict=True):
            beyond, along = outward - pitch / 2, along / pitch + 0.5
            if edge is _Edge.JOINED:
                self.joined = np.maximum(self.joined, beyond)
            elif edge is _Edge.BAKED:
                fluting = 0.075 * pitch * (1 - np.abs(np.sin(3 * math.pi * along)))
                self.baked = np.maximum(self.baked, beyond + fluting)
            else:
                teeth = np.hypot((along % 0.5 - 0.25) * pitch, np.minimum(0, beyond - pitch * 0.11))
                self.bitten = np.maximum(self.bitten, np.maximum(beyond, pitch * 0.275 - teeth))
        self.rim = np.maximum(self.baked, self.bitten)
        self.opacity = np.where(self.joined < 0, inside(self.rim), 0)


@sprite
def _piece(pitch: int, edges: _Edges, color: int, pricked: bool) -> Image:
    shape = _Outline(pitch, edges)
    sheet, x, y = shape.sheet, shape.x, shape.y
    square = sheet.box(pitch, pitch, pitch * 0.1, (1 - pitch % 2) / 2, (1 - pitch % 2) / 2)
    light = 0.3 * bevel(np.maximum(square, shape.baked), pitch * 0.13)
    light -= 0.1 * inside(-square - pitch * 0.03, pitch * 0.08)
    light -= 0.2 * inside(-shape.baked - pitch * 0.05, pitch * 0.5)
    if pricked:
        holes = np.hypot(np.abs(x) - pitch * 0.16, np.abs(y) - pitch * 0.16) - pitch * 0.04
        light += relief(-inside(holes, pitch * 0.1)) * pitch * 0.022 - 0.3 * inside(holes)
    sheet.paint(color, shape.opacity, light)
    # A bite lays open the pale, crumbly inside.
    crumb = sheet.noise(2.5, 2.5, seed=1)
    opened = inside(-shape.bitten - pitch * (0.085 + 0.02 * crumb))
    sheet.paint(color, shape.opacity * opened, 0.42 + 0.2 * crumb)
    return sheet.image()


@sprite
def _shadow(pitch: int, edges: _Edges) -> Image:
    shape, drop = _Outline(pitch, edges), (max(1, round(pitch * 0.09)), max(1, round(pitch * 0.05)))
    cast = np.where(shape.joined < 0, inside(shape.rim, pitch * 0.16), 0)
    shape.sheet.paint(BLACK, 0.5 * np.roll(cast, drop, axis=(0, 1)))
    return shape.sheet.image()


@sprite
def _preview(pitch: int, edges: _Edges) -> Image:
    shape = _Outline(pitch, edges)
    shape.sheet.paint(_PREVIEW, _PREVIEW_OPACITY * shape.opacity)
    return shape.sheet.image()


@sprite
def _crumbs(pitch: int, color: int, pattern: int) -> Image:
    sheet, rng = Sheet(pitch), Random(pattern)
    for _ in range(rng.randint(3, 6)):
        radius = max(0.9, pitch * (0.022 + 0.075 * rng.random() ** 3))
        x, y = (rng.uniform(-0.34, 0.34) * pitch for _ in "xy")
        lump = sheet.disc(radius, x, y) + 0.4 * radius * sheet.noise(radius, radius, pattern)
        sheet.paint(BLACK, 0.4 * inside(sheet.disc(radius, x + 1, y + 1.5), 2))
        sheet.paint(color, inside(lump), rng.uniform(-0.2, 0.3) + 0.3 * bevel(lump, radius))
    return sheet.image()


@sprite
def _treat(pitch: int, kind: Treat) -> Image:
    """Each has a shape of its own, and its score if there is room to read it."""
    sheet, radius = Sheet(pitch), pitch * 0.29
    angle = np.arctan2(sheet.x, -sheet.y)
    if kind is Treat.CURRANT:
        shape = sheet.disc(radius * 0.88)
    elif kind is Treat.CHIP:
        shape = sheet.disc(radius * 1.03) - radius * 0.14 * np.cos(3 * angle)
    else:
        shape = sheet.disc(radius * 0.9) - radius * 0.24 * np.abs(np.cos(3.5 * angle))
    sheet.paint(sprites.SHADOW, 0.4 * np.roll(inside(shape, pitch * 0.1), (2, 1), axis=(0, 1)))
    sheet.paint(_TREAT_COLORS[kind], inside(shape), 0.4 * bevel(shape, radius * 0.6))
    if pitch >= 28:
        sheet.write(f"{kind.value:+}", pitch * 0.3, _SOCKET if kind is Treat.FLUFF else WHITE)
    return sheet.image()


@sprite
def _skull(radius: float) -> Image:
    """With crossed bones, inside a circle of about `radius`."""
    sheet, r = Sheet(radius * 2.3), radius
    x, y = np.abs(sheet.x), sheet.y

    def pair(size: float, across: float, down: float) -> Field:
        return union(*(sheet.disc(size * r, side * across * r, down * r) for side in (-1, 1)))

    shafts = (
        sheet.stroke(r * (-side - 0.1j), r * (side + 0.76j), r * 0.085) for side in (-0.8, 0.8)
    )
    knuckles = ((0.88, -0.04), (0.78, -0.21), (0.88, 0.7), (0.78, 0.87))
    bones = union(*shafts, *(pair(0.12, *knuckle) for knuckle in knuckles))
    jaw = sheet.box(r * 0.68, r * 0.6, r * 0.14, 0, r * 0.28)
    head = union(sheet.disc(r * 0.6, 0, -r * 0.32), jaw)
    sheet.paint(_BONE, inside(bones), 0.3 * bevel(bones, r * 0.12) - 0.1)
    sheet.paint(_SOCKET, 0.6 * inside(head - r * 0.04, r * 0.1))
    sheet.paint(_BONE, inside(head), 0.3 * bevel(head, r * 0.25))
    nose = np.maximum(x * 1.7 - (y + r * 0.04), y - r * 0.17) * 0.6
    gaps = (sheet.stroke(r * (at + 0.38j), r * (at + 0.56j), r * 0.022) for at in (-0.17, 0, 0.17))
    sheet.paint(_SOCKET, inside(union(pair(0.185, 0.255, -0.24), nose, *gaps)))
    sheet.paint(_VENOM, inside(pair(0.07, 0.24, -0.22)))
    return sheet.image()


@sprite
def _splash(radius: float, color: int) -> Image:
    """Spilled poison."""
    sheet = Sheet(radius * 2.7)
    angle = np.arctan2(sheet.y, sheet.x)
    waves = 0.07 * np.sin(7 * angle) + 0.05 * np.sin(4 * angle + 1) + 0.025 * np.sin(11 * angle)
    drops = (
        sheet.disc(radius * size, radius * 1.2 * math.cos(turn), radius * 1.2 * math.sin(turn))
        for turn, size in ((0.6, 0.07), (2.4, 0.05), (3.4, 0.08), (5.2, 0.045), (5.9, 0.06))
    )
    pool = union(sheet.disc(radius) - radius * waves, *drops)
    sheet.paint(color, inside(pool), 0.45 * bevel(pool, radius * 0.09))
    return sheet.image()

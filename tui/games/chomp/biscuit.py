"""The sprites of Chomp's picture: pieces of biscuit, what is baked into them, and crumbs."""

import math
from enum import IntEnum
from random import Random
from typing import NamedTuple

import numpy as np
from PIL.Image import Image

from core.games.chomp.treats import Treat
from tui.drawing.picture import sprite
from tui.drawing.pictures.paint import BLACK, WHITE, Field, Sheet, bevel, inside, relief, union
from tui.drawing.pictures.sprites import SHADOW

BONE, VENOM = 0xF3EFE0, 0x9CFF57
PREVIEW, PREVIEW_OPACITY = 0x6B1D08, 0.56
TREAT_COLORS = {Treat.CURRANT: 0x8E1445, Treat.CHIP: 0x4A2410, Treat.FLUFF: 0x8FA3BA}
_SOCKET = 0x1E0A30


class Edge(IntEnum):
    JOINED = 0
    BAKED = 1
    BITTEN = 2


class Edges(NamedTuple):
    left: Edge
    top: Edge
    right: Edge
    bottom: Edge


class _Piece:
    """The outline of one cell, on a sheet with room around it."""

    def __init__(self, pitch: int, edges: Edges) -> None:
        self.sheet = sheet = Sheet(pitch * 1.6)
        # An even pitch has its center between two pixels.
        self.x, self.y = x, y = sheet.x - (1 - pitch % 2) / 2, sheet.y - (1 - pitch % 2) / 2
        far: Field = np.full((sheet.height, sheet.width), -4.0 * pitch)
        self.joined = self.baked = self.bitten = far
        sides = ((-x, y), (-y, x), (x, y), (y, x))
        for edge, (outward, along) in zip(edges, sides, strict=True):
            beyond, along = outward - pitch / 2, along / pitch + 0.5
            if edge is Edge.JOINED:
                self.joined = np.maximum(self.joined, beyond)
            elif edge is Edge.BAKED:
                fluting = 0.075 * pitch * (1 - np.abs(np.sin(3 * math.pi * along)))
                self.baked = np.maximum(self.baked, beyond + fluting)
            else:
                teeth = np.hypot((along % 0.5 - 0.25) * pitch, np.minimum(0, beyond - pitch * 0.11))
                self.bitten = np.maximum(self.bitten, np.maximum(beyond, pitch * 0.275 - teeth))
        self.rim = np.maximum(self.baked, self.bitten)
        self.opacity = np.where(self.joined < 0, inside(self.rim), 0)


@sprite
def piece(pitch: int, edges: Edges, color: int, pricked: bool) -> Image:
    shape = _Piece(pitch, edges)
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
def shadow(pitch: int, edges: Edges) -> Image:
    shape, drop = _Piece(pitch, edges), (max(1, round(pitch * 0.09)), max(1, round(pitch * 0.05)))
    cast = np.where(shape.joined < 0, inside(shape.rim, pitch * 0.16), 0)
    shape.sheet.paint(BLACK, 0.5 * np.roll(cast, drop, axis=(0, 1)))
    return shape.sheet.image()


@sprite
def preview(pitch: int, edges: Edges) -> Image:
    shape = _Piece(pitch, edges)
    shape.sheet.paint(PREVIEW, PREVIEW_OPACITY * shape.opacity)
    return shape.sheet.image()


@sprite
def crumbs(pitch: int, color: int, pattern: int) -> Image:
    sheet, rng = Sheet(pitch), Random(pattern)
    for _ in range(rng.randint(3, 6)):
        radius = max(0.9, pitch * (0.022 + 0.075 * rng.random() ** 3))
        x, y = (rng.uniform(-0.34, 0.34) * pitch for _ in "xy")
        lump = sheet.disc(radius, x, y) + 0.4 * radius * sheet.noise(radius, radius, pattern)
        sheet.paint(BLACK, 0.4 * inside(sheet.disc(radius, x + 1, y + 1.5), 2))
        sheet.paint(color, inside(lump), rng.uniform(-0.2, 0.3) + 0.3 * bevel(lump, radius))
    return sheet.image()


@sprite
def treat(pitch: int, kind: Treat) -> Image:
    """Each has a shape of its own, and its score if there is room to read it."""
    sheet, radius = Sheet(pitch), pitch * 0.29
    angle = np.arctan2(sheet.x, -sheet.y)
    if kind is Treat.CURRANT:
        shape = sheet.disc(radius * 0.88)
    elif kind is Treat.CHIP:
        shape = sheet.disc(radius * 1.03) - radius * 0.14 * np.cos(3 * angle)
    else:
        shape = sheet.disc(radius * 0.9) - radius * 0.24 * np.abs(np.cos(3.5 * angle))
    sheet.paint(SHADOW, 0.4 * np.roll(inside(shape, pitch * 0.1), (2, 1), axis=(0, 1)))
    sheet.paint(TREAT_COLORS[kind], inside(shape), 0.4 * bevel(shape, radius * 0.6))
    if pitch >= 28:
        sheet.write(f"{kind.value:+}", pitch * 0.3, _SOCKET if kind is Treat.FLUFF else WHITE)
    return sheet.image()


@sprite
def skull(radius: float) -> Image:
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
    sheet.paint(BONE, inside(bones), 0.3 * bevel(bones, r * 0.12) - 0.1)
    sheet.paint(_SOCKET, 0.6 * inside(head - r * 0.04, r * 0.1))
    sheet.paint(BONE, inside(head), 0.3 * bevel(head, r * 0.25))
    nose = np.maximum(x * 1.7 - (y + r * 0.04), y - r * 0.17) * 0.6
    gaps = (sheet.stroke(r * (at + 0.38j), r * (at + 0.56j), r * 0.022) for at in (-0.17, 0, 0.17))
    sheet.paint(_SOCKET, inside(union(pair(0.185, 0.255, -0.24), nose, *gaps)))
    sheet.paint(VENOM, inside(pair(0.07, 0.24, -0.22)))
    return sheet.image()


@sprite
def splash(radius: float, color: int) -> Image:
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

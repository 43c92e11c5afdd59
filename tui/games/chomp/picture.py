"""Chomp as a picture: a biscuit on an enamel tray."""

from collections.abc import Iterator
from functools import lru_cache

from PIL.Image import Image

from core.games.chomp.rules import POISON, Cookie
from core.model.grid import Point
from tui.drawing.boards.window import Window
from tui.drawing.color import blend
from tui.drawing.picture import Layer, Picture, Placed, Ramp, sprite
from tui.drawing.pictures import sprites
from tui.drawing.pictures.paint import WHITE, Sheet, bevel, inside, tone
from tui.drawing.shapes import CROSS, noise
from tui.drawing.theme import BACK, Look
from tui.games.chomp import biscuit, colors
from tui.games.chomp.biscuit import Edge, Edges
from tui.games.chomp.scene import Scene

_CRUMB_PATTERNS = 12


@lru_cache(128)
def draw(scene: Scene, window: Window, look: Look) -> Picture:
    cookie, pitch = scene.cookie, window.scale.across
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
    pitch = window.scale.across
    for cell in filter(window.shows, scene.taken_by(bite) if biting else ()):
        shade = biscuit.preview(pitch, _edges(scene.cookie, cell))
        yield Placed(Layer.TINT, *window.middle(cell), shade)
    yield Placed(Layer.TOP, *window.middle(bite), sprites.brackets(pitch - 3, WHITE))
    yield from sprites.edge_tags(window, bite, sprites.GOLD)


def _palette(look: Look) -> tuple[Ramp, ...]:
    dough, tray = look.rgb(colors.DOUGH), look.rgb(colors.TRAY)
    shaded = blend(dough, biscuit.PREVIEW, biscuit.PREVIEW_OPACITY) or 0
    return (
        Ramp(dough, -0.9, 0, 19),
        Ramp(dough, 0.12, 0.84, 7),
        Ramp(shaded, -0.36, 0.16, 14),
        Ramp(tray, -0.6, 0, 13),
        Ramp(tray, 0.03, 0.15, 5),
        Ramp(tray, 0.22, 0.85, 8),
        Ramp(look.rgb(BACK), -0.4, 0, 5),
        Ramp(look.rgb(colors.PURPLE), -0.8, 0.5, 27),
        Ramp(biscuit.BONE, -0.5, 1, 13),
        Ramp(biscuit.VENOM, -0.4, 0.4, 5),
        *(Ramp(color, -0.6, 0.6, 11) for color in biscuit.TREAT_COLORS.values()),
        *sprites.mark_ramps(look, -0.3, 0.6, 7),
        Ramp(sprites.GOLD, -0.6, 0, 4),
    )


def _edges(cookie: Cookie, cell: Point) -> Edges:
    row, col = cell

    def toward(neighbor: Point, at_the_rim: bool) -> Edge:
        if at_the_rim:
            return Edge.BAKED
        return Edge.JOINED if cookie.has(neighbor) else Edge.BITTEN

    return Edges(
        left=toward(cell, col == 1),
        top=toward(cell, row == 1),
        right=toward(Point(row, col + 1), col == cookie.rules.cols),
        bottom=toward(Point(row + 1, col), row == cookie.rules.rows),
    )


def _pieces(cookie: Cookie, window: Window, look: Look) -> Iterator[Placed]:
    pitch = window.scale.across
    for cell in filter(window.shows, cookie.cells()):
        x, y = window.middle(cell)
        edges, treat = _edges(cookie, cell), cookie.treats.get(cell)
        if any(edges):
            yield Placed(Layer.SHADOW, x, y, biscuit.shadow(pitch, edges))
        color = look.rgb(colors.PURPLE if cell == POISON else colors.DOUGH)
        topping = biscuit.treat(pitch, treat) if treat else None
        if cell == POISON:
            topping = biscuit.skull(pitch * 0.39)
        yield Placed(Layer.PIECE, x, y, biscuit.piece(pitch, edges, color, topping is None))
        if topping:
            yield Placed(Layer.LABEL, x, y, topping)


def _leavings(scene: Scene, window: Window, look: Look) -> Iterator[Placed]:
    """Crumbs wherever the cookie was, and the print of the last bite."""
    cookie, pitch = scene.cookie, window.scale.across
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
            yield Placed(Layer.GROUND, x, y, biscuit.crumbs(pitch, look.rgb(colors.DOUGH), pattern))


def _poison_eaten(arrival: float, window: Window, look: Look) -> Iterator[Placed]:
    """The skull rises from its corner, and swells in the middle of the tray."""
    pitch, eased = window.scale.across, 1 - (1 - arrival) ** 2
    left, top = window.corner(Point(window.rows.start, window.cols.start))
    width, height = len(window.cols) * pitch, len(window.rows) * pitch
    start, end = complex(pitch, pitch) / 2, complex(width, height) / 2
    at = complex(left, top) + start + (end - start) * eased
    largest = max(pitch * 0.39, min(width, height, 420) * 0.3)
    radius = round(pitch * 0.39 + (largest - pitch * 0.39) * eased)
    x, y = round(at.real), round(at.imag)
    yield Placed(Layer.PIECE, x, y, biscuit.splash(radius * 1.35, look.rgb(colors.PURPLE)))
    yield Placed(Layer.LABEL, x, y, biscuit.skull(radius))


@sprite
def _tray(window: Window, back: int, tray: int) -> Image:
    sheet, pitch = Sheet(*window.pixels), window.scale.across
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

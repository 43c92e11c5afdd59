"""Colors as plain integers, so that cells are cheap to make and compare."""

from functools import lru_cache

from rich.color import Color as RichColor

Color = int | None
"""0xRRGGBB, one of the terminal's own sixteen from `ansi`, or None for its default."""

_ANSI = 1 << 24
_CUBE = (0, 95, 135, 175, 215, 255)
_NOT_BROWN = {58, 95, 100, 101}
"""Olives and a mauve, which lie nearest to shaded wood and look nothing like it."""


def ansi(number: int) -> int:
    return _ANSI + number


@lru_cache(256)
def xterm(number: int) -> int:
    """One of the 256 colors, from 16 on."""
    return int.from_bytes(bytes(RichColor.from_ansi(number).get_truecolor()))


def ansi_number(color: int) -> int | None:
    return color - _ANSI if color >= _ANSI else None


def channels(color: int) -> tuple[int, int, int]:
    return color >> 16, color >> 8 & 0xFF, color & 0xFF


@lru_cache(4096)
def blend(start: Color, end: Color, share: float) -> Color:
    """`share` of the way from `start` to `end`. The terminal's own colors stay as they are."""
    if start is None or end is None or start >= _ANSI or end >= _ANSI:
        return start
    r, g, b = (
        round(s + (e - s) * share) for s, e in zip(channels(start), channels(end), strict=True)
    )
    return r << 16 | g << 8 | b


def lighter(color: Color, share: float) -> Color:
    return blend(color, 0xFFFFFF, share)


def darker(color: Color, share: float) -> Color:
    return blend(color, 0x000000, share)


def readable_on(color: Color) -> Color:
    """Near black or white, whichever stands out more."""
    if color is None:
        return None
    if (number := ansi_number(color)) is not None:
        return ansi(15 if number in (0, 1, 4, 5, 8, 12) else 0)
    r, g, b = channels(color)
    return 0x121212 if 0.299 * r + 0.587 * g + 0.114 * b > 128 else 0xFFFFFF


@lru_cache(4096)
def nearest_of_256(color: int) -> int:
    """Hue weighs more than brightness here, because the eye notices it more."""
    r, g, b = channels(color)

    def distance(number: int) -> float:
        dr, dg, db = (a - z for a, z in zip((r, g, b), channels(xterm(number)), strict=True))
        return (dr + dg + db) ** 2 + 2.5 * (dr - dg) ** 2 + 0.6 * (dr + dg - 2 * db) ** 2

    sides = [sorted(range(6), key=lambda n: abs(_CUBE[n] - value))[:2] for value in (r, g, b)]
    corners = [16 + 36 * x + 6 * y + z for x in sides[0] for y in sides[1] for z in sides[2]]
    return min(sorted({*corners, *range(232, 256)} - _NOT_BROWN), key=distance)

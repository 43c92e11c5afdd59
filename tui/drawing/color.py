"""Colors as plain integers, so that cells are cheap to make and compare."""

from functools import lru_cache

Color = int | None
"""0xRRGGBB, one of the terminal's own sixteen from `ansi`, or None for its default."""

_ANSI = 1 << 24
_CUBE = (0, 95, 135, 175, 215, 255)
_NOT_BROWN = {58, 95, 100, 101}
"""Olives and a mauve, which lie nearest to shaded wood and look nothing like it."""
_XTERM = {
    **{
        16 + 36 * r + 6 * g + b: (_CUBE[r], _CUBE[g], _CUBE[b])
        for r in range(6)
        for g in range(6)
        for b in range(6)
    },
    **{232 + step: (8 + 10 * step,) * 3 for step in range(24)},
}
_NUMBERS = {rgb: number for number, rgb in _XTERM.items()}


def ansi(number: int) -> int:
    return _ANSI + number


def xterm(number: int) -> int:
    """One of the 256 colors, from 16 on."""
    red, green, blue = _XTERM[number]
    return red << 16 | green << 8 | blue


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
    """The eye minds a change of hue more than one of brightness, so that weighs more."""
    r, g, b = channels(color)
    if (r, g, b) in _NUMBERS:
        return _NUMBERS[r, g, b]

    def distance(number: int) -> float:
        dr, dg, db = (a - z for a, z in zip((r, g, b), _XTERM[number], strict=True))
        return (dr + dg + db) ** 2 + 2.5 * (dr - dg) ** 2 + 0.6 * (dr + dg - 2 * db) ** 2

    sides = [sorted(range(6), key=lambda n: abs(_CUBE[n] - value))[:2] for value in (r, g, b)]
    corners = [16 + 36 * x + 6 * y + z for x in sides[0] for y in sides[1] for z in sides[2]]
    return min(sorted({*corners, *range(232, 256)} - _NOT_BROWN), key=distance)

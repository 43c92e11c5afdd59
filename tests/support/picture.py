"""Draws a pyte screen as a picture, the way a modern terminal would."""

import subprocess
from functools import cache

from PIL import Image, ImageDraw, ImageFont

CELL_WIDTH, CELL_HEIGHT = 10, 21
_NAMES = ("black", "red", "green", "brown", "blue", "magenta", "cyan", "white")
_USUAL = ("000000", "cd3131", "0dbc79", "c7a020", "2458c8", "bc3fbc", "11a8cd", "cccccc")
_BRIGHT = ("666666", "f14c4c", "23d18b", "f5f543", "3b8eea", "e68ae6", "29d8eb", "ffffff")
_SIXTEEN = dict(zip(_NAMES, _USUAL, strict=True))
_SIXTEEN |= {f"bright{name}": shade for name, shade in zip(_NAMES, _BRIGHT, strict=True)}
_SIXTEEN |= {"brightyellow": _BRIGHT[3], "bfightmagenta": _BRIGHT[5]}  # pyte's spellings.

# Terminals draw these themselves, so that they meet: left, top, right and bottom, in eighths.
_BLOCKS = {
    **{char: (0, 8 - n, 8, 8) for n, char in enumerate("▁▂▃▄▅▆▇█", 1)},
    **{char: (0, 0, n, 8) for n, char in enumerate("▏▎▍▌▋▊▉", 1)},
    "▀": (0, 0, 8, 4),
    "▔": (0, 0, 8, 1),
    "▐": (4, 0, 8, 8),
    "▕": (7, 0, 8, 8),
}
_LIGHT = {"─": "lr", "│": "ud", "┌": "rd", "┐": "ld", "└": "ru", "┘": "lu", "├": "udr", "┤": "udl"}
_LIGHT |= {"┬": "lrd", "┴": "lru", "┼": "lrud", "╴": "l", "╵": "u", "╷": "d"}
_HEAVY = {"┏": "rd", "┓": "ld", "┗": "ru", "┛": "lu", "╋": "lrud"}
_ROUNDED = {"╭": (1, 1), "╮": (-1, 1), "╰": (1, -1), "╯": (-1, -1)}


@cache
def _font(bold, wide):
    name = ":lang=ko" if wide else "DejaVu Sans Mono" + ":bold" * bold
    path = subprocess.check_output(["fc-match", "-f", "%{file}", name], text=True)
    return ImageFont.truetype(path, 16)


@cache
def _mask(char, bold):
    """The shape of one character, with room to spill into the next cell."""
    image = Image.new("L", (2 * CELL_WIDTH, CELL_HEIGHT))
    draw = ImageDraw.Draw(image)
    x, y = CELL_WIDTH // 2 - 1, CELL_HEIGHT // 2
    if char in _BLOCKS:
        sizes = (CELL_WIDTH, CELL_HEIGHT) * 2
        left, top, right, bottom = (
            round(n * s / 8) for n, s in zip(_BLOCKS[char], sizes, strict=True)
        )
        draw.rectangle((left, top, right - 1, bottom - 1), fill=255)
    elif char in _LIGHT or char in _HEAVY:
        reach = int(char in _HEAVY)
        for arm in (_LIGHT | _HEAVY)[char]:
            left = 0 if arm == "l" else x - reach
            top = 0 if arm == "u" else y - reach
            right = CELL_WIDTH - 1 if arm == "r" else x + reach
            bottom = CELL_HEIGHT - 1 if arm == "d" else y + reach
            draw.rectangle((left, top, right, bottom), fill=255)
    elif char in _ROUNDED:
        across, down = _ROUNDED[char]
        (left, right), (top, bottom) = sorted((x, x + 40 * across)), sorted((y, y + 40 * down))
        draw.rounded_rectangle((left, top, right, bottom), radius=5, outline=255)
        draw.rectangle((CELL_WIDTH, 0, 2 * CELL_WIDTH, CELL_HEIGHT), fill=0)
    else:
        draw.text((0, 16), char, fill=255, font=_font(bold, char > "\u2e80"), anchor="ls")
    return image


def picture(screen, *, light=False):
    """`light` is a terminal with dark text on a light background."""
    usual = ("1c1c1c", "fafafa") if light else ("d8d8d8", "101014")

    def colors(cell):
        pair = [
            default if c == "default" else _SIXTEEN.get(c, c)
            for c, default in zip((cell.fg, cell.bg), usual, strict=True)
        ]
        return [f"#{color}" for color in (pair[::-1] if cell.reverse else pair)]

    image = Image.new("RGB", (screen.columns * CELL_WIDTH, screen.lines * CELL_HEIGHT))
    draw = ImageDraw.Draw(image)
    cells = [
        (x * CELL_WIDTH, y * CELL_HEIGHT, screen.buffer[y][x])
        for y in range(screen.lines)
        for x in range(screen.columns)
    ]
    for x, y, cell in cells:
        draw.rectangle((x, y, x + CELL_WIDTH - 1, y + CELL_HEIGHT - 1), fill=colors(cell)[1])
    for x, y, cell in cells:
        if cell.data.strip():
            image.paste(colors(cell)[0], (x, y), _mask(cell.data, cell.bold))
        if cell.underscore:
            draw.line(
                (x, y + CELL_HEIGHT - 2, x + CELL_WIDTH - 1, y + CELL_HEIGHT - 2), colors(cell)[0]
            )
    return image

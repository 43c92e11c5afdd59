"""What stands in for each character on a terminal that has only ASCII."""

import unicodedata
from functools import lru_cache

_STAND_INS = {
    "-": "─━–—▔",
    "|": "│┃▏▕▌▐",
    "+": "┼┬┴├┤┌┐└┘╭╮╰╯╋┏┓┗┛",
    ">": "›▸→»",
    "<": "‹◂←",
    "^": "↑▴▲",
    "v": "↓▾▼",
    ".": "·∙˙…",
    "#": "█▇▆▅",
    "=": "▄▀",
    "_": "▁▂▃",
    "*": "●•★",
    "o": "○",
    "x": "×",
    "~": "≈",
    " ": ("",),
}
_TABLE = {char: plain for plain, chars in _STAND_INS.items() for char in chars}


@lru_cache(1024)
def to_ascii(glyph: str) -> str:
    """Always one character, so that nothing shifts."""
    if glyph in _TABLE:
        return _TABLE[glyph]
    unaccented = unicodedata.normalize("NFKD", glyph)[0]
    return unaccented if unaccented.isascii() else "?"

"""The themes, and the colors that all screens share. A game's own are in its `colors.py`."""

from dataclasses import replace
from functools import cached_property, lru_cache
from typing import NamedTuple

from msgspec import Struct

from tui.drawing.color import Color, ansi, xterm
from tui.drawing.terminal import Depth, Graphics, Terminal

THEMES = ("evening", "felt", "daylight", "color-blind")


class Swatch:
    """One color at each depth: as 0xRRGGBB, among xterm's 256, and among the terminal's own 16.

    The themes other than evening may each replace the first two. The color-blind one tells colors
    apart by lightness and from blue to yellow, which color blindness mostly spares.
    """

    def __init__(
        self,
        rgb: int,
        of_256: int,
        of_16: int | None = None,
        *,
        in_ascii: int | None = None,
        **by_theme: tuple[int, int],
    ) -> None:
        """`in_ascii` replaces `of_16` on the Linux console, which has no gray background."""
        self.by_theme = {
            name: by_theme.pop(name.replace("-", "_"), (rgb, of_256)) for name in THEMES
        }
        assert not by_theme, "There is no such theme."
        self.of_16, self.in_ascii = of_16, of_16 if in_ascii is None else in_ascii


# What any board marks its points with.
CURSOR = Swatch(0x0B57D0, 26, 14, in_ascii=4)
LAST = Swatch(0xE0261B, 160, 9, in_ascii=1, color_blind=(0xD45500, 166))
ADVICE = Swatch(0x0A7D3C, 28, 2, color_blind=(0x4A1486, 54))
GOLD = Swatch(0xFFC933, 220, 11)

# In 16 colors the background is the terminal's own, light or dark. No color reads well on both,
# so most of these have none, and the accent is left to bold and reverse.
BACK = Swatch(0x16181D, 234, felt=(0x11352A, 22), daylight=(0xF5F1E8, 255))
_SCREEN = {
    "back": BACK,
    "bar": Swatch(0x0D0E12, 232, felt=(0x0A211A, 233), daylight=(0xE1DACA, 252)),
    "card": Swatch(0x21242C, 235, felt=(0x0D2A21, 234), daylight=(0xFFFDF8, 231)),
    "raised": Swatch(0x323744, 238, felt=(0x1F5040, 238), daylight=(0xE8E1D0, 253)),
    "text": Swatch(0xECE7DA, 254, daylight=(0x26231E, 235)),
    "muted": Swatch(0x9A9EAB, 247, felt=(0x98B8A9, 151), daylight=(0x6A6558, 241)),
    "faint": Swatch(0x4B505E, 240, felt=(0x3C6B5A, 65), daylight=(0xBDB5A2, 249)),
    "accent": Swatch(0xF4BC55, 221, daylight=(0x9A5200, 94), color_blind=(0xFFF4A8, 229)),
    "good": Swatch(
        0x7FD48F, 114, 2, felt=(0x7FD48F, 157), daylight=(0x1B7035, 22), color_blind=(0x79BDF5, 111)
    ),
    "bad": Swatch(
        0xFF8378,
        210,
        1,
        felt=(0xFF8378, 217),
        daylight=(0xB92018, 124),
        color_blind=(0xFFA03C, 214),
    ),
    "info": Swatch(
        0x79BDF5, 111, 6, felt=(0x79BDF5, 153), daylight=(0x125FA8, 25), color_blind=(0xC9CEE0, 189)
    ),
}


class Theme(NamedTuple):
    """The colors of the screen around the board, on one terminal."""

    back: Color
    bar: Color
    card: Color
    raised: Color
    text: Color
    muted: Color
    faint: Color
    accent: Color
    good: Color
    bad: Color
    info: Color


class Look(Struct, frozen=True, dict=True):
    """A theme, as far as one terminal can show it."""

    theme_name: str
    terminal: Terminal

    @staticmethod
    @lru_cache(64)
    def of(theme: str, terminal: Terminal) -> "Look":
        """The same object each time, which makes it quick to compare."""
        return Look(theme, terminal)

    @cached_property
    def theme(self) -> Theme:
        return Theme(**{name: self.color(swatch) for name, swatch in _SCREEN.items()})

    def color(self, swatch: Swatch) -> Color:
        rgb, of_256 = swatch.by_theme[self.theme_name]
        if self.terminal.depth >= Depth.INDEXED:
            return rgb if self.textured else xterm(of_256)
        of_16 = swatch.of_16 if self.terminal.unicode else swatch.in_ascii
        return ansi(of_16) if self.colored and of_16 is not None else None

    def rgb(self, swatch: Swatch) -> int:
        """For a picture, which always has true color."""
        return swatch.by_theme[self.theme_name][0]

    @property
    def pictures(self) -> bool:
        """Whether boards are pictures rather than text."""
        return self.terminal.graphics is not Graphics.TEXT

    @cached_property
    def as_text(self) -> "Look":
        return Look.of(self.theme_name, replace(self.terminal, graphics=Graphics.TEXT))

    @property
    def colored(self) -> bool:
        return self.terminal.depth > Depth.NONE

    @property
    def blocks(self) -> bool:
        """Whether shapes can be built from block characters."""
        return self.terminal.unicode and self.colored

    @property
    def sculpted(self) -> bool:
        """Whether there are also enough colors to shade them."""
        return self.terminal.unicode and self.terminal.depth >= Depth.INDEXED

    @property
    def textured(self) -> bool:
        """Whether any two colors can be blended."""
        return self.terminal.depth is Depth.TRUE

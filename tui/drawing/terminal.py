"""What a terminal can show, judged from its environment."""

import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum, StrEnum, auto

from tui.drawing.picture import Pixels


class Depth(IntEnum):
    NONE = 0
    SIXTEEN = 16
    INDEXED = 256
    TRUE = 1 << 24


class Graphics(StrEnum):
    """How boards are drawn. AUTO is only a preference, and leaves the choice to the terminal."""

    AUTO = auto()
    KITTY = auto()
    SIXEL = auto()
    TEXT = auto()


class Stones(StrEnum):
    """The character for a stone that has one line. Like Graphics.AUTO, AUTO is a preference."""

    AUTO = auto()
    SMALL = auto()
    LARGE = auto()
    """It is wider than its cell, so a terminal such as xterm cuts it in half."""
    SHADED = auto()
    """An emoji, which needs a font that has it in color."""


_USUAL_CELL = Pixels(10, 20)
_DRAWS_LARGE_STONES = re.compile(r"kitty|alacritty")
_MULTIPLEXER = re.compile(r"(tmux|screen).*")
_TRUE_COLOR = re.compile(r"direct|truecolor|kitty|alacritty|foot|wezterm|ghostty|iterm|contour")
_NO_COLOR = re.compile(r"dumb|vt[0-9]+.*|.*-(m|mono)")
_FEW_GLYPHS = re.compile(r"linux.*|dumb|vt[0-9]+.*")


@dataclass(frozen=True)
class Terminal:
    depth: Depth = Depth.TRUE
    unicode: bool = True
    graphics: Graphics = Graphics.TEXT
    cell: Pixels = _USUAL_CELL
    fractional_cell: tuple[float, float] | None = None
    """A cell's real size where that isn't whole pixels, as in a browser. `cell` rounds it down."""
    multiplexed: bool = False
    """Whether tmux or the like stands between, which passes on neither questions nor pictures."""
    stones: Stones = Stones.SMALL

    @property
    def is_plain(self) -> bool:
        """If so, it is sent neither questions nor pictures, whatever the options say."""
        return self.depth is Depth.NONE or not self.unicode

    @property
    def can_be_asked(self) -> bool:
        return not (self.is_plain or self.multiplexed)

    @classmethod
    def detect(cls, environment: Mapping[str, str]) -> "Terminal":
        term = environment.get("TERM", "").lower()
        unicode = _speaks_utf8(environment) and not _FEW_GLYPHS.fullmatch(term)
        multiplexed = bool(_MULTIPLEXER.fullmatch(term) or environment.keys() & {"TMUX", "STY"})
        named = environment.keys() & {"VTE_VERSION", "KONSOLE_VERSION", "ALACRITTY_WINDOW_ID"}
        stones = Stones.LARGE if named or _DRAWS_LARGE_STONES.search(term) else Stones.SMALL
        return cls(_depth(term, environment), unicode, multiplexed=multiplexed, stones=stones)


def _depth(term: str, environment: Mapping[str, str]) -> Depth:
    if environment.get("NO_COLOR") or _NO_COLOR.fullmatch(term):
        return Depth.NONE
    claimed = environment.get("COLORTERM", "").lower() in ("truecolor", "24bit")
    # GNU screen passes on the outer terminal's COLORTERM, but not its colors.
    if claimed and term != "linux" and "STY" not in environment:
        return Depth.TRUE
    if _TRUE_COLOR.search(term):
        return Depth.TRUE
    return Depth.INDEXED if "256" in term else Depth.SIXTEEN


def _speaks_utf8(environment: Mapping[str, str]) -> bool:
    """With no locale at all, as in most containers and SSH sessions, UTF-8 is the better bet."""
    names = {name: environment.get(name) for name in ("LC_ALL", "LC_CTYPE", "LANG")}
    if sys.flags.utf8_mode and names["LC_CTYPE"] == "C.UTF-8":
        del names["LC_CTYPE"]  # Python put it there, in place of the C locale.
    locale = next(filter(None, names.values()), "").lower().replace("-", "")
    # Newer locales, such as en_IN, are UTF-8 without saying so.
    return "utf8" in locale or not re.fullmatch(r"c|posix|.*\..*|.*@euro", locale)

"""What a terminal can show, judged from its environment."""

import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum


class Depth(IntEnum):
    NONE = 0
    SIXTEEN = 16
    INDEXED = 256
    TRUE = 1 << 24


_TRUE_COLOR = re.compile(r"direct|truecolor|kitty|alacritty|foot|wezterm|ghostty|iterm|contour")
_NO_COLOR = re.compile(r"dumb|vt[0-9]+.*|.*-(m|mono)")
_FEW_GLYPHS = re.compile(r"linux.*|dumb|vt[0-9]+.*")


@dataclass(frozen=True)
class Terminal:
    depth: Depth = Depth.TRUE
    unicode: bool = True

    @classmethod
    def detect(cls, environment: Mapping[str, str]) -> "Terminal":
        term = environment.get("TERM", "").lower()
        unicode = _speaks_utf8(environment) and not _FEW_GLYPHS.fullmatch(term)
        return cls(_depth(term, environment), unicode)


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

"""Every color that Parlour uses, by theme."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

from tui.drawing.color import Color, ansi, xterm
from tui.drawing.terminal import Depth, Graphics, Terminal


@dataclass(frozen=True)
class Theme:
    """The defaults are no color at all."""

    back: Color = None
    bar: Color = None
    card: Color = None
    raised: Color = None
    text: Color = None
    muted: Color = None
    faint: Color = None
    accent: Color = None
    good: Color = None
    bad: Color = None
    info: Color = None
    # Boards keep their materials in every theme, so that black always looks black.
    cursor: Color = None
    last: Color = None
    advice: Color = None
    gold: Color = None
    # Omok.
    kaya: Color = None
    lit_kaya: Color = None
    dim_kaya: Color = None
    grid: Color = None
    ink: Color = None
    black: Color = None
    white: Color = None
    black_ghost: Color = None
    white_ghost: Color = None
    # Mastermind.
    walnut: Color = None
    lit_walnut: Color = None
    dim_walnut: Color = None
    pit: Color = None
    cream: Color = None
    dim_cream: Color = None
    brass: Color = None
    pewter: Color = None
    pegs: tuple[Color, ...] = (None,) * 10
    # Chomp.
    tray: Color = None
    stain: Color = None
    rim: Color = None
    dough: Color = None
    crust: Color = None
    crumb: Color = None
    bitten: Color = None
    poison: Color = None
    venom: Color = None
    currant: Color = None
    chocolate: Color = None
    fluff: Color = None


_EVENING = Theme(
    back=0x16181D,
    bar=0x0D0E12,
    card=0x21242C,
    raised=0x323744,
    text=0xECE7DA,
    muted=0x9A9EAB,
    faint=0x4B505E,
    accent=0xF4BC55,
    good=0x7FD48F,
    bad=0xFF8378,
    info=0x79BDF5,
    cursor=0x0B57D0,
    last=0xE0261B,
    advice=0x0A7D3C,
    gold=0xFFC933,
    kaya=0xDCAB60,
    lit_kaya=0x8DB6F0,
    dim_kaya=0xA87A3C,
    grid=0x94682C,
    ink=0x5A3A12,
    black=0x15151A,
    white=0xFBF9F3,
    black_ghost=0x6E5838,
    white_ghost=0xEFD9B4,
    walnut=0x6A4024,
    lit_walnut=0x86552F,
    dim_walnut=0x4E2D18,
    pit=0x24130A,
    cream=0xF6E6C6,
    dim_cream=0xCDB496,
    brass=0xC9983C,
    pewter=0x6E6A68,
    pegs=(
        *(0xE5342E, 0xFF8F1F, 0xFFE141, 0x35B653, 0x2B7BF3),
        *(0x4630B8, 0xB765F0, 0xF7F7F2, 0xFF9EC7, 0x3FE0E0),
    ),
    tray=0x27405C,
    stain=0x32506F,
    rim=0xA9BED4,
    dough=0xE2AF62,
    crust=0xA96A28,
    crumb=0xF5DDB0,
    bitten=0x9E5A2E,
    poison=0x5B1E8C,
    venom=0x9CFF57,
    currant=0x7A1140,
    chocolate=0x35190A,
    fluff=0x4F6B8A,
)

THEMES = {
    "evening": _EVENING,
    "felt": replace(
        _EVENING,
        back=0x11352A,
        bar=0x0A211A,
        card=0x0D2A21,
        raised=0x1F5040,
        muted=0x98B8A9,
        faint=0x3C6B5A,
        tray=0x4A1F24,
        stain=0x5E2C31,
        rim=0xD8B9B4,
    ),
    "daylight": replace(
        _EVENING,
        back=0xF5F1E8,
        bar=0xE1DACA,
        card=0xFFFDF8,
        raised=0xE8E1D0,
        text=0x26231E,
        muted=0x6A6558,
        faint=0xBDB5A2,
        accent=0x9A5200,
        good=0x1B7035,
        bad=0xB92018,
        info=0x125FA8,
        tray=0x3A628C,
        stain=0x48729E,
        rim=0xDCE8F4,
    ),
    # Told apart by lightness and along blue to yellow, which color blindness mostly spares.
    "color-blind": replace(
        _EVENING,
        good=0x79BDF5,
        bad=0xFFA03C,
        accent=0xFFF4A8,
        info=0xC9CEE0,
        last=0xD45500,
        advice=0x4A1486,
        walnut=0x3E3A38,
        lit_walnut=0x57524E,
        dim_walnut=0x2A2726,
        pit=0x121110,
        pegs=(
            *(0xA81408, 0xDF7612, 0xFFDA3D, 0x009456, 0x4665FF),
            *(0x1E0F8C, 0x8C51A3, 0xFFFFFF, 0xFC9FA7, 0x4ECAFF),
        ),
    ),
}

# The 256 colors have no dark brown, so the peg board is charcoal, like the one in the shops.
_INDEXED_EVENING = Theme(
    back=xterm(234),
    bar=xterm(232),
    card=xterm(235),
    raised=xterm(238),
    text=xterm(254),
    muted=xterm(247),
    faint=xterm(240),
    accent=xterm(221),
    good=xterm(114),
    bad=xterm(210),
    info=xterm(111),
    cursor=xterm(26),
    last=xterm(160),
    advice=xterm(28),
    gold=xterm(220),
    kaya=xterm(179),
    lit_kaya=xterm(111),
    dim_kaya=xterm(137),
    grid=xterm(94),
    ink=xterm(236),
    black=xterm(233),
    white=xterm(231),
    black_ghost=xterm(240),
    white_ghost=xterm(223),
    walnut=xterm(237),
    lit_walnut=xterm(240),
    dim_walnut=xterm(235),
    pit=xterm(232),
    cream=xterm(230),
    dim_cream=xterm(249),
    brass=xterm(179),
    pewter=xterm(243),
    pegs=tuple(map(xterm, (160, 208, 220, 35, 33, 56, 171, 231, 218, 51))),
    tray=xterm(237),
    stain=xterm(239),
    rim=xterm(250),
    dough=xterm(179),
    crust=xterm(130),
    crumb=xterm(223),
    bitten=xterm(94),
    poison=xterm(54),
    venom=xterm(155),
    currant=xterm(89),
    chocolate=xterm(52),
    fluff=xterm(60),
)

INDEXED_THEMES = {
    "evening": _INDEXED_EVENING,
    "felt": replace(
        _INDEXED_EVENING,
        back=xterm(22),
        bar=xterm(233),
        card=xterm(234),
        muted=xterm(151),
        faint=xterm(65),
        bad=xterm(217),
        info=xterm(153),
        good=xterm(157),
        tray=xterm(52),
        stain=xterm(88),
        rim=xterm(181),
    ),
    "daylight": replace(
        _INDEXED_EVENING,
        back=xterm(255),
        bar=xterm(252),
        card=xterm(231),
        raised=xterm(253),
        text=xterm(235),
        muted=xterm(241),
        faint=xterm(249),
        accent=xterm(94),
        good=xterm(22),
        bad=xterm(124),
        info=xterm(25),
    ),
    "color-blind": replace(
        _INDEXED_EVENING,
        good=xterm(111),
        bad=xterm(214),
        accent=xterm(229),
        info=xterm(189),
        last=xterm(166),
        advice=xterm(54),
        pegs=tuple(map(xterm, (124, 172, 221, 29, 63, 18, 97, 231, 217, 81))),
    ),
}

# The terminal's own colors, on its own background, whether that is light or dark. None of them
# reads well on both, so the accent is left to bold and reverse, and pegs and cookies lie on black.
_SIXTEEN = Theme(
    good=ansi(2),
    bad=ansi(1),
    info=ansi(6),
    cursor=ansi(4),
    last=ansi(1),
    advice=ansi(2),
    gold=ansi(11),
    kaya=ansi(3),
    lit_kaya=ansi(6),
    dim_kaya=ansi(3),
    grid=ansi(0),
    ink=ansi(0),
    black=ansi(0),
    white=ansi(15),
    black_ghost=ansi(8),
    white_ghost=ansi(7),
    walnut=ansi(0),
    lit_walnut=ansi(0),
    dim_walnut=ansi(0),
    pit=ansi(8),
    cream=ansi(15),
    dim_cream=ansi(7),
    brass=ansi(3),
    pewter=ansi(8),
    pegs=tuple(map(ansi, (1, 3, 11, 2, 12, 4, 5, 15, 13, 14))),
    tray=ansi(0),
    stain=ansi(0),
    rim=ansi(7),
    dough=ansi(3),
    crust=ansi(0),
    crumb=ansi(3),
    bitten=ansi(1),
    poison=ansi(5),
    venom=ansi(15),
    currant=ansi(0),
    chocolate=ansi(0),
    fluff=ansi(4),
)
# Their yellow is often lemon, on which a white stone is lost. Gray suits both stones, but the
# Linux console has no gray background, so it is only for terminals that draw round ones.
_SIXTEEN_WITH_GRAY = replace(
    _SIXTEEN,
    kaya=ansi(8),
    dim_kaya=ansi(8),
    ink=ansi(7),
    cursor=ansi(14),
    last=ansi(9),
    black_ghost=ansi(4),
    brass=ansi(7),
    bitten=ansi(8),
)


class Paints(NamedTuple):
    """The colors of a theme that pictures use. Pictures always have true color."""

    back: int
    cursor: int
    last: int
    advice: int
    kaya: int
    walnut: int
    pegs: tuple[int, ...]
    tray: int
    dough: int
    poison: int


@dataclass(frozen=True)
class Look:
    """A theme, as far as one terminal can show it."""

    theme: Theme
    terminal: Terminal

    @staticmethod
    @lru_cache(64)
    def of(theme: str, terminal: Terminal) -> "Look":
        sixteen = _SIXTEEN_WITH_GRAY if terminal.unicode else _SIXTEEN
        few = {Depth.NONE: Theme(), Depth.SIXTEEN: sixteen, Depth.INDEXED: INDEXED_THEMES[theme]}
        return Look(few.get(terminal.depth, THEMES[theme]), terminal)

    @cached_property
    def paints(self) -> Paints | None:
        """None if boards are text."""
        if self.terminal.graphics is Graphics.TEXT:
            return None
        return Paints(*(vars(self.theme)[name] for name in Paints._fields))

    @cached_property
    def as_text(self) -> "Look":
        return Look(self.theme, replace(self.terminal, graphics=Graphics.TEXT))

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

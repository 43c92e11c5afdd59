"""Every color that Parlour uses, by theme."""

from dataclasses import dataclass, replace

from tui.drawing.color import Color, ansi
from tui.drawing.terminal import Depth, Terminal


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
    kaya: Color = None
    grid: Color = None
    black: Color = None
    white: Color = None
    cursor: Color = None
    last: Color = None
    advice: Color = None
    walnut: Color = None
    cream: Color = None
    pegs: tuple[Color, ...] = (None,) * 10
    dough: Color = None
    crust: Color = None
    bitten: Color = None
    poison: Color = None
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
    kaya=0xD7A85C,
    grid=0x6B4718,
    black=0x15151A,
    white=0xFBF9F3,
    cursor=0x0B57D0,
    last=0xE0261B,
    advice=0x0A7D3C,
    walnut=0x6A4024,
    cream=0xF6E6C6,
    pegs=(
        *(0xE5342E, 0xFF8F1F, 0xFFE141, 0x35B653, 0x2B7BF3),
        *(0x4630B8, 0xB765F0, 0xF7F7F2, 0xFF9EC7, 0x3FE0E0),
    ),
    dough=0xE2AF62,
    crust=0xA96A28,
    bitten=0x8A4A2B,
    poison=0x5B1E8C,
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
        pegs=(
            *(0xA81408, 0xDF7612, 0xFFDA3D, 0x009456, 0x4665FF),
            *(0x1E0F8C, 0x8C51A3, 0xFFFFFF, 0xFC9FA7, 0x4ECAFF),
        ),
    ),
}

# The terminal's own colors, on its own background, whether that is light or dark.
# None of them reads well on both, so the accent is left to bold and reverse.
_SIXTEEN = Theme(
    good=ansi(2),
    bad=ansi(1),
    info=ansi(6),
    kaya=ansi(3),
    grid=ansi(0),
    black=ansi(0),
    white=ansi(15),
    cursor=ansi(4),
    last=ansi(1),
    advice=ansi(2),
    pegs=tuple(map(ansi, (1, 3, 11, 2, 12, 4, 5, 15, 13, 14))),
    dough=ansi(3),
    crust=ansi(0),
    bitten=ansi(1),
    poison=ansi(5),
    currant=ansi(0),
    chocolate=ansi(0),
    fluff=ansi(4),
)


def _indexed(theme: Theme) -> Theme:
    """The 256 colors have few browns and no dark ones, so the nearest are picked by eye."""
    if theme.pegs != _EVENING.pegs:
        return theme
    _, orange, yellow, _, blue, _, *others = theme.pegs
    pegs = (0xD70000, orange, yellow, 0x00AF5F, blue, 0x5F00AF, *others)
    return replace(theme, walnut=0x875F00, cream=0xFFFFD7, bitten=0xAF5F00, pegs=pegs)


@dataclass(frozen=True)
class Look:
    """A theme, as far as one terminal can show it."""

    theme: Theme
    terminal: Terminal

    @classmethod
    def of(cls, theme: str, terminal: Terminal) -> "Look":
        full = THEMES[theme]
        limited = {Depth.NONE: Theme(), Depth.SIXTEEN: _SIXTEEN, Depth.INDEXED: _indexed(full)}
        return cls(limited.get(terminal.depth, full), terminal)

    @property
    def colored(self) -> bool:
        return self.terminal.depth > Depth.NONE

    @property
    def sculpted(self) -> bool:
        """Whether shapes can be built from block characters and shades."""
        return self.terminal.unicode and self.terminal.depth >= Depth.INDEXED

    @property
    def textured(self) -> bool:
        """Whether there are enough colors for wood grain."""
        return self.terminal.depth is Depth.TRUE

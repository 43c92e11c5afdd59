"""Parlour's themes, as Textual takes them. The style sheets use these variables."""

from textual.theme import Theme

from tui.drawing.color import Color, ansi_number, readable_on
from tui.drawing.terminal import Depth, Terminal
from tui.drawing.theme import THEMES, Look

OWN_COLORS = "terminal"
"""The theme for 16 colors or none: the terminal's own, on its own background."""

_HUES = ("black", "red", "green", "yellow", "blue", "magenta", "cyan", "white")
_ANSI_NAMES = (*_HUES, *(f"bright_{hue}" for hue in _HUES))
_THEMED = (Depth.TRUE, Depth.INDEXED)


def theme_for(look: Look) -> str:
    depth = look.terminal.depth
    return f"{look.theme_name}-{depth.name.lower()}" if depth in _THEMED else OWN_COLORS


def css_color(color: Color) -> str:
    if color is None:
        return "ansi_default"
    number = ansi_number(color)
    return f"#{color:06x}" if number is None else f"ansi_{_ANSI_NAMES[number]}"


def _theme(look: Look) -> Theme:
    colors = look.theme
    variables = {
        "text-muted": colors.muted,
        "text-disabled": colors.muted,
        "border": colors.accent,
        "border-blurred": colors.faint,
        "footer-background": colors.bar,
        "block-cursor-background": colors.accent,
        "block-cursor-foreground": readable_on(colors.accent),
        "scrollbar": colors.faint,
        "scrollbar-background": colors.card,
    }
    return Theme(
        theme_for(look),
        primary=css_color(colors.accent),
        secondary=css_color(colors.info),
        success=css_color(colors.good),
        error=css_color(colors.bad),
        foreground=css_color(colors.text),
        background=css_color(colors.back),
        surface=css_color(colors.card),
        panel=css_color(colors.raised),
        dark=readable_on(colors.back) == 0xFFFFFF,
        variables={variable: css_color(color) for variable, color in variables.items()},
    )


# No color reads well on both light and dark, so the accent is left to bold and reverse.
_OWN_COLORS = Theme(
    OWN_COLORS,
    primary="ansi_default",
    secondary="ansi_cyan",
    success="ansi_green",
    error="ansi_red",
    ansi=True,
    variables={
        **dict.fromkeys(("surface", "panel", "border", "border-blurred"), "ansi_default"),
        **dict.fromkeys(("text-muted", "ansi-background", "ansi-foreground"), "ansi_default"),
        "block-cursor-background": "ansi_default",
        "block-cursor-text-style": "bold reverse",
    },
)

TEXTUAL_THEMES = (
    *(_theme(Look.of(name, Terminal(depth))) for name in THEMES for depth in _THEMED),
    _OWN_COLORS,
)

"""The few shapes that the boards on a student's page are drawn with. One unit is one cell."""

from collections.abc import Iterable
from html import escape

PLAYED, BETTER = "#d92d20", "#12934f"
INK = "#3b3228"

_PIXELS_A_CELL = 26


def picture(width: float, height: float, ground: str, shapes: Iterable[str], title: str) -> str:
    size = f'width="{width * _PIXELS_A_CELL:g}" height="{height * _PIXELS_A_CELL:g}"'
    return (
        f'<svg role="img" viewBox="0 0 {width:g} {height:g}" {size}>'
        f"<title>{escape(title)}</title>{box(0, 0, width, height, ground)}{''.join(shapes)}</svg>"
    )


def box(x: float, y: float, width: float, height: float, fill: str, edge: str = "none") -> str:
    return (
        f'<rect x="{x:g}" y="{y:g}" width="{width:g}" height="{height:g}" rx=".15"'
        f' fill="{fill}" stroke="{edge}" stroke-width=".14"/>'
    )


def disc(x: float, y: float, radius: float, fill: str) -> str:
    edge = f'stroke="{INK}" stroke-width=".04"'
    return f'<circle cx="{x:g}" cy="{y:g}" r="{radius:g}" fill="{fill}" {edge}/>'


def ring(x: float, y: float, color: str) -> str:
    edge = f'stroke="{color}" stroke-width=".16"'
    return f'<circle cx="{x:g}" cy="{y:g}" r=".44" fill="none" {edge}/>'


def lines(path: str) -> str:
    return f'<path d="{path}" stroke="{INK}" stroke-width=".03"/>'


def label(x: float, y: float, text: object, color: str = INK) -> str:
    style = f'font-size=".44" text-anchor="middle" fill="{color}"'
    return f'<text x="{x:g}" y="{y + 0.16:g}" {style}>{escape(str(text))}</text>'

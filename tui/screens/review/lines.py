"""Shows a line of play on a board, with its moves numbered."""

from collections.abc import Sequence

from textual.content import Content

from core.model.game import Position
from core.model.grid import Point, read_pair
from tui.drawing.boards.marks import Mark, Tone
from tui.drawing.boards.view import BoardView
from tui.widgets.text import styled

_LONGEST = 6


def drawable(line: Sequence[str]) -> tuple[str, ...]:
    """As much of it as a board can number. That is none of it, unless its moves are points."""
    return tuple(line[:_LONGEST]) if line[1:] and all(map(read_pair, line)) else ()


def legend(line: Sequence[str], what: str) -> Content:
    return styled(f"1-{len(line)} on the board: {what}" if line else "", "$text-muted")


def marked(move: str, label: str, tone: Tone) -> tuple[Mark, ...]:
    return (Mark(Point(*pair), label, tone),) if (pair := read_pair(move)) else ()


def show_line(view: BoardView, before: Position, line: Sequence[str], tone: Tone) -> None:
    """The first move is played, and the rest are drawn as moves to come."""
    view.show(before.play(before.parse(line[0])))
    view.advice, view.marks = tuple(line), marked(line[0], "1", tone)

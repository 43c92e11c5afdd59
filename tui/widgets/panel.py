"""The panel beside or under a board."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from tui.drawing.canvas import BOLD, Canvas, Line, Span
from tui.drawing.prose import padded
from tui.drawing.shapes import heading
from tui.drawing.theme import Look

_WIDE = 56
_ASIDE_WIDTH = 26


class Section(NamedTuple):
    lines: list[Line]
    urgency: int = 0
    """When there is too little room, the least urgent section is cut first."""


def paint_panel(
    width: int,
    height: int,
    look: Look,
    sections: Callable[[int], list[Section]],
    aside: Callable[[int, int], list[Line]],
) -> Canvas:
    """`aside` gets what room is left: under the sections, or beside them in a wide panel."""
    canvas = Canvas(width, height, look.theme.card)
    margin, top = (2 if width >= 30 else 1), int(height >= 8)
    inner, room = width - 2 * margin, height - top
    if width >= _WIDE:
        others = aside(_ASIDE_WIDTH, room)
        main = _fitted(sections(inner - (_ASIDE_WIDTH + 3) * bool(others)), room)
        for y, line in enumerate(others, top):
            canvas.line(width - margin - _ASIDE_WIDTH, y, line)
    else:
        main = _fitted(sections(inner), room)
        if (left := room - len(main) - 1) >= 2:
            main += [[], *aside(inner, left)]
    for y, line in enumerate(main, top):
        canvas.line(margin, y, line)
    return canvas


def _fitted(sections: list[Section], height: int) -> list[Line]:
    sections = [section for section in sections if section.lines]
    kept = [len(section.lines) for section in sections]
    for index in sorted(range(len(sections)), key=lambda index: sections[index].urgency):
        kept[index] = max(0, kept[index] - max(0, sum(kept) - height))
    spare = height - sum(kept)
    lines: list[Line] = []
    for index, (section, count) in enumerate(zip(sections, kept, strict=True)):
        lines += [[]] * (0 < index <= spare) + section.lines[:count]
    return lines


def move_list(
    moves: Sequence[Span], width: int, height: int, look: Look, current: int | None = None
) -> list[Line]:
    """Two moves a line, scrolled to `current`, or to the end."""
    if not moves:
        return []
    current = len(moves) - 1 if current is None else current
    lines_in_all, room = (len(moves) + 1) // 2, height - 1
    first = max(0, min(current // 2 - room // 2, lines_in_all - room))
    column = min(11, (width - 5) // 2)
    lines = [heading("Moves", width, look)]
    for number in range(first, min(first + room, lines_in_all)):
        line = [Span(f"{number + 1:3}. ", look.theme.muted)]
        for index in range(2 * number, min(2 * number + 2, len(moves))):
            move = moves[index]._replace(text=padded(moves[index].text, column))
            line.append(
                move._replace(color=look.theme.accent, style=BOLD) if index == current else move
            )
        lines.append(line)
    return lines

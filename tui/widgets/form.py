"""A list of settings, changed with the arrow keys."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from core.model.players import NAME_LIMIT
from tui.drawing.canvas import BOLD, Canvas, Line, Span, glyphs
from tui.drawing.prose import padded
from tui.drawing.shapes import heading, highlighted
from tui.drawing.theme import Look
from tui.keys import Key

WIDTH = 48
_LABEL_WIDTH = 19
_VALUE_WIDTH = WIDTH - _LABEL_WIDTH - 7


def in_words(value: object) -> str:
    return {True: "on", False: "off"}[value] if isinstance(value, bool) else str(value)


@dataclass(eq=False)
class Field:
    """One of `values`, or typed text when there are none."""

    label: str
    value: Any
    values: Sequence[Any] = ()
    help: str = ""
    shown: Callable[[Any], str] = in_words
    heading: str = ""
    visible: Callable[[], bool] = lambda: True
    fresh: bool = True
    """Typing replaces the text, until it has been edited."""

    def turn(self, step: int) -> None:
        if self.values:
            at = self.values.index(self.value) if self.value in self.values else -1
            self.value = self.values[(at + step) % len(self.values)]


class _Spot(NamedTuple):
    field: Field
    step: int


class Form:
    def __init__(self, fields: list[Field]) -> None:
        self._fields = fields
        self.current = fields[0]
        self._digits = ""

    @property
    def fields(self) -> list[Field]:
        return [field for field in self._fields if field.visible()]

    def press(self, key: Key) -> bool:
        """Returns whether the key was the form's."""
        field, digits = self.current, self._digits
        self._digits = ""
        if not field.values and (key.char or key.name == "backspace"):
            text = "" if field.fresh and key.char else field.value
            field.value = (text + key.char)[:NAME_LIMIT] if key.char else text[:-1]
            field.fresh = False
        elif key.char.isdigit():
            self._type_number(digits + key.char, key.char)
        elif key.action in ("left", "right") or key.name == "space":
            field.turn(-1 if key.action == "left" else 1)
        elif key.action in ("first", "last") and field.values:
            field.value = field.values[0 if key.action == "first" else -1]
        elif key.action in ("top", "bottom"):
            self.current = self.fields[0 if key.action == "top" else -1]
        elif key.action in ("up", "down") or key.name in ("tab", "shift+tab"):
            step = -1 if key.action == "up" or key.name == "shift+tab" else 1
            self.current = self.fields[(self.fields.index(field) + step) % len(self.fields)]
        else:
            return False
        return True

    def click(self, target: object) -> None:
        if isinstance(target, _Spot):
            self.current = target.field
            target.field.turn(target.step)

    def paint(self, height: int, look: Look) -> Canvas:
        rows: list[tuple[Field | None, Line]] = []
        for field in self.fields:
            if field.heading:
                rows += [(None, [])] * bool(rows) + [(None, heading(field.heading, WIDTH, look))]
            rows.append((field, self._line(field, look)))
        at = next(index for index, (field, _) in enumerate(rows) if field is self.current)
        first = max(0, min(at - height // 2, len(rows) - height))
        canvas = Canvas(WIDTH, min(height, len(rows)), look.theme.back)
        for y, (owner, line) in enumerate(rows[first : first + height]):
            canvas.line(0, y, line)
            if owner:
                canvas.target(0, y, WIDTH, 1, _Spot(owner, 0))
                canvas.target(_LABEL_WIDTH + 2, y, 3, 1, _Spot(owner, -1))
                canvas.target(WIDTH - 3, y, 3, 1, _Spot(owner, 1))
        return canvas

    def _type_number(self, *attempts: str) -> None:
        """Typing 1 and then 9 means 19 where that is allowed, and otherwise 9."""
        self._digits = attempts[-1]
        for digits in attempts:
            for value in self.current.values:
                if self.current.shown(value).split()[-1] == digits:
                    self.current.value, self._digits = value, digits
                    return

    def _line(self, field: Field, look: Look) -> Line:
        theme, value = look.theme, field.shown(field.value)
        if field is not self.current:
            label = Span("  " + padded(field.label, _LABEL_WIDTH), theme.muted)
            return [label, Span("   " + padded(value, _VALUE_WIDTH), theme.text)]
        label = Span("▸ " + padded(field.label, _LABEL_WIDTH), theme.accent, style=BOLD)
        if field.values:
            return [label, highlighted(f" ‹ {padded(value, _VALUE_WIDTH - 1)}› ", theme.accent)]
        tail = "".join(glyphs(value)[-_VALUE_WIDTH:])
        return [label, highlighted(f"   {padded(tail + '_', _VALUE_WIDTH + 2)}", theme.accent)]

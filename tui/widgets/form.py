"""A list of settings, one a line. A form of Textual's Selects would cost 7 kB a key."""

from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, VerticalScroll
from textual.content import Content
from textual.geometry import clamp
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Label

from core.model.players import NAME_LIMIT
from tui.widgets.bindings import ARROWS, bind
from tui.widgets.text import TextField, styled

Value = TypeVar("Value")

_LABEL_WIDTH, _LEAST_LABEL_WIDTH, _VALUE_WIDTH = 21, 17, 22
_ARROWS_WIDTH = 5


def in_words(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return str(value)


class Changed(Message):
    """A choice has a new value."""

    def __init__(self, choice: Widget) -> None:
        super().__init__()
        self.choice = choice


class ChoiceRow(Widget, Generic[Value], can_focus=True):
    BINDINGS = [
        bind("left", "turn(-1)", "change", help="The previous value", shown=ARROWS),
        bind("right", "turn(1)", help="The next value"),
        Binding("space", "turn(1)", tooltip="The next value"),
        bind("first", "pick(0)", help="The first value"),
        bind("last", "pick(-1)", help="The last value"),
    ]

    def __init__(
        self,
        label: str,
        value: Value,
        values: Sequence[Value],
        help: str = "",
        shown: Callable[[Value], str] = in_words,
    ) -> None:
        super().__init__()
        self.label, self.value, self.values, self.help = label, value, values, help
        self._shown = shown
        self._digits = ""

    def action_turn(self, step: int) -> None:
        at = self.values.index(self.value) if self.value in self.values else -1
        self.action_pick((at + step) % len(self.values))

    def action_pick(self, index: int) -> None:
        self.value, self._digits = self.values[index], ""
        self.refresh()
        self.post_message(Changed(self))

    def on_key(self, event: events.Key) -> None:
        """Typing 1 and then 9 means 19 where that is allowed, and otherwise 9."""
        digits, self._digits = self._digits, ""
        if event.key.isdigit():
            numbers = [self._shown(value).split()[-1] for value in self.values]
            typed = digits + event.key if digits + event.key in numbers else event.key
            if typed in numbers:
                self.action_pick(numbers.index(typed))
            self._digits = typed

    @property
    def _widths(self) -> tuple[int, int]:
        """The label's and the value's. In a slim window the label gives way first."""
        room = self.size.width - _ARROWS_WIDTH
        label = clamp(room - _VALUE_WIDTH, _LEAST_LABEL_WIDTH, _LABEL_WIDTH)
        return label, max(1, room - label)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        label_width, value_width = self._widths
        if event.x >= label_width + value_width + 2:
            self.action_turn(1)
        elif label_width <= event.x < label_width + 3:
            self.action_turn(-1)

    def render(self) -> Content:
        label_width, value_width = self._widths
        value = Content(self._shown(self.value)).truncate(value_width, ellipsis=True, pad=True)
        if not self.has_focus:
            return Content.assemble(
                (f"  {self.label}".ljust(label_width + 3), "$text-muted"), value
            )
        cursor = "$block-cursor-foreground on $block-cursor-background $block-cursor-text-style"
        label = styled(f"▸ {self.label}".ljust(label_width), "bold $primary")
        return label + Content.assemble(" ‹ ", value, "› ").stylize(cursor)


class TextRow(Horizontal):
    def __init__(self, label: str, value: str, help: str = "") -> None:
        super().__init__()
        self.label, self.help = label, help
        self.field = TextField(value, max_length=NAME_LIMIT)

    def compose(self) -> ComposeResult:
        yield Label(self.label)
        yield self.field


class Heading(Widget):
    """A rule with words on it."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self.border_title = Content(text)


class Form(VerticalScroll, can_focus=False, inherit_bindings=False):
    BINDINGS = [
        bind("up", "app.focus_previous", help="The line above"),
        bind("down", "app.focus_next", help="The line below"),
        Binding("shift+tab", "app.focus_previous", tooltip="The line above"),
        Binding("tab", "app.focus_next", tooltip="The line below"),
        bind("top", "jump(0)", help="The first line"),
        bind("bottom", "jump(-1)", help="The last line"),
    ]

    @property
    def help(self) -> str:
        """About the line that has the focus."""
        rows = (row for row in self.children if isinstance(row, ChoiceRow | TextRow))
        return next((row.help for row in rows if row.has_focus_within), "")

    def action_jump(self, index: int) -> None:
        self.screen.focus_chain[index].focus()

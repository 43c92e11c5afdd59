"""A list of settings, one a line. A form of Textual's Selects would cost 7 kB a key."""

from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, VerticalScroll
from textual.content import Content
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Label

from core.model.players import NAME_LIMIT
from tui.widgets.bindings import ARROWS, bind
from tui.widgets.text import TextField, styled

Value = TypeVar("Value")

_LABEL_WIDTH, _VALUE_WIDTH = 21, 22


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

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if event.x >= _LABEL_WIDTH + _VALUE_WIDTH + 2:
            self.action_turn(1)
        elif _LABEL_WIDTH <= event.x < _LABEL_WIDTH + 3:
            self.action_turn(-1)

    def render(self) -> Content:
        value = Content(self._shown(self.value)).truncate(_VALUE_WIDTH, ellipsis=True, pad=True)
        if not self.has_focus:
            return Content.assemble(
                (f"  {self.label}".ljust(_LABEL_WIDTH + 3), "$text-muted"), value
            )
        cursor = "$block-cursor-foreground on $block-cursor-background $block-cursor-text-style"
        label = styled(f"▸ {self.label}".ljust(_LABEL_WIDTH), "bold $primary")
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

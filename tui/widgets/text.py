"""Text on screen. It is never read as markup, so a name can hold anything."""

from collections.abc import Iterable
from typing import Any

from rich.cells import cell_len
from textual import events
from textual.content import Content
from textual.geometry import Size
from textual.reactive import reactive
from textual.widget import Widget
from textual.widgets import Input, Static

from tui.drawing.canvas import SAME, Span
from tui.settings.themes import css_color

styled = Content.styled


def lines(*parts: Content | str) -> Content:
    """One a line, without the empty ones."""
    return Content("\n").join(Content.assemble(part) for part in parts if part)


def key_link(key: str, label: str, action: str) -> Content:
    """A key and what it does. A click runs that action of the screen's."""
    return Content.assemble((key, "bold $primary"), f" {label}").stylize(f"@click=screen.{action}")


def spread(left: Content, right: Content, width: int) -> Content:
    """One line, with `right` at its far end. If they don't both fit, `left` is cut short."""
    room = max(1, width - right.cell_length - 1)
    return Content.assemble(left.truncate(room, ellipsis=True, pad=True), " ", right)


def first_details(details: str, width: int) -> str:
    """As many whole ones as fit, of those that stand between dots. The first always stays."""
    while cell_len(details) > width and " · " in details:
        details = details.rpartition(" · ")[0]
    return details


def from_span(span: Span) -> Content:
    """A piece of a board, such as a stone, among other text."""
    back = "" if span.back == SAME else f" on {css_color(span.back)}"
    return styled(span.text, css_color(span.color) + back)


class Paragraph(Static):
    """Takes no room while it is empty, and is drawn again only if its text has changed."""

    def __init__(self, text: Content | str = "", **names: Any) -> None:
        self._shown = Content.assemble(text)
        super().__init__(self._shown, **names)
        self.display = bool(text)

    def show(self, text: Content | str) -> None:
        if not (text := Content.assemble(text)).is_same(self._shown):
            self.update(text, layout=not self._takes_the_same_room(text))
            self._shown, self.display = text, bool(text)

    def _takes_the_same_room(self, text: Content) -> bool:
        """A new layout would draw the whole screen again, at each tick of a timer."""
        rules, width = self.styles.get_rules(), self.size.width
        if self.styles.is_auto_width or not width:
            return False
        return text.get_height(rules, width) == self._shown.get_height(rules, width)


class Spread(Widget):
    """Lines that each have a left end and a right one."""

    def __init__(self, **names: Any) -> None:
        super().__init__(**names)
        self._rows: list[tuple[Content, Content]] = []

    def show(self, rows: Iterable[tuple[Content, Content]]) -> None:
        before, self._rows = self.render(), list(rows)
        if not self.render().is_same(before):
            self.refresh()

    def render(self) -> Content:
        return lines(*(spread(left, right, self.size.width) for left, right in self._rows))


class TextField(Input):
    # As Textual declares it, each letter typed would lay the whole screen out again.
    virtual_size = reactive(Size(0, 0))

    def __init__(self, value: str = "", **options: Any) -> None:
        super().__init__(value, compact=True, **options)
        self.cursor_blink = False  # An idle screen writes nothing.

    def on_key(self, event: events.Key) -> None:
        if char := skipped_by_textual(event):
            self.insert_text_at_cursor(char)


def skipped_by_textual(event: events.Key) -> str:
    """A typed character that Textual's fields drop: a joiner, a flag's tag, or a wide space."""
    char = event.character or ""
    return char if char >= "\N{NO-BREAK SPACE}" and not event.is_printable else ""

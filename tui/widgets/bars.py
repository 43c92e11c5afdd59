"""The title bar and the key bar. Textual's Header and Footer would add half again to a launch."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from rich.cells import cell_len
from textual.content import Content
from textual.widget import Widget

from tui.widgets.bindings import Shortcut, shortcuts_of
from tui.widgets.text import first_details, styled

_STUDYING = ("earlier", "above", "threat", "set_up")
_LAST = ("settings", "back", "ssh_keys", "help", "quit")
_ORDER = ("up", "left", "down", "play", "type", *_STUDYING, "", *_LAST)
"""The key bar's order, by binding id. Ids that aren't listed go at "", in the order declared."""
_ALWAYS_SHOWN = 2
_SLIM = 58
"""The bar's width in a window of 60 columns."""
_GAP = "  "


class TitleBar(Widget):
    """The screen's `title` on the left, and as much of its `sub_title` as fits on the right."""

    def on_mount(self) -> None:
        for name in ("title", "sub_title"):
            self.watch(self.screen, name, self._update, init=False)

    def _update(self) -> None:
        self.refresh()

    def render(self) -> Content:
        crumbs = [styled("Parlour", "bold $primary")]
        crumbs += [styled(each, "bold") for each in (self.screen.title or "").split(" › ") if each]
        arrow, sub_title = styled(" › ", "$text-muted"), self.screen.sub_title or ""
        spare = self.size.width - cell_len(sub_title.partition(" · ")[0])
        while (title := arrow.join(crumbs)).cell_length >= spare and crumbs[1:]:
            del crumbs[0]  # The app's name is missed least, and the screen's own most.
        room = max(1, self.size.width - title.cell_length - 1)
        details = styled(first_details(sub_title, room), "$text-muted")
        return Content.assemble(title, " ", details.right(room))


class _Hint(NamedTuple):
    key: str
    shown: str
    label: str
    action: str | None


def _rank(shortcut: Shortcut) -> int:
    name = shortcut.binding.id or shortcut.binding.action
    return _ORDER.index(name if name in _ORDER else "")


class KeyBar(Widget):
    """The labelled bindings that are active now. Each can be clicked."""

    def __init__(self, relabel: Callable[[], Mapping[str, str]] = dict) -> None:
        """`relabel` gives other labels, by a binding's id. An empty one hides it."""
        super().__init__()
        self._relabel = relabel
        self._drawn: list[_Hint] = []
        self.auto_links = False

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self._update())

    def _update(self) -> None:
        if self.size and self._hints() != self._drawn:
            self.refresh()

    def _hints(self) -> list[_Hint]:
        labels = self._relabel()
        bindings = (each.binding for each in sorted(shortcuts_of(self.screen), key=_rank))
        return [
            _Hint(
                binding.key,
                binding.key_display or self.app.get_key_display(binding),
                label,
                binding.id,
            )
            for binding in bindings
            if (label := labels.get(binding.id or "", binding.description))
        ]

    def render(self) -> Content:
        self._drawn = self._hints()
        hints = self._drawn[:]
        spare = hints[:-_ALWAYS_SHOWN]
        if self.size.width < _SLIM:  # The way on and the way back outlast even the help.
            last = [each for each in reversed(hints) if each.action in ("help", "quit")]
            spare = last + [each for each in spare if each.action not in ("play", "back", "help")]
        while spare and _joined(hints).cell_length > self.size.width:
            hints.remove(spare.pop())
        return _joined(hints)


def _joined(hints: list[_Hint]) -> Content:
    return Content(_GAP).join(
        Content.assemble((hint.shown, "bold $primary"), (f" {hint.label}", "$text-muted")).stylize(
            f"@click=app.simulate_key({hint.key!r})"
        )
        for hint in hints
    )

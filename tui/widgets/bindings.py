"""Makes Textual's bindings from the table of actions, and reads a screen's back."""

from typing import Any, NamedTuple

from textual.binding import ActiveBinding, Binding
from textual.screen import Screen

from tui.settings.keys import ACTIONS, for_textual

ARROWS = "←↑↓→"


def bind(id: str, action: str = "", label: str = "", *, help: str = "", shown: str = "") -> Binding:
    """The keys of the action `id`. With a `label` they are on the key bar, written as `shown`."""
    usual = ACTIONS[id]
    keys, tooltip = for_textual(usual.keys), help or usual.help
    return Binding(keys, action or id, label, key_display=shown or None, tooltip=tooltip, id=id)


class Shortcut(NamedTuple):
    """Something that can be done now, with all the keys that do it."""

    active: ActiveBinding
    keys: list[str]

    @property
    def binding(self) -> Binding:
        return self.active.binding


def shortcuts_of(screen: Screen[Any]) -> list[Shortcut]:
    """Those of the focused widget come first. Textual's own have no tooltip, and are left out."""
    shortcuts: dict[str, Shortcut] = {}
    for key, active in screen.active_bindings.items():
        if active.binding.tooltip and key != "none":
            shortcuts.setdefault(active.binding.tooltip, Shortcut(active, [])).keys.append(key)
    return list(shortcuts.values())

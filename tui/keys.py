"""The one table of actions. It feeds the keys, the key bar, the help and the command palette."""

from collections.abc import Mapping
from typing import NamedTuple


class Action(NamedTuple):
    keys: tuple[str, ...]
    label: str
    """For the key bar."""
    help: str


ACTIONS = {
    "up": Action(("up", "k"), "up", "Move up"),
    "down": Action(("down", "j"), "down", "Move down"),
    "left": Action(("left", "h"), "left", "Move left"),
    "right": Action(("right", "l"), "right", "Move right"),
    "first": Action(("home",), "first", "Jump to the left end"),
    "last": Action(("end",), "last", "Jump to the right end"),
    "top": Action(("pageup",), "top", "Jump to the top"),
    "bottom": Action(("pagedown",), "bottom", "Jump to the bottom"),
    "play": Action(("enter", "space"), "play", "Play the move"),
    "undo": Action(("u", "ctrl+z"), "undo", "Undo, back to your turn"),
    "redo": Action(("ctrl+y",), "redo", "Redo"),
    "hint": Action(("t",), "hint", "Hint: a nudge, the reason, then the move"),
    "aids": Action(("e",), "aids", "Switch the aids on or off"),
    "numbers": Action(("m",), "numbers", "Switch move numbers on or off"),
    "new": Action(("n",), "new", "New game or rematch"),
    "review": Action(("a",), "review", "Analyze: review the game"),
    "retry": Action(("f",), "try from here", "Try again from this move of a review"),
    "resign": Action(("x",), "resign", "Resign"),
    "draw": Action(("d",), "draw", "Offer a draw"),
    "log": Action(("z",), "log", "Show what the bots printed"),
    "delete": Action(("delete",), "delete", "Delete a game from the history"),
    "settings": Action(("s",), "options", "Options and settings"),
    "theme": Action(("ctrl+t",), "theme", "Next theme"),
    "help": Action(("?", "f1"), "help", "Rules and keys"),
    "palette": Action(("ctrl+p",), "commands", "Command palette"),
    "back": Action(("escape",), "back", "Back"),
    "quit": Action(("q", "ctrl+c", "ctrl+q"), "quit", "Quit"),
}

STEERING = ("up", "down", "left", "right", "first", "last", "top", "bottom", "play")
_SHOWN_AS = {"escape": "Esc", "pageup": "PgUp", "pagedown": "PgDn", "delete": "Del"}


class Key(NamedTuple):
    """A key press, or a click that stands for one."""

    name: str = ""
    """As in ACTIONS: the character itself, or a word such as "enter" or "ctrl+z"."""
    char: str = ""
    """What it types, if anything."""
    action: str = ""


class Keymap:
    def __init__(self, rebound: Mapping[str, tuple[str, ...]] | None = None) -> None:
        """`rebound` replaces those actions' keys, and takes its keys from any other action."""
        rebound = rebound or {}
        taken = {key for keys in rebound.values() for key in keys}
        self.keys = {
            name: rebound.get(name, tuple(key for key in action.keys if key not in taken))
            for name, action in ACTIONS.items()
        }
        self._actions = {key: name for name, keys in self.keys.items() for key in keys}
        self._actions["ctrl+c"] = "quit"

    def read(self, name: str, char: str | None) -> Key:
        typed = char if char and char.isprintable() else ""
        name = typed if typed.strip() else name
        return Key(name, typed, self._actions.get(name) or self._actions.get(name.lower(), ""))

    def shown(self, action: str) -> str:
        """An action's first key, as a person would write it."""
        return next(map(shown, self.keys[action]), "(no key)")


def shown(key: str) -> str:
    return key if len(key) == 1 else _SHOWN_AS.get(key, key.title())

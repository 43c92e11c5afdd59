"""The actions that `settings.toml` can rebind. An action's name is its bindings' id."""

from collections.abc import Mapping
from typing import NamedTuple


class Action(NamedTuple):
    keys: tuple[str, ...]
    help: str
    """For the help and the command palette, unless a screen says it better."""


ACTIONS = {
    "up": Action(("up", "k"), "Move up"),
    "down": Action(("down", "j"), "Move down"),
    "left": Action(("left", "h"), "Move left"),
    "right": Action(("right", "l"), "Move right"),
    "first": Action(("home",), "Jump to the start"),
    "last": Action(("end",), "Jump to the end"),
    "top": Action(("pageup",), "Jump up"),
    "bottom": Action(("pagedown",), "Jump down"),
    "play": Action(("enter", "space"), "Play the move"),
    "type": Action(("/",), "Type a move, or paste a line of them"),
    "undo": Action(("u", "ctrl+z"), "Undo, back to your turn"),
    "redo": Action(("ctrl+y",), "Redo"),
    "hint": Action(("t",), "Hint: a nudge, the reason, then the move"),
    "aids": Action(("e",), "Peek at what the coach sees, or stop"),
    "numbers": Action(("m",), "Switch move numbers on or off"),
    "new": Action(("n",), "New game or rematch"),
    "climb": Action((">",), "After a game, take on the next opponent"),
    "easier": Action(("<",), "After a game, take on an easier opponent"),
    "ladder": Action(("#",), "The ladder of opponents"),
    "review": Action(("a",), "Review the game"),
    "retry": Action(("f",), "Try again from this move"),
    "resign": Action(("x",), "Resign"),
    "draw": Action(("d",), "Offer a draw"),
    "log": Action(("z",), "Show what the bots printed"),
    "delete": Action(("delete",), "Delete this game"),
    "settings": Action(("s",), "Options and settings"),
    "theme": Action(("ctrl+t",), "Next theme"),
    "help": Action(("?", "f1"), "Rules and keys"),
    "palette": Action(("ctrl+p",), "Command palette"),
    "back": Action(("escape",), "Back"),
    "quit": Action(("q", "ctrl+q"), "Quit"),
    # On the analysis board.
    "earlier": Action((",",), "Back a move"),
    "later": Action((".",), "On a move"),
    "start": Action(("{",), "Back to the start"),
    "finish": Action(("}",), "On to the end of the line"),
    "above": Action(("[",), "The variation before"),
    "below": Action(("]",), "The next variation"),
    "promote": Action(("+",), "Make this variation the first of its fork"),
    "prune": Action(("-",), "Delete this move and all after it"),
    "comment": Action((";",), "Comment on this position"),
    "label": Action(("@",), "Label the point under the cursor"),
    "find": Action(("ctrl+f",), "Find in the comments"),
    "transpose": Action(("ctrl+g",), "Go to where else the tree has this position"),
    "rotate": Action(("ctrl+r",), "Turn the board clockwise"),
    "mirror": Action(("|",), "Mirror the board"),
    "threat": Action(("!",), "Show what the opponent threatens"),
    "values": Action(("%",), "Show or hide a value on every point"),
    "proof": Action((":",), "Add a whole proof to the tree"),
    "check": Action(("&",), "Check this branch for holes, or stop"),
    "next_hole": Action((")",), "Go to the next hole"),
    "last_hole": Action(("(",), "Go to the hole before"),
    "drill": Action(("$",), "Drill this branch"),
    "set_up": Action(("*",), "Set a position up"),
    "copy": Action(("=",), "Copy the position"),
    "link": Action(("ctrl+u",), "Copy a link to the position"),
    "filter": Action(("ctrl+e",), "Filter the explorer by player, color and year"),
    "save": Action(("ctrl+s",), "Save"),
    "open": Action(("ctrl+o",), "Open a file"),
}
STEERING = ("up", "down", "left", "right", "first", "last", "top", "bottom", "play", "palette")
"""The actions that the command palette leaves out, and so can't do without a key."""

_SHOWN_AS = {"escape": "Esc", "pageup": "PgUp", "pagedown": "PgDn", "delete": "Del"}


class Keymap:
    def __init__(self, rebound: Mapping[str, tuple[str, ...]] | None = None) -> None:
        """`rebound` replaces those actions' keys, and takes its keys from any other action."""
        rebound = rebound or {}
        self.chosen_keys = {key for keys in rebound.values() for key in keys}
        self.keys = {
            name: rebound.get(name, tuple(k for k in action.keys if k not in self.chosen_keys))
            for name, action in ACTIONS.items()
        }

    def changes(self) -> dict[str, str]:
        """For Textual's `set_keymap`."""
        return {
            name: for_textual(keys)
            for name, keys in self.keys.items()
            if keys != ACTIONS[name].keys
        }

    def shown(self, action: str) -> str:
        """An action's first key, as a person would write it."""
        return next(map(shown, self.keys[action]), "(no key)")


def for_textual(keys: tuple[str, ...]) -> str:
    """Textual separates a binding's keys with commas, and needs at least one."""
    return ",".join(key.replace(",", "comma") for key in keys) or "none"


def shown(key: str) -> str:
    return key if len(key) == 1 else _SHOWN_AS.get(key, key.title())

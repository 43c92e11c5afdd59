"""Reads `settings.toml`, where keys are rebound. Parlour never writes to it."""

import re
import tomllib
from difflib import get_close_matches
from pathlib import Path

from core.files.text import TooLarge, decoded, read_at_most
from core.games.mastermind.pegs import INITIALS
from core.model.game import Refusal
from core.model.text import printable, quoted
from tui.settings.keys import ACTIONS, STEERING, Keymap

SIZE_LIMIT = 64 * 1024

_ALIASES = {"esc": "escape", "return": "enter", "del": "delete", "pgup": "pageup"}
_ALIASES |= {"pgdn": "pagedown", " ": "space"}
_NAMED_KEY = re.compile(
    r"((ctrl|alt|shift)\+)*(up|down|left|right|home|end|pageup|pagedown|enter|space|tab|escape"
    r"|insert|delete|f[1-9]|f1[0-2])|((ctrl|alt)\+)+[a-z]"
)
_STRAIGHT_QUOTES = str.maketrans("“”‘’\xa0", "\"\"'' ")


def load_keymap(path: Path) -> tuple[Keymap, list[str]]:
    """The keys, and a sentence for each mistake. A line with a mistake changes nothing."""
    try:
        text = decoded(read_at_most(path, SIZE_LIMIT)).translate(_STRAIGHT_QUOTES)
        settings = tomllib.loads(text)
    except (FileNotFoundError, NotADirectoryError):
        return Keymap(), []
    except OSError as error:
        return Keymap(), [f"{path.name} can't be read: {error.strerror}."]
    except TooLarge:
        return Keymap(), [f"{path.name} is over {SIZE_LIMIT // 1024} KB, so it is ignored."]
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        found = re.search(r"(.*) \(at line (\d+)", str(error))
        cause, line = found.groups() if found else ("It stops short", len(text.splitlines()))
        return Keymap(), [f"{path.name}, line {line}: {printable(cause)}. Using the default keys."]
    rebound, mistakes = _read(settings)
    keymap = Keymap(rebound)
    mistakes += _keys_taken(rebound, keymap)
    return keymap, [
        f"{path.name}, line {_line_of(name, text)}: {mistake}" for name, mistake in mistakes
    ]


def _read(settings: dict[str, object]) -> tuple[dict[str, tuple[str, ...]], list[tuple[str, str]]]:
    rebound: dict[str, tuple[str, ...]] = {}
    mistakes = []
    for section, bindings in settings.items():
        if section.lower() != "keys" or not isinstance(bindings, dict):
            mistakes.append((section, f"{quoted(section)} is unknown. Keys go under [keys]."))
            continue
        for action, value in bindings.items():
            try:
                name = _action(action)
                rebound[name] = _keys(value, rebound)
            except Refusal as mistake:
                mistakes.append((action, str(mistake)))
    return rebound, mistakes


def _keys_taken(rebound: dict[str, tuple[str, ...]], keymap: Keymap) -> list[tuple[str, str]]:
    """Warns of steering actions left with no key. Any other is still in the command palette."""
    return [
        (taker, f"This leaves {action} with no key. Give it one, or write {action} = [].")
        for action in STEERING
        if action not in rebound and not keymap.keys[action]
        for taker, keys in rebound.items()
        if ACTIONS[action].keys[0] in keys
    ]


def _action(name: str) -> str:
    if name.lower() in ACTIONS:
        return name.lower()
    close = get_close_matches(name.lower(), ACTIONS, 1)
    advice = f"Did you mean {close[0]}?" if close else f"Actions: {', '.join(ACTIONS)}."
    raise Refusal(f"{quoted(name)} is not an action. {advice}")


def _keys(value: object, rebound: dict[str, tuple[str, ...]]) -> tuple[str, ...]:
    keys = tuple(map(_key, value if isinstance(value, list) else [value]))
    for action, theirs in rebound.items():
        if shared := set(keys) & set(theirs):
            raise Refusal(f"{quoted(min(shared))} is already bound to {action}.")
    return keys


def _key(value: object) -> str:
    if not isinstance(value, str):
        raise Refusal('A key goes in quotes, as in hint = "f2".')
    key = value.lower() if len(value) == 1 else re.sub(r"\s*[-+]\s*", "+", value.strip().lower())
    key = _ALIASES.get(key, key)
    if len(key) == 1 and key in "0123456789" + INITIALS:
        raise Refusal(f"{quoted(key)} is taken: digits and the letters {INITIALS} type moves.")
    if not (_NAMED_KEY.fullmatch(key) or (len(key) == 1 and key.isprintable())):
        raise Refusal(f'{quoted(value)} is not a key. Try "z", "f2", "tab" or "ctrl+k".')
    return key


def _line_of(name: str, text: str) -> int:
    found = re.search(
        rf"""^[^#\n]*?(?<![\w-]){re.escape(name)}["']?\s*[=\].]""",
        text,
        re.MULTILINE | re.IGNORECASE,
    )
    return text.count("\n", 0, found.end()) + 1 if found else 1

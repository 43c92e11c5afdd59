"""The folder that a marking keeps its results in."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from core.arena.files import GAMES, locked, read_settings, require_free, write_settings

FORMAT = 2
SETTINGS, GRADEBOOK, PAGES, UNPACKED = "marking.json", "marks.csv", "students", "unpacked"
FILLED_GRADEBOOK, FEEDBACK, SIMILAR = "gradebook.csv", "feedback.zip", "similar.html"


class MarkingSettings(msgspec.Struct):
    format: int
    secret_seed: int
    """Picks the openings and the codes, unless the marker gives a seed."""


def holds_results(path: Path) -> bool:
    return (path / SETTINGS).is_file() or _is_format_1(path)


@contextmanager
def opened(path: Path) -> Iterator[MarkingSettings]:
    """Keeps other runs out of the folder."""
    if not holds_results(path):
        require_free(path, GRADEBOOK, PAGES, GAMES, UNPACKED, SIMILAR)
    with locked(path):
        if not (settings := read_settings(path / SETTINGS, MarkingSettings, FORMAT)):
            # Format 1 has no settings, and drew its games from seed 0.
            is_seeded = any(path.glob(f"{GAMES}/*/*.json"))
            settings = MarkingSettings(FORMAT, 0 if is_seeded else secrets.randbits(63))
            write_settings(path / SETTINGS, settings)
        yield settings


def _is_format_1(path: Path) -> bool:
    """Format 1 has no settings file. It is known by its layout or, in a partial copy, its games."""
    if all((path / name).exists() for name in (".lock", UNPACKED, GAMES)):
        return True
    return any(b'"marking": {' in game.read_bytes() for game in path.glob(f"{GAMES}/*/*-1.json"))

"""The folder that a marking keeps its results in."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from core.arena.files import locked, require_free, write_text
from core.marking.students import GAMES, UNPACKED
from core.model.game import Refusal

FORMAT = 2
SETTINGS, GRADEBOOK, PAGES = "marking.json", "marks.csv", "students"


class _Settings(msgspec.Struct):
    format: int
    secret_seed: int
    """Picks the openings and the codes, unless the marker gives a seed."""


@contextmanager
def opened(path: Path) -> Iterator[int]:
    """Keeps other runs out of the folder, and gives its secret seed."""
    has_settings = (path / SETTINGS).is_file()
    is_format_1 = not has_settings and any(
        b'"marking": {' in game.read_bytes() for game in path.glob(f"{GAMES}/*/*.json")
    )
    if not (has_settings or is_format_1 or _has_only_unpacked(path)):
        require_free(path, SETTINGS, GRADEBOOK, PAGES, GAMES, UNPACKED)
    with locked(path, UNPACKED, GAMES):
        if not (path / SETTINGS).is_file():
            # Format 1 had no settings, and drew its games from seed 0.
            settings = _Settings(FORMAT, 0 if is_format_1 else secrets.randbits(63))
            write_text(path / SETTINGS, msgspec.json.encode(settings).decode() + "\n")
        try:
            settings = msgspec.json.decode((path / SETTINGS).read_bytes(), type=_Settings)
        except (OSError, msgspec.DecodeError) as error:
            raise Refusal(f"{path / SETTINGS} is damaged. Name another folder.") from error
        if settings.format > FORMAT:
            raise Refusal(f"{path} needs a newer Parlour.")
        yield settings.secret_seed


def _has_only_unpacked(path: Path) -> bool:
    """As a run leaves it that stops before its first game."""
    return all((path / name).exists() for name in (".lock", UNPACKED, GAMES))

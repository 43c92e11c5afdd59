"""What the opponents say, from `voices.toml`."""

import tomllib
from functools import cache
from pathlib import Path

from msgspec import Struct, convert

from core.progress.ladder import OPPONENTS


class Voice(Struct, frozen=True, forbid_unknown_fields=True):
    about: str
    greeting: list[str]
    pleased: list[str]
    rattled: list[str]
    won: list[str]
    lost: list[str]
    drew: list[str]
    held_out: list[str]
    outdone: list[str]


@cache
def voices() -> dict[int, Voice]:
    """By level. The first call blocks."""
    text = Path(__file__).with_suffix(".toml").read_text(encoding="utf-8")
    by_name = convert(tomllib.loads(text), dict[str, Voice])
    return {level: by_name[opponent.name] for level, opponent in OPPONENTS.items()}

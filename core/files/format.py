"""What a format of files provides."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from core.model.game import BadRecord
from core.model.record import Record

Warn = Callable[[str], None]
Writer = Callable[[Record, Warn], bytes]
"""Gives one game, and warns of what the format loses; or raises BadRecord."""


class Assumed(NamedTuple):
    """What the person says of files that don't say it themselves."""

    size: int | None = None
    rule: str | None = None


class Parsed(NamedTuple):
    game: Record | BadRecord
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class TextFormat:
    name: str
    """As people spell it. In lower case, it is also the extension."""
    sign: str
    """A regular expression for how its text starts, read line by line and in any letter case."""
    read: Callable[[str], Iterator[Parsed]]
    write: Writer | None = None
    label: Callable[[bytes], str | None] = lambda data: None
    """The codec that a file in this format says it was saved with."""


@dataclass(frozen=True)
class BinaryFormat:
    name: str
    fits: Callable[[bytes, str], bool]
    """Whether these bytes, in a file with this extension, are meant to be in this format."""
    read: Callable[[bytes, str | None], Iterator[Parsed]]
    """Also takes the codec that the user chose for its texts."""
    write: Writer | None = None


Format = TextFormat | BinaryFormat

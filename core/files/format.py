"""What a format of files provides."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from core.model.game import BadRecord
from core.model.record import Record


class Parsed(NamedTuple):
    game: Record | BadRecord
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class Format:
    name: str
    """As people spell it. In lower case, it is also the extension."""
    sign: str
    """A regular expression for how its text starts, read line by line and in any letter case."""
    read: Callable[[str], Iterator[Parsed]]
    write: Callable[[Record], str]
    """One game, without the last line's end; or raise BadRecord."""

"""What a format of files provides, and how a game is written in one."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from core.model.game import BadRecord, Refusal
from core.model.record import Record, new_id
from core.model.text import listed, printable

Warn = Callable[[str], None]
Writer = Callable[[Record, Warn], bytes]
"""Gives one game, and warns of what the format loses; or raises BadRecord."""


class Assumed(NamedTuple):
    """What the person says of files that don't say it themselves."""

    size: int | None = None
    rule: str | None = None


class Labelled(NamedTuple):
    data: bytes
    label: str | None
    """The codec that this part of a file says it was saved with."""


class Parsed(NamedTuple):
    game: Record | BadRecord
    warnings: tuple[str, ...] = ()
    has_times: bool = False
    """Whether the file gave thinking times, which a record doesn't keep."""


Replay = Callable[[], Parsed]
"""Plays a game that was found through the rules, which is the slow part. It can be pickled."""


@dataclass(frozen=True)
class TextFormat:
    name: str
    """As people spell it. In lower case, it is also the extension."""
    sign: str
    """A regular expression for how its text starts, read line by line and in any letter case."""
    read: Callable[[str], Iterator[Parsed | Replay]]
    write: Writer | None = None
    labelled: Callable[[bytes], list[Labelled]] = lambda data: []
    """Cuts a file into the parts that can each name an encoding. Gives none for another format."""


@dataclass(frozen=True)
class BinaryFormat:
    name: str
    fits: Callable[[bytes, str], bool]
    """Whether these bytes, in a file with this extension, are meant to be in this format."""
    read: Callable[[bytes, str | None], Iterator[Parsed | Replay]]
    """Also takes the codec that the user chose for its texts."""
    write: Writer | None = None


@dataclass(frozen=True)
class PictureFormat:
    """It shows the position that a game has come to, and can't be read back."""

    name: str
    write: Writer


Format = TextFormat | BinaryFormat | PictureFormat


def write_game(path: Path, record: Record, formats: Sequence[Format]) -> list[str]:
    """Returns what the format loses. If the writing fails, an earlier file is left as it was."""
    writers = {f".{form.name.lower()}": form.write for form in formats if form.write}
    if path.suffix.lower() not in writers:
        raise Refusal(f"The file's name must end in {listed(writers, 'or')}.")
    losses: list[str] = []
    data = writers[path.suffix.lower()](record, losses.append)
    draft = path.with_name(f".{new_id()}.part")
    try:
        draft.write_bytes(data)
        draft.replace(path)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        raise Refusal(f"{printable(str(path))} can't be written: {error.strerror}.") from error
    return losses

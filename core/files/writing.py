"""Writes one game to a file, in the format that its name asks for."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from core.files.format import Format
from core.model.game import Refusal
from core.model.record import Record, new_id
from core.model.text import listed, printable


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

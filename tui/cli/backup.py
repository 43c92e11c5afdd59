"""The commands that copy the store to a file, and back."""

import json
from pathlib import Path
from typing import Annotated

import typer

from core.model.text import counted, printable
from core.storage.backup import Contents, back_up, restore_from
from core.storage.paths import data_dir
from tui.flags.common import Json


def backup(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="A new file, or an earlier backup to replace.")
    ],
    as_json: Json = False,
) -> None:
    """Copy all games, progress, ratings and host keys to a file.

    Parlour can be running meanwhile. The file is a zip that only you can read.

    \b
    Examples:
      parlour backup parlour.zip
      parlour backup /mnt/backups/club.zip --json
    """
    contents = back_up(file)
    if as_json:
        print(json.dumps(_to_json(file, contents)))
    else:
        print(printable(f"Backed up {_in_words(contents)} to {file}."))


def restore(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="What `parlour backup` wrote.")],
    as_json: Json = False,
) -> None:
    """Bring a backup into a data folder that has no games.

    \b
    Examples:
      parlour restore parlour.zip
      XDG_DATA_HOME=/srv parlour restore club.zip --json
    """
    contents = restore_from(file)
    if as_json:
        print(json.dumps(_to_json(file, contents) | {"set_aside": [*map(str, contents.set_aside)]}))
        return
    print(printable(f"Restored {_in_words(contents)} to {data_dir()}."))
    for path in contents.set_aside:
        print(printable(f"What was there before is kept as {path.name}."))


def _to_json(file: Path, contents: Contents) -> dict[str, object]:
    where = {"file": str(file), "folder": str(data_dir())}
    return {**where, "games": contents.games, "host_keys": contents.host_keys}


def _in_words(contents: Contents) -> str:
    keys = f" and {counted(len(contents.host_keys), 'host key')}" if contents.host_keys else ""
    return counted(contents.games, "game") + keys

"""`parlour import`: files and folders of games, into the library."""

import json
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated

import typer

from core.catalog import GAMES
from core.files.format import Format
from core.files.reading import MAX_MOVES_HELD, NoGames, games_in
from core.games.omok.rules import Omok
from core.model.game import BadRecord, Refusal
from core.model.record import Record
from core.model.text import counted
from core.storage.library import Library
from core.workers.thinking import Progress
from tui.cli.files import FILE_HELP, Rule, Size, Warner, titled
from tui.cli.stored import open_store
from tui.flags.common import Encoding, Json
from tui.terminal.progress import progress_bar, warn

_TOO_LARGE = (
    f"Only {MAX_MOVES_HELD:,} moves of one game can be imported. `parlour analyze` opens it whole."
)
_RECORDS = (".json", ".jsonl", ".sgf", ".psq", ".pos", ".rec", ".lib", ".rif", ".pgn")
_MAYBE_RECORDS = (".txt", "")
"""In a folder, such a file is as likely to be a note, so holding no game is no fault."""


def import_games(
    files: Annotated[
        list[Path],
        typer.Argument(metavar="FILE...", readable=False, help=f"Folders, or {FILE_HELP}"),
    ],
    size: Size = Omok.size,
    rule: Rule = None,
    encoding: Encoding = None,
    as_json: Json = False,
) -> None:
    """Put files and folders of games into your library.

    They show in the history and in Omok's explorer, and don't count in your stats.
    A game that is already there is left out.

    \b
    Examples:
      parlour import club.sgf gomocup-2024/
      parlour import openings.lib --encoding gbk --json
    """
    formats = GAMES.formats(size, rule)
    with open_store() as store:
        if store.database.trouble:
            raise Refusal(f"Nothing can be imported: {store.database.trouble}.")
        with progress_bar("Importing") as report:
            reader = _Reader(formats, encoding, report)
            imported, duplicates = Library(store, GAMES.indexed_moves).add(reader.records(files))
    if as_json:
        counts = {"imported": imported, "duplicates": duplicates, "refused": reader.refused}
        print(json.dumps(counts))
    else:
        others = f"{counted(duplicates, 'duplicate')}, {reader.refused:,} refused"
        print(f"Imported {counted(imported, 'game')} ({others}).")
    if reader.refused:
        raise typer.Exit(1)


def _suffix(file: Path) -> str:
    return ".rif" if file.name.lower().endswith(".rif.gz") else file.suffix.lower()


class _Reader:
    """Reads files and folders of games. It names on stderr, and counts, what it can't read."""

    def __init__(
        self, formats: list[Format], encoding: str | None, report: Callable[[Progress], None]
    ) -> None:
        self._formats = formats
        self._encoding = encoding
        self._report = report
        self.refused = 0

    def records(self, named: list[Path]) -> Iterator[Record]:
        files = [file for path in named for file in self._files(path)]
        asked_for, games, warn_of = set(named), 0, Warner()
        for done, file in enumerate(files):
            optional = file not in asked_for and file.suffix.lower() in _MAYBE_RECORDS
            for found in games_in(file, self._formats, self._encoding):
                warn_of(found)
                if isinstance(found.game, Record) and found.game.tree.size > MAX_MOVES_HELD:
                    self._refuse(found.error(BadRecord(_TOO_LARGE)))
                elif not isinstance(found.game, BadRecord):
                    yield titled(found.game, file)
                elif not (optional and isinstance(found.game, NoGames)):
                    self._refuse(found.error(found.game))
                games += 1
                fraction = done / len(files) if len(files) > 1 else None
                self._report(Progress(f"Importing: {counted(games, 'game')}", fraction))

    def _files(self, path: Path) -> list[Path]:
        if not os.path.isdir(path):  # noqa: PTH112 (Path.is_dir can raise)
            return [path]
        files = []
        walk = os.walk(path, onerror=lambda e: self._refuse(f"{e.filename}: {e.strerror}."))
        for folder, folders, names in walk:
            folders[:] = [name for name in folders if not name.startswith((".", "__MACOSX"))]
            files += [Path(folder, name) for name in names if not name.startswith(".")]
        suffixes = (*_RECORDS, *_MAYBE_RECORDS)
        files = [file for file in filter(os.path.isfile, files) if _suffix(file) in suffixes]
        if not files:
            self._refuse(f"{path}: It holds no files of games.")
        return sorted(files)

    def _refuse(self, message: str) -> None:
        warn(message)
        self.refused += 1

"""`parlour import`: files and folders of games, into the library."""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Annotated, NamedTuple

import typer

from core.catalog import GAMES
from core.files.format import Format, Parsed
from core.files.reading import MAX_MOVES_HELD, NoGames, PendingGame, pending_in, refusal_of
from core.games.omok.rules import Omok
from core.model.game import BadRecord, Refusal
from core.model.record import Record
from core.model.text import counted
from core.storage.library import Library, PreparedGame
from core.workers.spread import spread
from core.workers.thinking import Progress
from tui.cli.files import FILE_HELP, Rule, Size, Warner, titled
from tui.cli.stored import open_store
from tui.flags.common import Encoding, Json
from tui.terminal.progress import progress_bar, warn

_TOO_LARGE = (
    f"Only {MAX_MOVES_HELD:,} moves of one game can be imported. `parlour analyze` opens it whole."
)
_GAMES_TO_A_JOB = 250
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
      parlour import renjunet.rif.gz
      parlour import openings.lib --encoding gbk --json
    """
    formats = GAMES.formats(size, rule)
    with open_store() as store:
        if store.database.trouble:
            raise Refusal(f"Nothing can be imported: {store.database.trouble}.")
        with progress_bar("Importing") as report, ExitStack() as ending:
            reader = _Reader(formats, encoding, report)
            games = reader.games(files, ending)
            imported, duplicates = Library(store, GAMES.indexed_moves).add(games)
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


class _Checked(NamedTuple):
    """What there is to say of one game, and the game unless it was refused."""

    file: Path
    source: str
    warnings: tuple[str, ...]
    has_times: bool
    game: PreparedGame | BadRecord


def _check(file: Path, pending: PendingGame) -> _Checked:
    found = pending.checked()
    game: Record | PreparedGame | BadRecord = found.game
    if (
        isinstance(game, Record)
        and game.annotated
        and (game.annotated.packed_moves or 0) > MAX_MOVES_HELD
    ):
        game = BadRecord(_TOO_LARGE)
    elif isinstance(game, Record):
        game = PreparedGame.of(titled(game, file), GAMES.indexed_moves)
    return _Checked(file, found.source, found.warnings, found.has_times, game)


def _check_all(games: list[_Checked | tuple[Path, PendingGame]]) -> list[_Checked]:
    return [each if isinstance(each, _Checked) else _check(*each) for each in games]


class _Reader:
    """Reads files and folders of games. It names on stderr, and counts, what it can't read."""

    def __init__(
        self, formats: list[Format], encoding: str | None, report: Callable[[Progress], None]
    ) -> None:
        self._formats = formats
        self._encoding = encoding
        self._report = report
        self.refused = 0

    def games(self, named: list[Path], ending: ExitStack) -> Iterator[PreparedGame]:
        """`ending` stops the workers, even if not every game was taken."""
        files = [file for path in named for file in self._files(path)]
        places = {file: place for place, file in enumerate(files)}
        asked_for, warn_of = set(named), Warner()
        batches = ending.enter_context(closing(spread(self._jobs(files))))
        for count, each in enumerate(chain.from_iterable(batches), 1):
            warn_of(each)
            is_optional = each.file not in asked_for and _suffix(each.file) in _MAYBE_RECORDS
            if isinstance(each.game, PreparedGame):
                yield each.game
            elif not (is_optional and isinstance(each.game, NoGames)):
                self._refuse(refusal_of(each.source, each.game))
            fraction = places[each.file] / len(files) if len(files) > 1 else None
            self._report(Progress(f"Importing: {counted(count, 'game')}", fraction))

    def _jobs(self, files: list[Path]) -> Iterator[Callable[[], list[_Checked]]]:
        # A game that was replayed as it was read is cheaper to finish here than to send away.
        games = (
            _check(file, pending) if isinstance(pending.game, Parsed) else (file, pending)
            for file in files
            for pending in pending_in(file, self._formats, self._encoding)
        )
        while batch := list(islice(games, _GAMES_TO_A_JOB)):
            yield partial(_check_all, batch)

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

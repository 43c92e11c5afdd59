"""`parlour convert`: games from one format to another."""

import sys
from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from core.catalog import GAMES
from core.files.format import Writer
from core.files.reading import MAX_BYTES, FoundGame, games_in
from core.files.text import codec_named
from core.games.omok.formats.known import lib_writer, write_link
from core.games.omok.opening_rules import is_choice
from core.games.omok.rules import Omok
from core.model.game import BadOption, BadRecord, Refusal
from core.model.record import Record
from core.model.text import counted
from tui.cli.files import FILE_HELP, Rule, Size, Warner
from tui.flags.common import Encoding
from tui.terminal.progress import warn


class Target(StrEnum):
    JSON = "json"
    SGF = "sgf"
    PSQ = "psq"
    POS = "pos"
    LIB = "lib"
    PNG = "png"
    LINK = "link"


_ONE_GAME_ONLY = {
    Target.LIB: "A lib file holds one game, with its variations. Try --merge.",
    Target.PNG: "A diagram shows one game, so only the first was drawn.",
}


def convert(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", readable=False, help=FILE_HELP)],
    to: Annotated[Target, typer.Option(case_sensitive=False, help="The format to print.")],
    merge: Annotated[
        bool, typer.Option("--merge", help="Join all into one tree, and mirror images too.")
    ] = False,
    move: Annotated[
        int | None,
        typer.Option(min=0, metavar="N", help="For png or link: the position after N moves."),
    ] = None,
    size: Size = Omok.size,
    rule: Rule = None,
    encoding: Encoding = None,
    write_encoding: Annotated[
        str | None,
        typer.Option(
            parser=codec_named, metavar="NAME", help="Of the text in a lib that it writes."
        ),
    ] = None,
) -> None:
    """Print the games of files in another format.

    A game that can't be read is named on stderr, and the others are still printed.

    \b
    Examples:
      parlour convert club.sgf --to json
      parlour convert openings.txt --size 20 --to sgf
      parlour convert book.lib --encoding gbk --to sgf
      parlour convert book.sgf --to lib --write-encoding gbk > book.lib
      parlour convert mine.lib theirs.lib games.sgf --merge --to lib > all.lib
      parlour convert game.sgf --to png --move 20 > diagram.png
      parlour convert game.sgf --to link
      parlour export | parlour convert - --to psq
    """
    if write_encoding and to is not Target.LIB:
        raise BadOption("--write-encoding goes with --to lib. The other formats are UTF-8.")
    if merge and to not in (Target.LIB, Target.SGF, Target.JSON):
        raise BadOption("--merge makes a tree, so it goes with --to lib, sgf or json.")
    if move is not None and to not in (Target.PNG, Target.LINK):
        raise BadOption("--move goes with --to png or link.")
    if to in _ONE_GAME_ONLY and sys.stdout.isatty():
        raise BadOption(f"{to} is not text. Send it to a file, as in: --to {to} > game.{to}")
    formats, printed, failed = GAMES.formats(size, rule), False, False
    writers = {form.name.lower(): form.write for form in formats if form.write}
    write: Writer = write_link if to is Target.LINK else writers[to]
    if write_encoding:
        write = lib_writer(write_encoding)
    warn_of = Warner()
    games = (found for file in files for found in games_in(file, formats, encoding))
    for found in [_merged(games, warn_of)] if merge else games:
        warn_of(found)
        try:
            if to in _ONE_GAME_ONLY and printed:
                raise BadRecord(_ONE_GAME_ONLY[to])
            if move is not None:
                found = _rewound(found, move)
            # An SGF file says that it is UTF-8, so the locale mustn't decide.
            data = _written(found, write, size if to is Target.POS else None)
            sys.stdout.buffer.write(data)
            if len(data) > MAX_BYTES and to is not Target.LIB:
                warn(f"{found.source}: Parlour can read this much back only as a lib.")
            printed = True
        except BadRecord as fault:
            warn(found.error(fault))
            failed = True
    sys.stdout.flush()
    if failed:
        raise typer.Exit(1)


def _merged(games: Iterable[FoundGame], warn_of: Warner) -> FoundGame:
    """A tree that lacked one of its files would pass for whole, so any bad game stops it."""
    from core.games.omok.merge import merged

    source, records, warnings = "The merged tree", [], list[str]()
    for found in games:
        warn_of(found)
        if isinstance(found.game, BadRecord):
            warn(found.error(found.game))
            raise Refusal("Nothing was merged.")
        records.append(found.game)
    record = merged(records, warnings.append)
    return FoundGame(source, record, tuple(dict.fromkeys(warnings)))


def _rewound(found: FoundGame, move: int) -> FoundGame:
    """The count is of the numbers on a diagram: not of stones set up, or an opening's choices."""
    if isinstance(found.game, BadRecord):
        return found
    match = found.game.match
    played = enumerate(match.moves[match.played_from :], match.played_from + 1)
    lengths = [match.played_from, *(length for length, each in played if not is_choice(each))]
    if move >= len(lengths):
        raise BadRecord(f"--move {move}: the game has {counted(len(lengths) - 1, 'move')}.")
    return found._replace(game=Record(match.rewound(lengths[move]), found.game.players))


def _written(found: FoundGame, write: Writer, unstated_size: int | None) -> bytes:
    if isinstance(found.game, BadRecord):
        raise found.game
    data = write(found.game, lambda loss: warn(f"{found.source}: {loss}"))
    rules = found.game.match.rules
    if unstated_size and isinstance(rules, Omok) and rules.size != unstated_size:
        warn(f"{found.source}: pos gives no size. Read this game back with --size {rules.size}.")
    return data

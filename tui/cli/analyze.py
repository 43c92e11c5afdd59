"""`parlour analyze`: the analysis board, empty or on the games of a file."""

import os
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from core.catalog import GAMES
from core.files.text import STDIN
from core.model.game import BadOption, Refusal, Rules
from core.model.players import Brain, parse_player
from core.model.record import Record
from core.model.text import folded, listed, printable, quoted
from core.study.assessment import OtherEngine
from core.study.study import empty_board
from tui import launch
from tui.cli.files import chosen, read_file, titled
from tui.flags.common import Ascii, Encoding, GameNumber, GraphicsFlag
from tui.flags.rules import Options, rules_with, with_options
from tui.session import Session

if TYPE_CHECKING:
    from tui.app import Opening, ParlourApp

_WHAT = "A game, for an empty board; or a file of JSON, SGF, psq, pos, lib, rec or numbered moves."
_ENGINE = "Show the lines of another Omok engine, such as Rapfi."


@with_options
def analyze(
    options: Options,
    what: Annotated[str, typer.Argument(metavar="GAME|FILE", help=_WHAT)],
    game: GameNumber = None,
    engine: Annotated[str | None, typer.Option(metavar="pbrain:PATH", help=_ENGINE)] = None,
    encoding: Encoding = None,
    ascii: Ascii = False,
    graphics: GraphicsFlag = None,
) -> None:
    """Try lines and keep variations, with the engine beside you.

    \b
    Examples:
      parlour analyze omok --rule renju
      parlour analyze mastermind --colors 6
      parlour analyze openings.lib
      parlour analyze omok --engine pbrain:./pbrain-rapfi
    """
    name, warnings = printable(Path(what).name), list[str]()
    if folded(what) in GAMES:
        if game:
            raise BadOption("--game N goes with a file.")
        records = [empty_board(rules_with(folded(what), options))]
    else:
        records, warnings = _read(Path(what), game, options, encoding)
    other = None if engine is None else _other_engine(engine, records[0].match.rules)
    if not launch.has_screen():
        raise BadOption("The analysis board needs a terminal. `parlour solve` needs none.")
    opening = partial(_open, name, records, warnings)
    launch.run(partial(_show, opening, other), ascii=ascii, graphics=graphics)


def _other_engine(text: str, rules: Rules) -> OtherEngine:
    brain = parse_player(text) if folded(text).startswith("pbrain:") else None
    if not isinstance(brain, Brain):
        raise BadOption(f"--engine takes pbrain:PATH, not {quoted(text)}.")
    if not (make := GAMES[rules.name].other_engine):
        raise BadOption(f"{rules.name.title()} has no protocol for other engines.")
    return make(brain, rules)


async def _show(opening: "Opening", other: OtherEngine | None, session: Session) -> None:
    session.other_engine = other
    try:
        await launch.show(session, opening)
    finally:
        if other:
            await other.close()


def _read(
    file: Path, game: int | None, options: Options, encoding: str | None
) -> tuple[list[Record], list[str]]:
    """The games, and a warning to show on screen, where stderr can't be seen."""
    if file != STDIN and not os.path.lexists(file):
        raise Refusal(f"There is no file {file}. For an empty board, name {listed(GAMES, 'or')}.")
    reading = read_file(file, options.get("size"), options.get("rule"), encoding)
    if not reading.records:
        raise typer.Exit(1)
    records, warnings = chosen(reading.records, game, file), reading.errors + reading.warnings
    if not options.items() <= asdict(rules := records[0].match.rules).items():
        warnings.insert(0, f"The record's own options are used: {', '.join(rules.describe())}.")
    return [titled(record, file) for record in records], warnings[:1]


async def _open(name: str, records: list[Record], warnings: list[str], app: "ParlourApp") -> None:
    from tui.screens.history.file_games import screen_for

    app.session.warnings += warnings
    await app.go(screen_for(name, records, app.analysis))

"""What the commands that read files of games have in common."""

from collections.abc import Collection
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated, Protocol

import typer

from core.catalog import GAMES
from core.files.reading import Reading, read_games
from core.files.text import STDIN
from core.games.omok.shapes import RULE_SETS
from core.model.game import BadOption, Refusal, Rules
from core.model.match import Match
from core.model.players import Computer
from core.model.record import Record, player_name
from core.model.text import counted
from tui.terminal.progress import warn

FILE_HELP = "JSON, SGF, psq, pos, lib, rec, rif, links or numbered moves; - reads standard input."

File = Annotated[Path, typer.Argument(metavar="FILE", readable=False, help=FILE_HELP)]
Size = Annotated[int, typer.Option(help="The board's size, for pos and numbered moves.")]
Rule = Annotated[
    str | None,
    typer.Option(
        help="For a file that states none: freestyle, exact, korean or renju.",
        autocompletion=lambda: [*RULE_SETS],
    ),
]


class Remarked(Protocol):
    @property
    def source(self) -> str: ...
    @property
    def warnings(self) -> tuple[str, ...]: ...
    @property
    def has_times(self) -> bool: ...


class Warner:
    """Prints each game's warnings, but the one about thinking times only for the first game."""

    def __init__(self) -> None:
        self._has_told_of_times = False

    def __call__(self, found: Remarked) -> None:
        for warning in found.warnings:
            warn(warning)
        if found.has_times and not self._has_told_of_times:
            warn(f"{found.source}: Thinking times are left out, here and in any later game.")
            self._has_told_of_times = True


def read_file(file: Path, size: int | None, rule: str | None, encoding: str | None) -> Reading:
    """All the games, with what was wrong said on stderr."""
    reading = read_games(file, GAMES.formats(size, rule), encoding)
    for remark in (*reading.warnings, *reading.errors):
        warn(remark)
    return reading


def chosen(records: list[Record], number: int | None, file: Path) -> list[Record]:
    """What `--game` asks for: that one of the readable games, or else all."""
    if number and number > len(records):
        raise Refusal(f"{file} has {counted(len(records), 'readable game')}, not {number}.")
    return records[number - 1 : number] if number else records


def titled(record: Record, file: Path) -> Record:
    """A game with no title and no players' names gets the file's name as its title."""
    if record.title or record.players != record.match.rules.seats or file == STDIN:
        return record
    return replace(record, title=player_name(file.name))


def read_start(
    file: Path,
    asked: Rules,
    typed: Collection[str],
    game: int | None,
    move: int | None,
    encoding: str | None,
) -> Match:
    """For `--from`. The record's options stand, and `asked` supplies any that it doesn't state.

    `typed` names the flags that were given, since one may have been given its default.
    """
    usual = asdict(type(asked)())
    options = {n: value for n, value in asdict(asked).items() if n in typed or value != usual[n]}
    records = read_file(file, options.get("size"), options.get("rule"), encoding).records
    if not records:
        raise typer.Exit(1)
    matches = [r.match for r in chosen(records, game, file) if r.match.rules.name == asked.name]
    if not matches:
        which = f"Game {game} of {file} is no" if game else f"{file} holds no"
        raise Refusal(f"{which} game of {asked.name.title()}.")
    if len(matches) > 1:
        warn(f"{file} has {len(matches):,} games. This is the first: --game chooses another.")
    if not options.items() <= asdict(matches[0].rules).items():
        warn(f"The record's own options are used: {', '.join(matches[0].rules.describe())}.")
    return _after(matches[0], move)


def _after(match: Match, move: int | None) -> Match:
    moves = match.moves[match.setup_length :]
    lengths = [0, *(length for length, each in enumerate(moves, 1) if match.is_numbered(each))]
    if move is not None and move >= len(lengths):
        raise BadOption(f"--move {move}: the game has {counted(match.last_number(), 'move')}.")
    count = len(moves) if move is None else lengths[move]
    if count < match.given:
        start = match.rewound(match.setup_length).set_up(moves[:count])
    else:
        start = match.rewound(match.setup_length + count)
    if start.outcome:
        last = start.last_number()
        raise Refusal(f"That game is over after move {last}. Choose an earlier one with --move.")
    return start


def carried_on(new: Record, start: Match) -> Record:
    """`new`'s players, at `start`. It counts as assisted, as they didn't make those moves."""
    if start.position.in_setup:
        return replace(
            new, match=Record.begin(start.rules, new.seated_players, new.match.seed).match
        )
    secret_is_lost = start.setup_length and start.position.seen_by(0) == start.position
    if secret_is_lost and isinstance(new.seated_players[1], Computer):
        raise Refusal("The secret was never entered, so name a person with --maker.")
    # The seed varies the computer's play, but it can also be part of the position.
    if start.rules.start(new.match.seed) == start.positions[0]:
        start = replace(start, seed=new.match.seed)
    return replace(new, match=start, assisted=True)

"""`--from FILE [--game N] [--move N]`: a position of a record, to play on from."""

from collections.abc import Collection
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated

import typer

from core.model.game import BadOption, Refusal, Rules
from core.model.match import Match
from core.model.players import Computer
from core.model.record import Record
from core.model.text import counted


def _codec(name: str) -> str:
    from core.files.text import codec_named  # Most launches read no file.

    return codec_named(name)


Encoding = Annotated[
    str | None,
    typer.Option(
        parser=_codec, metavar="NAME", help="Of the file's text, such as gbk, big5 or cp1251."
    ),
]
FromFile = Annotated[
    Path | None,
    typer.Option(
        "--from", metavar="FILE", readable=False, help="Play on from a record, with its options."
    ),
]
GameNumber = Annotated[
    int | None, typer.Option("--game", min=1, metavar="N", help="The file's Nth readable game.")
]
MoveNumber = Annotated[
    int | None, typer.Option("--move", min=0, metavar="N", help="After the first N moves only.")
]


def read_start(
    file: Path,
    asked: Rules,
    typed: Collection[str],
    game: int | None,
    move: int | None,
    encoding: str | None,
) -> Match:
    """The record's options stand. `asked` only supplies a size or rule that it doesn't state.

    `typed` names the flags that were given, since one may have been given its default.
    """
    from tui.cli.files import chosen, read_file, say  # Most launches read no file.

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
        say(f"{file} has {len(matches):,} games. This is the first: --game chooses another.")
    if not options.items() <= asdict(matches[0].rules).items():
        say(f"The record's own options are used: {', '.join(matches[0].rules.describe())}.")
    return _after(matches[0], move)


def _after(match: Match, move: int | None) -> Match:
    moves = match.moves[match.setup_length :]
    count = len(moves) if move is None else move
    if count > len(moves):
        raise BadOption(f"--move {count}: the game has {counted(len(moves), 'move')}.")
    if count < match.given:
        start = match.rewound(match.setup_length).set_up(moves[:count])
    else:
        start = match.rewound(match.setup_length + count)
    if start.outcome:
        raise Refusal(f"That game is over after move {count}. Choose an earlier one with --move.")
    return start


def carried_on(new: Record, start: Match) -> Record:
    """`new`'s players, in the position of `start`. It wasn't all their work, so it is assisted."""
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

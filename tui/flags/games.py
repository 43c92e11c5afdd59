"""Each game's command: its flags, and which of them visitors may use."""

from typing import Annotated

import typer

from core.games.chomp.rules import Chomp
from core.games.mastermind.rules import Mastermind
from core.games.omok.opening_rules import OPENING_RULES
from core.games.omok.rules import Omok
from core.games.omok.shapes import RULE_SETS
from core.model.game import BadOption, Refusal
from core.model.record import read_options
from core.model.text import folded, listed
from tui.flags.common import (
    Ascii,
    DateFlag,
    GameCommand,
    GraphicsFlag,
    NewGame,
    Plain,
    ProgramSeat,
    Seat,
    Seed,
    read_date,
)


def mastermind(
    pegs: Annotated[int, typer.Option(help="From 2 to 8.")] = 4,
    colors: Annotated[int, typer.Option(help="From 2 to 10.")] = 7,
    guesses: Annotated[int, typer.Option(help="From 1 to 20.")] = 10,
    no_repeats: Annotated[
        bool, typer.Option("--no-repeats", help="No color twice in a code.")
    ] = False,
    maker: Seat = None,
    breaker: Seat = None,
    secret: Annotated[str | None, typer.Option(metavar="CODE", help="Set the code.")] = None,
    show_secret: Annotated[bool, typer.Option("--show-secret", help="Show it, to debug.")] = False,
    daily: Annotated[
        bool, typer.Option("--daily", help="The day's code: the same for everyone.")
    ] = False,
    date: DateFlag = None,
    seed: Seed = None,
    ascii: Ascii = False,
    graphics: GraphicsFlag = None,
    plain: Plain = False,
) -> NewGame:
    """Break a secret code of colored pegs.

    \b
    Examples:
      parlour mastermind --pegs 5 --colors 8
      parlour mastermind --daily
      parlour mastermind --maker Ada --breaker computer:8
    """
    rules = Mastermind(pegs, colors, guesses, not no_repeats)
    if daily:
        if rules != Mastermind() or show_secret or {maker, breaker, secret, seed} != {None}:
            raise BadOption(
                "The daily code is the same for everyone: leave out sizes, seats, seed and secret."
            )
        return NewGame(rules, ascii=ascii, graphics=graphics, plain=plain, daily=read_date(date))
    if date is not None:
        raise BadOption("--date goes with --daily.")
    try:
        setup = () if secret is None else (str(rules.read_code(secret)),)
    except Refusal as refusal:
        raise BadOption(f"--secret: {refusal}") from refusal
    return NewGame(rules, (breaker, maker), seed, ascii, graphics, plain, setup, show_secret)


def chomp(
    rows: Annotated[int, typer.Option(help="From 1 to 30.")] = 10,
    cols: Annotated[int, typer.Option(help="From 1 to 30.")] = 20,
    treats: Annotated[
        bool, typer.Option("--treats", help="Scatter treats, and keep score.")
    ] = False,
    origin: Annotated[int, typer.Option(help="Count rows and columns from 1 or from 0.")] = 1,
    first: Seat = None,
    second: Seat = None,
    seed: Seed = None,
    ascii: Ascii = False,
    graphics: GraphicsFlag = None,
    plain: Plain = False,
) -> NewGame:
    """Bite the cookie, and leave the poison to the other player.

    \b
    Examples:
      parlour chomp --rows 4 --cols 7 --second computer:8
      parlour chomp --treats --first Ada --second Grace
    """
    return NewGame(Chomp(rows, cols, treats, origin), (first, second), seed, ascii, graphics, plain)


OmokRule = Annotated[
    str | None,
    typer.Option(
        help="freestyle, exact, korean or renju.",
        show_default=Omok.rule,
        autocompletion=lambda: [*RULE_SETS],
    ),
]
OmokOpening = Annotated[
    str,
    typer.Option(
        help=f"{listed(OPENING_RULES, 'or')}. The last four mean renju on 15x15.",
        metavar="RULE",
        show_default=False,
        autocompletion=lambda: [*OPENING_RULES],
    ),
]


def omok_rules(size: int, rule: str | None, opening: str, swap2: bool = False) -> Omok:
    stated = {} if rule is None else {"rule": folded(rule)}
    return read_options(Omok, {"size": size, "swap2": swap2, "opening": folded(opening), **stated})


def omok(
    size: Annotated[int, typer.Option(help="From 7 to 20.")] = 15,
    rule: OmokRule = None,
    opening: OmokOpening = "",
    swap2: Annotated[bool, typer.Option("--swap2", help="The same as --opening swap2.")] = False,
    black: ProgramSeat = None,
    white: ProgramSeat = None,
    seed: Seed = None,
    ascii: Ascii = False,
    graphics: GraphicsFlag = None,
    plain: Plain = False,
) -> NewGame:
    """Make five in a row.

    \b
    Examples:
      parlour omok --white computer:6
      parlour omok --rule renju --black computer --white Ada
      parlour omok --opening taraguchi-10
    """
    rules = omok_rules(size, rule, opening, swap2)
    return NewGame(rules, (black, white), seed, ascii, graphics, plain)


GAME_COMMANDS = {
    Mastermind.name: GameCommand(
        mastermind,
        "--pegs --colors --guesses --no-repeats --maker --breaker --secret --show-secret"
        " --daily --date",
    ),
    Chomp.name: GameCommand(chomp, "--rows --cols --treats --origin --first --second"),
    Omok.name: GameCommand(omok, "--size --rule --opening --swap2 --black --white"),
}

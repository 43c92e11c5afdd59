"""The commands that start or resume a game."""

import os
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from core.games.chomp.rules import Chomp
from core.games.mastermind.rules import Mastermind
from core.games.omok.rules import Omok
from core.games.omok.shapes import RULE_SETS
from core.model.game import BadOption, Refusal, Rules
from core.model.match import Match
from core.model.players import Bot, Brain, Computer, Person, Player, parse_player
from core.model.record import Record

if TYPE_CHECKING:
    from core.storage.store import Slot
    from tui.app import ParlourApp
    from tui.session import Session

PLAYER_HELP = "A name, computer, or computer:LEVEL from 1 to 8."
PLAIN_NAME = "Player"  # "You wins" would be poor English, and the line's form is fixed.

Seed = Annotated[int | None, typer.Option(help="Makes the game repeatable.")]
Ascii = Annotated[bool, typer.Option("--ascii", help="Draw with ASCII characters only.")]
Plain = Annotated[bool, typer.Option("--plain", help="Play line by line, with no escape codes.")]
Seat = Annotated[str | None, typer.Option(metavar="PLAYER", help=PLAYER_HELP)]
OmokSeat = Annotated[
    str | None, typer.Option(metavar="PLAYER", help=f"{PLAYER_HELP} Or bot:FILE.py, pbrain:PATH.")
]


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
    seed: Seed = None,
    ascii: Ascii = False,
    plain: Plain = False,
) -> None:
    """Break a secret code of colored pegs.

    \b
    Examples:
      parlour mastermind --pegs 5 --colors 8
      parlour mastermind --maker Ada --breaker computer:8
    """
    rules = Mastermind(pegs, colors, guesses, not no_repeats)
    try:
        setup = [] if secret is None else [str(rules.read_code(secret))]
    except Refusal as refusal:
        raise BadOption(f"--secret: {refusal}") from refusal
    start_game(rules, (breaker, maker), seed, ascii, plain, setup, show_secret)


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
    plain: Plain = False,
) -> None:
    """Bite the cookie, and leave the poison to the other player.

    \b
    Examples:
      parlour chomp --rows 4 --cols 7 --second computer:8
      parlour chomp --treats --first Ada --second Grace
    """
    start_game(Chomp(rows, cols, treats, origin), (first, second), seed, ascii, plain)


def omok(
    size: Annotated[int, typer.Option(help="From 7 to 20.")] = 15,
    rule: Annotated[
        str,
        typer.Option(
            help="freestyle, exact, korean or renju.", autocompletion=lambda: [*RULE_SETS]
        ),
    ] = "freestyle",
    swap2: Annotated[bool, typer.Option("--swap2", help="Open with Swap2.")] = False,
    black: OmokSeat = None,
    white: OmokSeat = None,
    seed: Seed = None,
    ascii: Ascii = False,
    plain: Plain = False,
) -> None:
    """Make five in a row.

    \b
    Examples:
      parlour omok --white computer:6
      parlour omok --rule renju --black computer --white Ada
    """
    start_game(Omok(size, rule.lower(), swap2), (black, white), seed, ascii, plain)


def resume(ascii: Ascii = False, plain: Plain = False) -> None:
    """Carry on with the latest unfinished game.

    \b
    Example:
      parlour resume
    """
    from tui import launch

    async def main(session: "Session") -> None:
        entry = session.store.latest_unfinished(session.owner)
        if entry is None:
            trouble = session.store.database.trouble
            raise Refusal(f"There is no unfinished game{': ' + trouble if trouble else ''}.")
        await _play(session, *entry.open(), plain=plain or not launch.has_screen())

    launch.run(main, ascii=ascii)


def choose_players(given: tuple[str | None, str | None], name: str) -> tuple[Player, Player]:
    """You are first and the computer second, but if a program is put first, you are second."""
    first, second = (None if text is None else _located(parse_player(text)) for text in given)
    first = first or Person(name)
    return first, second or (Computer() if isinstance(first, Person) else Person(name))


def _located(player: Player) -> Player:
    """A saved game must find its bot again from any folder. Other engines are looked up on PATH."""
    if isinstance(player, Bot) or (isinstance(player, Brain) and os.path.lexists(player.path)):
        return replace(player, path=player.path.absolute())
    return player


def start_game(
    rules: Rules,
    given: tuple[str | None, str | None],
    seed: int | None,
    ascii: bool,
    plain: bool,
    setup: list[str] | None = None,
    sees_all: bool = False,
) -> None:
    from tui import launch

    plain = plain or not launch.has_screen()

    async def main(session: "Session") -> None:
        players = choose_players(given, PLAIN_NAME if plain else session.preferences.name)
        record = Record.begin(rules, players, seed)
        if setup:
            record = replace(record, match=Match.start(rules, record.match.seed, setup))
        await _play(session, record, plain=plain, sees_all=sees_all)

    launch.run(main, ascii=ascii)


async def _play(
    session: "Session",
    record: Record,
    slot: "Slot | None" = None,
    *,
    plain: bool,
    sees_all: bool = False,
) -> None:
    if not plain:
        from tui.launch import show

        async def opening(app: "ParlourApp") -> None:
            await (app.play(record, slot) if slot else app.begin(record, sees_all=sees_all))

        await show(session, opening)
        return
    from tui.plain.game import PlainGame

    place = session.sit_down(record, slot, paced=False, sees_all=sees_all)
    try:
        await PlainGame(session, place).play()
    finally:
        await place.table.close()

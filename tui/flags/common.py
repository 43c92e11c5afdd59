"""Flags that several commands take, and the new game that a game's flags ask for."""

import datetime
from collections.abc import Callable
from dataclasses import replace
from typing import Annotated, NamedTuple

import typer
from msgspec import Struct, structs

from core.bots.commands import located
from core.model.game import BadOption, Rules
from core.model.match import Match
from core.model.players import Computer, Person, Player, parse_player
from core.model.record import Record
from core.model.text import folded, quoted
from core.table.clock import TimeControl
from tui.drawing.terminal import Graphics

_PLAYER = "A name, computer, or computer:LEVEL from 1 to 8."


def _codec(name: str) -> str:
    from core.files.text import codec_named  # Most launches read no file.

    return codec_named(name)


Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Seed = Annotated[int | None, typer.Option(help="Makes the game repeatable.")]
Ascii = Annotated[bool, typer.Option("--ascii", help="Draw with ASCII characters only.")]
GraphicsFlag = Annotated[
    Graphics | None,
    typer.Option(
        metavar="|".join(Graphics),
        case_sensitive=False,
        help="Draw boards as pictures or as text. auto asks the terminal.",
    ),
]
Plain = Annotated[bool, typer.Option("--plain", help="Play line by line, with no escape codes.")]
Unconfined = Annotated[
    bool, typer.Option("--unconfined", help="Let bots use your files and the network.")
]
MEMORY = typer.Option(metavar="MB", min=64, max=1 << 20, help="The memory for a bot.")
Seat = Annotated[str | None, typer.Option(metavar="PLAYER", help=f"{_PLAYER} Or bot:FILE.py.")]
DateFlag = Annotated[str | None, typer.Option(metavar="YYYY-MM-DD", help="Today, unless given.")]
ProgramSeat = Annotated[
    str | None, typer.Option(metavar="PLAYER", help=f"{_PLAYER} Or bot:FILE, pbrain:PATH.")
]

Encoding = Annotated[
    str | None,
    typer.Option(
        parser=_codec, metavar="NAME", help="Of the file's text, such as gbk, big5 or cp1251."
    ),
]
GameNumber = Annotated[
    int | None, typer.Option("--game", min=1, metavar="N", help="The file's Nth readable game.")
]


class NewGame(Struct, frozen=True):
    rules: Rules
    players: tuple[str | None, str | None] = (None, None)
    seed: int | None = None
    ascii: bool = False
    graphics: Graphics | None = None
    plain: bool = False
    setup: tuple[str, ...] = ()
    sees_all: bool = False
    daily: datetime.date | None = None
    """The day whose game it is. That may have begun already, so the session opens it."""
    clock: TimeControl | None = None

    def with_clock(self, typed: str | None) -> "NewGame":
        return self if typed is None else structs.replace(self, clock=TimeControl.read(typed))

    def begin(self, name: str) -> Record:
        """The game, for someone called `name`."""
        record = Record.begin(self.rules, choose_players(self.players, name), self.seed)
        if self.setup:
            record = replace(record, match=Match.start(self.rules, record.match.seed, self.setup))
        if self.clock:
            record = self.clock.timed(record)
        first, second = record.seated_players
        breaks_it_alone = isinstance(first, Person) and not isinstance(second, Person)
        knows_the_secret = bool(self.setup) or self.sees_all
        return replace(record, assisted=knows_the_secret and breaks_it_alone)


class GameCommand(NamedTuple):
    read: Callable[..., NewGame]
    """Its parameters are the flags, and its docstring is the help. It starts nothing."""
    for_visitors: str
    """Those of the game's own flags that are offered over SSH: never a file or a thread count."""


def read_date(typed: str | None) -> datetime.date:
    if typed is None:
        return datetime.date.today()
    try:
        return datetime.date.fromisoformat(folded(typed).upper())
    except ValueError:
        raise BadOption(f"{quoted(typed)} is not a date. Write it as in 2026-12-25.") from None


def choose_players(given: tuple[str | None, str | None], name: str) -> tuple[Player, Player]:
    """You are first and the computer second, but if a program is put first, you are second."""
    first, second = (None if text is None else located(parse_player(text)) for text in given)
    first = first or Person(name)
    return first, second or (Computer() if isinstance(first, Person) else Person(name))

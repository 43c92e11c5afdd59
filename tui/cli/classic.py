"""`parlour omok-server` and `parlour omok-client`: the classic protocol over TCP."""

import asyncio
import sys
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from core.games.omok.protocols.classic.client import Client
from core.games.omok.protocols.classic.server import Server
from core.games.omok.rules import Omok
from core.games.omok.shapes import Stone
from core.model.players import Person
from core.model.record import Record
from core.model.remark import Reader
from core.model.text import printable
from core.storage.store import Slot
from core.table.place import Place
from core.table.seating import keep_playing, make_agent
from core.table.table import Table
from tui import launch
from tui.catalog import ui_of
from tui.cli.play import PLAIN_NAME
from tui.flags.common import Ascii, GraphicsFlag, Plain, ProgramSeat, Unconfined, choose_players
from tui.flags.rules import require_seconds
from tui.plain.game import PlainGame
from tui.session import Session
from tui.words import announce

if TYPE_CHECKING:
    from tui.app import ParlourApp

HOST, PORT = "127.0.0.1", 8000

Port = Annotated[int, typer.Option(min=0, max=65535, help="The TCP port.")]
Size = Annotated[int, typer.Option(help="Points along a side. Server and clients must agree.")]

Show = Callable[[Place], Awaitable[None]]
Game = Callable[[Show], Awaitable[None]]
"""Plays to the end. Once the game begins, it gives its argument the place to show."""

_OPPONENT = "Opponent"
_FINAL_LOOK_SECONDS = 2


def server(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = HOST,
    port: Port = PORT,
    move_time: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="A slower move forfeits.")
    ] = None,
    size: Size = Omok.size,
    ascii: Ascii = False,
    graphics: GraphicsFlag = None,
    plain: Plain = False,
) -> None:
    """Referee one game of Omok between two TCP clients. The first to connect is Black.

    \b
    Examples:
      parlour omok-server
      parlour omok-server --host 0.0.0.0 --move-time 5 --plain
    """
    rules = Omok(size)
    if move_time is not None:
        require_seconds("--move-time", move_time)
    plain = plain or not launch.has_screen()

    async def main(session: Session) -> None:
        async with _table(session, rules) as table:
            referee = Server(table, move_time)

            async def game(show: Show) -> None:
                await referee.until_full()
                await show(Place(table))
                await referee.play()

            async with referee.listening(host, port):
                await (_in_lines if plain else _on_screen)(session, table, game)
                if outcome := table.match.outcome:
                    winner = outcome.winner
                    print(
                        "draw" if winner is None else f"{Stone(winner).name.lower()} wins",
                        flush=True,
                    )
                    await referee.until_clients_leave()

    launch.run(main, ascii=ascii, graphics=graphics)


def client(
    host: Annotated[str, typer.Option(help="The server's address.")] = HOST,
    port: Port = PORT,
    player: ProgramSeat = None,
    size: Size = Omok.size,
    ascii: Ascii = False,
    graphics: GraphicsFlag = None,
    plain: Plain = False,
    unconfined: Unconfined = False,
) -> None:
    """Play one game of Omok on a classic server: yourself, or as the computer or a bot.

    \b
    Examples:
      parlour omok-client
      parlour omok-client --host 192.168.0.7 --player bot:mine.py
    """
    rules = Omok(size)
    plain = plain or not launch.has_screen()

    async def main(session: Session) -> None:
        me, _ = choose_players((player, None), PLAIN_NAME if plain else session.preferences.name)
        async with _table(session, rules) as table:
            agent = None if isinstance(me, Person) else make_agent(table, me, session.engines)

            async def game(show: Show) -> None:
                color = await connection.color()
                players = (_OPPONENT, str(me)) if color else (str(me), _OPPONENT)
                table.record, table.remark = replace(table.record, players=players), ""
                table.slot.owners[session.owner] = None if agent else int(color)
                await show(Place(table, [] if agent else [color]))
                if agent:
                    table.spawn(keep_playing(Place(table, [color]), agent))
                await connection.play(table, color)

            async with Client.connected(host, port) as connection:
                table.remark = "Connected. The game begins when the server has two clients."
                await (_in_lines if plain else _on_screen)(session, table, game)

    launch.run(main, ascii=ascii, graphics=graphics, unconfined=unconfined)


@asynccontextmanager
async def _table(session: Session, rules: Omok) -> AsyncIterator[Table]:
    record = Record.begin(rules, (Person(""), Person("")))
    table = Table(record, session.store, Slot({session.owner: None}), by_agreement=True)
    try:
        yield table
    finally:
        await table.close()


async def _in_lines(session: Session, table: Table, game: Game) -> None:
    telling: list[asyncio.Task[None]] = []

    async def tell(place: Place) -> None:
        while True:
            await PlainGame(session, place).play()
            if table.match.outcome is None:
                playing.cancel()  # The person has left.
                return
            # A server with other rules may yet refuse the move that made five.
            await place.until(lambda seen: seen.outcome is None or playing.done())
            if playing.done():
                return

    async def show(place: Place) -> None:
        telling.append(asyncio.create_task(tell(place)))
        await asyncio.sleep(0)  # So that it is told from the first move.

    table.spawn(_print_remarks(Place(table)))
    playing = asyncio.ensure_future(game(show))
    try:
        await asyncio.wait([playing])
        if not playing.cancelled():
            playing.result()
        table.publish()
        await asyncio.gather(*telling)
    finally:
        for task in (playing, *telling):
            task.cancel()


async def _print_remarks(place: Place) -> None:
    told = ""
    async for snapshot in place.updates():
        if snapshot.remark not in ("", told):
            print(printable(snapshot.remark), file=sys.stderr, flush=True)
        told = snapshot.remark


async def _on_screen(session: Session, table: Table, game: Game) -> None:
    """The screen closes soon after the game ends, and leaves its result in lines."""
    from tui.screens.play.game import GameScreen

    playing: list[asyncio.Task[None]] = []

    async def opening(app: "ParlourApp") -> None:
        async def show(place: Place) -> None:
            await app.go(GameScreen(place, connection="TCP"))

        async def play() -> None:
            try:
                await game(show)
                await asyncio.sleep(_FINAL_LOOK_SECONDS)
            finally:
                app.exit()

        await show(Place(table))
        playing.append(asyncio.create_task(play()))

    try:
        await launch.show(session, opening)
    finally:
        for task in playing:
            task.cancel()
    for task in playing:
        if task.done():
            task.result()
    _print_result(table)


def _print_result(table: Table) -> None:
    match, reader = table.match, Reader(names=announce.names_of(table.players))
    if match.outcome is None:
        return
    # After a bot's forfeit, the log ends with the position and its traceback.
    picture = ui_of(Omok.name).narrator.picture(match.position, reader)
    for line in table.log if match.ruling and table.log else picture:
        print(printable(line))
    print(printable(reader.text(announce.result(match.outcome))))

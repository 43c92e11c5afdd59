"""`parlour omok-server` and `parlour omok-client`: the classic protocol over TCP."""

from typing import TYPE_CHECKING, Annotated

import typer

from core.games.omok.rules import Omok
from tui.cli.play import PLAIN_NAME
from tui.flags.common import Ascii, GraphicsFlag, Plain, ProgramSeat, Unconfined, choose_players
from tui.flags.rules import require_seconds

if TYPE_CHECKING:
    from tui.session import Session

HOST, PORT = "127.0.0.1", 8000

Port = Annotated[int, typer.Option(min=0, max=65535, help="The TCP port.")]
Size = Annotated[int, typer.Option(help="Points along a side. Server and clients must agree.")]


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
    from tui import launch
    from tui.cli import classic_game

    rules = Omok(size)
    if move_time is not None:
        require_seconds("--move-time", move_time)
    plain = plain or not launch.has_screen()

    async def main(session: "Session") -> None:
        await classic_game.serve(session, rules, (host, port), move_time, plain=plain)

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
    from tui import launch
    from tui.cli import classic_game

    rules = Omok(size)
    plain = plain or not launch.has_screen()

    async def main(session: "Session") -> None:
        session.engines.confines_bots = not unconfined
        me, _ = choose_players((player, None), PLAIN_NAME if plain else session.preferences.name)
        await classic_game.join(session, rules, (host, port), me, plain=plain)

    launch.run(main, ascii=ascii, graphics=graphics)

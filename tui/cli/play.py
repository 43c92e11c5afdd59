"""The commands that start or resume a game."""

import inspect
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated

import typer

from core.model.game import BadOption, Refusal
from core.model.match import Match
from core.model.record import Record
from core.table.clock import TimeControl
from tui.cli.starting_point import (
    Encoding,
    FromFile,
    GameNumber,
    MoveNumber,
    carried_on,
    read_start,
)
from tui.flags.common import Ascii, GraphicsFlag, NewGame, Plain, Unconfined

if TYPE_CHECKING:
    from core.storage.store import Slot
    from tui.app import ParlourApp
    from tui.session import Session

PLAIN_NAME = "Player"  # So that the last line is always "NAME wins".

ClockFlag = Annotated[
    str | None,
    typer.Option(metavar="5+3", help="Minutes for each side, and seconds added for each move."),
]


def starting(read: Callable[..., NewGame]) -> Callable[..., None]:
    """A command with the flags of `read`, that plays the game which they ask for."""

    def command(
        *,
        context: typer.Context,
        clock: ClockFlag = None,
        from_file: FromFile = None,
        game: GameNumber = None,
        move: MoveNumber = None,
        encoding: Encoding = None,
        unconfined: Unconfined = False,
        **flags: object,
    ) -> None:
        asked = read(**flags)
        if from_file is None and (game, move, encoding) != (None, None, None):
            raise BadOption("--game, --move and --encoding go with --from FILE.")
        if from_file and asked.setup:
            raise BadOption("--from takes the secret from the record, so leave out --secret.")
        if asked.daily and (from_file or clock):
            raise BadOption("--daily is the same for everyone, so leave out --from and --clock.")
        control = None if clock is None else TimeControl.read(clock)
        start = None
        if from_file:
            sources = {name: context.get_parameter_source(name) for name in flags}
            typed = [
                name for name, source in sources.items() if source and source.name != "DEFAULT"
            ]
            start = read_start(from_file, asked.rules, typed, game, move, encoding)
        start_game(asked, start, control, unconfined=unconfined)

    # Typer reads the flags from the signature and the annotations.
    *at_home, _ = inspect.signature(command).parameters.values()
    flags = [*inspect.signature(read).parameters.values(), *at_home]
    vars(command)["__signature__"] = inspect.Signature(flags)
    command.__annotations__ |= read.__annotations__
    command.__doc__ = read.__doc__
    return command


def resume(
    ascii: Ascii = False,
    graphics: GraphicsFlag = None,
    plain: Plain = False,
    unconfined: Unconfined = False,
) -> None:
    """Carry on with the latest unfinished game.

    \b
    Example:
      parlour resume
    """
    from tui import launch

    async def main(session: "Session") -> None:
        session.engines.confines_bots = not unconfined
        entry = session.store.latest_unfinished(session.owner)
        if entry is None:
            trouble = session.store.database.trouble
            raise Refusal(f"There is no unfinished game{': ' + trouble if trouble else ''}.")
        await _play(session, *entry.open(), plain=plain or not launch.has_screen())

    launch.run(main, ascii=ascii, graphics=graphics)


def start_game(
    game: NewGame,
    start: Match | None = None,
    clock: TimeControl | None = None,
    *,
    unconfined: bool = False,
) -> None:
    from tui import launch

    plain = game.plain or not launch.has_screen()

    async def main(session: "Session") -> None:
        session.engines.confines_bots = not unconfined
        name = PLAIN_NAME if plain else session.preferences.name
        if game.daily:
            await _play(
                session, *await session.daily_game(game.rules.name, game.daily, name), plain=plain
            )
            return
        record = game.begin(name)
        record = carried_on(record, start) if start else record
        record = clock.timed(record) if clock else record
        await _play(session, record, plain=plain, sees_all=game.sees_all)

    launch.run(main, ascii=game.ascii, graphics=game.graphics)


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
            is_chosen = not (slot or record.table.daily)
            await (app.begin(record, sees_all=sees_all) if is_chosen else app.play(record, slot))

        await show(session, opening)
        return
    from tui.plain.game import PlainGame

    place = session.sit_down(record, slot, paced=False, sees_all=sees_all)
    try:
        await PlainGame(session, place).play()
    finally:
        await place.table.close()

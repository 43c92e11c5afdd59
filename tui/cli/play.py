"""The commands that start or resume a game."""

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from core.model.game import BadOption, Refusal
from core.model.record import Record
from core.storage.store import Slot
from tui import launch
from tui.flags.common import Ascii, Encoding, GameNumber, GraphicsFlag, NewGame, Plain, Unconfined
from tui.session import Session

if TYPE_CHECKING:
    from tui.app import ParlourApp

PLAIN_NAME = "Player"  # So that the last line is always "NAME wins".

ClockFlag = Annotated[
    str | None,
    typer.Option(metavar="5+3", help="Minutes for each side, and seconds added for each move."),
]
FromFile = Annotated[
    Path | None,
    typer.Option(
        "--from", metavar="FILE", readable=False, help="Play on from a record, with its options."
    ),
]
MoveNumber = Annotated[
    int | None, typer.Option("--move", min=0, metavar="N", help="After the first N moves only.")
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
        asked, start = asked.with_clock(clock), None
        if from_file:
            from tui.cli.files import carried_on, read_start  # Most launches read no file.

            sources = {name: context.get_parameter_source(name) for name in flags}
            typed = [
                name for name, source in sources.items() if source and source.name != "DEFAULT"
            ]
            start = read_start(from_file, asked.rules, typed, game, move, encoding)
        plain = asked.plain or not launch.has_screen()

        async def main(session: Session) -> None:
            name = PLAIN_NAME if plain else session.preferences.name
            record, slot = await session.open_game(asked, name)
            record = carried_on(record, start) if start else record
            await _play(session, record, slot, plain=plain, sees_all=asked.sees_all)

        launch.run(main, ascii=asked.ascii, graphics=asked.graphics, unconfined=unconfined)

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

    async def main(session: Session) -> None:
        entry = session.store.latest_unfinished(session.owner)
        if entry is None:
            trouble = session.store.database.trouble
            raise Refusal(f"There is no unfinished game{': ' + trouble if trouble else ''}.")
        await _play(session, *entry.open(), plain=plain or not launch.has_screen())

    launch.run(main, ascii=ascii, graphics=graphics, unconfined=unconfined)


async def _play(
    session: Session, record: Record, slot: Slot | None, *, plain: bool, sees_all: bool = False
) -> None:
    if not plain:

        async def opening(app: "ParlourApp") -> None:
            is_chosen = not (slot or record.table.daily)
            await (app.begin(record, sees_all=sees_all) if is_chosen else app.play(record, slot))

        await launch.show(session, opening)
        return
    from tui.plain.game import PlainGame

    place = session.sit_down(record, slot, paced=False, sees_all=sees_all)
    try:
        await PlainGame(session, place).play()
    finally:
        await place.table.close()

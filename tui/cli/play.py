"""The commands that start or resume a game."""

from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING

from core.model.game import Refusal
from core.model.record import Record
from tui.flags.common import Ascii, GraphicsFlag, NewGame, Plain

if TYPE_CHECKING:
    from core.storage.store import Slot
    from tui.app import ParlourApp
    from tui.session import Session

PLAIN_NAME = "Player"  # "You wins" would be poor English, and the line's form is fixed.


def starting(read: Callable[..., NewGame]) -> Callable[..., None]:
    """A command with the flags of `read`, that plays the game which they ask for."""

    @wraps(read)
    def command(**flags: object) -> None:
        start_game(read(**flags))

    return command


def resume(ascii: Ascii = False, graphics: GraphicsFlag = None, plain: Plain = False) -> None:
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

    launch.run(main, ascii=ascii, graphics=graphics)


def start_game(game: NewGame) -> None:
    from tui import launch

    plain = game.plain or not launch.has_screen()

    async def main(session: "Session") -> None:
        record = game.begin(PLAIN_NAME if plain else session.preferences.name)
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
            await (app.play(record, slot) if slot else app.begin(record, sees_all=sees_all))

        await show(session, opening)
        return
    from tui.plain.game import PlainGame

    place = session.sit_down(record, slot, paced=False, sees_all=sees_all)
    try:
        await PlainGame(session, place).play()
    finally:
        await place.table.close()

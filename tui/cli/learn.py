"""`parlour learn`, `practice` and `puzzle`: on screen, line by line, or as JSON."""

from collections.abc import Callable
from functools import partial, wraps
from typing import TYPE_CHECKING

from core.learning.requests import SeriesRequest
from tui import launch
from tui.flags import learning
from tui.flags.learning import Asked
from tui.plain.console import Console, explaining_failure
from tui.plain.learning import by_line, json_lines
from tui.session import Session

if TYPE_CHECKING:
    from tui.app import ParlourApp


def _command(read: Callable[..., Asked]) -> Callable[..., None]:
    """A command with the flags of `read`, that does what they ask."""

    @wraps(read)
    def command(**flags: object) -> None:
        asked = read(**flags)
        launch.run(partial(_run, asked), ascii=asked.ascii, graphics=asked.graphics)

    return command


async def _run(asked: Asked, session: Session) -> None:
    if asked.as_json:
        with explaining_failure():
            async for line in json_lines(session, asked.request):
                print(line)
    elif launch.has_screen() and not asked.plain:
        await launch.show(session, partial(_open, asked.request))
    else:
        await by_line(session, asked.request, Console())


async def _open(request: SeriesRequest, app: "ParlourApp") -> None:
    from tui.screens.learn.menu import screen_for

    await app.go(screen_for(request))


learn = _command(learning.learn)
practice = _command(learning.practice)
puzzle = _command(learning.puzzle)

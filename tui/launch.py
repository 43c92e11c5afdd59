"""Starts Parlour on this machine's own terminal, full screen or line by line, and cleans up."""

import asyncio
import os
import sys
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, cast

from core.catalog import GAMES
from core.engines import Engines
from core.model.game import BadOption, Refusal
from core.storage.database import StoreTrouble
from core.storage.paths import settings_path
from core.storage.store import HOME, Store
from core.system import is_terminal, on_request_to_stop, terminal_environment
from core.workers.pool import Pool
from tui.catalog import ui_of
from tui.crash import Crashed
from tui.drawing.terminal import Graphics, Terminal
from tui.session import Session
from tui.settings.keys import Keymap
from tui.settings.preferences import PREFERENCES, Preferences

if TYPE_CHECKING:
    from textual.driver import Driver
    from textual.message import Message

    from tui.app import Opening

_WORKERS = 2


def has_screen() -> bool:
    return is_terminal(0) and is_terminal(1) and os.environ.get("TERM") != "dumb"


def _writes_utf8() -> bool:
    """A locale's name doesn't always tell."""
    return sys.getfilesystemencoding() == "utf-8"


def _keymap() -> tuple[Keymap, list[str]]:
    if not os.path.lexists(settings_path()):
        return Keymap(), []
    from tui.settings.keymap_file import load_keymap  # It loads TOML, which most people don't need.

    return load_keymap(settings_path())


def stored_preferences(store: Store) -> Preferences:
    with suppress(StoreTrouble):
        return store.read_note(HOME, PREFERENCES) or Preferences()
    return Preferences()


@asynccontextmanager
async def local_session(
    *, ascii: bool = False, graphics: Graphics | None = None
) -> AsyncIterator[Session]:
    store, pool = Store(GAMES), Pool(_WORKERS)
    try:
        terminal = Terminal.detect(terminal_environment())
        keymap, warnings = _keymap()
        preferences = stored_preferences(store)
        warnings += filter(None, [store.database.news])
        terminal = replace(terminal, unicode=terminal.unicode and _writes_utf8() and not ascii)
        yield Session(
            store,
            Engines(GAMES, pool, _WORKERS, threaded=True),
            ui_of,
            terminal,
            preferences,
            keymap,
            HOME,
            warnings,
            graphics=graphics,
        )
    finally:
        await pool.close()
        store.close()
        if store.database.news:
            print(f"parlour: {store.database.news}", file=sys.stderr)


async def show(session: Session, opening: "Opening | None" = None) -> None:
    """Run the full-screen app until the person leaves or a signal ends it."""
    from tui.terminal import speedups

    speedups.import_app()
    from tui.app import ParlourApp
    from tui.terminal.reader import InputReader

    if sys.platform == "win32":
        from tui.terminal.windows_driver import ConsoleDriver as LocalDriver
    else:
        from tui.terminal.posix_driver import PosixDriver as LocalDriver

    # Textual would believe these over the window, for good.
    os.environ.pop("COLUMNS", None)
    os.environ.pop("LINES", None)
    inputs: asyncio.Queue[Message] = asyncio.Queue()
    reader = InputReader(inputs.put_nowait, session.keymap.chosen_keys)
    app = ParlourApp(session, inputs, opening, cast("type[Driver]", partial(LocalDriver, reader)))
    on_request_to_stop(app.exit)
    refusal = await app.run_async()
    if app.crashed:
        raise Crashed
    if refusal:
        raise Refusal(refusal)
    for line in session.farewell:
        print(line)


def run(
    main: Callable[[Session], Awaitable[None]],
    *,
    ascii: bool = False,
    graphics: Graphics | None = None,
    unconfined: bool = False,
) -> None:
    async def in_session() -> None:
        async with local_session(ascii=ascii, graphics=graphics) as session:
            session.engines.confines_bots = not unconfined
            await main(session)

    asyncio.run(in_session())


def open_home(
    *, ascii: bool = False, graphics: Graphics | None = None, unconfined: bool = False
) -> None:
    if not has_screen():
        raise BadOption("The home screen needs a terminal. Name a game, as in: parlour omok")
    run(show, ascii=ascii, graphics=graphics, unconfined=unconfined)

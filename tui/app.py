"""The Textual app: takes input in order, and moves between screens."""

import logging
from collections.abc import Awaitable, Callable

from rich.color import ColorSystem
from textual import events
from textual.app import App
from textual.driver import Driver
from textual.screen import Screen

from core.model.game import Refusal
from core.model.record import Record
from core.storage.store import Slot, StoredGame
from tui.keys import Key
from tui.preferences import Setup
from tui.screens.page import Page
from tui.session import Session

Opening = Callable[["ParlourApp"], Awaitable[None]]

_PASTE_LIMIT = 200
_log = logging.getLogger(__name__)


class ParlourApp(App[str]):
    """Exits with a message for the person, or with nothing."""

    TITLE = "Parlour"
    CSS_PATH = "parlour.tcss"
    AUTO_FOCUS = None
    ALLOW_SELECT = False
    ENABLE_COMMAND_PALETTE = False

    def __init__(
        self, session: Session, opening: Opening | None = None, driver: type[Driver] | None = None
    ) -> None:
        """`opening` shows the first screen, when that isn't the home screen."""
        super().__init__(driver_class=driver, ansi_color=True)
        self.session = session
        self.crashed = False
        self._opening = opening or type(self).go_home
        # Colors reach Textual already at the terminal's depth, and must pass unchanged.
        self.console._color_system = ColorSystem.TRUECOLOR
        self._disable_tooltips = self._disable_notifications = True

    @property
    def _background_screens(self) -> list[Screen[object]]:
        """A page paints every cell, so nothing under it needs laying out or drawing."""
        return []

    @property
    def page(self) -> Page | None:
        top = self.screen_stack[-1:]
        return top[0] if top and isinstance(top[0], Page) else None

    async def on_mount(self) -> None:
        try:
            await self._opening(self)
        except Refusal as refusal:
            self.exit(str(refusal), return_code=1)

    async def go(self, page: Page) -> None:
        """Close every screen and show `page`."""
        await page.prepare()
        with self.batch_update():
            while self.page:
                await self.close_page()
            await self.push_screen(page)

    async def open(self, page: Page) -> None:
        """Show `page` over the current one, which Esc returns to."""
        await page.prepare()
        await self.push_screen(page)

    async def close_page(self) -> None:
        if page := self.page:
            await page.leave()
            await self.pop_screen()

    async def back(self) -> None:
        if len(self.screen_stack) > 2:
            await self.close_page()
        else:
            await self.go_home()

    async def go_home(self) -> None:
        from tui.screens.home import HomePage

        store = self.session.store
        unfinished = await store.soon(store.latest_unfinished, self.session.owner)
        await self.go(HomePage(self.session, unfinished))

    async def start(self, setup: Setup) -> None:
        await self.begin(Record.begin(setup.rules, setup.players))

    async def begin(self, record: Record, *, sees_all: bool = False) -> None:
        """Open a new game, and remember its options once they have proved to work."""
        await self.play(record, sees_all=sees_all)
        setup = Setup(record.match.rules, record.seated_players)
        await self.session.adopt(self.session.preferences.remembering(setup))

    async def resume(self, entry: StoredGame) -> None:
        await self.play(*entry.open())

    async def play(
        self, record: Record, slot: Slot | None = None, *, sees_all: bool = False
    ) -> None:
        """Open a game at a table of this person's own."""
        from tui.screens.game import GamePage

        place = self.session.sit_down(record, slot, paced=True, sees_all=sees_all)
        await self.go(GamePage(self.session, place))

    async def leave(self) -> None:
        for screen in self.screen_stack:
            if isinstance(screen, Page):
                await screen.leave()
        self.exit()

    def send(self, codes: str) -> None:
        """Write straight to the terminal."""
        if codes and self._driver and self.is_running and not self.is_headless:
            self._driver.write(codes)

    async def on_event(self, event: events.Event) -> None:
        """Input is dealt with here, one event at a time, so keys typed ahead find their screen."""
        if not isinstance(event, events.InputEvent | events.Paste):
            await super().on_event(event)
        elif self._exit:
            return
        elif isinstance(event, events.Key):
            await self._press(self.session.keymap.read(event.key, event.character))
        elif isinstance(event, events.Paste):
            # Pasted text is only ever typed: none of its letters is a command.
            for char in filter(str.isprintable, event.text[:_PASTE_LIMIT].strip()):
                await self._press(Key(char=char))
        elif isinstance(event, events.MouseScrollUp | events.MouseScrollDown):
            await self._press(
                Key(action="up" if isinstance(event, events.MouseScrollUp) else "down")
            )
        elif isinstance(event, events.MouseDown) and event.button == 1 and self.page:
            await self.page.take_click(event.screen_x, event.screen_y)

    async def _press(self, key: Key) -> None:
        if page := self.page:
            await page.take_key(key)

    def _handle_exception(self, error: Exception) -> None:
        _log.error("The screen crashed", exc_info=getattr(error, "error", error))
        self.crashed = True
        super()._handle_exception(error)

    def _print_error_renderables(self) -> None:
        """Textual would print the traceback with every local variable. It is in the log."""

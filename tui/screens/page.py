"""What every screen has: a title bar, a key bar, and a way to reach the app."""

import asyncio
import inspect
import logging
from collections.abc import Awaitable, Callable, Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Protocol, cast

from textual import events, on
from textual.app import ComposeResult
from textual.content import Content
from textual.message import Message
from textual.messages import Prune
from textual.reactive import var
from textual.screen import Screen
from textual.widget import Widget

from core.model.game import Refusal
from core.model.record import Record
from core.model.remark import Reader, Words
from core.storage.store import Slot, StoredGame
from core.table.place import Place
from tui.screens.confirm import Confirm
from tui.session import Session
from tui.settings.preferences import Preferences, Setup
from tui.terminal import speedups
from tui.widgets.bars import KeyBar, TitleBar
from tui.widgets.bindings import bind
from tui.words.announce import ENGINE_FAILED


class Parlour(Protocol):
    """All that a screen may ask of the app, beyond what any Textual app offers."""

    @property
    def session(self) -> Session: ...

    async def go(self, screen: Screen[None]) -> None: ...
    async def open(self, screen: Screen[None]) -> None: ...
    async def back(self) -> None: ...
    async def go_home(self) -> None: ...
    async def start(self, setup: Setup, *, once: bool = False) -> None: ...
    async def play(self, record: Record, slot: Slot | None = None) -> None: ...
    async def sit_down(self, record: Record, slot: Slot | None) -> Place: ...
    async def resume(self, entry: StoredGame) -> None: ...
    async def choose(self, preferences: Preferences) -> None: ...
    def table(self, place: Place) -> Screen[None]: ...
    def analysis(
        self, record: Record, slot: Slot | None = None, at: int | None = None
    ) -> Screen[None]: ...

    def prepare_analysis(self) -> None: ...
    def complain(self, reason: Words) -> None: ...
    def complaining(self) -> AbstractContextManager[None]: ...


class Page(Screen[None], inherit_bindings=False):
    """An action may raise a Refusal, which the player is shown as a notice."""

    BINDINGS = [bind("back", label="back")]

    # As Textual declares them, a change to any of these would send the whole screen again.
    focused: var[Widget | None] = var(None)
    title: var[str | None] = var(None)
    sub_title: var[str | None] = var(None)

    TAKES_RECORDS = False
    """Whether a whole record may be pasted here."""
    HELP_STARTS_WITH_KEYS = False

    game = ""
    """The game that the screen is about, for the help and the options."""

    def __init__(self) -> None:
        super().__init__()
        self.drawn = asyncio.Event()
        """For work that should follow the first frame. `wait_for_refresh` ends too soon."""
        # Textual reads one class's style sheet. A screen needs those of its bases too.
        self.css_path = [
            Path(inspect.getfile(each)).with_name(sheet)
            for each in reversed(type(self).__mro__)
            if (sheet := vars(each).get("CSS_PATH"))
        ]

    @property
    def parlour(self) -> Parlour:
        return cast(Parlour, self.app)

    @property
    def session(self) -> Session:
        return self.parlour.session

    def compose(self) -> ComposeResult:
        self._class_by_size()
        yield TitleBar()
        yield from self.body()
        yield KeyBar(self.key_labels)

    def _class_by_size(self) -> None:
        """Textual would do so after the first layout, and then style every widget again."""
        breakpoints = self.HORIZONTAL_BREAKPOINTS or (), self.VERTICAL_BREAKPOINTS or ()
        for length, steps in zip(self.app.size, breakpoints, strict=True):
            self.add_class(*[name for least, name in steps if least <= length][-1:])

    def body(self) -> ComposeResult:
        raise NotImplementedError

    def key_labels(self) -> Mapping[str, str]:
        """What the key bar calls a binding just now, by its id. An empty label hides it."""
        return {}

    def other_keys(self) -> tuple[tuple[str, str], ...]:
        """For the help: what works here besides the bindings."""
        return ()

    @property
    def setup(self) -> Setup | None:
        """What the options screen starts at, if not the options last used."""
        return None

    def notice(self, words: Words) -> Content:
        """Words a notice that is shown over this screen."""
        return Content(Reader().text(words))

    async def catch_up_for(self, event: Message) -> bool:
        """Wait for any earlier input that this must not overtake. Returns whether there was any."""
        return False

    def redraw(self) -> None:
        """Bring the widgets up to date with the screen's state, and with the preferences."""

    @on(events.ScreenResume)
    def _come_into_view(self, event: events.ScreenResume) -> None:
        event.refresh_styles = False  # Each widget was styled as it was mounted.
        self.redraw()

    def on_idle(self) -> None:
        if not self.drawn.is_set() and speedups.draw_at_once(self):
            self.drawn.set()

    @on(Prune)
    def _stop_working(self) -> None:
        """The widgets are about to go, and Textual would stop the workers only afterwards."""
        self.workers.cancel_node(self)

    def name_it(self, *crumbs: str) -> None:
        self.title = " › ".join(filter(None, crumbs))

    def detail(self, *details: str) -> None:
        self.sub_title = " · ".join(filter(None, details))

    async def action_back(self) -> None:
        await self.parlour.back()

    def copy(self, result: str) -> None:
        self.app.copy_to_clipboard(result)
        self.notify("Sent to the clipboard, and printed when you quit.")

    def confirm(self, question: str) -> Confirm:
        return Confirm(question)

    async def ask(self, question: str, if_yes: Callable[[], Awaitable[object]]) -> None:
        async def answered(yes: bool | None) -> None:
            if yes:
                with self.parlour.complaining():
                    await if_yes()

        self.app.clear_notifications()
        await self.app.push_screen(self.confirm(question), answered)

    def explain(self, failure: Exception) -> None:
        """Say why an engine gave no answer. A fault of ours goes to the log."""
        if isinstance(failure, Refusal):
            self.parlour.complain(failure.words)
        else:
            logging.getLogger(__name__).error("An engine failed", exc_info=failure)
            self.parlour.complain(ENGINE_FAILED)

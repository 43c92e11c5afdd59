"""The Textual app: takes input in order, moves between screens, and has their common keys."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from importlib import import_module
from typing import Any

from textual import events, work
from textual.actions import ActionParseResult
from textual.app import App
from textual.binding import Binding
from textual.content import Content
from textual.css.query import NoMatches
from textual.dom import DOMNode
from textual.driver import Driver
from textual.filter import LineFilter
from textual.geometry import Size
from textual.keys import format_key
from textual.message import Message
from textual.screen import Screen
from textual.worker import WorkerFailed

from core.model.game import Refusal
from core.model.players import Computer, Person
from core.model.record import Record
from core.model.remark import Reader, Words
from core.storage.store import Slot, StoredGame
from core.table.place import Place
from tui.drawing.terminal import Terminal
from tui.drawing.theme import THEMES, Look
from tui.screens.page import Page
from tui.screens.too_small import TooSmall, is_too_small
from tui.session import Session
from tui.settings import keys, themes
from tui.settings.preferences import Preferences, Setup
from tui.terminal import internals
from tui.terminal.display import Display
from tui.terminal.filter import filter_for
from tui.terminal.ordering import settle
from tui.terminal.reader import Dropped
from tui.terminal.speedups import Backdrop
from tui.widgets.bindings import bind

Opening = Callable[["ParlourApp"], Awaitable[None]]

_WARNING_SECONDS = 20
_IN_WORDS = ("up", "down", "left", "right", "enter", "backspace")
"""Textual would show these keys as signs."""


class ParlourApp(App[str], inherit_bindings=False):
    """Exits with a message for the person, or with nothing."""

    CSS_PATH = ["parlour.tcss"]
    ALLOW_SELECT = False
    ENABLE_COMMAND_PALETTE = False  # Textual's binding for it can't be rebound.
    BINDINGS = [
        bind("settings", label="options"),
        bind("theme"),
        bind("palette"),
        bind("help", label="help"),
        bind("quit", label="quit"),
        Binding("ctrl+c", "quit", "quit", tooltip="Quit", priority=True),
    ]

    def __init__(
        self,
        session: Session,
        inputs: asyncio.Queue[Message],
        opening: Opening | None = None,
        driver: type[Driver] | None = None,
    ) -> None:
        """`opening` shows the first screen, when that isn't the home screen."""
        super().__init__(driver_class=driver)
        internals.use_true_color(self)
        self.terminal_display = Display(self, session.terminal)
        self.crashed = False
        self._disable_tooltips = True  # Each screen would have a widget for them.
        self.session, self.inputs = session, inputs
        self._opening = opening or type(self).go_home
        self.animation_level = "none"  # Smooth scrolling would send every frame of it.
        for theme in themes.TEXTUAL_THEMES:
            self.register_theme(theme)
        # Without its watcher, which would style everything a second time.
        self.set_reactive(App.theme, themes.theme_for(session.look))
        self.stylesheet.set_variables(self.get_css_variables())

    def on_load(self) -> None:
        """From Python 3.12, Textual starts tasks eagerly, and a screen outruns its style sheet."""
        asyncio.get_running_loop().set_task_factory(None)

    async def on_mount(self, event: events.Mount) -> None:
        self._mounted_at = event.time
        self.set_keymap(self.session.keymap.changes())
        with self.batch_update():  # The first frame covers what a terminal prints of our questions.
            try:
                await self._opening(self)
            except Refusal as refusal:
                self.exit(str(refusal), return_code=1)
            else:
                self.terminal_display.start()
        self.screen.check_idle()
        while self.session.warnings:
            self.complain(self.session.warnings.pop(0), lasting=True)
        self._take_input()

    def exit(self, *outcome: Any, **named: Any) -> None:
        self.terminal_display.stop(partial(super().exit, *outcome, **named))

    def _handle_exception(self, error: Exception) -> None:
        cause = error.error if isinstance(error, WorkerFailed) else error
        if self._exit and isinstance(cause, NoMatches):
            return  # A screen that is opening as the app exits is left without its widgets.
        logging.getLogger(__name__).error("The screen crashed", exc_info=cause)
        self.crashed = True
        super()._handle_exception(error)

    def _print_error_renderables(self) -> None:
        """Textual would print the traceback with every local variable."""

    # Output.

    def _build_driver(self, *options: Any, **named: Any) -> Driver:
        return self.terminal_display.attach(super()._build_driver(*options, **named))

    def get_line_filters(self) -> Sequence[LineFilter]:
        """Textual's own would go by the host's environment."""
        return [filter_for(self.look.terminal)]

    def post_display_hook(self) -> None:
        self.terminal_display.pictures.update(self.look)

    @property
    def _background_screens(self) -> list[Screen[object]]:
        """Textual would keep laying out the screen under an opaque one, and repaint for it."""
        opaque = all(screen.styles.background.a == 1 for screen in self.screen_stack[-1:])
        return [] if opaque else super()._background_screens

    def get_default_screen(self) -> Screen[None]:
        return Backdrop()

    def _refresh_notifications(self) -> None:
        """With no notices to show or to clear, Textual would still lay the screen out again."""
        if self._notifications or any(map(internals.shows_notices, self.screen_stack[-1:])):
            super()._refresh_notifications()

    # Input.

    @work()
    async def _take_input(self) -> None:
        while True:
            await settle(self)
            event = await self.inputs.get()
            if (page := self.page) and await page.catch_up_for(event):
                await settle(self)
            await self.take(event)

    async def take(self, event: Message) -> None:
        self.terminal_display.receive(event)

    def on_dropped(self, message: Dropped) -> None:
        self.complain(message.reason)

    def on_key(self, event: events.Key) -> None:
        if not event.key.isascii() and event.key not in self.screen.active_bindings:
            self.complain(f"{event.key} does nothing here. Parlour's keys are on a Latin layout.")

    def get_key_display(self, binding: Binding) -> str:
        *held, key = binding.key.split("+")
        return keys.shown("+".join([*held, key if key in _IN_WORDS else format_key(key)]))

    async def run_action(
        self,
        action: "str | ActionParseResult",
        default_namespace: DOMNode | None = None,
        namespaces: Mapping[str, DOMNode] | None = None,
    ) -> bool:
        with self.complaining():
            return await super().run_action(action, default_namespace, namespaces)
        return True

    # Notices.

    @contextmanager
    def complaining(self) -> Iterator[None]:
        """A Refusal raised inside becomes a notice."""
        try:
            yield
        except Refusal as refusal:
            self.complain(refusal.words)

    def complain(self, reason: Words, *, lasting: bool = False) -> None:
        """One that isn't `lasting` takes the place of those before it."""
        if not lasting:
            self.clear_notifications()
        seconds = _WARNING_SECONDS if lasting else None
        notice = self.page.notice(reason) if self.page else Content(Reader().text(reason))
        # Textual's notices can have colored pegs only as markup, which no one's text may become.
        markup = bool(notice.spans) and not {"[", "\\"} & set(notice.plain)
        message = notice.markup if markup else notice.plain
        self.notify(message, severity="error", timeout=seconds, markup=markup)

    # Looks.

    @property
    def look(self) -> Look:
        return self.session.look

    def look_on(self, terminal: Terminal) -> Look:
        return self.session.preferences.look(terminal, self.session.graphics)

    def change_over(self, terminal: Terminal) -> None:
        before = self.look
        self.session.change_over(terminal)
        if self.look != before:
            self.restyle()
            if page := self.page:
                page.redraw()

    async def choose(self, preferences: Preferences) -> None:
        session, before = self.session, self.look
        if preferences != session.preferences:
            await session.adopt(preferences)
        if self.look != before:
            self.restyle()
        if page := self.page:
            page.redraw()

    def restyle(self) -> None:
        self.terminal_display.set_modes()
        self.theme = themes.theme_for(self.look)
        self.screen.refresh()

    async def on_resize(self, event: events.Resize) -> None:
        self.terminal_display.measure()
        if self.page:
            if event.time > self._mounted_at:  # Earlier ones only tell the size at the start.
                self.terminal_display.repaint()
            await self._mind_the_size(event.size)

    async def _mind_the_size(self, size: Size) -> None:
        covered = isinstance(self.screen, TooSmall)
        if is_too_small(size) and not covered:
            await self.push_screen(TooSmall())
        elif covered and not is_too_small(size):
            self.pop_screen()

    # Moving between screens.

    @property
    def page(self) -> Page | None:
        """The screen that is open, under any dialog."""
        return next((each for each in self.screen_stack[::-1] if isinstance(each, Page)), None)

    async def go(self, screen: Screen[None]) -> None:
        """Close every screen and show this one."""
        with self.batch_update():
            while len(self.screen_stack) > 1:
                self.pop_screen()  # Not awaited: the caller may be on that screen.
            await self.open(screen)
        self.screen.check_idle()

    async def open(self, screen: Screen[None]) -> None:
        """Show a screen over the current one, which Esc returns to."""
        self.clear_notifications()
        with self.batch_update():
            await self.push_screen(screen)
            await self._mind_the_size(self.size)
        self.screen.check_idle()

    async def back(self) -> None:
        self.clear_notifications()
        if len(self.screen_stack) > 2:
            self.call_next(self._close_screen)  # The caller may be on that screen.
        else:
            await self.go_home()

    async def _close_screen(self) -> None:
        with self.batch_update():
            await self.pop_screen()
        self.screen.check_idle()

    async def go_home(self) -> None:
        from tui.screens.home import HomeScreen

        store = self.session.store
        await self.session.climb()
        await self.go(HomeScreen(await store.soon(store.latest_unfinished, self.session.owner)))

    async def start(self, setup: Setup, *, once: bool = False) -> None:
        """A game that is played just `once` leaves the options last used as they are."""
        record = self.session.preferences.timed(Record.begin(setup.rules, setup.players))
        await self._open_new(await self.sit_down(record, None), once=once)

    async def begin(self, record: Record, *, sees_all: bool = False) -> None:
        """For a game's command. One without flags has chosen no options to remember."""
        place = await self.sit_down(record, None, sees_all=sees_all)
        unflagged = type(record.match.rules)(), (Person(self.session.preferences.name), Computer())
        await self._open_new(place, once=Setup.of(record) == unflagged)

    async def _open_new(self, place: Place, *, once: bool) -> None:
        preferences, setup = self.session.preferences, Setup.of(place.table.record)
        await self.session.adopt(
            replace(preferences, last_game=setup.rules.name)
            if once
            else preferences.remembering(setup)
        )
        await self.show_table(place)

    async def resume(self, entry: StoredGame) -> None:
        await self.play(*entry.open())

    async def play(self, record: Record, slot: Slot | None = None) -> None:
        await self.show_table(await self.sit_down(record, slot))

    async def sit_down(self, record: Record, slot: Slot | None, *, sees_all: bool = False) -> Place:
        """At a table of this person's own."""
        return self.session.sit_down(record, slot, paced=True, sees_all=sees_all)

    async def show_table(self, place: Place) -> None:
        await self.go(self.table(place))

    def table(self, place: Place) -> Screen[None]:
        from tui.screens.play.game import GameScreen

        return GameScreen(place)

    def analysis(
        self, record: Record, slot: Slot | None = None, at: int | None = None
    ) -> Screen[None]:
        """An analysis board, after `at` of the record's moves. With no slot, it is on a copy."""
        from tui.screens.analysis.screen import AnalysisScreen

        own = self.session.ui(record.match.rules.name).analysis
        return (own or AnalysisScreen)(record, slot, at)

    def prepare_analysis(self) -> None:
        """Imports the analysis board meanwhile, so that the key that opens it needn't wait."""
        self.run_worker(asyncio.to_thread(import_module, "tui.screens.analysis.screen"))

    # The keys that work on every screen.

    async def action_theme(self) -> None:
        names, now = list(THEMES), self.session.preferences
        await self.choose(replace(now, theme=names[(names.index(now.theme) + 1) % len(names)]))

    async def action_help(self) -> None:
        from tui.screens.reading import HelpScreen

        assert self.page
        await self.open(HelpScreen(self.page))

    async def action_palette(self) -> None:
        from tui.screens.palette import Palette

        await self.open(Palette())

    async def action_settings(self) -> None:
        from tui.screens.play.options import OptionsScreen

        assert self.page
        await self.open(OptionsScreen(self.page.game, self.page.setup))

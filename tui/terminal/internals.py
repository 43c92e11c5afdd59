"""Every private name of Textual's that Parlour relies on. Each has a test."""

import logging
from collections.abc import Callable
from contextlib import nullcontext
from typing import IO, Any

import textual.app
from rich.color import ColorSystem
from textual._styles_cache import StylesCache
from textual._xterm_parser import XTermParser
from textual.app import App
from textual.css.query import NoMatches
from textual.driver import Driver
from textual.message import Message
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets._toast import Toast, ToastRack
from textual.worker import WorkerFailed

from tui.terminal.frames import Frames
from tui.terminal.speedups import Backdrop


class BaseApp(App[str]):
    """Logs a crash instead of printing it, and leaves colors and hidden screens alone."""

    def __init__(self, driver: type[Driver] | None) -> None:
        super().__init__(driver_class=driver)
        self.crashed = False
        self._disable_tooltips = True  # Each screen would have a widget for them.
        self._frames = Frames()
        # Rich would go by the host's environment, and caches a style's codes for all visitors.
        self.console._color_system = ColorSystem.TRUECOLOR

    def get_default_screen(self) -> Screen[None]:
        return Backdrop()

    @property
    def _background_screens(self) -> list[Screen[object]]:
        """Textual would keep laying out the screen under an opaque one, and repaint for it."""
        opaque = all(screen.styles.background.a == 1 for screen in self.screen_stack[-1:])
        return [] if opaque else super()._background_screens

    def _refresh_notifications(self) -> None:
        """With no notices to show or to clear, Textual would still lay the screen out again."""
        racks = (each for screen in self.screen_stack[-1:] for each in screen.children)
        if self._notifications or any(
            isinstance(each, ToastRack) and each.display for each in racks
        ):
            super()._refresh_notifications()

    def _build_driver(self, *options: Any, **named: Any) -> Driver:
        """What Textual draws is tidied on its way out. Our own codes are tidy already."""
        driver = super()._build_driver(*options, **named)
        self._write = write = driver.write
        vars(driver)["write"] = lambda frame: write(self._frames.tidied(frame))
        return driver

    def write_codes(self, codes: str) -> None:
        """Straight to the terminal."""
        if self.is_running:
            self._frames.overwritten(codes)
            self._write(codes)

    def repaint(self) -> None:
        """Send the whole screen, whatever the terminal was sent before."""
        self._frames.forget()
        self.screen.refresh()

    def _handle_exception(self, error: Exception) -> None:
        cause = error.error if isinstance(error, WorkerFailed) else error
        if self._exit and isinstance(cause, NoMatches):
            return  # A screen that is opening as the app exits is left without its widgets.
        logging.getLogger(__name__).error("The screen crashed", exc_info=cause)
        self.crashed = True
        super()._handle_exception(error)

    def _print_error_renderables(self) -> None:
        """Textual would print the traceback with every local variable."""


def driver_of(app: App[Any]) -> Driver | None:
    return app._driver


def notices_on(screen: Screen[Any]) -> list[Widget]:
    """A query would search the whole screen, for each key."""
    racks = (child for child in screen.children if isinstance(child, ToastRack))
    return [toast for rack in racks for toast in rack.walk_children(Toast)]


def set_output(driver: Driver, file: IO[str]) -> None:
    """Textual draws on stderr, which may have been sent elsewhere."""
    vars(driver)["_file"] = file


def parse(sequence: str) -> list[Message]:
    """What Textual makes of one character, or of one whole escape sequence."""
    return list(XTermParser().feed(sequence))


def divert_console_input(take: Callable[[str], object]) -> None:
    """On Windows, Textual's input thread makes a parser of its own. It is given this instead."""
    from textual.drivers import win32

    class Diverter(XTermParser):
        def feed(self, data: str) -> list[Message]:
            take(data)
            return []

    vars(win32)["XTermParser"] = Diverter


def leave_standard_streams_alone() -> None:
    """Each app swaps stdout for its own and back, which goes wrong when apps overlap."""
    vars(textual.app).update(redirect_stdout=nullcontext, redirect_stderr=nullcontext)


def forget_closed_apps() -> None:
    """This cache is keyed by widget, so it would keep their apps alive."""
    StylesCache.get_inner_outer.cache_clear()

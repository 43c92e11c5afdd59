"""The private names of Textual's that Parlour uses, but for overrides. Each has a test."""

from collections.abc import Callable
from contextlib import nullcontext
from typing import IO, Any

import textual.app
from rich.color import ColorSystem
from textual._styles_cache import StylesCache
from textual._xterm_parser import XTermParser
from textual.app import App
from textual.command import CommandPalette, Provider
from textual.driver import Driver
from textual.message import Message
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets._toast import Toast, ToastRack


def use_true_color(app: App[Any]) -> None:
    """Rich would go by the host's environment, and caches a style's codes for all visitors."""
    app.console._color_system = ColorSystem.TRUECOLOR


def providers_of(palette: CommandPalette) -> list[Provider]:
    return palette._providers


def shows_notices(screen: Screen[Any]) -> bool:
    return any(isinstance(child, ToastRack) and child.display for child in screen.children)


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

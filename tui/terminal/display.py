"""An app's side of one terminal: what it can show, its modes, and the text and pictures sent."""

import asyncio
from collections.abc import Callable
from typing import Any, Protocol, cast

from textual import events
from textual.app import App
from textual.driver import Driver
from textual.message import Message

from tui.drawing.terminal import Graphics, Terminal
from tui.drawing.theme import Look
from tui.terminal.driver import ParlourDriver
from tui.terminal.frames import Frames
from tui.terminal.kitty import DELETE_ALL
from tui.terminal.pictures import PictureSender
from tui.terminal.questions import ASK_CELL_SIZE, QUESTIONS, SIXEL_COLORS, Answers, set_sixel_colors
from tui.terminal.reader import Reply

_MOUSE_IN_PIXELS = "\x1b[?1016h"
_MOUSE_IN_CELLS = "\x1b[?1016l"
_MOUSE_AS_TEXT = "\x1b[?1006h"
_SECONDS_FOR_A_REPLY = 2


class _Owner(Protocol):
    terminal_display: "Display"

    @property
    def look(self) -> Look: ...

    def look_on(self, terminal: Terminal) -> Look:
        """What `look` would be on such a terminal."""

    def change_over(self, terminal: Terminal) -> None:
        """From now on, `look` is that on `terminal`."""


def display_of(app: App[Any]) -> "Display":
    return cast(_Owner, app).terminal_display


class Display:
    """It starts with a guess about the terminal, and changes over when the answers come."""

    def __init__(self, app: _Owner, guess: Terminal) -> None:
        self._owner, self._app = app, cast(App[Any], app)
        self.pictures = PictureSender()
        self._frames = Frames()
        self._guess, self._answers = guess, Answers()
        self._mouse_in_pixels = self._used_kitty = False
        self._own_sixel_colors: int | None = None
        """How many color registers the terminal had, if it was asked for more."""
        self._exit: Callable[[], None] | None = None

    @property
    def look(self) -> Look:
        return self._owner.look

    def attach(self, driver: Driver) -> Driver:
        """What Textual draws is tidied on its way out. Our own codes are tidy already."""
        self._driver, self._write = driver, driver.write
        vars(driver)["write"] = lambda frame: self._write(self._frames.tidied(frame))
        return driver

    def start(self) -> None:
        """Call before the first paint, which covers whatever a terminal prints of the questions."""
        if isinstance(driver := self._driver, ParlourDriver):
            self.pictures.driver = driver
            self._app.run_worker(self.pictures.keep_up(), group="pictures")
            self._app.app_resume_signal.subscribe(self._app, lambda _: self._resume())
            if self._guess.can_be_asked:
                self._write(QUESTIONS)
            self.measure()

    def measure(self) -> None:
        """Call when the window has changed, as the font may have too."""
        if driver := self.pictures.driver:
            self._answers.measure(driver.window_size())
            if self._answers.tells_cell_size:
                self._write(ASK_CELL_SIZE)
            self._learn()

    def stop(self, exit_app: Callable[[], None]) -> None:
        """Restore the color registers first, and wait for the reply, or the shell would get it."""
        if not self._own_sixel_colors:
            exit_app()
        elif not self._exit:
            self._exit = exit_app
            self._app.workers.cancel_group(self._app, "pictures")
            self._write(set_sixel_colors(self._own_sixel_colors))
            asyncio.get_running_loop().call_later(_SECONDS_FOR_A_REPLY, exit_app)

    def receive(self, event: Message) -> None:
        """Take in the terminal's replies, and pass all other input on to the app."""
        if isinstance(event, Reply):
            self._hear(event.sequence)
        elif not self._exit:
            self._app.post_message(self._in_cells(event))

    def write(self, codes: str) -> None:
        """Straight to the terminal, past Textual."""
        if self._app.is_running:
            self._frames.overwritten(codes)
            self._write(codes)

    def repaint(self) -> None:
        """Send the whole screen, whatever the terminal was sent before."""
        self.pictures.take_down()
        self._frames.forget()
        self._app.screen.refresh()

    def set_modes(self) -> None:
        """Call when the look has changed. Clicks on a picture need the mouse to report pixels."""
        if not (driver := self.pictures.driver):
            return
        in_pixels = self._answers.pixel_mouse and self.look.pictures
        if in_pixels != self._mouse_in_pixels:
            self._write(_MOUSE_IN_PIXELS if in_pixels else _MOUSE_IN_CELLS + _MOUSE_AS_TEXT)
        self._mouse_in_pixels = in_pixels
        self._used_kitty |= self.look.terminal.graphics is Graphics.KITTY
        driver.parting = DELETE_ALL if self._used_kitty else ""
        if in_pixels:
            driver.parting += _MOUSE_IN_CELLS

    def _hear(self, reply: str) -> None:
        answers, before = self._answers, self._answers.about(self._guess)
        if self._guess.can_be_asked:
            answers.hear(reply)
        if self._exit:
            if answers.sixel_colors == self._own_sixel_colors:
                self._exit()
        elif answers.sixel_colors < SIXEL_COLORS and self._own_sixel_colors is None:
            self._own_sixel_colors = answers.sixel_colors
            self._write(set_sixel_colors(SIXEL_COLORS))
            self.repaint()
        elif answers.about(self._guess) != before:
            self._learn()

    def _learn(self) -> None:
        """Adopt what is now known. The text stays until the pictures that replace it are drawn."""

        async def change_over() -> None:
            terminal = self._answers.about(self._guess)
            look = self._owner.look_on(terminal)
            if look.pictures and not self.look.pictures:
                await self.pictures.draw_ahead(look)
            self._owner.change_over(terminal)
            self.set_modes()

        # Not called here: a worker that is replaced before it starts would never await it.
        self._app.run_worker(change_over, group="learning", exclusive=True)  # type: ignore[arg-type]

    def _in_cells(self, event: Message) -> Message:
        """A mouse that reports pixels points to a fraction of a cell."""
        if not (self._mouse_in_pixels and isinstance(event, events.MouseEvent)):
            return event
        width, height = self.look.terminal.fractional_cell or self.look.terminal.cell
        x, y = (event.x + 0.5) / width, (event.y + 0.5) / height
        return type(event)(None, x, y, 0, 0, event.button, event.shift, event.meta, event.ctrl)

    def _resume(self) -> None:
        """A suspension gave the terminal back with its modes reset."""
        self._mouse_in_pixels = False
        self.set_modes()
        self.repaint()

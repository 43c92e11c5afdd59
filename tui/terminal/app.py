"""The part of the app that fits what it draws to the terminal: colors, pictures and the mouse."""

import asyncio
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from textual import events, on, work
from textual.driver import Driver
from textual.filter import LineFilter
from textual.message import Message

from tui.drawing.terminal import Graphics, Terminal
from tui.drawing.theme import Look
from tui.terminal import gallery, internals
from tui.terminal.filter import filter_for
from tui.terminal.gallery import Gallery
from tui.terminal.kitty import DELETE_ALL
from tui.terminal.link import Link
from tui.terminal.questions import ASK_CELL_SIZE, QUESTIONS, SIXEL_COLORS, Answers, set_sixel_colors
from tui.terminal.reader import Reply

_MOUSE_IN_PIXELS = "\x1b[?1016h"
_MOUSE_IN_CELLS = "\x1b[?1016l"
_MOUSE_AS_TEXT = "\x1b[?1006h"
_SECONDS_FOR_A_REPLY = 2


class TerminalApp(internals.BaseApp):
    """It starts with a guess about the terminal, and changes over when the answers come."""

    def __init__(self, guess: Terminal, driver: type[Driver] | None) -> None:
        super().__init__(driver)
        self.gallery = Gallery()
        self._guess, self._answers = guess, Answers()
        self._mouse_in_pixels = self._used_kitty = False
        self._own_sixel_colors: int | None = None
        """How many color registers the terminal had, if it was asked for more."""
        self._finish_exit: Callable[[], None] | None = None

    # What an app fills in.

    @property
    def look(self) -> Look:
        raise NotImplementedError

    def look_on(self, terminal: Terminal) -> Look:
        """What `look` would be on such a terminal."""
        raise NotImplementedError

    def change_over(self, terminal: Terminal) -> None:
        """From now on, `look` is that on `terminal`."""
        raise NotImplementedError

    # Asking.

    def meet_terminal(self) -> None:
        """Call before the first paint, which covers whatever a terminal prints of the questions."""
        if link := self._link:
            self.gallery.link = link
            self._answers.measure(link.window_size())
            self._show_pictures(link)
            self.app_resume_signal.subscribe(self, lambda _: self._come_back())
            if self._guess.can_be_asked:
                link.write(QUESTIONS)
            self._learn()

    def on_reply(self, reply: Reply) -> None:
        before = self._known()
        if self._guess.can_be_asked:
            self._answers.hear(reply.sequence)
        if self._finish_exit:
            if self._answers.sixel_colors == self._own_sixel_colors:
                self._finish_exit()
        elif self._known() != before:
            self._learn()
        self._ask_for_sixel_colors()

    def _ask_for_sixel_colors(self) -> None:
        """xterm starts with the 16 color registers of a VT340."""
        colors, link = self._answers.sixel_colors, self._link
        if link and colors < SIXEL_COLORS and self._own_sixel_colors is None:
            self._own_sixel_colors = colors
            link.write(set_sixel_colors(SIXEL_COLORS))
            self.repaint()

    def exit(self, *outcome: Any, **named: Any) -> None:
        """Restore the color registers first, and wait for the reply, or the shell would get it."""
        finish, link = partial(super().exit, *outcome, **named), self._link
        if not (link and self._own_sixel_colors):
            finish()
        elif not self._finish_exit:
            self._finish_exit = finish
            self.workers.cancel_group(self, "pictures")
            link.write(set_sixel_colors(self._own_sixel_colors))
            asyncio.get_running_loop().call_later(_SECONDS_FOR_A_REPLY, finish)

    @on(events.Resize)
    def _follow_the_window(self) -> None:
        """The font may have changed."""
        if (link := self._link) and self.gallery.link:
            self._answers.measure(link.window_size())
            if self._answers.tells_cell_size:
                link.write(ASK_CELL_SIZE)
            self._learn()

    def _known(self) -> Terminal:
        return self._answers.about(self._guess)

    @work(exclusive=True, group="learning")
    async def _learn(self) -> None:
        """The text stays until the pictures that replace it are drawn."""
        terminal = self._known()
        look = self.look_on(terminal)
        if look.pictures and not self.look.pictures:
            await gallery.load_drawing()
            for frame in list(self.gallery.frames):
                if picture := frame.picture_in(look):
                    await gallery.draw_ahead(picture, look.terminal)
        self.change_over(terminal)
        self.set_modes()

    def set_modes(self) -> None:
        """Call when the look has changed. A point of a picture is not a whole number of cells."""
        if not (link := self._link):
            return
        in_pixels = self._answers.pixel_mouse and self.look.pictures
        if in_pixels != self._mouse_in_pixels:
            link.write(_MOUSE_IN_PIXELS if in_pixels else _MOUSE_IN_CELLS + _MOUSE_AS_TEXT)
        self._mouse_in_pixels = in_pixels
        self._used_kitty |= self.look.terminal.graphics is Graphics.KITTY
        link.parting = DELETE_ALL if self._used_kitty else ""
        if in_pixels:
            link.parting += _MOUSE_IN_CELLS

    def in_cells(self, event: Message) -> Message:
        """A mouse that reports pixels points to a fraction of a cell."""
        if not (self._mouse_in_pixels and isinstance(event, events.MouseEvent)):
            return event
        width, height = self.look.terminal.fractional_cell or self.look.terminal.cell
        x, y = (event.x + 0.5) / width, (event.y + 0.5) / height
        return type(event)(None, x, y, 0, 0, event.button, event.shift, event.meta, event.ctrl)

    # Drawing.

    def get_line_filters(self) -> Sequence[LineFilter]:
        """Textual's own would go by the host's environment."""
        return [filter_for(self.look.terminal)]

    def post_display_hook(self) -> None:
        self.gallery.update(self.look)

    def repaint(self) -> None:
        self.gallery.start_afresh()
        super().repaint()

    def _come_back(self) -> None:
        """From a suspension, which gave the terminal back."""
        self._mouse_in_pixels = False
        self.set_modes()
        self.repaint()

    @work(group="pictures")
    async def _show_pictures(self, link: Link) -> None:
        await self.gallery.keep_up(link)

    @property
    def _link(self) -> Link | None:
        driver = internals.driver_of(self)
        return driver if isinstance(driver, Link) else None

"""Asks a terminal what it can show, and reads its replies. Nothing waits for them."""

import re
from dataclasses import replace

from msgspec import Struct

from tui.drawing.picture import Pixels
from tui.drawing.terminal import Depth, Graphics, Stones, Terminal
from tui.terminal.driver import WindowSize, font_cell

ASK_CELL_SIZE = "\x1b[16t\x1b[18t\x1b[14t"
"""The size of a cell, which may be rounded, and the screen's in cells and in pixels."""
SIXEL_COLORS = 256
QUESTIONS = (
    "\x1b_Gi=31,s=1,v=1,a=q,t=d,f=24;AAAA\x1b\\"  # Would you take a kitty picture?
    "\x1b[48;2;1;2;3m\x1bP$qm\x1b\\\x1b[0m"  # What color did I just set?
    "\x1b[?1;1;0S"  # How many colors may a sixel image have?
    "\x1b[?1016$p"  # Can the mouse report pixels?
    "\x1b[>q"  # What is your name?
    f"{ASK_CELL_SIZE}"
    "\x1b[c"  # What are you? Every terminal answers this, so it comes last.
)

_KITTY_OK = "\x1b_Gi=31;OK"
_SAME_COLOR = re.compile(r"\x1bP[01]\$r.*48[:;]2[:;](?:\d*:)?1[:;]2[:;]3m")
_SIXEL_COLORS = re.compile(r"\x1b\[\?1;0;(\d{1,9})S")
_PIXEL_MOUSE = re.compile(r"\x1b\[\?1016;[12]\$y")
_CELL_SIZE = re.compile(r"\x1b\[6;(\d{1,9});(\d{1,9})t")
_CELL_COUNT = re.compile(r"\x1b\[8;(\d{1,9});(\d{1,9})t")
_TEXT_AREA = re.compile(r"\x1b\[4;(\d{1,9});(\d{1,9})t")
_ATTRIBUTES = re.compile(r"\x1b\[\?\d+((?:;\d*)*)c")
_NAME = re.compile(r"\x1bP>\|([A-Za-z]+)")
_MULTIPLEXERS = ("tmux", "screen", "zellij")
_STONES = dict.fromkeys(("vte", "kitty", "konsole"), Stones.LARGE)
_SIXEL_ATTRIBUTE = "4"


def set_sixel_colors(count: int) -> str:
    """The terminal replies with the number of color registers that it then has."""
    return f"\x1b[?1;3;{count}S"


class Answers(Struct):
    kitty: bool = False
    sixel: bool = False
    sixel_colors: int = SIXEL_COLORS
    true_color: bool = False
    pixel_mouse: bool = False
    name: str = ""
    cell: Pixels | None = None
    fractional_cell: tuple[float, float] | None = None
    columns_and_lines: tuple[int, int] = (0, 0)
    tells_cell_size: bool = False
    complete: bool = False

    def hear(self, reply: str) -> None:
        if reply.startswith(_KITTY_OK):
            self.kitty = True
        elif _SAME_COLOR.match(reply):
            self.true_color = True
        elif _PIXEL_MOUSE.match(reply):
            self.pixel_mouse = True
        elif found := _NAME.match(reply):
            self.name = found[1].lower()
        elif found := _SIXEL_COLORS.match(reply):
            self.sixel_colors = int(found[1])
        elif found := _CELL_SIZE.match(reply):
            self.cell = font_cell(int(found[2]), int(found[1]))
            self.tells_cell_size = True
        elif found := _CELL_COUNT.match(reply):
            self.columns_and_lines = int(found[2]), int(found[1])
        elif found := _TEXT_AREA.match(reply):
            area = WindowSize(*self.columns_and_lines, int(found[2]), int(found[1]))
            self.fractional_cell = self.cell and area.fractional_cell(self.cell)
        elif found := _ATTRIBUTES.match(reply):
            self.sixel, self.complete = _SIXEL_ATTRIBUTE in found[1].split(";"), True

    def measure(self, window: WindowSize) -> None:
        self.cell = window.cell(self.cell)

    def about(self, guess: Terminal) -> Terminal:
        terminal = replace(guess, cell=self.cell or guess.cell)
        if size := self.fractional_cell:
            terminal = replace(terminal, cell=Pixels(*map(int, size)), fractional_cell=size)
        if not self.complete:
            return terminal
        graphics = (
            self._graphics() if self.cell and self.name not in _MULTIPLEXERS else Graphics.TEXT
        )
        depth = Depth.TRUE if self.true_color else guess.depth
        # A terminal inherits the variables of the one that started it, so its name counts first.
        stones = _STONES.get(self.name, Stones.SMALL) if self.name else guess.stones
        return replace(terminal, depth=depth, graphics=graphics, stones=stones)

    def _graphics(self) -> Graphics:
        if self.kitty:
            return Graphics.KITTY
        enough_colors = self.sixel_colors >= SIXEL_COLORS
        return Graphics.SIXEL if self.sixel and enough_colors else Graphics.TEXT

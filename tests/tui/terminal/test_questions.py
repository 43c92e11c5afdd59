"""The three sets of replies were recorded from real terminals."""

import pytest

from tui.drawing.picture import Pixels
from tui.drawing.terminal import Depth, Graphics, Terminal
from tui.terminal.driver import WindowSize
from tui.terminal.questions import Answers
from tui.terminal.reader import InputReader, Reply

KITTY = (
    "\x1b_Gi=31;OK\x1b\\\x1bP1$r48:2:1:2:3m\x1b\\\x1b[?1016;2$y\x1bP>|kitty(0.26.5)\x1b\\"
    "\x1b[6;19;10t\x1b[?62;c"
)
XTERM = (
    "\x1bP1$r0;48:2::1:2:3m\x1b\\\x1b[?1;3S\x1b[?1016;2$y\x1bP>|XTerm(379)\x1b\\"
    "\x1b[?64;1;2;6;9;15;16;17;18;21;22;28c"
)
SIXEL_XTERM = (
    "\x1bP1$r0;48:2::1:2:3m\x1b\\\x1b[?1;0;256S\x1b[?1016;2$y\x1bP>|XTerm(379)\x1b\\"
    "\x1b[?63;1;2;4;6;9;15;16;22;28c"
)
WINDOW, UNKNOWN = WindowSize(80, 24, 804, 484), WindowSize(80, 24)


async def learned(replies, window=WINDOW):
    heard, answers = [], Answers()
    answers.measure(window)
    reader = InputReader(heard.append)
    for byte in replies.encode():
        reader.feed(bytes([byte]))
    reader.close()
    assert {type(each) for each in heard} == {Reply}
    for reply in heard:
        answers.hear(reply.sequence)
    return answers.about(Terminal(Depth.SIXTEEN))


@pytest.mark.parametrize(
    ("replies", "graphics"),
    [(KITTY, Graphics.KITTY), (XTERM, Graphics.TEXT), (SIXEL_XTERM, Graphics.SIXEL)],
    ids=["kitty", "xterm", "sixel xterm"],
)
async def test_real_terminals_are_understood(replies, graphics):
    terminal = await learned(replies)
    assert (terminal.graphics, terminal.depth) == (graphics, Depth.TRUE)


async def test_the_size_of_a_cell_comes_from_the_reply_or_else_from_the_window():
    assert (await learned(KITTY, UNKNOWN)).cell == (10, 19)
    assert (await learned(SIXEL_XTERM)).cell == (10, 20)


def test_a_resize_changes_the_cell_only_if_the_font_must_have_changed():
    cell = Pixels(10, 20)
    assert WindowSize(69, 19, 700, 400).cell(cell) == cell
    assert WindowSize(80, 24, 964, 580).cell(cell) == (12, 24)
    assert UNKNOWN.cell(cell) == cell


@pytest.mark.parametrize(
    ("replies", "window"),
    [
        (SIXEL_XTERM, UNKNOWN),
        (SIXEL_XTERM.replace("XTerm(379)", "tmux 3.4"), WINDOW),
        (SIXEL_XTERM.replace("256S", "16S"), WINDOW),
        (KITTY.replace("6;19;10", "6;99999;99999"), UNKNOWN),
        (KITTY.removesuffix("\x1b[?62;c"), WINDOW),
    ],
    ids=["no cell size", "tmux", "16 colors", "absurd cell", "unfinished"],
)
async def test_in_doubt_boards_are_text(replies, window):
    assert (await learned(replies, window)).graphics is Graphics.TEXT

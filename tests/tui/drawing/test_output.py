import pyte
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from tui.drawing.canvas import Canvas
from tui.drawing.output import changes, segments
from tui.drawing.prose import clipped, wrapped
from tui.drawing.terminal import Terminal

WIDTH, HEIGHT = 12, 3
TEXT = st.text("ab ●오목é\u0301\x1b\n", max_size=14)
COLORS = st.sampled_from([None, 0x102030, 0xFFAA00])
STROKES = st.lists(
    st.tuples(
        st.integers(-3, WIDTH), st.integers(0, HEIGHT), TEXT, COLORS, COLORS, st.integers(0, 7)
    )
)


def painted(strokes):
    canvas = Canvas(WIDTH, HEIGHT)
    for stroke in strokes:
        canvas.text(*stroke)
    return canvas


def shown(*canvases):
    """What a terminal has on it after being taken through these."""
    screen = pyte.Screen(WIDTH + 1, HEIGHT)
    for old, new in zip((Canvas(WIDTH, HEIGHT, 1), *canvases), canvases, strict=False):
        pyte.Stream(screen).feed(changes(old, new, 0, 0, Terminal()))
    cells = (screen.buffer[y][x] for y in range(HEIGHT) for x in range(WIDTH))
    return [cell._replace(fg="") if cell.data == " " else cell for cell in cells]


@given(STROKES, STROKES)
def test_sending_changes_gives_what_sending_everything_does(first, more):
    assert shown(painted(first), painted(first + more)) == shown(painted(first + more))


@given(STROKES, st.booleans())
def test_every_line_keeps_its_width_and_holds_no_control_code(strokes, unicode):
    for row in painted(strokes).rows:
        text = "".join(segment.text for segment in segments(row, Terminal(unicode=unicode)))
        assert cell_len(text) == WIDTH and text.isprintable() and (unicode or text.isascii())


@given(STROKES)
def test_nothing_is_sent_when_nothing_changed(strokes):
    assert changes(painted(strokes), painted(strokes), 0, 0, Terminal()) == ""


@given(st.text("ab 오목", max_size=40), st.integers(2, 12))
def test_wrapping_loses_nothing_and_padding_is_exact(text, width):
    lines = wrapped(text, width)
    assert all(cell_len(line) <= width for line in lines)
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")
    assert cell_len(clipped(text, width)) <= width

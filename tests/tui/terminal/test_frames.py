import pyte
from hypothesis import given
from hypothesis import strategies as st

from tui.terminal.frames import Frames

SCRAPS = st.lists(
    st.builds(
        "\x1b[{}m{}\x1b[0m".format, st.sampled_from(["1", "31", "31;44"]), st.sampled_from("ab ")
    )
    | st.just("c"),
    max_size=4,
).map("".join)
LINES = st.builds("\x1b[{};{}H{}".format, st.integers(1, 2), st.integers(1, 2), SCRAPS)
WRITES = st.tuples(st.booleans(), st.lists(LINES, min_size=1, max_size=3).map("\n".join))


def shown(codes):
    screen = pyte.Screen(8, 4)
    pyte.Stream(screen).feed(codes)
    return [[screen.buffer[y][x] for x in range(8)] for y in range(4)]


@given(st.lists(WRITES, max_size=4))
def test_the_terminal_ends_up_showing_the_same(writes):
    frames, sent, writes = Frames(), "", writes + writes[:2]
    for is_frame, codes in writes:
        if not is_frame:
            frames.overwritten(codes)
        sent += frames.tidied(codes) if is_frame else codes
    assert shown(sent) == shown("".join(codes for _, codes in writes))


def test_a_line_is_sent_once_until_it_is_forgotten():
    frames, line = Frames(), "\x1b[2;1H\x1b[1ma\x1b[0m\x1b[1mb\x1b[0m"
    assert (frames.tidied(line), frames.tidied(line)) == ("\x1b[2;1H\x1b[1mab\x1b[0m", "")
    frames.forget()
    assert frames.tidied(line)

"""Each visitor gets the screens as their own terminal can show them."""

import re
import shlex
import shutil

import pytest

from tests.support.hosting import wait_for
from tests.support.terminal import PARLOUR, Terminal
from tui.terminal.questions import QUESTIONS


def colors(window):
    window.until("Your move")
    window.press("right")
    window.until("8,9")
    kinds = {"true": rb"[\[;][34]8;2;", "256": rb"\[(1;)?[34]8;5;", "16": rb"\[(1;)?[34][0-7][;m]"}
    drawn = window.output.replace(QUESTIONS.encode(), b"")
    return {kind for kind, code in kinds.items() if re.search(code, drawn)}


def test_color_follows_each_visitors_terminal_though_the_server_has_no_environment(server):
    terminals = [
        ({}, {"true"}),
        ({"COLORTERM": None}, {"256"}),
        ({"COLORTERM": None, "TERM": "xterm"}, {"16"}),
        ({"NO_COLOR": "1"}, set()),
        ({"COLORTERM": None, "TERM": "xterm-kitty"}, {"true"}),
    ]
    for env, expected in terminals:
        assert colors(server.visit("Iris", "omok", env=env)) == expected


@pytest.mark.parametrize(("flag", "env"), [("--ascii", {}), ("", {"LANG": "C"})])
def test_ascii_is_all_that_is_sent_to_those_who_need_it(server, flag, env):
    window = server.visit("Zoë", f"lobby {flag}", env=env)
    window.press("n")
    window.until("Room name")
    assert window.output.isascii()


def test_resize_mouse_paste_and_a_lone_escape(server):
    window = server.visit("Mo", "omok --size 19 --white Al", size=(40, 10))
    window.until("40x10")
    window.resize(120, 40)
    window.until(lambda text: "Cursor 10,10" in text and "quit" in text)
    assert window.find("quit")[1] == 39
    window.click(window.find(" 3 ")[0] + 1, window.find(" 10 ├")[1])
    window.until("Cursor 10,3")
    window.send("\x1b[200~2,5\x1b[201~\r")
    window.until("last 2,5")
    window.send("\x1b")
    window.until("Continue")


def test_a_huge_window_is_drawn_at_the_largest_size_however_it_is_announced(server):
    window = server.visit("Wide", "omok", size=(260, 84))
    window.until("250x80")
    window.until("quit")
    assert window.find("quit")[1] == 79
    window = server.visit("Wide", "omok", size=(260, 84), key="other")
    window.send("\x1b[48;24;80;0;0t")
    window.until(lambda text: "quit" in text.splitlines()[23])
    window.send("\x1b[48;9999;9999;0;0t")
    window.until(
        lambda text: "quit" in text.splitlines()[79] and "quit" not in text.splitlines()[23]
    )


def test_plain_play_is_edited_line_by_line_with_no_escape_codes(server):
    reader = server.visit("Reader", "mastermind --plain --maker Kurt")
    reader.until("secret code")
    reader.press("goro", "enter", "rrrx", "backspace", "r", "enter")
    reader.until("1 exact, 0 misplaced")
    reader.press("ctrl+c")
    assert reader.wait() == 0
    assert b"\x1b" not in reader.output
    assert b"goro" not in reader.output
    reader = server.visit("Reader", "resume --plain")
    reader.until("guess 2")
    reader.press("goro", "enter")
    assert reader.wait() == 0
    assert "Reader wins" in reader.text
    dropped = server.visit("Reader", "chomp --plain")
    dropped.until("your bite")
    dropped.process.kill()
    wait_for(lambda: server.log.count('"Reader"') == 6)


@pytest.mark.skipif(not shutil.which("tmux"), reason="tmux is absent")
@pytest.mark.parametrize("hosted", [True, False])
def test_inside_tmux(server, tmp_path, hosted):
    program = server.ssh("Tom", "-t") if hosted else [PARLOUR]
    command = shlex.join([*program, "omok", "--white", "Al"])
    with Terminal(["tmux", "-u", "-f", "/dev/null", "-S", tmp_path / "s", "new", command]) as tmux:
        try:
            tmux.until("Cursor 8,8")
            tmux.press("left")
            tmux.until("Cursor 8,7")
        finally:
            tmux.press("q")
        assert tmux.wait() == 0


def test_a_dumb_terminal_gets_plain_play_or_the_reason_why_not(server):
    player = server.visit("Dee", "chomp", env={"TERM": "dumb"})
    player.until("your bite")
    turned_away = server.visit("Dee", env={"TERM": "dumb"})
    assert turned_away.wait() == 1 and "TERM is dumb" in turned_away.text
    assert b"\x1b" not in player.output + turned_away.output

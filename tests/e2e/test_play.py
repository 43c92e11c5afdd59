"""The installed command on a real pseudo-terminal."""

import json
import os
import re
import signal

import psutil
import pytest

from core.games.mastermind.pegs import INITIALS
from tests.support.graphics import Emulator
from tests.support.hosting import wait_for
from tests.support.terminal import parlour, run
from tui.terminal.questions import QUESTIONS

pytestmark = pytest.mark.usefixtures("compiled")
TWO = ("--black", "Ada", "--white", "Bo")


def stored():
    return [json.loads(line) for line in run("export").stdout.splitlines()]


def test_mastermind_from_the_home_screen_to_its_end_by_arrow_keys():
    with parlour() as terminal:
        terminal.until("Break the secret code")
        terminal.press("enter")
        terminal.until("Guess 1 of 10")
        terminal.press(*["up", "right"] * 4, "enter")
        terminal.until("misplaced")
        for initial in stored()[0]["setup"][0]:
            terminal.press(*["up"] * (INITIALS.index(initial) + 1), "right")
        terminal.press("enter")
        terminal.until("You win")
        terminal.press("q")
        assert terminal.wait() == 0 and terminal.is_restored()


def test_chomp_to_its_end_by_arrow_keys():
    with parlour("chomp", "--rows", 2, "--cols", 5, "--second", "computer:8") as terminal:
        terminal.until("Bite 2,5")
        # Keeping the top row one longer than the bottom one wins.
        for turn in range(1, 6):
            lengths = [5, 5]
            for row, col in (map(int, move.split(",")) for g in stored() for move in g["moves"]):
                lengths[row - 1 :] = [min(length, col - 1) for length in lengths[row - 1 :]]
            top, bottom = lengths
            row, col = (2, top) if top == bottom else (1, bottom + 2)
            terminal.press("pageup", "home", *["down"] * (row - 1), *["right"] * (col - 1), "enter")
            if "You win" in terminal.until(
                lambda text, n=turn: re.search(rf"{2 * n - 1}\. \S+ +\d+,|rematch", text)
            ):
                break
        terminal.until("Onyx ate the poison")


def test_omok_to_its_end_by_arrow_keys():
    with parlour("omok", "--white", "computer:5", "--seed", 1) as terminal:
        terminal.until("Your move")
        terminal.press("home", "pageup")
        for turn in range(1, 15):
            terminal.press("enter", *(["right"] * 2 if turn % 7 else ["home", "down", "down"]))
            text = terminal.until(
                lambda text, n=turn: re.search(rf"\b{2 * n - 1}\. \S+ +\d+,|rematch", text)
            )
            if "Bramble wins" in text:
                break
        terminal.until("in a row")
    assert stored()[0]["winner"] == 1


def test_after_kill_9_the_game_resumes_whole_and_no_worker_is_left():
    with parlour("omok") as terminal:
        terminal.until("Your move")
        terminal.press("enter")
        reply = re.search(r"1\. 8,8 +(\S+)", terminal.until(lambda t: re.search(r"8,8 +\d+,\d", t)))
        workers = psutil.Process(terminal.process.pid).children()
        terminal.process.kill()
        wait_for(lambda: workers and not any(map(is_running, workers)))
    with parlour("resume") as terminal:
        terminal.until(
            lambda text: "Your move" in text and re.search(rf"1\. 8,8 +{reply[1]}", text)
        )


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.parametrize(
    "ending", ["ctrl+c", "ctrl+q", signal.SIGTERM, signal.SIGHUP, signal.SIGINT]
)
def test_every_way_out_keeps_the_game_and_restores_the_terminal(ending):
    with parlour("omok", *TWO) as terminal:
        terminal.until("Ada to move")
        terminal.press("enter", "x")
        terminal.until("Resign this game?")
        terminal.press(ending) if isinstance(ending, str) else terminal.process.send_signal(ending)
        assert terminal.wait() == 0 and terminal.is_restored()
    assert stored()[0]["moves"] == ["8,8"]


def test_a_terminal_that_goes_away_ends_the_app():
    with parlour("omok", "--black", "computer:1", "--white", "computer:1") as terminal:
        terminal.until("3. ")
        terminal.hang_up()
        assert terminal.process.wait(60) == 0
    assert len(stored()[0]["moves"]) >= 3


def test_a_crash_is_logged_and_restores_the_terminal(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "from tui.screens.play.game import GameScreen\n"
        "GameScreen.action_undo = lambda self: 1 / 0\n"
    )
    env = {"PYTHONPATH": tmp_path, "XDG_CACHE_HOME": tmp_path}
    kitty = Emulator("kitty", (200, 24), pixel_mouse=True)
    with parlour("omok", *TWO, env=env, size=(200, 24), emulator=kitty) as terminal:
        terminal.until(lambda _: kitty.covered() and kitty.mouse_in_pixels)
        terminal.press("enter", "u")
        assert terminal.wait() == 1 and terminal.is_restored()
        assert kitty.covered() is None and not kitty.mouse_in_pixels
        assert b"Traceback" not in terminal.output
        log = tmp_path / "parlour" / "parlour.log"
        assert str(log).encode() in terminal.output and "ZeroDivisionError" in log.read_text()
    assert stored()[0]["moves"] == ["8,8"]


def test_with_ascii_the_terminal_is_asked_nothing_and_sent_no_picture():
    kitty = Emulator("kitty", (80, 24))
    with parlour("omok", *TWO, "--ascii", "--graphics", "kitty", emulator=kitty) as terminal:
        terminal.press("enter")
        terminal.until("Bo to move")
        assert not re.search(rb"\x1b(_G|P|\[c)", terminal.output)


def test_on_a_cold_cache_a_stand_in_replies_and_the_screen_says_so(tmp_path):
    with parlour("omok", env={"XDG_CACHE_HOME": tmp_path}) as terminal:
        terminal.until("compiling")
        terminal.press("enter")
        assert "compiling" in terminal.until(lambda text: re.search(r"8,8 +\d+,\d", text))
        workers = psutil.Process(terminal.process.pid).children()
        terminal.press("q")
        assert terminal.wait() == 0 and not any(map(is_running, workers))


def test_with_nowhere_to_save_play_goes_on_and_says_so():
    with parlour("omok", *TWO, env={"XDG_DATA_HOME": os.devnull}) as terminal:
        terminal.until("Not saving")
        terminal.press("enter")
        terminal.until("Bo to move")


def test_two_copies_run_at_once():
    with parlour("omok", *TWO) as one, parlour("chomp", "--first", "Cy", "--second", "Di") as two:
        one.until("Ada to move"), two.until("Cy to move")
        one.press("enter"), two.press("enter")
        one.until("Bo to move"), two.until("Di to move")
    assert sorted(each["game"] for each in stored()) == ["chomp", "omok"]


def test_a_resize_and_stray_bytes_lose_nothing():
    with parlour("omok", *TWO) as terminal:
        terminal.until("Ada to move")
        terminal.send(b"\xe9\xff\r")
        terminal.until("Bo to move")
        terminal.resize(30, 8)
        terminal.until("needs 60x18")
        terminal.resize(120, 40)
        terminal.until("1. 8,8")
        terminal.send("\x1b")
        terminal.until("Continue")


@pytest.mark.parametrize(
    ("env", "present", "absent"),
    [
        ({}, rb"48;2;", rb"48;5;"),
        ({"COLORTERM": None}, rb"48;5;", rb"[34]8;2;"),
        ({"COLORTERM": None, "TERM": "screen"}, rb"[;\[]43m", rb"[34]8;[25];"),
        ({"NO_COLOR": "1"}, rb"X", rb"[;\[](3[0-8]|4[0-8]|9[0-7])(;[0-9;]*)?m"),
        ({"TERM": "linux"}, rb"[;\[]43m", rb"[\x80-\xff]|[34]8;[25];"),
        ({"LC_ALL": "C"}, rb"X", rb"[\x80-\xff]"),
        ({"LANG": "en_IN"}, "┼".encode(), rb"\+  \."),
        ({"LANG": "C"}, rb"X", rb"[\x80-\xff]"),
    ],
)
def test_a_terminal_is_sent_only_what_it_can_show(env, present, absent):
    with parlour("omok", *TWO, env=env) as terminal:
        terminal.until("Ada to move")
        terminal.press("enter", "left")
        terminal.until("Cursor 8,7")
        terminal.press("escape")
        terminal.until("Continue")
        drawn = terminal.output.replace(QUESTIONS.encode(), b"")
        assert re.search(present, drawn) and not re.search(absent, drawn)


def test_keys_are_rebound_in_the_settings_file_and_a_mistake_is_named(home):
    (home / "config" / "parlour").mkdir(parents=True)
    (home / "config" / "parlour" / "settings.toml").write_text('[keys]\nundo = "f2"\nhnit = "z"\n')
    with parlour("omok", *TWO, size=(120, 40)) as terminal:
        assert "F2 undo" in terminal.until("settings.toml, line 3")
        terminal.press("enter", "u", "left", "enter", "f2")
        terminal.until(lambda text: "assisted" in text and "Bo to move" in text)


def test_the_screen_never_loads_the_compiler():
    with parlour("omok") as terminal:
        terminal.until("Your move")
        terminal.press("e", "enter")
        terminal.until("Black's chance")
        mapped = " ".join(each.path for each in psutil.Process(terminal.process.pid).memory_maps())
        assert "sqlite" in mapped.lower() and "llvmlite" not in mapped and "numpy" not in mapped


def test_the_screen_is_drawn_again_after_a_stop():
    with parlour("omok", *TWO) as terminal:
        before = terminal.until(lambda text: "Cursor 8,8" in text and "quit" in text)
        terminal.process.send_signal(signal.SIGTSTP)
        process = psutil.Process(terminal.process.pid)
        terminal.until(lambda _: process.status() == psutil.STATUS_STOPPED)
        terminal.settle(0)
        terminal.screen.reset()
        terminal.process.send_signal(signal.SIGCONT)
        terminal.until(lambda text: text == before)
        terminal.press("left")
        terminal.until("Cursor 8,7")


def test_the_size_follows_the_window_though_the_environment_names_one():
    with parlour("omok", *TWO, env={"COLUMNS": 80, "LINES": 24}) as terminal:
        terminal.until("Ada to move")
        terminal.resize(120, 40)
        terminal.until(lambda text: "quit" in text.splitlines()[39])

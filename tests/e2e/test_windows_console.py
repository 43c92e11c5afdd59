"""Parlour on a Windows console of its own, with keys put in the console's queue."""

import json
import subprocess
import sys

import pytest

from tests.support.terminal import run

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="needs a Windows console")

TYPING_AHEAD = """
import ctypes, json, sys
from textual.drivers import win32
from tui.cli import main

records = (win32.INPUT_RECORD * len(keys := json.loads(sys.argv.pop(1))))()
for record, char in zip(records, keys):
    record.EventType, key = 1, record.Event.KeyEvent
    key.bKeyDown, key.wRepeatCount, key.uChar.UnicodeChar = True, 1, char
    key.wVirtualKeyCode = {"\\r": 13, "\\0": 16}.get(char, 0)  # Enter and Shift.
console = ctypes.c_void_p(win32.GetStdHandle(win32.STD_INPUT_HANDLE))
win32.KERNEL32.WriteConsoleInputW(console, records, len(keys), ctypes.byref(ctypes.c_ulong()))
main()
"""


def played(keys, *flags):
    words = ["omok", "--black", "Ada", "--white", "Bo", *flags]
    command = [sys.executable, "-c", TYPING_AHEAD, json.dumps(keys), *words]
    subprocess.run(command, creationflags=subprocess.CREATE_NO_WINDOW, check=True)
    return json.loads(run("export").stdout)


def test_the_full_screen_takes_arrows_and_shift_answers_no_question():
    game = played("\r\x1b[A\x1b[D\rx\0yq")
    assert (game["moves"], game["reason"]) == (["8,8", "7,7"], "resigned")


def test_plain_play_reads_any_script():
    assert played("８，８\rh9\rquit\r", "--plain")["moves"] == ["8,8", "7,8"]

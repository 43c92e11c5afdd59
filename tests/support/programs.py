"""Small bots and engines for tests to seat."""

import sys
import time
from pathlib import Path
from textwrap import dedent, indent

import psutil

from core.games.omok.rules import Omok
from core.model.match import Match

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"

FIRST_EMPTY = """
for row, points in enumerate(board, 1):
    if "EMPTY" in points:
        return f"{row},{points.index('EMPTY') + 1}"
"""
LAST_COLUMN = """
for row in range(len(board), 0, -1):
    if board[row - 1][-1] == "EMPTY":
        return f"{row},{len(board)}"
"""

# Plays the first free point, keeps what it hears, and lets a test answer first in `special`.
_BRAIN = """
import os, sys, time
taken = set()
def move():
    point = next((x, y) for y in range(size) for x in range(size) if (x, y) not in taken)
    taken.add(point)
    return "%d,%d" % point
def special(word):
{special}
for line in sys.stdin:
    with open(os.path.splitext(__file__)[0] + ".heard", "a") as heard:
        heard.write(line)
    word, _, rest = line.strip().partition(" ")
    if (reply := special(word)) is not None:
        pass
    elif word == "START":
        size, taken, reply = int(rest), set(), "OK"
    elif word == "RESTART":
        taken, reply = set(), "OK"
    elif word == "END":
        break
    elif word == "TURN":
        taken.add(tuple(map(int, rest.split(","))))
        reply = move()
    elif word in ("BEGIN", "DONE"):
        reply = move()
    elif word[0].isdigit():
        taken.add(tuple(map(int, word.split(",")[:2])))
    elif word not in ("INFO", "BOARD"):
        reply = "UNKNOWN"
    if reply:
        print(reply, flush=True)
"""
_YIXIN = """
def block(index, value, line, chance=0.5):
    fields = f"PV {{index}}|DEPTH 9|EVAL {{value}}|WINRATE {{chance}}|BESTLINE {{line}}|PV DONE"
    print(*("INFO " + each for each in fields.split("|")), sep="\\n", flush=True)
if word == "YXSHOWINFO":
    return "MESSAGE INFO MAX_THREAD_NUM 1"
if word in ("YXBOARD", "DONE"):
    return ""
owed = globals().setdefault("owed", [])
if word == "YXNBEST":
    owed[:] = ["0,0"]
{lines}
    return ""
if word == "YXSTOP":
{on_stop}
"""


def write_bot(path, body, top=""):
    function = "def get_next_move(board, my_color):\n" + indent(dedent(body).strip(), "    ")
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"{dedent(top)}\n{function}\n")
    return path


def write_brain(path, special="pass"):
    source = _BRAIN.format(special=indent(dedent(special).strip(), "    "))
    if sys.platform == "win32":
        path = path.with_suffix(".cmd")  # With -x, Python skips the line that starts it.
        path.write_text(f'@"{sys.executable}" -S -x "%~f0" & exit\n{source}')
    else:
        path.write_text(f"#!{sys.executable} -S\n{source}")
    path.chmod(0o755)
    return path


def write_yixin_brain(path, lines, on_stop="return owed.pop() if owed else ''"):
    """It answers YXNBEST with the code in `lines`, where `block` prints one of them."""
    special = _YIXIN.format(lines=indent(lines, "    "), on_stop=indent(on_stop, "    "))
    return write_brain(path, special)


def heard_by(brain):
    return brain.with_suffix(".heard").read_text().splitlines()


def after(*moves, **options):
    return Match.start(Omok(**options), moves=moves).position


def wait_until(condition):
    give_up = time.monotonic() + 60
    while not (found := condition()):
        assert time.monotonic() < give_up
        time.sleep(0.01)
    return found


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True

"""The screens' bytes a key, a cold cache, and how they answer while the computer thinks."""

import os
import re
import select
import tempfile
import time
from contextlib import contextmanager, suppress
from statistics import median

import psutil

from core.catalog import GAMES
from core.games.omok.rules import Omok
from core.model.match import Match
from core.model.record import Record
from core.storage.store import HOME, Slot, Store
from tests.support.terminal import parlour, run
from tui.drawing.color import channels
from tui.drawing.theme import CURSOR

RUNS = 9
CURSOR_COLOR = b"38;2;%d;%d;%d" % channels(CURSOR.by_theme["evening"][0])
SWEEP = [*["left"] * 9, *["up"] * 6, *["right"] * 9, *["down"] * 6]


def seconds_until(terminal, sign, began):
    """Looks at the raw bytes, so that reading the screen isn't part of the time."""
    seen = b""
    while sign not in seen:
        assert select.select([terminal.master], [], [], 30)[0], f"never saw {sign}"
        seen += os.read(terminal.master, 1 << 16)
    seconds = time.perf_counter() - began
    terminal.take(seen)
    return seconds


def bytes_per_key():
    for game, *words in (("mastermind",), ("chomp",), ("chomp", "--treats"), ("omok",)):
        with parlour(game, *words, "--seed", 1) as terminal:
            terminal.until("Your move")
            terminal.settle(1)
            sizes = []
            for key in SWEEP:
                before = len(terminal.output)
                terminal.press(key)
                terminal.settle(0.08)
                sizes.append(len(terminal.output) - before)
            idle = terminal.read(1.5)
        name = " ".join([game, *words])
        print(f"bytes a key, {name}: median {median(sizes):.0f}, most {max(sizes)}; idle {idle}")


def key_to_paint(terminal):
    times = []
    for key in ("left", "right") * 15:
        terminal.settle(0.02)
        began = time.perf_counter()
        terminal.press(key)
        times.append(seconds_until(terminal, CURSOR_COLOR, began))
    return times


def cold_start():
    with (
        tempfile.TemporaryDirectory() as cache,
        parlour("omok", env={"XDG_CACHE_HOME": cache}) as terminal,
    ):
        began = time.perf_counter()
        terminal.until("compiling")
        terminal.press("enter")
        terminal.until(lambda text: re.search(r"8,8 +\d+,\d", text))
        replied = time.perf_counter() - began
        terminal.until(lambda text: "compiling" not in text)
    compiled = time.perf_counter() - began
    print(f"cold cache: a reply {replied:.1f} s after launch, compiled after {compiled:.0f} s")


@contextmanager
def long_think():
    """Past the quick opening replies, with no win to find: Enter sets level 8 thinking."""
    match = Match.start(Omok(), 0, ["1,1", "15,15", "1,15", "15,1", "1,8", "15,8", "8,1", "8,15"])
    store = Store(GAMES)
    store.save(Slot({HOME: 0}), Record(match, ("You", "computer:8")))
    store.close()
    with parlour("resume") as terminal:
        terminal.until("Your move")
        terminal.press("down")
        terminal.settle(3)
        yield terminal


def while_thinking():
    idle, busy = [], []
    with long_think() as terminal:
        for _ in range(4):
            idle += key_to_paint(terminal)
            terminal.press("enter")
            terminal.until("depth")
            busy += key_to_paint(terminal)
            assert "Thinking" in terminal.text, "the computer replied too soon to measure"
            terminal.press("u")
            terminal.until("Your move")
    ratio = median(busy) / median(idle)
    print(
        f"key to paint: {median(idle) * 1000:.1f} ms idle, {ratio:.2f}x while the computer thinks"
    )


def time_to_stop():
    times = []
    with long_think() as terminal:
        for _ in range(RUNS):
            terminal.press("enter")
            terminal.until("depth")
            workers = psutil.Process(terminal.process.pid).children()
            began = time.perf_counter()
            terminal.press("u")
            while any(map(is_working, workers)):
                time.sleep(0.001)
            times.append(time.perf_counter() - began)
            terminal.until("Your move")
    print(
        f"undo stops the computer in {median(times) * 1000:.0f} ms, at most {max(times) * 1000:.0f}"
    )


def is_working(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_RUNNING
    return False


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(XDG_DATA_HOME=folder, XDG_CONFIG_HOME=folder)
        run("doctor")
        for measure in (bytes_per_key, while_thinking, time_to_stop, cold_start):
            measure()

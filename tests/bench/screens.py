"""The screens' speed: launch, bytes a key, and key to paint while the computer thinks."""

import os
import re
import select
import sys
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
from tests.support.terminal import PARLOUR, Terminal, parlour, run
from tui.drawing.color import channels
from tui.drawing.theme import CURSOR

RUNS = 9
EMPTY_APP = """
from textual.app import App
from textual.widgets import Static
class Empty(App):
    def compose(self):
        yield Static("ready")
Empty().run()
"""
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


def first_frame(command, sign):
    began = time.perf_counter()
    with Terminal(command) as terminal:
        return seconds_until(terminal, sign, began)


def launch():
    commands = {"empty app": ([sys.executable, "-c", EMPTY_APP], b"ready")}
    commands |= {
        name: ([PARLOUR, *name.split()[1:]], b"quit") for name in ("parlour", "parlour omok")
    }
    runs = [{name: first_frame(*each) for name, each in commands.items()} for _ in range(RUNS)]
    times = {name: median(each[name] for each in runs) for name in commands}
    for name, seconds in times.items():
        print(f"first frame, {name}: {seconds * 1000:.0f} ms, {seconds / times['empty app']:.2f}x")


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


def open_history():
    began = time.perf_counter()
    with parlour() as terminal:
        launched = seconds_until(terminal, b"quit", began)
        terminal.settle(0.3)
        began = time.perf_counter()
        terminal.press("pagedown", "end", "left", "left", "enter")
        return launched, seconds_until(terminal, b"When", began)


def many_games():
    record = Record(
        Match.start(Omok(), 0, [f"{n},{n % 2 + 1}" for n in range(1, 15)]), ("Ada", "Bo")
    )
    with tempfile.TemporaryDirectory() as few, tempfile.TemporaryDirectory() as many:
        runs = {few: [], many: []}
        for home, games in ((few, 10), (many, 10_000)):
            os.environ["XDG_DATA_HOME"] = home
            store = Store(GAMES)
            for _ in range(games):
                store.save(Slot({HOME: 0}), record)
            store.close()
        for home in (few, many) * RUNS:
            os.environ["XDG_DATA_HOME"] = home
            runs[home].append(open_history())
    for index, name in enumerate(("launch", "history")):
        ten, thousands = (median(each[index] for each in runs[home]) for home in (few, many))
        print(
            f"{name} with 10,000 games: {thousands * 1000:.0f} ms, {thousands / ten:.2f}x with ten"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(XDG_DATA_HOME=folder, XDG_CONFIG_HOME=folder)
        run("doctor")
        for measure in (
            launch,
            bytes_per_key,
            while_thinking,
            time_to_stop,
            cold_start,
            many_games,
        ):
            measure()

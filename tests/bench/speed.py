"""Times every command and every screen's main keys, against baselines and targets.

python -m tests.bench.speed [SECTION...] [--only WORD] [--runs N] [--stores FOLDER]

It drives the installed command on a terminal, at home and through `ssh` on loopback. Over SSH the
processor time is the server's. What is timed is listed in speed_steps.py.
"""

import argparse
import asyncio
import os
import re
import shlex
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from functools import cached_property, partial
from pathlib import Path

from tests.bench import speed_steps as steps
from tests.bench import ssh_load
from tests.support import stores
from tests.support.hosting import Server
from tests.support.programs import EXAMPLES
from tests.support.stopwatch import (
    Cost,
    press,
    press_for_each,
    reading,
    rest,
    shows,
    typical,
    watch,
)
from tests.support.terminal import PARLOUR, Terminal, run

FEW, MANY = 100, 100_000
LAUNCH_RATIO, ARRIVAL_RATIO, TYPED_RATIO, GROWTH_RATIO, KEY_SECONDS = 1.4, 2, 2, 2, 0.1
CROWD = 100
EMPTY_APP = """
from textual.app import App
from textual.widgets import Static
class Empty(App):
    def compose(self):
        yield Static("ready")
    def on_key(self, event):
        self.query_one(Static).update(event.key, layout=False)
Empty().run()
"""
EMPTY = [sys.executable, "-c", EMPTY_APP]
EMPTY_HOST = [sys.executable, "-c", ssh_load.BASELINE]


class Report:
    def __init__(self):
        self.verdicts = {}
        """For each target, whether each figure met it."""
        self.untimed = []

    def heading(self, title, baseline):
        print(f"\n{title}. Ratios are to {baseline}.")
        print(f"{'':48}{'wall ms':>9}{'ratio':>8}{'CPU ms':>9}{'ratio':>8}")

    def row(self, name, cost, baseline, target="", holds=None):
        """`holds` is whether the target is met by the clock, and by processor time."""
        ratio, verdict = cost / baseline, ""
        if target:
            verdict = "met" if all(holds) else "MISSED by the clock" if holds[1] else "MISSED"
            self.verdicts.setdefault(target, []).append(verdict)
        figures = "".join(f"{1000 * ms:9.1f}{x:8.2f}" for ms, x in zip(cost, ratio, strict=True))
        print(f"{name[:47]:48}{figures}  {verdict}", flush=True)

    def against(self, most, target, name, cost, baseline):
        holds = [ratio <= most for ratio in cost / baseline]
        self.row(name, cost, baseline, f"{target}, at most {most} times", holds)

    def lost(self, name, error):
        """A step no longer fits the product. The others are still worth having."""
        print(f"{name} wasn't timed: {error}", flush=True)
        self.untimed.append(name)

    def close(self):
        print()
        for target, verdicts in self.verdicts.items():
            counts = ", ".join(f"{verdicts.count(each)} {each}" for each in sorted(set(verdicts)))
            print(f"{target}: {counts}")
        print(f"Load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")
        if self.untimed:
            sys.exit(f"Not timed: {'; '.join(self.untimed)}")


class Places:
    """Homes and hosts, each on its own copy of a store."""

    def __init__(self, scratch, kept):
        self._scratch, self._kept = scratch, kept
        kept.mkdir(parents=True, exist_ok=True)

    def folder(self):
        return Path(tempfile.mkdtemp(dir=self._scratch))

    @cached_property
    def key(self):
        """Of a member of every club."""
        path = self._kept / "member.key"
        if not path.exists():
            subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", path], check=True)
        return path

    def _copy(self, name, build, games, data):
        if games:
            if not (built := self._kept / f"{name}-{games}.db").exists():
                build(self.folder() / "parlour.db", games).rename(built)
            (data / "parlour").mkdir(parents=True)
            shutil.copy(built, data / "parlour" / "parlour.db")
            os.sync()  # Or the first save would wait for the whole copy to reach the disk.

    @contextmanager
    def home(self, games):
        with tempfile.TemporaryDirectory(dir=self._scratch) as folder:
            self._copy("home", stores.home_store, games, Path(folder))
            yield Home(folder)

    @contextmanager
    def host(self, games):
        owner = subprocess.check_output(["ssh-keygen", "-lf", self.key], text=True).split()[1]
        with tempfile.TemporaryDirectory(dir=self._scratch) as folder:
            build = partial(stores.club_store, owners=[owner])
            self._copy("club", build, games, Path(folder, "data"))
            with Server(folder, limits={"games": MANY}) as server:
                yield Host(server, self.key)


class Home:
    name = "home"

    def __init__(self, folder):
        self.env = {"XDG_DATA_HOME": str(folder), "XDG_CONFIG_HOME": str(folder)}

    @contextmanager
    def open(self, words, ready=steps.SCREEN, program=(PARLOUR,)):
        """The terminal, the process behind it, and the cost of the first frame."""
        began = Cost(time.perf_counter(), 0)
        with Terminal([*program, *shlex.split(words)], env=self.env) as terminal:
            pid = terminal.process.pid
            yield terminal, pid, watch(terminal, pid, ready) - began

    def finish(self, words, program=(PARLOUR,)):
        """The cost of a command that ends, with that of its workers."""
        began, env = time.perf_counter(), os.environ | self.env
        with tempfile.TemporaryFile() as errors:
            streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": errors}
            process = subprocess.Popen([*program, *shlex.split(words)], env=env, **streams)
            _, process.returncode, usage = os.wait4(process.pid, 0)
            errors.seek(0)
            assert not process.returncode, f"{words}: {errors.read().decode()}"
        return Cost(time.perf_counter() - began, usage.ru_utime + usage.ru_stime)


class Host:
    name = "ssh"

    def __init__(self, server, key):
        self._server, self._key, self._pid = server, key, server.process.pid

    @contextmanager
    def open(self, words, ready=steps.SCREEN, stranger=False):
        began, key = reading(self._pid), "stranger" if stranger else self._key
        with Terminal([*self._server.ssh("member0", "-t", key=key), words]) as terminal:
            yield terminal, self._pid, watch(terminal, self._pid, ready) - began

    def finish(self, words):
        began, command = reading(self._pid), self._server.ssh("member0", key=self._key)
        subprocess.run([*command, words], stdin=subprocess.DEVNULL, capture_output=True, check=True)
        return reading(self._pid) - began


def cost_of(place, words, ready="", **options):
    if not ready:
        return place.finish(words, **options)
    with place.open(words, ready, **options) as (_, _, cost):
        return cost


def take(step, terminal, pid):
    """The cost to the key's paint, and then to the answer, if it has one."""
    if step.once:
        terminal.until(partial(re.search, step.once))
        rest(terminal, pid)
    if step.first:
        terminal.press(*step.first.split())
        watch(terminal, pid)
        rest(terminal, pid)
    signs = [f"{step.sign}|{step.answer}", step.answer] if step.answer else [step.sign]
    return press_for_each(terminal, pid, step.keys, signs)


class Benchmark:
    def __init__(self, places, only, runs):
        self.places, self.only, self.runs, self.report = places, only, runs, Report()

    def in_turn(self, jobs, runs):
        """Each job's typical cost. They take turns, so that a busy spell slows them all."""
        costs = [[job() for job in jobs] for _ in range(self.runs or runs)]
        return [typical(each) for each in zip(*costs, strict=True)]

    @contextmanager
    def empty_host(self):
        with Server(self.places.folder(), command=EMPTY_HOST) as server:
            yield Host(server, self.places.key)

    def launch(self):
        self.report.heading("The first frame", "an empty Textual app's")
        for games in (0, MANY):
            with self.places.home(games) as home:
                jobs = [partial(cost_of, home, words, steps.SCREEN) for words in steps.LAUNCHES]
                baseline = partial(cost_of, home, "", "ready", program=EMPTY)
                empty, *costs = self.in_turn([baseline, *jobs], 3)
            for words, cost in zip(steps.LAUNCHES, costs, strict=True):
                name = f"{games:,} games: {words or 'parlour'}"
                self.report.against(LAUNCH_RATIO, "A first frame", name, cost, empty)

    def arrival(self):
        self.report.heading(f"An arrival at a table, of {CROWD} over SSH", "an empty app's")
        with Server(self.places.folder(), command=EMPTY_HOST) as server:
            empty = asyncio.run(arrivals(ssh_load.Crowd(server, b"so far")))
        for graphics in (None, *ssh_load.PICTURE_BEGINS):
            if self.only in (name := graphics or "text"):
                with Server(self.places.folder(), f"--max-per-address={2 * CROWD}") as server:
                    cost = asyncio.run(arrivals(ssh_load.Crowd(server, b"quit", graphics)))
                target = f"An arrival, at most {ARRIVAL_RATIO} times in CPU time"
                holds = [(cost / empty).processor <= ARRIVAL_RATIO] * 2
                self.report.row(name, cost, empty, target, holds)

    def moves(self):
        self.report.heading("A typed move, saved and shown", "a move made with the cursor")
        with (
            self.places.home(0) as home,
            home.open("omok --black Ada --white Bo") as (terminal, pid, _),
        ):
            self._compare_moves("home", [terminal, terminal], pid)
        with (
            self.places.host(0) as host,
            host.open("omok --room oak") as (first, pid, _),
            host.open("omok --room oak", stranger=True) as (second, _, _),
        ):
            rest(first, pid)
            players = [first, second] if "Your move" in first.text else [second, first]
            self._compare_moves("ssh, on two screens", players, pid)

    def _compare_moves(self, name, players, pid):
        """The wall time is to the move's paint, and the processor time is all that it causes."""

        def play(number, keys):
            for terminal in players:
                rest(terminal, pid)
            began, mover = reading(pid), players[number % 2]
            last = shows(mover, r"last \S+ ")
            wall = press(mover, pid, keys, f"(?!{last[0]})last " if last else "last ").wall
            for terminal in players:
                rest(terminal, pid)
            return Cost(wall, (reading(pid) - began).processor)

        stepped = [play(n, "down enter" if n % 2 else "right enter") for n in range(8)]
        typed = [play(n, f"{n % 2 + 1},{n // 2 * 2 - 7} enter") for n in range(8, 16)]
        # Each player's first move of a kind is left out, since it does work that no other does.
        costs = typical(typed[2:]), typical(stepped[2:])
        self.report.against(TYPED_RATIO, "A typed move", name, *costs)

    def growth(self):
        self.report.heading(f"With {MANY:,} games", f"the cost with {FEW}")

        def step(words, step, place):
            with place.open(words) as (terminal, pid, _):
                return take(step, terminal, pid)[0]

        def ending(place):
            """The processor time includes what follows the paint, such as the new rating."""
            with place.open("omok --white computer:1") as (terminal, pid, _):
                press(terminal, pid, "enter", r"8,8 +\d+,\d+")
                began, wall = reading(pid), take(steps.RESIGNED, terminal, pid)[0].wall
                return Cost(wall, (reading(pid) - began).processor)

        at_home = {
            "stats": partial(cost_of, words="stats"),
            "the stats screen": partial(step, "", steps.TOURS["stats"].steps[0]),
            "the end of a game": ending,
        }
        over_ssh = {
            "top": partial(cost_of, words="top"),
            "a profile": partial(step, "lobby", steps.OWN_PROFILE),
            "the end of a game": ending,
        }
        for place, jobs in ((self.places.home, at_home), (self.places.host, over_ssh)):
            with place(MANY) as many, place(FEW) as few:
                for name, job in jobs.items():
                    if self.only in name:
                        costs = self.in_turn([partial(job, many), partial(job, few)], 3)
                        target = f"{MANY:,} games against {FEW}"
                        self.report.against(GROWTH_RATIO, target, f"{many.name}: {name}", *costs)

    def commands(self):
        self.report.heading("Commands, to their end or first frame", "Python's own start")
        for games in (0, MANY):
            with self.places.home(games) as home, socket.create_server(("127.0.0.1", 0)) as referee:
                (python,) = self.in_turn([partial(home.finish, "-c pass", [sys.executable])], 5)
                leave_a_game(home)
                for command in steps.COMMANDS:
                    if self.only in command.words and (command.grows or not games):
                        job = partial(self._command, home, command, referee.getsockname()[1])
                        name = f"{games:,} games: {command.words}"
                        try:
                            self.report.row(name, *self.in_turn([job], 1), python)
                        except AssertionError as error:
                            self.report.lost(name, error)

    def _command(self, home, command, referee):
        with tempfile.TemporaryDirectory(dir=self.places.folder()) as out:
            backup = Path(out, "backup.zip")
            if "{backup}" in command.words:
                home.finish(f"backup {backup}")
                home = Home(out)
            words = command.words.format(examples=EXAMPLES, out=out, backup=backup, referee=referee)
            return cost_of(home, words, command.ready)

    def ssh_commands(self):
        self.report.heading("Commands over SSH, with the login", "an empty app's first frame")
        with self.empty_host() as host:
            (empty,) = self.in_turn([partial(cost_of, host, "empty", "so far")], 5)
        for games in (0, MANY):
            with self.places.host(games) as host:
                leave_a_game(host)
                for words, ready, _ in steps.SSH_COMMANDS:
                    if self.only in words:
                        (cost,) = self.in_turn([partial(cost_of, host, words, ready)], 3)
                        self.report.row(f"{games:,} games: {words or 'home'}", cost, empty)

    def keys(self):
        with Home(self.places.folder()).open("", "ready", EMPTY) as (terminal, pid, _):
            empty = typical([press(terminal, pid, key) for key in "abcde"])
        self._tours("Keys at home", self.places.home, empty, over_ssh=False)

    def ssh_keys(self):
        with self.empty_host() as host, host.open("empty", "so far") as (terminal, pid, _):
            empty = typical([press(terminal, pid, key) for key in "abcde"])
        self._tours("Keys over SSH", self.places.host, empty, over_ssh=True)

    def _tours(self, title, place, empty, over_ssh):
        self.report.heading(f"{title}, to their paint", "a key in an empty app")
        for games, tours in ((0, steps.TOURS), (MANY, steps.TOURS | steps.FULL_STORE_TOURS)):
            for name, tour in tours.items():
                if self.only not in name or (tour.ssh_only and not over_ssh):
                    continue
                try:
                    runs = [walk(tour, place(games)) for _ in range(self.runs or 1)]
                except AssertionError as error:
                    self.report.lost(f"{games:,} games: {name}", error)
                    continue
                for step, *costs in zip(tour.steps, *runs, strict=True):
                    cost, *answers = map(typical, zip(*costs, strict=True))
                    target = f"A key, in {1000 * KEY_SECONDS:.0f} ms"
                    holds = [seconds <= KEY_SECONDS for seconds in cost]
                    label = f"{games:,} games: {name}, {step.name}"
                    self.report.row(label, cost, empty, target, holds)
                    for answer in answers:
                        self.report.row(f"{label}: the answer", answer, empty)


def leave_a_game(place):
    """For `resume`."""
    with place.open("omok --black Ada --white Bo") as (terminal, pid, _):
        press(terminal, pid, "enter", "Bo to move")


def walk(tour, place):
    with place as there, there.open(tour.words) as (terminal, pid, _):
        return [take(step, terminal, pid) for step in tour.steps]


async def arrivals(crowd):
    await crowd.warm_up()
    before = crowd.cpu()
    waits = sorted(await crowd.arrive(CROWD))
    await crowd.quiet()
    cost = Cost(waits[CROWD // 2], (crowd.cpu() - before) / CROWD)
    await crowd.leave()
    return cost


SECTIONS = ["launch", "arrival", "moves", "growth", "commands", "ssh-commands", "keys", "ssh-keys"]

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
    parser.add_argument("--only", default="", help="the commands, tours or graphics with this word")
    parser.add_argument("--runs", type=int, help="each figure is the median of so many")
    parser.add_argument("--stores", type=Path, help="keep the large stores here for the next run")
    options = parser.parse_args()
    if unknown := set(options.sections) - set(SECTIONS):
        parser.error(f"there is no section {min(unknown)}")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed Parlour has its bytecode.
    subprocess.run([sys.executable, "-m", "compileall", "-q", "core", "tui"], check=True)
    with tempfile.TemporaryDirectory() as scratch:
        run("doctor", env=os.environ | Home(scratch).env)  # It compiles the engines.
        places = Places(scratch, options.stores or Path(scratch))
        benchmark = Benchmark(places, options.only, options.runs)
        for section in options.sections or SECTIONS:
            getattr(benchmark, section.replace("-", "_"))()
        benchmark.report.close()

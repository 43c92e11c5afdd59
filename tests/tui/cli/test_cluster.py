"""`--scheduler`, against a real Dask scheduler and real workers, all on loopback."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import distributed
import numpy as np
import psutil
import pytest

import core
from core.workers import cluster as cluster_module
from tests.support.classroom import UNCONFINED_IF_NEED_BE
from tests.support.programs import FIRST_EMPTY, wait_until, write_bot
from tests.support.terminal import PARLOUR
from tui.cli import main

pytestmark = pytest.mark.posix
LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
SLOW_MACHINE = ("--time", "100", *UNCONFINED_IF_NEED_BE)


@contextmanager
def started(*command, **options):
    with subprocess.Popen(list(map(str, command)), text=True, **options) as process:
        try:
            yield process
        finally:
            process.kill()


class Dask:
    def __init__(self, folder, leaving):
        self.folder, self.leaving, self.workers = folder, leaving, {}
        file = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", 0, "--scheduler-file", file)
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        self.address = json.loads(file.read_text())["address"]
        self.flag = ("--scheduler", self.address)
        self.client = distributed.Client(self.address, set_as_default=False)
        leaving.callback(self.client.close)

    def _start(self, kind, *words, **environment):
        command = (sys.executable, "-m", f"distributed.cli.dask_{kind}", *words, *LOOPBACK)
        environment = os.environ | {"TMPDIR": str(self.folder)} | environment
        return self.leaving.enter_context(started(*command, cwd=self.folder, env=environment))

    def add_worker(self, name, **environment):
        words = (self.address, "--name", name, "--nthreads", 1, "--no-nanny")
        self.workers[name] = self._start("worker", *words, **environment)

    def keep_workers(self, count):
        for _ in range(count - len(self.workers)):
            self.add_worker(f"w{os.urandom(4).hex()}")  # Dask would read digits alone as a number.
        wait_until(lambda: len(self.client.nthreads()) == count)

    def playing(self):
        """The names of the workers that are in the middle of a job."""

        def name_if_playing(dask_worker):
            keys = (task.key for task in dask_worker.state.executing)
            return any(key.startswith("parlour") for key in keys) and dask_worker.name

        time.sleep(0.04)  # Asking without a pause would slow the workers down.
        return list(filter(None, self.client.run(name_if_playing, on_error="ignore").values()))

    def kill_a_worker_at_play(self):
        self.workers.pop(wait_until(self.playing)[0]).kill()

    def wait_until_at_rest(self):
        def is_at_rest():
            children = [psutil.Process(each.pid).children() for each in self.workers.values()]
            return not (self.playing() or any(children) or any(self.client.processing().values()))

        wait_until(is_at_rest)


@pytest.fixture(scope="module")
def dask(tmp_path_factory, compiled):
    with ExitStack() as leaving:
        yield Dask(tmp_path_factory.mktemp("dask"), leaving)


@pytest.fixture
def here(monkeypatch, capsys, tmp_path):
    """Runs a command in this process."""
    monkeypatch.chdir(tmp_path)

    def run(*words):
        monkeypatch.setattr(sys, "argv", ["parlour", *map(str, words)])
        with pytest.raises(SystemExit) as stop:
            main()
        return (stop.value.code or 0, *capsys.readouterr())

    return run


def command(*words):
    return started(PARLOUR, *words, stdout=subprocess.PIPE, stderr=subprocess.PIPE)


def games_in(folder):
    records = {path.name: json.loads(path.read_text()) for path in Path(folder).glob("*/*.json")}
    return {name: (it["players"], it["moves"], it["reason"]) for name, it in records.items()}


def test_runs_on_a_cluster_whose_parts_come_and_go(dask, here, tmp_path):
    """One test, as workers are slow to start and each part leaves them as the next needs them."""
    training_waits_for_workers_and_outlives_one(dask, here)
    an_arena_outlives_a_worker(dask, here, tmp_path)
    stopping_leaves_nothing_running(dask, here, tmp_path)
    a_worker_is_not_taken_for_the_scheduler(dask)
    another_parlour_is_refused(dask, here)
    a_lost_scheduler_is_named(dask)


def training_waits_for_workers_and_outlives_one(dask, here):
    start = Path(core.__file__).parent / "games/omok/engine/networks/freestyle.npz"
    recipe = ("--from", start, "--rounds", 2, "--pairs", 26, "--nodes", 100, "--size", 7)
    recipe += ("--epochs", 1)
    with command("omok-train", "far", *recipe, *dask.flag) as run:
        assert "Starting a run" in run.stderr.readline()
        assert "Waiting for a worker" in run.stderr.readline()
        dask.keep_workers(2)
        dask.kill_a_worker_at_play()
        status, rounds, _ = here("omok-train", "near", *recipe)
        assert (run.stdout.read(), run.wait()) == (rounds, status) and status == 0
    for file in "weights.npz", "games-1.npz", "games-2.npz":
        near, far = (np.load(Path(folder, file)) for folder in ("near", "far"))
        assert all(near[name].tobytes() == far[name].tobytes() for name in near)


def an_arena_outlives_a_worker(dask, here, tmp_path):
    (tmp_path / "bots").mkdir()
    (tmp_path / "bots" / "column.txt").write_text("3")
    write_bot(tmp_path / "bots" / "broken.py", "return 1 / 0")
    reader = 'column = int(open("column.txt").read())\nfor row in range(7):\n'
    reader += '    if board[row][column] == "EMPTY":\n        return f"{row + 1},{column + 1}"\n'
    write_bot(tmp_path / "bots" / "reader.py", reader + FIRST_EMPTY)
    arena = ("arena", "bots", "computer:8,nodes=200", "--size", 7, "--games", 2, "--json")
    arena += ("--random-openings", *SLOW_MACHINE)
    dask.keep_workers(2)
    with command(*arena, "--out", "far-games", *dask.flag) as run:
        dask.kill_a_worker_at_play()
        status, report, _ = here(*arena, "--out", "near-games")
        out, err = run.communicate()
    assert (run.returncode, status, json.loads(out)) == (0, 0, json.loads(report)), err
    assert games_in("far-games") == games_in("near-games") and len(games_in("far-games")) == 6
    forfeits = {row["player"]: row["forfeits"] for row in json.loads(out)["standings"]}
    assert forfeits == {"bot:bots/broken.py": 4, "bot:bots/reader.py": 0, arena[2]: 0}
    assert f'File "{tmp_path / "bots" / "broken.py"}"' in err


def stopping_leaves_nothing_running(dask, here, tmp_path):
    write_bot(tmp_path / "slow.py", "import time\ntime.sleep(1000)")
    slow = ("arena", "bot:slow.py", "bot:slow.py", *SLOW_MACHINE, "--time", 1000)
    endless = ("omok-train", "endless", "--pairs", 100_000, "--from", "near/weights.npz")
    for words, number in (slow, signal.SIGINT), (endless, signal.SIGTERM):
        dask.wait_until_at_rest()
        with command(*words, *dask.flag) as run:
            wait_until(dask.playing)
            run.send_signal(number)
            assert run.wait() and "Traceback" not in run.stderr.read()
    dask.wait_until_at_rest()
    match = ("arena", "bot:bots/reader.py", "bot:bots/broken.py", *SLOW_MACHINE)
    report = json.loads(here(*match, "--sprt-bounds", "-800,800", "--json", *dask.flag)[1])
    assert report["sprt"]["accepted"] == "H1" and report["games"] < 100
    dask.wait_until_at_rest()


def a_worker_is_not_taken_for_the_scheduler(dask):
    worker = next(iter(dask.client.nthreads()))
    with command("arena", "computer:1", "computer:2", "--scheduler", worker) as run:
        assert (run.stderr.read(), run.wait()) == (no_scheduler_at(worker), 1)


def another_parlour_is_refused(dask, here):
    for worker in dask.workers.values():
        worker.kill()
    wait_until(lambda: not dask.client.nthreads())
    other = shutil.copytree(Path(core.__file__).parent, dask.folder / "other" / "core")
    (other / "workers" / "cluster.py").rename(dask.folder / "kept")
    dask.add_worker("other", PYTHONPATH=str(other.parent))
    arena = ("arena", "computer:1", "computer:2", "--games", 1, *dask.flag)
    status, _, err = here(*arena)
    assert status == 1 and "This version of Parlour isn't on tcp://127.0.0.1:" in err
    (other / "workers" / "cluster.py").write_text((dask.folder / "kept").read_text() + "\n")
    status, _, err = here(*arena)
    assert status == 1 and "can't take part. It has Parlour" in err
    dask.workers["other"].kill()


def a_lost_scheduler_is_named(dask):
    with command("arena", "computer:1", "computer:2", *dask.flag) as run:
        assert "Waiting for a worker" in run.stderr.readline()
        dask.client.close()
        dask.scheduler.kill()
        assert run.stderr.read() == f"parlour: Lost the scheduler at {dask.address}.\n"
        assert run.wait() == 1


@pytest.mark.parametrize("address", ["", "8786", "tcp://host", "http://host:80", "host:70000"])
def test_a_bad_address_is_refused(here, address):
    status, _, err = here("omok-train", "run", "--scheduler", address)
    assert status == 2 and "takes tcp://HOST:PORT" in err


def no_scheduler_at(address):
    advice = "A scheduler prints its address after 'Scheduler at'."
    return f"parlour: No Dask scheduler answers at {address}. {advice}\n"


@pytest.mark.parametrize("listens_in_silence", [False, True])
def test_a_scheduler_that_is_not_there_is_named(here, monkeypatch, listens_in_silence):
    monkeypatch.setattr(cluster_module, "CONNECT_SECONDS", 0.1)
    with socket.socket() as other:
        other.bind(("127.0.0.1", 0))
        if listens_in_silence:
            other.listen()
        address = f"127.0.0.1:{other.getsockname()[1]}"
        status, _, err = here("arena", "computer:1", "computer:2", "--scheduler", address)
    assert (status, err) == (1, no_scheduler_at(f"tcp://{address}"))


def test_without_dask_only_the_flag_is_refused(here, monkeypatch, compiled):
    for name in "distributed", "dask", "core.workers.cluster":
        monkeypatch.setitem(sys.modules, name, None)
    arena = ("arena", "--game", "mastermind", "computer:1", "--games", 1)
    assert here(*arena)[0] == 0
    assert 'pip install ".[cluster]"' in here(*arena, "--scheduler", "127.0.0.1:1")[2]

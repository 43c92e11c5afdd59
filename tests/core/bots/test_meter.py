"""A marked bot's time. Bots here count their own processor time, so a busy machine is no matter."""

import asyncio
import os
import subprocess
import sys
from types import SimpleNamespace

import psutil
import pytest

from core.bots import meter
from core.model.players import Bot, Forfeit
from core.system import cores
from tests.support.programs import after, is_gone, wait_until, write_bot

linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells so much")
TOP = """
import os, signal, subprocess, sys, threading, time

def spin(seconds):
    end = time.thread_time() + seconds
    while time.thread_time() < end: pass

def in_a_child(seconds, orphan=False):
    ended, held = os.pipe()
    if not os.fork():
        if not (orphan and os.fork()): spin(seconds)
        os._exit(0)
    os.close(held), os.read(ended, 1), os.close(ended)
"""


@pytest.fixture
def marked(tmp_path, seat):
    def marked(body, seconds=0.1, top="", **more):
        path = write_bot(tmp_path / "ada.py", f"{body}\nreturn '1,1'", TOP + top)
        return seat(Bot(path), seconds, core=cores()[0], **more)

    return marked


async def detail_of(agent):
    with pytest.raises(Forfeit) as lost:
        await agent.choose(after())
    return lost.value.detail


@linux
@pytest.mark.parametrize(
    "body",
    [
        "(other := threading.Thread(target=spin, args=[0.3])).start(); other.join()",
        "for _ in range(30): in_a_child(0.01); os.wait()",
        "for _ in range(30): in_a_child(0.01, orphan=True)",
        "signal.signal(signal.SIGCHLD, signal.SIG_IGN)\nfor _ in range(30): in_a_child(0.01)",
        "sum(range(10**15))",
    ],
)
async def test_all_of_its_threads_and_processes_count(marked, body):
    assert await detail_of(marked(body)) == "ada took more than 0.1 s to move"


async def test_a_bot_may_sleep_past_its_time_but_not_three_times_as_long(marked):
    assert await marked("time.sleep(0.7)", 0.5).choose(after()) == "1,1"
    with pytest.raises(Forfeit, match=r"more than 0\.3 s to move, by the clock") as lost:
        await marked("time.sleep(600)").choose(after())
    assert "time.sleep(600)" in lost.value.trace


@linux
async def test_waiting_for_a_core_costs_nothing(marked):
    # The rival has six times the bot's share of the core.
    agent = marked("os.nice(8); spin(0.15)", 0.15)
    await agent.get_ready(after())
    rival = await asyncio.create_subprocess_exec(sys.executable, "-c", "while True: pass")
    try:
        os.sched_setaffinity(rival.pid, cores()[:1])
        assert await agent.choose(after()) == "1,1"
    finally:
        rival.kill()
        await rival.wait()
    assert agent.latest.processor >= 0.15


def test_a_machine_that_slept_costs_next_to_nothing(monkeypatch):
    monkeypatch.setattr(meter, "time", SimpleNamespace(monotonic=iter([0, 3600, 3600]).__next__))
    idle = meter.TimeMeter(SimpleNamespace(processor_seconds=lambda: 0, wants_a_core=lambda: False))
    idle.start()
    idle.look()
    assert idle.usage == (0, 0.1)


@linux
async def test_it_has_one_core_and_cannot_take_more(marked, printed):
    body = "os.sched_setaffinity(0, range(64)); print(*os.sched_getaffinity(0))"
    await marked(body).choose(after())
    assert printed == [str(cores()[0])]


@pytest.mark.posix
async def test_between_moves_it_is_stopped_and_pays_for_waking(marked, printed):
    top = "threading.Thread(target=lambda: os.read(os.open('go', 0), 1) and spin(600)).start()"
    agent = marked("print(os.getpid(), os.getcwd())", 0.2, f"os.mkfifo('go'); {top}")
    await agent.choose(after())
    pid, folder = printed[0].split(maxsplit=1)
    process = psutil.Process(int(pid))
    wait_until(lambda: process.status() == psutil.STATUS_STOPPED)
    before = process.cpu_times().user + process.cpu_times().system
    process.resume()
    go = os.open(f"{folder}/go", os.O_WRONLY)
    os.write(go, b"!")
    os.close(go)
    await asyncio.to_thread(wait_until, lambda: sum(process.cpu_times()[:2]) > before + 0.4)
    assert await detail_of(agent) == "ada took more than 0.2 s to move"


HOLDS_A_STOPPED_GROUP = """
import subprocess, sys, time
from core.system import ProcessGroup
group = ProcessGroup()
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.PIPE, **group.options)
child.stdout.readline()
group.pause()
print(child.pid, flush=True)
time.sleep(600)
"""


@pytest.mark.posix
def test_a_stopped_bot_does_not_outlive_a_killed_parent():
    deaf = (
        "import signal, time; signal.signal(1, signal.SIG_IGN); print(flush=True); time.sleep(99)"
    )
    command = [sys.executable, "-c", HOLDS_A_STOPPED_GROUP, sys.executable, "-c", deaf]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as parent:
        pid = int(parent.stdout.readline())
        parent.kill()
    wait_until(lambda: is_gone(pid))


@linux
@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("for n in range(2500): open(str(n), 'w').close()\ntime.sleep(99)", "2,000 files"),
        (
            "files = [tempfile.TemporaryFile() for _ in range(5)]\n"
            "for file in files: file.truncate(60 << 20)\ntime.sleep(99)",
            "256 MB on the disk",
        ),
        ("with mmap.mmap(-1, 200 << 20, mmap.MAP_SHARED | mmap.MAP_POPULATE): pass", "64 MB of"),
        (
            "sleeper = [sys.executable, '-S', '-c', 'import os, time; [os.fork() for _ in range(5)]"
            "; time.sleep(99)']\n"
            "os.fork() or (os.fork() and os._exit(0)) or os.execve(sys.executable, sleeper, {})\n"
            "time.sleep(99)",
            "16 processes",
        ),
    ],
)
async def test_no_limit_is_escaped_by_hiding_or_by_being_quick(marked, body, words):
    assert words in await detail_of(marked(body, 60, "import mmap, tempfile", megabytes=64))

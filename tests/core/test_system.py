import os
import subprocess
import sys
from pathlib import Path

import pytest

from core.system import ProcessGroup, free_memory, is_terminal, kill_tree, processor, usable_cores
from tests.support.programs import is_gone, wait_until


def test_a_container_limits_the_free_memory(tmp_path, monkeypatch):
    (tmp_path / "own").write_text("0::/\n")
    (tmp_path / "memory.max").write_text("5000\n")
    (tmp_path / "memory.stat").write_text("anon 2000\nfile 2500\n")
    monkeypatch.setattr("core.system._OWN_CONTROL_GROUP", tmp_path / "own")
    monkeypatch.setattr("core.system._CONTROL_GROUPS", tmp_path)
    assert free_memory() == 3000


@pytest.mark.skipif(sys.platform != "linux", reason="sets an affinity mask")
def test_usable_cores_are_those_of_the_affinity_mask():
    mask = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(mask)})
    try:
        assert usable_cores() == 1
    finally:
        os.sched_setaffinity(0, mask)


@pytest.mark.skipif(sys.platform != "linux", reason="reads control groups")
@pytest.mark.parametrize(("quota", "cores"), [("max", 64), ("250000", 3), ("20000", 1)])
def test_a_quota_on_a_control_group_above_ours_limits_them_too(tmp_path, monkeypatch, quota, cores):
    (tmp_path / "own").write_text("1:cpu:/\n0::/games.slice/parlour.service\n")
    (tmp_path / "games.slice").mkdir()
    (tmp_path / "games.slice/cpu.max").write_text(f"{quota} 100000\n")
    monkeypatch.setattr("core.system._OWN_CONTROL_GROUP", tmp_path / "own")
    monkeypatch.setattr("core.system._CONTROL_GROUPS", tmp_path)
    monkeypatch.setattr("os.sched_getaffinity", lambda _: range(64))
    assert usable_cores() == cores


@pytest.mark.skipif(sys.platform != "linux", reason="sets an affinity mask")
def test_on_one_core_no_more_are_asked_for():
    program = (
        "import os; os.sched_setaffinity(0, {min(os.sched_getaffinity(0))}); "
        "os.cpu_count = lambda: 64; "
        "from core.games.chomp.engine.tablebase import CORES; "
        "from core.system import usable_cores; assert CORES == usable_cores() == 1"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


def test_the_processor_is_named_the_same_each_time():
    assert processor() == processor() != ""


PARENT = """
import subprocess, sys
sys.stdin.read()
sleeper = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
print(sleeper.pid, flush=True)
sleeper.wait()
"""


@pytest.mark.parametrize("how", ["tree", "group"])
def test_a_process_is_killed_with_what_it_started(how):
    group, pipes = ProcessGroup(), {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", PARENT], **pipes, **group.options) as parent:
        group.adopt(parent.pid)
        parent.stdin.close()
        sleeper = int(parent.stdout.readline())
        kill_tree(parent.pid) if how == "tree" else group.kill()
    wait_until(lambda: is_gone(sleeper))
    group.kill()


def test_the_null_device_is_no_terminal():
    with Path(os.devnull).open("rb") as null:
        assert not is_terminal(null.fileno())

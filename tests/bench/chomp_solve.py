"""Solving Chomp from nothing, against a plain sieve in C. The aim is at most half its time.

Also the peak memory of the whole `parlour solve chomp` process on 12x24, against 300 MB.
"""

import os
import re
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from core.games.chomp.reasoning.sizes import Box
from core.games.chomp.spec import CHOMP
from core.workers.thinking import Control

BASELINE = Path(__file__).parents[3] / "shared" / "baselines" / "chomp_sieve.c"
BOXES = [Box(10, 20), Box(13, 16), Box(15, 15)]
RUNS = 3


def processor_seconds():
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def best_of(job, *arguments):
    """The job's result, its least processor time and its least time on the clock."""
    times = []
    for _ in range(RUNS):
        processor, clock = processor_seconds(), time.perf_counter()
        result = job(*arguments)
        times.append((processor_seconds() - processor, time.perf_counter() - clock))
    return result, *map(min, zip(*times, strict=True))


def compare(program):
    engine = CHOMP.engine.load()
    print(f"{'':6}{'C':>8}{'one core, CPU time':>22}{'all cores, clock time':>24}")
    for box in BOXES:
        said, theirs, their_clock = best_of(subprocess.check_output, [program, *map(str, box)])
        _, ours, _ = best_of(engine.tablebase.build, box, Control(), 1)
        tablebase, _, our_clock = best_of(engine.tablebase.build, box, Control())
        assert len(tablebase.lost) == int(re.search(rb"losing=(\d+)", said)[1])
        print(
            f"{box!s:6}{theirs:7.2f}s{ours:13.3f}s {ours / theirs:6.2f}x"
            f"{our_clock:15.3f}s {our_clock / their_clock:6.2f}x"
        )


def measure_memory():
    parlour = [sys.executable, "-c", "from tui.cli import main; main()"]
    words = ["solve", "chomp", "--rows", "12", "--cols", "24", "--fresh"]
    began = time.perf_counter()
    _, status, usage = os.wait4(subprocess.Popen([*parlour, *words]).pid, 0)
    assert status == 0
    seconds, megabytes = time.perf_counter() - began, usage.ru_maxrss * 1024 / 1e6
    print(f"12x24: {seconds:.1f} s, {megabytes:.0f} MB, {megabytes / 300:.2f}x the limit")


if __name__ == "__main__":
    measure_memory()  # First, since a child's peak starts from its parent's.
    if BASELINE.exists() and shutil.which("gcc"):
        with tempfile.TemporaryDirectory() as folder:
            subprocess.run(["gcc", "-O2", "-o", f"{folder}/sieve", BASELINE], check=True)
            compare(f"{folder}/sieve")
    else:
        print("Skipped the comparison: it needs gcc and the C baseline from the outside data.")

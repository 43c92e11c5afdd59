"""Times a program on a terminal from outside: by the clock, and by its processor time."""

import os
import re
import select
import sys
import time
from statistics import median
from typing import NamedTuple

import psutil

_QUIET_SECONDS = 0.08
_BUSY_SECONDS = 1.5
"""A screen that goes on changing, as an engine's lines do, is watched for this long."""
_PATIENCE_SECONDS = 30


class Cost(NamedTuple):
    wall: float
    processor: float

    def __sub__(self, other):
        return Cost(self.wall - other.wall, self.processor - other.processor)

    def __truediv__(self, other):
        return Cost(self.wall / other.wall, self.processor / other.processor)


def typical(costs):
    return Cost(*map(median, zip(*costs, strict=True)))


def reading(pid):
    """The clock, and the time of all the process's threads. Its workers aren't counted."""
    if sys.platform == "linux":  # What clock_getcpuclockid gives. psutil counts in steps of 10 ms.
        return Cost(time.perf_counter(), time.clock_gettime(~pid << 3 | 2))
    return Cost(time.perf_counter(), sum(psutil.Process(pid).cpu_times()[:2]))


def shows(terminal, sign):
    return re.search(sign, terminal.text)


def watch(terminal, pid, sign=""):
    """The reading when the pattern `sign` was painted. With no sign, at the last paint."""
    return watch_for_each(terminal, pid, [sign])[0]


def watch_for_each(terminal, pid, signs):
    """The screen is read only once the program rests, so that reading takes none of the time."""
    painted, give_up = {}, time.monotonic() + _PATIENCE_SECONDS
    while missing := [sign for sign in signs if sign not in painted]:
        assert time.monotonic() < give_up, f"Never saw {missing}. The screen:\n{terminal.text}"
        for data, when in _until_it_rests(terminal, pid):
            terminal.take(data)
            for sign in missing:
                if not sign or (sign not in painted and shows(terminal, sign)):
                    painted[sign] = when
    return [painted[sign] for sign in signs]


def rest(terminal, pid):
    for data, _ in _until_it_rests(terminal, pid):
        terminal.take(data)


def _until_it_rests(terminal, pid):
    """Each piece of output, with the reading when it came."""
    pieces, process, stop = [], psutil.Process(pid), time.monotonic() + _BUSY_SECONDS
    while time.monotonic() < stop:
        before = reading(pid)
        if select.select([terminal.master], [], [], _QUIET_SECONDS)[0]:
            pieces.append((os.read(terminal.master, 1 << 16), reading(pid)))
        elif (reading(pid) - before).processor < 0.002 and process.status() != "running":
            break
    return pieces


def press(terminal, pid, keys, sign=""):
    """The cost from `keys` to their paint."""
    return press_for_each(terminal, pid, keys, [sign])[0]


def press_for_each(terminal, pid, keys, signs):
    for sign in filter(None, signs):
        assert not shows(terminal, sign), f"{sign!r} is there already:\n{terminal.text}"
    began = reading(pid)
    terminal.press(*keys.split())
    return [when - began for when in watch_for_each(terminal, pid, signs)]

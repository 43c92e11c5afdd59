"""A bot's processes: the first, and all that it has started, wherever they have gone."""

import os
from collections.abc import Callable
from contextlib import suppress

import psutil

from core.system import is_runnable, keep_to_core, processor_seconds

_SWEEPS = 50
_TAG = "PARLOUR_BOT"


class Family:
    """Make it before the bot starts, start the bot with its `environment`, and `adopt` the bot.

    A confined bot's processes can't leave their group. Any other's are also known by their parent,
    or by a tag in the environment, which they inherit.
    """

    def __init__(self, *, tagged: bool) -> None:
        self.environment = {_TAG: os.urandom(8).hex()} if tagged else {}
        self._strangers = set(psutil.pids())
        self._is_in_group: Callable[[int], bool] = lambda pid: False
        self._members: dict[int, psutil.Process] = {}
        self._seconds: dict[int, float] = {}
        """Each member's processor time, when it was last seen."""
        self._departed_seconds = 0.0

    def adopt(self, pid: int, is_in_group: Callable[[int], bool]) -> None:
        self._is_in_group = is_in_group
        with suppress(psutil.Error):
            self._members[pid] = psutil.Process(pid)

    def living(self) -> list[psutil.Process]:
        return list(filter(_is_alive, self._present()))

    def processor_seconds(self) -> float:
        """Of every thread and process so far, including those that have ended."""
        waited_for = 0.0
        # Parents come first, so a child that ends meanwhile isn't counted twice.
        for process in self._present():
            with suppress(psutil.Error, OSError):
                own, childrens = processor_seconds(process.pid)
                self._seconds[process.pid] = own
                waited_for += childrens
        # Two counts of the same processes. Each can miss some, and neither is ever too high.
        return sum(self._seconds.values()) + max(waited_for, self._departed_seconds)

    def wants_a_core(self) -> bool:
        return any(map(is_runnable, self._members))

    def keep_to(self, core: int) -> None:
        for process in self._present():
            keep_to_core(process.pid, core)

    def end_all(self) -> None:
        # A process may be starting another just as it is killed, so look again until none is left.
        for _ in range(_SWEEPS):
            if not (living := self.living()):
                return
            for process in living:
                with suppress(psutil.Error):
                    process.kill()
                self._strangers.add(self._members.pop(process.pid).pid)

    def _present(self) -> list[psutil.Process]:
        """With those that have ended and not been waited for, whose time can still be read."""
        present = set(psutil.pids())
        self._strangers &= present  # A number that has been given up can come back as the bot's.
        for pid in self._members.keys() - present:
            del self._members[pid]
            self._departed_seconds += self._seconds.pop(pid, 0)
        for pid in sorted(present - self._strangers - self._members.keys()):
            self._identify(pid)
        return list(self._members.values())

    def _identify(self, pid: int) -> None:
        try:
            process = psutil.Process(pid)
            if self._is_in_group(pid) or process.ppid() in self._members:
                self._members[pid] = process
            elif not self.environment:
                self._strangers.add(pid)
            elif (environment := process.environ()).get(_TAG) == self.environment[_TAG]:
                self._members[pid] = process
            elif environment:  # It is empty for a moment while a program starts.
                self._strangers.add(pid)
        except psutil.Error:
            self._strangers.add(pid)


def _is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False

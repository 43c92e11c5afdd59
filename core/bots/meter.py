"""Measures a bot's time from outside, so that neither its word nor a busy machine counts."""

import time
from typing import NamedTuple

from core.bots.family import Family
from core.system import CAN_KEEP_TO_A_CORE

MARKING_SECONDS = 1.0
"""For a move, unless the teacher says otherwise."""
GRACE_SECONDS = 0.1
CLOCK_FACTOR = 3
LOOK_SECONDS = 0.05


class Usage(NamedTuple):
    processor: float = 0.0
    asleep: float = 0.0

    @property
    def clock(self) -> float:
        """What a clock would show if the bot had a core to itself."""
        return self.processor + self.asleep

    def exceeds_processor(self, seconds: float) -> bool:
        return self.processor > seconds + GRACE_SECONDS

    def exceeds(self, seconds: float) -> bool:
        is_slow = self.clock > CLOCK_FACTOR * seconds + GRACE_SECONDS
        return is_slow or self.exceeds_processor(seconds)


class TimeMeter:
    """Call `start` as a question goes out, `look` every LOOK_SECONDS, and `stop` at the answer.

    Whatever the bot uses between a `stop` and a `start` is charged to the next question, so it
    gains nothing by finding a way to run on its opponent's time.
    """

    def __init__(self, family: Family) -> None:
        self._family = family
        self._settled = self._began = self._looked = 0.0
        self.usage = Usage()
        """For the latest question."""

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._began

    def start(self) -> None:
        self._settled += self.usage.processor
        self._began = self._looked = time.monotonic()
        self.usage = Usage()

    def look(self) -> None:
        """A bot that is waiting for a core isn't asleep, however long that takes."""
        now, processor = time.monotonic(), self._processor()
        # A longer gap means that we were held up ourselves, or that the whole machine slept.
        passed = min(now - self._looked, 2 * LOOK_SECONDS)
        unused = max(0, passed - (processor - self.usage.processor))
        asleep = self.usage.asleep + (0 if self._family.wants_a_core() else unused)
        self._looked, self.usage = now, Usage(processor, asleep)

    def stop(self) -> None:
        self.usage = Usage(self._processor(), self.usage.asleep)

    def _processor(self) -> float:
        used = max(self.usage.processor, self._family.processor_seconds() - self._settled)
        if CAN_KEEP_TO_A_CORE:
            return used
        # Java's compiler, on other cores, mustn't make a bot late that has kept to the clock.
        self._settled += max(0, used - (elapsed := self.elapsed))
        return min(used, elapsed)

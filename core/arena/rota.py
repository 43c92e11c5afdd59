"""Takes each bot through its games and positions, until it has been too late or too slow.

Where a bot stops follows from its results in their fixed order. So it is the same however many
referees share the work, and whether or not the run was interrupted.
"""

import asyncio
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Coroutine, Iterator, Mapping, Sequence
from functools import partial
from itertools import zip_longest
from statistics import fmean
from typing import NamedTuple

from core.arena.entrants import Entrant
from core.arena.pairing import Answer, Fault, Pairing, PlayedGame
from core.arena.referee import Referee, RefereePool, ruling
from core.bots.retry import earlier_turns

MOST_LATE = 5
NOT_ASKED = "was late five times running, and wasn't asked again"
NOT_REACHED = "had used up the time that one bot may have in all"

OVERTIME = 1 / 12
"""Of its allowance, for a bot to end a game that it has begun."""

_WAIT_SECONDS = 0.02
_LOOK_SECONDS = 1.0

Done = PlayedGame | Answer
Do = Callable[[Pairing, Referee], Coroutine[None, None, Done]]


class Conduct(NamedTuple):
    """How a bot kept time in one game or position."""

    seconds: float = 0
    was_late: bool = False
    was_in_time: bool = False
    """With some move before the late one."""


class Stop(NamedTuple):
    after: int
    """How many of its pairings count."""
    for_lateness: bool = False


class _Queue:
    """One bot's pairings."""

    def __init__(self, bot: Entrant, pairings: Sequence[Pairing], allowance: float) -> None:
        self.bot, self.pairings, self.allowance = bot, pairings, allowance
        self.conduct: dict[Pairing, Conduct] = {}
        self.so_far: dict[Pairing, float] = {}
        """Its seconds in those that are under way, or were abandoned."""

    def note(self, pairing: Pairing, done: Done) -> None:
        if isinstance(done, Answer):
            self.conduct[pairing] = Conduct(done.seconds, _is_late(done.fault))
            return
        seat = pairing.entrants.index(self.bot)
        was_late = _is_late(done.faults.get(seat))
        was_in_time = was_late and bool(earlier_turns(done.match(), pairing.start.played_from))
        self.conduct[pairing] = Conduct(done.seconds.get(seat, 0), was_late, was_in_time)

    def stop(self, *, at_worst: bool = False) -> Stop:
        """By what is known so far, or `at_worst`, if it is late in all that isn't."""
        spent, running = 0.0, 0
        for index, pairing in enumerate(self.pairings):
            if running == MOST_LATE or spent >= self.allowance:
                return Stop(index, running == MOST_LATE)
            unknown = Conduct(self.so_far.get(pairing, 0), at_worst)
            seconds, was_late, was_in_time = self.conduct.get(pairing, unknown)
            spent += seconds
            if index and spent > self.allowance * (1 + OVERTIME):  # A mark needs one result.
                return Stop(index)
            running = 1 if was_in_time else running + 1 if was_late else 0
        return Stop(len(self.pairings), running == MOST_LATE)

    def left(self) -> list[Pairing]:
        return [each for each in self.pairings[: self.stop().after] if each not in self.conduct]


class _Forecast:
    """Each bot is expected to go on at its own pace, or until that is known, at the class's."""

    def __init__(self, queues: Sequence[_Queue]) -> None:
        self._left = {each: Counter(it.is_question for it in each.left()) for each in queues}
        self._share = dict.fromkeys(queues, 1.0)
        """How much of what is left a bot will get to, within its allowance."""
        self._seconds: dict[tuple[_Queue | None, bool], float] = defaultdict(float)
        self._count: Counter[tuple[_Queue | None, bool]] = Counter()

    @property
    def steps_left(self) -> int:
        return sum(left.total() for left in self._left.values())

    @property
    def fraction(self) -> float:
        """Of the time that it will all take."""
        spent = self._seconds[None, False] + self._seconds[None, True]
        left = sum(
            count * self._share[queue] * self._pace(queue, kind)
            for queue, kinds in self._left.items()
            for kind, count in kinds.items()
        )
        return spent / (spent + left) if left else 1

    def note(self, queue: _Queue, pairing: Pairing, seconds: float) -> None:
        for key in (queue, pairing.is_question), (None, pairing.is_question):
            self._seconds[key] += seconds
            self._count[key] += 1
        left, own = queue.left(), [each.seconds for each in list(queue.conduct.values())]
        self._left[queue] = Counter(each.is_question for each in left)
        if wanted := fmean(own or [0]) * len(left):
            self._share[queue] = min(1, max(0, queue.allowance - sum(own)) / wanted)

    def _pace(self, queue: _Queue, kind: bool) -> float:
        key = (queue, kind) if self._count[queue, kind] else (None, kind)
        return self._seconds[key] / max(1, self._count[key])


class Rota:
    def __init__(
        self,
        pairings: Mapping[Entrant, Sequence[Pairing]],
        kept: Mapping[Pairing, Done],
        allowance: float,
    ) -> None:
        """A bot begins nothing more once its own time has added up to `allowance` seconds.

        What it hasn't ended in its overtime is abandoned.
        """
        self._queues = {bot: _Queue(bot, each, allowance) for bot, each in pairings.items()}
        for queue in self._queues.values():
            for pairing in filter(kept.__contains__, queue.pairings):
                queue.note(pairing, kept[pairing])

    def has_work_for(self, bot: Entrant) -> bool:
        return bool(self._queues[bot].left())

    def stop_of(self, bot: Entrant) -> Stop:
        return self._queues[bot].stop()

    def run(
        self,
        bots: Sequence[Entrant],
        do: Do,
        referees: RefereePool,
    ) -> Iterator[tuple[int, float]]:
        """After each game or position: how many are left, and the fraction of the time gone."""
        queues = [self._queues[bot] for bot in bots]
        forecast = _Forecast(queues)
        turns = ([partial(_take, queue, each, do) for each in queue.left()] for queue in queues)
        # Going round the class shows early on how slow each bot is.
        for taken in referees.each(job for jobs in zip_longest(*turns) for job in jobs if job):
            if taken:
                forecast.note(*taken)
                yield forecast.steps_left, forecast.fraction


async def _take(
    queue: _Queue,
    pairing: Pairing,
    do: Do,
    referee: Referee,
) -> tuple[_Queue, Pairing, float] | None:
    """With the seconds that it took, or None if the bot has stopped by then."""
    index = queue.pairings.index(pairing)
    while queue.stop(at_worst=True).after <= index:
        if queue.stop().after <= index:
            return None
        await asyncio.sleep(_WAIT_SECONDS)  # That depends on what other referees are doing.
    await referee.warm_up(pairing)
    began = time.monotonic()
    doing = asyncio.create_task(do(pairing, referee))
    try:
        while not (await asyncio.wait([doing], timeout=_LOOK_SECONDS))[0]:
            queue.so_far[pairing] = referee.seconds_of(queue.bot)
            if queue.stop().after <= index:
                break
        else:
            queue.note(pairing, doing.result())
    finally:
        doing.cancel()
        await asyncio.wait([doing])
    return queue, pairing, time.monotonic() - began


def spread(*kinds: Sequence[Pairing]) -> list[Pairing]:
    """An order in which any first part has its share of each kind, opponent and theme.

    The two games of an opening stay together.
    """
    place = {
        pairing: index / len(kind)
        for kind in kinds
        for index, pairing in enumerate(sorted(kind, key=round_of))
    }
    return sorted(place, key=place.__getitem__)


def round_of(pairing: Pairing) -> int:
    """From 0. A round has one opening against each opponent, or two positions of each theme."""
    return (pairing.number - 1) // 2


def not_asked(bot: Entrant, why: str = NOT_ASKED) -> Fault:
    return Fault("timeout", f"{bot.player.name} {why}", "", phrase=why)


def was_asked(fault: Fault | None) -> bool:
    return fault is None or fault.phrase not in (NOT_ASKED, NOT_REACHED)


def walkover(pairing: Pairing, absent: Collection[Entrant], why: str = NOT_ASKED) -> PlayedGame:
    """A game that isn't played, as one of its bots isn't asked any more, or both aren't."""
    faults = {
        seat: not_asked(bot, why) for seat, bot in enumerate(pairing.entrants) if bot in absent
    }
    start = pairing.start
    return PlayedGame(pairing, start.moves[start.setup_length :], ruling(faults), faults)


def _is_late(fault: Fault | None) -> bool:
    return fault is not None and fault.reason == "timeout"

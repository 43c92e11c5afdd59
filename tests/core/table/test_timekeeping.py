"""A table's clocks, on a time that moves only when the test says so."""

import asyncio
from types import SimpleNamespace

import pytest

from core.games.omok.rules import Omok
from core.model.match import Match
from core.model.record import Record
from core.storage.store import HOME, Slot
from core.table.clock import TimeControl
from core.table.place import Place
from core.table.table import Table


class Time:
    def __init__(self):
        self.now, self.timers = 0, []

    def call_later(self, seconds, callback):
        timer = SimpleNamespace(due=self.now + seconds, callback=callback)
        timer.cancel = lambda: self.timers.remove(timer)
        self.timers.append(timer)
        return timer

    def passes(self, seconds):
        """With an idle event loop, whose timers all fire when they are due."""
        end = self.now + seconds
        while self.timers and self.timers[0].due <= end:
            timer = self.timers.pop(0)
            self.now = max(self.now, timer.due)
            timer.callback()
        self.now = end


@pytest.fixture
def time(monkeypatch):
    time = Time()
    for module in ("clock", "table"):
        monkeypatch.setattr(
            f"core.table.{module}.time", SimpleNamespace(monotonic=lambda: time.now)
        )
    loop = SimpleNamespace(get_running_loop=lambda: time)
    monkeypatch.setattr("core.table.clock.asyncio", loop)
    return time


def new_game():
    return TimeControl(3, 30).timed(Record(Match.start(Omok()), ("Ada", "Bo"))), Slot({HOME: None})


def sit(store, record, slot):
    table = Table(record, store, slot, by_agreement=True)
    return Place(table, [0]), Place(table, [1])


async def play(place, move):
    assert await place.play(move, place.snapshot.revision)


def clocks(place, time):
    return pytest.approx([place.table.clock.left(seat, time.now) for seat in (0, 1)])


@pytest.mark.parametrize("restart", [False, True])
@pytest.mark.parametrize("answered", [False, True])
async def test_a_takeback_restores_both_clocks(store, time, restart, answered):
    ada, bo = sit(store, *new_game())
    for place, seconds, move in ((ada, 3, "8,8"), (bo, 5, "9,9"), (ada, 7, "7,7")):
        time.passes(seconds)
        await play(place, move)
    time.passes(10)
    if answered:
        await play(bo, "6,6")
    if restart:
        await ada.table.save()
        await ada.table.close()
        ada, bo = sit(store, *store.latest_unfinished(HOME).open())
    await ada.undo()
    await bo.undo()
    assert clocks(ada, time) == [200, 205]
    await ada.undo()
    await bo.undo()
    time.passes(1)
    assert clocks(ada, time) == [176, 180]


async def test_redo_returns_to_the_clocks_that_undo_left(store, time):
    record, slot = new_game()
    both = Place(Table(record, store, slot), [0, 1])
    time.passes(3)
    await play(both, "8,8")
    time.passes(10)
    await both.undo()
    assert clocks(both, time) == [177, 180]
    await both.redo()
    assert clocks(both, time) == [207, 170]


async def test_undoing_a_loss_on_time_leaves_time_to_move(store, time):
    record, slot = new_game()
    both = Place(Table(record, store, slot), [0, 1])
    await play(both, "8,8")
    time.passes(180.2)
    assert (await both.until(lambda seen: seen.outcome)).outcome.reason == "timeout"
    await both.undo()
    assert clocks(both, time) == [210, 180]


async def test_a_slow_disk_is_on_nobodys_clock(store, time, monkeypatch):
    async def slowly(*arguments, save=store.save_soon):
        time.passes(500)
        ada.table.publish()
        return await save(*arguments)

    ada, bo = sit(store, *new_game())
    monkeypatch.setattr(store, "save_soon", slowly)
    await play(ada, "8,8")
    await asyncio.gather(ada.keep_pencil([]), ada.table.save(), play(bo, "9,9"))
    time.passes(1)
    assert clocks(ada, time) == [209, 210]


@pytest.mark.parametrize("timers_run_first", [False, True])
async def test_nor_is_a_busy_event_loop(store, time, timers_run_first):
    ada, _ = sit(store, *new_game())
    time.now += 500
    if timers_run_first:
        time.passes(0)
    await play(ada, "8,8")
    assert ada.snapshot.outcome is None and clocks(ada, time) == [209.9, 180]

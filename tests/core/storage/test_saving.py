"""A move is on the disk before it is shown, and nothing but the disk delays it."""

import asyncio
import datetime
import re
import shutil
import subprocess
import threading

import pytest

from core.games.mastermind.daily_code import DAILY_CODE
from core.games.omok.rules import Omok
from core.model.match import Match
from core.model.players import Computer, Person
from core.model.record import Record
from core.storage.store import HOME, Slot
from core.table.daily import DailyTable
from core.table.place import Place
from core.table.table import Table
from tests.support.stores import home_store
from tests.support.terminal import PARLOUR

GAME = Record(Match.start(Omok(), 0), ("Ada", "Bo"))


def test_the_system_sees_each_move_synced_before_it_is_shown(home):
    """By strace, which knows nothing of how Parlour saves."""
    if not shutil.which("strace") or subprocess.run(["strace", "-o/dev/null", "true"]).returncode:
        pytest.skip("needs strace")
    moves = ["11,12", "12,13", "13,14"]
    trace = ["strace", "-fy", "-s5000", "-etrace=write,pwrite64,fsync,fdatasync", f"-o{home}/calls"]
    game = [PARLOUR, "omok", "--black", "Ada", "--white", "Bo"]
    subprocess.run([*trace, *game], input="\n".join(moves), text=True, capture_output=True)
    calls = (home / "calls").read_text().splitlines()

    def first(pattern, start=0):
        return next(at for at in range(start, len(calls)) if re.search(pattern, calls[at]))

    for move in moves:
        written = first(rf"pwrite64\(\d+<.*parlour\.db-wal>.*{move}")
        synced = first(r"sync\(\d+<.*parlour\.db-wal>\) += 0|sync resumed>\) += 0", written)
        assert written < synced < first(rf"write\(1<.*{move}")


def test_a_mac_is_asked_for_a_full_sync(store):
    assert store.database.run(lambda db: db.execute("PRAGMA fullfsync").fetchone(), writes=True)[0]


async def test_moves_that_wait_for_the_disk_share_one_commit(store):
    statements, busy, free = [], threading.Event(), threading.Event()

    def slow_disk(statement):
        statements.append(statement)
        if statement == "COMMIT":
            busy.set()
            free.wait(60)

    store.database._writer.set_trace_callback(slow_disk)
    saves = [asyncio.create_task(store.save_soon(Slot({HOME: 0}), GAME))]
    await asyncio.to_thread(busy.wait, 60)
    saves += [asyncio.create_task(store.save_soon(Slot({HOME: 0}), GAME)) for _ in range(20)]
    await asyncio.sleep(0)
    assert not any(save.done() for save in saves)
    free.set()
    assert await asyncio.gather(*saves) == [""] * 21
    assert (statements.count("COMMIT"), store.count(HOME)) == (2, 21)


def ordinary_game(store):
    return Table(GAME, store, Slot({HOME: None})), "8,8"


def daily_code(store):
    record, _ = DAILY_CODE.open(store, HOME, datetime.date(2027, 1, 4), (Person("A"), Computer(1)))
    return DailyTable(record, store, Slot({HOME: 0}), DAILY_CODE, HOME), "ivig"


@pytest.mark.parametrize("game", [ordinary_game, daily_code])
async def test_a_move_is_played_in_the_middle_of_a_long_reading(store, game):
    home_store(None, 50)
    table, move = game(store)
    begun, played = threading.Event(), threading.Event()

    def read_slowly(connection):
        rows = connection.execute("SELECT document FROM games")
        next(rows)
        begun.set()
        in_time = played.wait(60)
        played.set()
        return in_time

    readings = [asyncio.create_task(store.soon(store.database.run, read_slowly)) for _ in range(10)]
    await asyncio.to_thread(begun.wait, 60)
    place = Place(table, [0, 1])
    await place.play(move, place.snapshot.revision)
    assert len(place.snapshot.moves) == 1 and not place.snapshot.unsaved
    played.set()
    assert all(await asyncio.gather(*readings))


async def test_a_reading_sees_the_saves_that_were_asked_for_before_it(store):
    saving = asyncio.create_task(store.save_soon(Slot({HOME: 0}), GAME))
    await asyncio.sleep(0)
    assert await store.soon(store.count, HOME) == 1
    await saving

import errno
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from core.games.chomp.engine import cache, solver, tablebase, think
from core.games.chomp.engine.cache import TablebaseCache
from core.games.chomp.reasoning.sizes import USUAL_BOX, Box
from core.games.chomp.rules import Chomp
from core.workers.thinking import Control, Limit, Value

BOX = Box(11, 11)


@pytest.fixture(autouse=True)
def builds(tmp_path, monkeypatch):
    """The boxes that had to be built, starting from an empty cache."""
    built = []

    def build(box, control, threads):
        built.append(box)
        return tablebase.build(box, control, threads)

    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr(cache, "build", build)
    return built


def fetch_and_check(box=BOX, **options):
    found = TablebaseCache(**options).fetch(box, Control())
    assert found.is_p_position((11, *[1] * 10))
    assert found.is_p_position((11,) * 11) is False


def test_a_stored_tablebase_serves_the_next_process_and_smaller_cookies(builds):
    fetch_and_check(Box(11, 12))
    fetch_and_check(Box(11, 12))
    fetch_and_check(BOX)
    assert builds == [Box(11, 12)]


def test_fresh_neither_reads_nor_writes(builds):
    fetch_and_check(on_disk=False)
    assert not cache.path_of(BOX).exists()
    fetch_and_check()
    fetch_and_check(on_disk=False)
    assert builds == [BOX] * 3


DAMAGE = {
    "empty": lambda data: b"",
    "cut short": lambda data: data[: len(data) // 2 + 1],
    "grown": lambda data: data + bytes(8),
    "zeroed": lambda data: bytes(len(data)),
    "one bit early": lambda data: data[:99] + bytes([data[99] ^ 1]) + data[100:],
    "one bit late": lambda data: data[:-4] + bytes([data[-4] ^ 1]) + data[-3:],
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_tablebase_is_rebuilt_and_stored_again(builds, damage):
    fetch_and_check()
    path = cache.path_of(BOX)
    path.write_bytes(DAMAGE[damage](path.read_bytes()))
    fetch_and_check()
    fetch_and_check()
    assert builds == [BOX] * 2


@pytest.mark.parametrize("name", [Box(11, 12), Box(1, 1), Box(99, 99)], ids=str)
def test_a_tablebase_under_the_wrong_name_is_not_believed(builds, name):
    fetch_and_check()
    cache.path_of(BOX).rename(cache.path_of(name))
    fetch_and_check()
    assert builds == [BOX] * 2


def test_several_at_once_build_it_only_once(builds):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(fetch_and_check, [BOX] * 4))
    assert builds == [BOX]


def test_a_builder_that_never_finishes_is_not_waited_for_for_ever(builds, monkeypatch):
    with cache.turn_to_build(BOX, Control()):
        monkeypatch.setattr(cache, "_PATIENCE_SECONDS", 0.05)
        fetch_and_check()
    assert builds == [BOX]


def test_a_full_disk_costs_only_the_stored_copy(monkeypatch):
    def open_on_full_disk(path, mode):
        path.touch()
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "open", open_on_full_disk)
    fetch_and_check()
    assert {path.suffix for path in cache.path_of(BOX).parent.iterdir()} <= {".lock"}


def test_a_cache_that_takes_no_files_costs_only_the_stored_copy(builds):
    cache.path_of(BOX).parent.write_text("in the way")
    fetch_and_check()
    fetch_and_check()
    assert builds == [BOX] * 2


def test_the_least_used_tablebases_make_way_on_disk(monkeypatch):
    fetch_and_check()
    monkeypatch.setattr(cache, "DISK_LIMIT", Box(11, 12).expected_bytes)
    fetch_and_check(Box(11, 12))
    assert [cache.path_of(box).exists() for box in (BOX, Box(11, 12))] == [False, True]


def test_the_oldest_tablebase_makes_way_in_memory(monkeypatch):
    monkeypatch.setattr(cache, "TABLEBASE_LIMIT", Box(3, 25).expected_bytes)
    tablebases = TablebaseCache(on_disk=False)
    for box in (BOX, Box(3, 25)):
        tablebases.fetch(box, Control())
    assert tablebases.held(BOX) is None
    assert tablebases.held(Box(3, 25))


def test_the_engine_searches_and_says_so_until_the_tablebase_is_built(monkeypatch):
    may_finish, tablebases = threading.Event(), TablebaseCache()

    def slow_build(box, control, threads):
        assert box == USUAL_BOX or may_finish.wait(60)
        return tablebase.build(box, control, threads)

    monkeypatch.setattr(cache, "build", slow_build)
    monkeypatch.setattr(solver, "CACHE", tablebases)
    cookie = Chomp(13, 15).start(0)
    early = think(cookie, Limit(seconds=0.05), 0, Control())
    assert not early.proved
    assert "Building the 13x15 table" in early.note
    may_finish.set()
    late = think(cookie, Limit(seconds=100), 0, Control())
    assert (late.value, late.note) == (Value.WIN, "")
    assert think(cookie, Limit(repeatable=True), 0, Control()).move == late.move

import asyncio
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from random import Random
from types import SimpleNamespace

import pytest

from core.catalog import GAMES
from core.games.omok.explorer import explore
from core.games.omok.rules import Omok
from core.model.match import Match
from core.model.record import Record
from core.model.tree import Node
from core.storage import salvage, schema
from core.storage.database import StoreTrouble
from core.storage.documents import GameDocument, Kind, Topic, decode
from core.storage.library import Library
from core.storage.store import HOME, Slot, Store

FIXTURES = Path(__file__).parents[2] / "fixtures"
PREFERENCES = Topic("preferences", dict)


def record(*moves, name="Ada"):
    return Record(Match.start(Omok(), 0, moves), (name, "computer:4"))


def filled(path, games):
    store = Store(GAMES, path)
    for number in range(games):
        store.save(Slot({HOME: 0}), record("8,8", name=f"player {number}"))
    store.write_note(HOME, PREFERENCES, {"theme": "felt"})
    store.close()
    return path


def test_a_game_is_one_row_however_often_it_is_saved(store):
    slot = Slot({HOME: 0})
    assert store.save(slot, record("8,8")) == store.save(slot, record("8,8", "9,9")) == ""
    (entry,) = store.entries(HOME)
    assert entry.open()[0].match.moves == ("8,8", "9,9")


def test_names_stay_text(store):
    name = "'); DROP TABLE games; -- 한글"
    store.save(Slot({name: 0}), record(name=name))
    assert store.entries(name)[0].data["players"][0] == name


def test_owners_see_and_delete_only_their_own(store):
    slot = Slot({"ada": 0, "bo": 1})
    store.save(slot, record("8,8"))
    store.delete("someone else", slot.id)
    store.delete("ada", slot.id)
    assert [len(store.entries(owner)) for owner in ("ada", "bo", HOME)] == [0, 1, 0]
    store.delete("bo", slot.id)
    assert list(store.everything()) == []


def test_two_copies_that_resume_one_game_keep_both_versions(store):
    store.save(Slot({HOME: 0}), record("8,8"))
    other = Store(GAMES)
    slots = [each.latest_unfinished(HOME).open()[1] for each in (store, other)]
    store.save(slots[0], record("8,8", "1,1"))
    other.save(slots[1], record("8,8", "2,2"))
    other.save(slots[1], record("8,8", "2,2", "3,3"))
    other.close()
    assert [each["moves"] for each in store.everything()] == [["8,8", "1,1"], ["8,8", "2,2", "3,3"]]


def test_launch_and_history_read_through_an_index(store):
    """Counted in SQLite's own steps, which don't depend on the machine."""

    def steps():
        counted = []
        store.database._reader.set_progress_handler(lambda: counted.append(1), 1)
        store.latest_unfinished(HOME)
        store.entries(HOME, limit=10)
        store.database._reader.set_progress_handler(None, 0)
        return len(counted)

    def steps_after_adding(games):
        first, *more = [(Slot({HOME: 0}), record()) for _ in range(games)]
        asyncio.run(store.save_soon(*first, *more))
        return steps()

    few = steps_after_adding(20)
    assert steps_after_adding(2000) <= few * 1.1


def test_a_full_disk_is_reported_and_the_game_catches_up_later(store):
    connection, slot = store.database._writer, Slot({HOME: 0})
    connection.execute("PRAGMA max_page_count = 1")
    troubles = {store.save(Slot({HOME: 0}), record("8,8")) for _ in range(60)}
    assert any("full" in trouble for trouble in troubles)
    assert "full" in store.save(slot, record("8,8", name="Bo"))
    _, slot = store.latest_unfinished(HOME).open()
    assert "full" in store.save(slot, record("8,8", "9,9", name="Bo"))
    assert store.latest_unfinished(HOME).data["moves"] == ["8,8", "9,9"]
    connection.execute("PRAGMA max_page_count = 100000")
    store.close()
    saved = list(Store(GAMES).everything())
    assert len(saved) == 61 and saved[-1]["moves"] == ["8,8", "9,9"]


@pytest.mark.parametrize("limit", [1, 7, 50])
def test_pages_of_a_full_disk_list_each_game_once(store, limit):
    early = Slot({HOME: 0})
    store.save(early, record("8,8"))
    slots = [early, *(Slot({HOME: 0}) for _ in range(60))]
    store.database._writer.execute("PRAGMA max_page_count = 1")
    troubles = [store.save(slot, record("8,8", "9,9")) for slot in slots[1:]]
    assert "" in troubles and "full" in store.save(early, record("8,8", name="B" * 9000))
    pages = [store.entries(HOME, limit=limit, offset=start) for start in range(0, 61, limit)]
    assert max(map(len, pages)) == limit
    listed = [entry.data["id"] for page in pages for entry in page]
    assert sorted(listed) == sorted(slot.id for slot in slots)


def test_with_nowhere_to_write_games_are_kept_in_memory(tmp_path):
    (tmp_path / "file").touch()
    store = Store(GAMES, tmp_path / "file" / "parlour.db")
    assert "parlour.db" in store.save(Slot({HOME: 0}), record("8,8"))
    assert len(store.entries(HOME)) == 1


def test_a_newer_store_is_left_untouched(tmp_path):
    path = filled(tmp_path / "parlour.db", 1)
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA user_version = 99")
    before = path.read_bytes()
    store = Store(GAMES, path)
    assert "newer version" in store.save(Slot({HOME: 0}), record("8,8"))
    store.close()
    assert path.read_bytes() == before
    assert [each.name for each in tmp_path.iterdir()] == ["parlour.db"]


DAMAGE = {
    "header": (lambda data: b"x" * 100 + data[100:], 100),
    "cut short": (lambda data: data[: len(data) * 3 // 4], 50),
    "a page": (lambda data: data[:4096] + Random(1).randbytes(4096) + data[8192:], 80),
    "a letter": (lambda data: data.replace(b'"player 7"', b'"player 7\xff'), 99),
    "a move": (lambda data: data.replace(b'["8,8"]', b'["8,9"]', 1), 99),
    "a key": (lambda data: data.replace(b'"record": {', b'"recorx": {', 1), 99),
    "all of it": (lambda data: b"not a database" * 1000, 0),
}


@pytest.mark.parametrize("kind", DAMAGE)
def test_a_damaged_store_is_set_aside_and_salvaged(tmp_path, kind):
    spoil, least = DAMAGE[kind]
    path = filled(tmp_path / "parlour.db", 100)
    path.write_bytes(damaged := spoil(path.read_bytes()))
    store = Store(GAMES, path)
    recovered = list(store.everything())
    assert least <= len(recovered) <= 100 and all(
        Record.from_json(each, GAMES) for each in recovered
    )
    assert store.save(Slot({HOME: 0}), record("8,8")) == ""
    assert len(store.entries(HOME)) == len(recovered) + 1
    (aside,) = (each for each in tmp_path.glob("*.damaged-*") if each.name[-1].isdigit())
    assert aside.read_bytes() == damaged and aside.name in store.database.news
    store.close()


def test_salvage_keeps_settings_and_leaves_deleted_games_deleted(tmp_path):
    store = Store(GAMES, filled(tmp_path / "parlour.db", 3))
    store.delete(HOME, store.entries(HOME)[0].data["id"])
    store.close()
    path = store.database.path
    path.write_bytes(bytes(100) + path.read_bytes()[100:])
    store = Store(GAMES, path)
    assert (len(list(store.everything())), store.read_note(HOME, PREFERENCES)) == (
        2,
        {"theme": "felt"},
    )
    store.close()


def test_format_1_opens_whole(tmp_path):
    store = Store(GAMES, Path(shutil.copy(FIXTURES / "store-1.db", tmp_path)))
    expected = [json.loads(line) for line in (FIXTURES / "store-1.jsonl").read_text().splitlines()]
    assert [entry.open()[0].to_json() for entry in reversed(store.entries(HOME))] == expected
    assert store.read_note(HOME, PREFERENCES)["theme"] == "felt"
    assert store.read_note(HOME, Topic("puzzle chomp 2026-12-25", dict))["solved"]
    assert not store.database.news
    store.close()


def test_format_2_opens_whole(tmp_path):
    store = Store(GAMES, Path(shutil.copy(FIXTURES / "store-2.db", tmp_path)))
    expected = [json.loads(line) for line in (FIXTURES / "store-2.jsonl").read_text().splitlines()]
    assert list(store.everything()) == expected
    opened = {each.data["id"]: each.open()[0].to_json() for each in store.entries(HOME, kind=None)}
    assert opened == {each["id"]: each for each in expected}
    assert [store.count(HOME, kind=kind) for kind in Kind] == [4, 1, 2]
    found = explore(Library(store, GAMES.indexed_moves), Match.start(Omok(), 0, ["8,8"]).position)
    assert found == [("7,9", 1, 0, 0, 1), ("7,8", 0, 0, 0, 1)]
    store.close()


def test_damage_that_the_migration_meets_costs_only_that_game(tmp_path):
    path = tmp_path / "parlour.db"
    path.write_bytes((FIXTURES / "store-1.db").read_bytes().replace(b'"chomp"', b'"chump"', 1))
    store = Store(GAMES, path)
    assert (store.count(HOME), store.database.trouble) == (3, "")
    store.close()


@pytest.mark.parametrize("closed", [True, False], ids=["in the file", "in the log"])
def test_salvage_pieces_a_long_game_together(tmp_path, closed):
    store, long = Store(GAMES, tmp_path / "a.db"), []
    for length in range(3500, 30_000, 2500):
        long.append(record("8,8").with_tree(Node(comment="x" * length)))
        store.save(Slot({HOME: 0}), long[-1])
    if closed:
        store.close()
    for name in tmp_path.glob("a.db*"):
        shutil.copy(name, tmp_path / name.name.replace("a.", "b."))
    store.close()
    (tmp_path / "b.db").write_bytes(bytes(4096) + (tmp_path / "b.db").read_bytes()[4096:])
    found = salvage.surviving_documents(tmp_path / "b.db")
    lengths = {len(each.record["notes"][0]["comment"]) for each in found}
    assert lengths == {len(each.tree.comment) for each in long}


def test_the_game_last_played_is_resumed_though_the_clock_was_set_back(store, monkeypatch):
    store.save(Slot({HOME: 0}), record("8,8"))
    monkeypatch.setattr("time.time_ns", lambda: 10**18)
    later = Store(GAMES)
    later.save(Slot({HOME: 0}), record("1,1"))
    later.close()
    assert store.latest_unfinished(HOME).data["moves"] == ["1,1"]


def test_what_sqlite_lacks_is_not_taken_for_damage(store):
    with pytest.raises(StoreTrouble, match="no such function"):
        store.database.run(lambda connection: connection.execute("SELECT absent()"))
    assert not store.database.news


def test_the_store_needs_none_of_sqlites_optional_functions(tmp_path, monkeypatch):
    def refuse_json(action, _, name, *rest):
        return sqlite3.SQLITE_DENY if str(name).startswith(("json", "->")) else sqlite3.SQLITE_OK

    def connect(*arguments, real=sqlite3.connect, **options):
        connection = real(*arguments, **options)
        connection.set_authorizer(refuse_json)
        return connection

    monkeypatch.setattr("sqlite3.connect", connect)
    store = Store(GAMES, Path(shutil.copy(FIXTURES / "store-1.db", tmp_path)))
    assert store.save(Slot({HOME: 0}), record("8,8", name="Zed")) == ""
    assert len(store.entries(HOME, text="zed")) == 1 and len(list(store.everything())) == 5
    assert not store.database.news
    store.close()


@pytest.mark.posix
def test_on_a_network_disk_the_store_needs_no_shared_memory(tmp_path, monkeypatch):
    path = filled(tmp_path / "parlour.db", 2)
    disks = [("/", "ext4"), (str(tmp_path), "autofs"), (str(tmp_path), "nfs4")]
    mounted = [SimpleNamespace(mountpoint=at, fstype=kind, opts="rw") for at, kind in disks]
    monkeypatch.setattr("psutil.disk_partitions", lambda _: mounted)
    monkeypatch.setattr("os.major", lambda _: 0)  # A network disk has no device of its own.
    stores = [Store(GAMES, path), Store(GAMES, path)]
    assert [store.save(Slot({HOME: 0}), record("8,8")) for store in stores] == ["", ""]
    assert [each.name for each in tmp_path.iterdir()] == ["parlour.db"]
    assert stores[0].count(HOME) == 4
    for store in stores:
        store.close()


def test_everything_comes_in_order_across_batches(store, monkeypatch):
    monkeypatch.setattr("core.storage.store._EXPORT_BATCH", 2)
    for number in range(5):
        store.save(Slot({HOME: 0}), record(name=str(number)))
    assert [each["players"][0] for each in store.everything()] == list("01234")


def test_a_long_history_is_exported_and_paged_to_its_end_a_few_games_at_a_time(store, monkeypatch):
    data, read = record("8,8").to_json(), []
    documents = (GameDocument(n, {HOME: 0}, data | {"id": str(n)}) for n in range(3000))
    store.database.run(lambda db: [schema.put(db, each) for each in documents], writes=True)
    monkeypatch.setattr(
        schema, "decode", lambda text, kind: read.append(text) or decode(text, kind)
    )
    assert store.entries(HOME, kind=None, limit=100, offset=2900)[-1].data["id"] == "0"
    assert len(read) == 100
    assert next(store.everything())["id"] == "0" and len(read) <= 500

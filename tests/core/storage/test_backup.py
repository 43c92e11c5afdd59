import json
import shutil
import sqlite3
import threading
import zipfile
from contextlib import closing
from pathlib import Path
from random import Random

import pytest

from core.catalog import GAMES
from core.games.omok.rules import Omok
from core.model.game import Refusal
from core.model.match import Match
from core.model.record import Record
from core.storage.backup import back_up, restore_from
from core.storage.documents import Topic
from core.storage.paths import data_dir, store_path
from core.storage.store import HOME, Slot, Store
from tests.support.stores import home_store
from tests.support.terminal import run

KEY = "ssh_host_ed25519_key"
LESSONS = Topic("lessons omok", dict[str, int])
GAME = Record(Match.start(Omok(), 0, ["8,8"]), ("Ada", "Bo"))


@pytest.fixture
def move_house(home, monkeypatch):
    return lambda name="new": monkeypatch.setenv("XDG_DATA_HOME", str(home / name))


@pytest.fixture
def backup(home, move_house):
    """Of 30 games and a key. The data folder is then an empty one."""
    home_store(None, 30)
    (data_dir() / KEY).write_bytes(b"a secret")
    back_up(home / "backup.zip")
    move_house()
    return home / "backup.zip"


def stored():
    with closing(Store(GAMES)) as store:
        return list(store.everything())


def test_a_store_in_use_comes_back_whole(store, home, move_house):
    for _ in range(5):
        store.save(Slot({HOME: 0}), GAME)
    store.write_note(HOME, LESSONS, {"five": 2})
    (data_dir() / KEY).write_bytes(b"a secret")
    games = list(store.everything())
    assert store_path().read_bytes().count(b'"Ada"') < 5  # They are in the log, which `cp` misses.
    made = json.loads(run("backup", home / "my backup", "--json").stdout)
    assert (made["games"], made["host_keys"]) == (5, [KEY])
    move_house()
    assert "Restored 5 games and 1 host key" in run("restore", home / "my backup").stdout
    with closing(Store(GAMES)) as restored:
        assert list(restored.everything()) == games
        assert restored.read_note(HOME, LESSONS) == {"five": 2}
    assert (data_dir() / KEY).read_bytes() == b"a secret"
    assert sorted(each.name for each in data_dir().iterdir()) == ["parlour.db", KEY]


def test_a_backup_during_play_has_every_game_saved_before_it(store, home, move_house):
    done, saved = threading.Event(), []

    def play():
        while not done.is_set() and len(saved) < 2000:
            store.save(slot := Slot({HOME: 0}), GAME)
            saved.append(slot.id)

    (player := threading.Thread(target=play)).start()
    try:
        while len(before := list(saved)) < 10:
            back_up(home / "backup.zip")
        back_up(home / "backup.zip")
    finally:
        done.set()
        player.join()
    move_house()
    restore_from(home / "backup.zip")
    ids = [each["id"] for each in stored()]
    assert len(ids) >= len(before) and ids == saved[: len(ids)]


@pytest.mark.posix
def test_the_backup_and_the_restored_key_are_private(backup):
    restore_from(backup)
    assert [path.stat().st_mode & 0o777 for path in (backup, data_dir() / KEY)] == [0o600] * 2


def test_restore_is_refused_where_there_are_games(backup, store):
    store.save(Slot({"a visitor": 0}), GAME)
    done = run("restore", backup)
    assert (done.returncode, done.stdout) == (1, "") and "already has 1 game" in done.stderr
    assert len(stored()) == 1 and not (data_dir() / KEY).exists()


def test_what_was_there_is_kept_and_a_running_copy_sees_the_games(backup, store):
    store.write_note(HOME, LESSONS, {"five": 1})
    (data_dir() / KEY).write_bytes(b"another")
    key, old = restore_from(backup).set_aside
    assert key.read_bytes() == b"another"
    with closing(Store(GAMES, old)) as before:
        assert before.read_note(HOME, LESSONS) == {"five": 1}
    assert store.save(Slot({HOME: 0}), GAME) == "" and store.count(HOME) == 31


def test_a_damaged_backup_is_refused_or_restored_whole(backup, move_house):
    whole, rng = backup.read_bytes(), Random(1)
    restore_from(backup)
    games = stored()
    cut = [whole[:length] for length in (0, 1, 30, len(whole) // 2, len(whole) - 20)]
    places = [*range(0, 45, 3), *rng.sample(range(len(whole)), 10), *range(-250, -1, 3)]
    changed = [whole[:at] + bytes([whole[at] ^ 0x55]) + whole[at + 1 :] for at in places]
    for number, data in enumerate(cut + changed):
        move_house(str(number))
        backup.write_bytes(data)
        try:
            restore_from(backup)
        except Refusal as refusal:
            assert "backup.zip" in str(refusal)
            assert stored() == [] and not (data_dir() / KEY).exists()
        else:
            assert data not in cut
            assert stored() == games and (data_dir() / KEY).read_bytes() == b"a secret"


def test_other_files_are_neither_restored_nor_replaced(backup, home, move_house):
    (home / "notes.txt").write_text("my notes")
    with zipfile.ZipFile(home / "essays.zip", "w") as archive:
        archive.writestr("essay.txt", "words")
    for name in ("notes.txt", "essays.zip", "data/parlour/parlour.db"):
        move_house()
        with pytest.raises(Refusal, match="not a file that `parlour backup` wrote"):
            restore_from(home / name)
        move_house("data")
        before = (home / name).read_bytes()
        with pytest.raises(Refusal, match="left alone"):
            back_up(home / name)
        assert (home / name).read_bytes() == before
    with pytest.raises(Refusal, match="no such file"):
        back_up(home / "absent" / "backup.zip")


def test_a_damaged_store_does_not_replace_a_good_backup(backup, move_house):
    move_house("data")
    good = backup.read_bytes()
    store_path().write_bytes(store_path().read_bytes().replace(b'"chomp", "o', b'"chump", "o', 1))
    with pytest.raises(Refusal, match="is damaged"):
        back_up(backup)
    assert backup.read_bytes() == good and not list(backup.parent.glob(".parlour-*"))


def test_an_older_format_is_migrated_and_a_newer_one_refused(home, move_house):
    data_dir().mkdir(parents=True)
    shutil.copy(Path(__file__).parents[2] / "fixtures" / "store-1.db", store_path())
    back_up(home / "older.zip")
    with closing(sqlite3.connect(store_path())) as connection:
        connection.execute("PRAGMA user_version = 99")
    back_up(home / "newer.zip")
    move_house()
    with pytest.raises(Refusal, match="newer version"):
        restore_from(home / "newer.zip")
    assert restore_from(home / "older.zip").games == len(stored()) == 4


@pytest.mark.posix
def test_a_pipe_is_not_called_a_damaged_backup():
    assert "from a pipe" in run("restore", "/dev/stdin", typed="PK").stderr

"""The running totals always equal totals that are worked out from every game."""

import subprocess
import sys
from contextlib import closing
from pathlib import Path
from tempfile import mkdtemp

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.catalog import GAMES
from core.club.standings import ClubStore
from core.games.mastermind.rules import Mastermind
from core.games.omok.rules import Omok
from core.model.game import Outcome
from core.model.match import Match
from core.model.record import Record
from core.progress.stats import Stats
from core.storage.documents import Kind
from core.storage.store import HOME, Slot, Store
from tests.support.stores import club_store, home_store


def from_every_game(store, owner, game, before=None):
    stats = GAMES[game].stats()
    for entry in reversed(store.entries(owner, game=game)):
        if before and entry.id == before.id:
            break
        if entry.result != "unfinished":
            stats.add(entry)
    return stats


def assert_right(store, owner=HOME):
    for game, spec in GAMES.items():
        assert store.totals(owner, game, spec.stats) == from_every_game(store, owner, game)


def some_game(number):
    """Of every result, level and kind of help, and now and then unfinished."""
    match = Match.start(Omok(), 0, ["8,8"])
    if number % 4 == 0:
        match = Match.start(Mastermind(), 0, ["goro", *["rrrr"] * (number % 9), "goro"])
    elif number % 7:
        match = match.ended(Outcome([0, 1, None][number % 3], "agreed"))
    return Record(match, ("Ada", f"computer:{number % 8 + 1}"), assisted=number % 5 == 0)


steps = st.tuples(
    st.sampled_from(["play", "play", "play", "delete", "play on", "analyze", "read", "read"]),
    st.integers(0, 1),
    st.integers(0, 1000),
)


@given(st.lists(steps, min_size=15, max_size=40))
def test_two_copies_play_change_and_delete_games(tmp_path, monkeypatch, steps):
    monkeypatch.setattr("core.storage.totals._FEWEST", 2)
    monkeypatch.setattr("core.storage.totals._MOST", 3)
    path = Path(mkdtemp(dir=tmp_path), "parlour.db")
    with closing(Store(GAMES, path)) as one, closing(Store(GAMES, path)) as other:
        for action, copy, number in steps:
            store, owner = (one, other)[copy], (HOME, HOME, "Bo")[number % 3]
            games = store.entries(owner)
            chosen = games[number % len(games)] if games else None
            if action in ("play", "analyze"):
                kind = Kind.PLAYED if action == "play" else Kind.ANALYSIS
                store.save(Slot({HOME: 0, "Bo": 1}, kind=kind), some_game(number))
            elif chosen and action == "delete":
                store.delete(owner, chosen.id)
            elif chosen and action == "play on":
                store.save(chosen.open()[1], some_game(number))
            elif chosen:
                game = chosen.summary.game
                before = store.totals(owner, game, GAMES[game].stats, before=chosen)
                assert before == from_every_game(store, owner, game, chosen)
                assert_right(store, owner)
        assert_right(one)
        assert_right(other, "Bo")


def test_a_game_deleted_while_it_is_being_counted_leaves_no_wrong_checkpoint(store, monkeypatch):
    for _ in range(20):
        store.save(Slot({HOME: 0}), some_game(3))
    with closing(Store(GAMES)) as other, monkeypatch.context() as patched:
        doomed, add = other.entries(HOME)[5].id, Stats.add
        patched.setattr(Stats, "add", lambda *both: [add(*both), other.delete(HOME, doomed)])
        assert store.totals(HOME, "omok", Stats).played == 20
    assert store.totals(HOME, "omok", Stats).played == 19


_PLAY_UNTIL_KILLED = """
from tests.core.storage.test_totals import *
store = Store(GAMES)
for number in range(5000):
    store.save(Slot({HOME: 0}), some_game(number))
    if number % 9 == 0:
        store.delete(HOME, store.entries(HOME, limit=1, offset=number % 20)[0].id)
    store.totals(HOME, "omok", Stats)
    print(flush=True)
"""


def test_two_processes_are_killed_as_they_play(store):
    home_store(None, 60)
    command, root = [sys.executable, "-c", _PLAY_UNTIL_KILLED], Path(__file__).parents[3]
    players = [subprocess.Popen(command, stdout=subprocess.PIPE, cwd=root) for _ in range(2)]
    for player in players:
        with player:
            assert all(player.stdout.readline() for _ in range(60))
            player.kill()
    assert_right(store)
    assert not store.database.news


def test_games_that_a_full_disk_refused_still_count(store):
    store.database._writer.execute("PRAGMA max_page_count = 1")
    troubles = [store.save(slot := Slot({HOME: 0}), some_game(3)) for _ in range(60)]
    assert "full" in troubles[-1]
    assert store.totals(HOME, "omok", Stats).played == 60
    assert store.totals(HOME, "omok", Stats, before=store.find(HOME, slot.id)).played == 59


READINGS = {
    "stats": lambda store, owner: store.totals(owner, "omok", Stats),
    "top": lambda store, _: store.leaderboard("omok"),
    "profile": lambda store, owner: store.recent_games(owner),
    "latest": lambda store, owner: store.entries(owner, game="chomp", limit=5),
    "continue": lambda store, owner: store.latest_unfinished(owner),
}


@pytest.fixture(scope="module")
def clubs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clubs")
    return [club_store(folder / f"{n}.db", n, members=4, owners=["Ada"]) for n in (150, 3000)]


@pytest.mark.parametrize("reading", READINGS)
def test_a_reading_takes_no_more_steps_in_a_large_store(clubs, reading):
    """Counted in SQLite's own steps, which don't depend on the machine."""

    def steps(path):
        counted = []
        with closing(ClubStore(GAMES, path)) as store:
            store.count("Ada")  # SQLite reads the schema first.
            store.database._reader.set_progress_handler(lambda: counted.append(1), 1)
            READINGS[reading](store, "Ada")
        return len(counted)

    small, large = map(steps, clubs)
    assert large <= 1.1 * small

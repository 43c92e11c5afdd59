"""What the first release wrote opens whole. `fixtures/release/write.sh` says how it was made."""

import datetime
import json
import shutil
from pathlib import Path

import pytest

from core.catalog import GAMES
from core.storage.paths import settings_path
from core.storage.store import HOME, Store
from tests.support.classroom import UNCONFINED_IF_NEED_BE
from tests.support.terminal import run
from tui.launch import local_session
from tui.settings.keymap_file import load_keymap

RELEASE = Path(__file__).parents[1] / "fixtures" / "release"


@pytest.fixture(autouse=True)
def _released_home(home, monkeypatch):
    shutil.copytree(RELEASE, home, dirs_exist_ok=True)
    monkeypatch.chdir(home)


def output(*words, typed=""):
    done = run(*words, typed=typed)
    assert done.returncode == 0, done.stderr
    return done.stdout


def lines_of(text):
    return [json.loads(line) for line in text.splitlines()]


def kept(now, then):
    """`now`, without the fields that were added since `then`."""
    if isinstance(then, dict):
        return {name: kept(now[name], value) for name, value in then.items()}
    if isinstance(then, list):
        return [kept(*pair) for pair in zip(now, then, strict=True)]
    return now


def test_the_games_and_their_stats_are_as_the_release_printed_them():
    assert Path("data/parlour/parlour.db-wal").stat().st_size
    assert lines_of(output("export")) == lines_of(Path("export.jsonl").read_text())
    stats = json.loads(Path("stats.json").read_text())
    assert kept(json.loads(output("stats", "--json")), stats) == stats


def test_the_game_that_was_killed_goes_on():
    output("resume", typed="1,1\n")
    store = Store(GAMES)
    assert store.latest_unfinished(HOME).data["moves"] == ["8,8", "9,9", "12,13", "1,1"]
    store.close()


async def test_the_keys_the_theme_and_the_solved_puzzle_are_kept():
    assert load_keymap(settings_path())[1] == []
    async with local_session() as session:
        keys = session.keymap.keys
        assert (keys["hint"], keys["undo"], keys["log"]) == (("f2",), ("f3", "ctrl+k"), (">",))
        assert session.preferences.theme == "felt"
        assert (await session.learner.attempt("chomp", datetime.date(2026, 12, 25))).solved


@pytest.mark.parametrize("kind", ["json", "sgf", "psq", "pos"])
def test_a_record_is_read(kind):
    written = json.loads(Path("records/game.json").read_text())
    (read,) = lines_of(output("convert", f"records/game.{kind}", "--to", "json"))
    fields = {"json": written, "sgf": ("players", "options", "winner")}.get(kind, ())
    assert all(read[name] == written[name] for name in ("moves", *fields))


def test_a_tournament_goes_on_to_the_same_standings(monkeypatch):
    monkeypatch.chdir("arena")
    kept_files = [*Path("results/games").glob("*.json"), Path("results/games.csv")]
    before = [path.read_bytes() for path in kept_files]
    kept_files[-1].unlink()
    words = ("--games", 4, "--random-openings", "--time", 30, "--out", "results", "--json")
    now = json.loads(output("arena", "bots", *words, *UNCONFINED_IF_NEED_BE))
    assert len(before) == 4 and [path.read_bytes() for path in kept_files] == before
    then = json.loads(Path("standings.json").read_text())
    for each in then["standings"]:
        del each["elo_low"], each["elo_high"]  # They now allow for games that share an opening.
    assert kept(now, then) == then


def test_a_bot_that_changes_after_that_plays_its_games_again(monkeypatch):
    monkeypatch.chdir("arena")
    words = ("--games", 2, "--random-openings", "--time", 30, "--out", "results", "--json")
    output("arena", "bots", *words, *UNCONFINED_IF_NEED_BE)
    Path("bots/last.py").write_text("oops(")
    assert (
        json.loads(output("arena", "bots", *words, *UNCONFINED_IF_NEED_BE))["standings"][1][
            "forfeits"
        ]
        == 2
    )

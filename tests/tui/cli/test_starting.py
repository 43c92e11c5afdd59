"""The flags that every game takes at home: --from and --clock."""

import json
import subprocess
import sys

import pytest

from core.storage.store import HOME

TWO = ("--black", "Ada", "--white", "Bo")


def parlour(*words, typed=""):
    command = [sys.executable, "-c", "from tui.cli import main; main()", *map(str, words)]
    return subprocess.run(command, input=typed, capture_output=True, text=True)


@pytest.fixture
def file(tmp_path):
    games = "(;RU[renju]SZ[9]AB[aa][bb];W[cc];B[dd];W[ee])(;B[aa];W[ab];B[ba];W[bb];B[ca];W[cb]"
    (tmp_path / "club.sgf").write_text(games + ";B[da];W[db];B[ea])")
    return tmp_path / "club.sgf"


def test_play_goes_on_from_a_move_and_undo_stops_at_the_set_up(file, store):
    words = ("omok", *TWO, "--from", file, "--move", 4, "--clock", "5+3")
    done = parlour(*words, typed="undo\nundo\n7,7\n")
    assert "There is nothing to undo" in done.stdout and "--game chooses another" in done.stderr
    assert "Time left: Ada 5:00, Bo " in done.stdout
    (entry,) = store.entries(HOME)
    assert entry.data["moves"] == ["1,1", "pass", "2,2", "7,7"]
    assert (entry.data["given"], entry.data["players"]) == (3, ["Ada", "Bo"])
    assert entry.data["options"] == {"size": 9, "rule": "renju"}
    assert entry.data["table"]["clock"]["allowance"] == 300


def test_a_record_brings_its_treats_and_its_secret(tmp_path, store):
    games = [
        {"game": "chomp", "options": {"treats": True}, "seed": 7, "moves": ["9,9"]},
        {"game": "mastermind", "setup": ["goro"], "moves": ["rrrr"], "reason": "resigned"},
    ]
    (file := tmp_path / "games.json").write_text(json.dumps(games))
    parlour("chomp", "--from", file, "--second", "Bo", "--seed", 1)
    assert store.entries(HOME)[0].data["seed"] == 7
    assert "Player wins" in parlour("mastermind", "--from", file, typed="goro\n").stdout


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        (("omok", "--game", 2), 1, "over after move 9. Choose an earlier one with --move"),
        (("omok", "--game", 1, "--move", 7), 2, "the game has 6 moves"),
        (("chomp",), 1, "holds no game of Chomp"),
    ],
)
def test_what_cannot_be_played_on_is_refused(file, words, status, cause):
    done = parlour(*words, "--from", file)
    assert done.returncode == status and cause in done.stderr


@pytest.mark.parametrize(("flags", "rule"), [((), "renju"), (("--rule", "freestyle"), "freestyle")])
def test_a_library_is_played_on_as_renju_unless_a_rule_is_given(flags, rule, tmp_path):
    (tmp_path / "book.lib").write_bytes(bytes.fromhex("78 48 BB A8 00 00"))
    words = ("omok", *TWO, "--from", tmp_path / "book.lib", "--encoding", "gbk", *flags)
    assert "guessed" not in parlour(*words, typed="7,7\n").stderr
    assert json.loads(parlour("export").stdout)["options"]["rule"] == rule

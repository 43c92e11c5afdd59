import json
import os
import subprocess
import sys

import pytest


@pytest.fixture
def parlour(tmp_path):
    def run(*words):
        command = [sys.executable, "-c", "from tui.cli import main; main()", *map(str, words)]
        env = {**os.environ, "XDG_DATA_HOME": str(tmp_path / "data")}
        return subprocess.run(command, capture_output=True, text=True, env=env)

    return run


def test_a_folder_is_imported_once_and_stays_out_of_the_stats(parlour, tmp_path):
    files = {
        "a.sgf": "(;RE[B+R];B[hh])(;B[hh];W[hh])",
        "deep/b.txt": "1. h8 i9",
        "deep/c.JSON": '{"game": "chomp", "moves": ["2,2"], "table": {"room": "x"}}',
        "README.txt": "Our club's games",
        "photo.png": "h8",
        "._a.sgf": "\0\5",
    }
    (tmp_path / "club" / "deep").mkdir(parents=True)
    for name, text in files.items():
        (tmp_path / "club" / name).write_text(text)
    done = parlour("import", tmp_path / "club", "--rule", "renju", "--json")
    assert json.loads(done.stdout) == {"imported": 3, "duplicates": 0, "refused": 1}
    assert done.returncode == 1 and "a.sgf, game 2, move 2" in done.stderr
    done = parlour("import", tmp_path / "club" / "deep", "--rule", "renju")
    assert (done.returncode, done.stdout) == (0, "Imported 0 games (2 duplicates, 0 refused).\n")
    exported = [json.loads(line) for line in parlour("export").stdout.splitlines()]
    assert [each["options"].get("rule") for each in exported] == ["renju", "renju", None]
    assert [each["title"] for each in exported] == ["a.sgf", "b.txt", "c.JSON"]
    assert json.loads(parlour("stats", "--json").stdout)["omok"]["played"] == 0

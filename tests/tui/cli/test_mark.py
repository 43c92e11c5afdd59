import csv
import html
import json
import re
import shlex
import signal
import subprocess
from pathlib import Path

import pytest

from tests.support.classroom import bot, messy_class, write_files, zipped
from tests.support.programs import FIRST_EMPTY, wait_until
from tests.support.terminal import PARLOUR, run

SLOW_MACHINE = ("--time", "60")


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def words_of(page):
    return html.unescape(re.sub(r"<svg.*?</svg>|<[^>]*>", "", page))


def test_a_messy_class_gets_marks_a_gradebook_and_pages(compiled):
    Path("class.zip").write_bytes(zipped(messy_class()))
    done = run(
        "mark", "class.zip", "--against", "computer:1", "--out", "out", "--json", *SLOW_MACHINE
    )
    assert done.returncode == 0, done.stderr
    rows = {row["id"]: row for row in json.loads(done.stdout)["students"]}
    assert {id for id, row in rows.items() if row["loaded"]} == {
        *("1001", "1002", "1003", "1008", "1010", "1011")
    }
    assert {id for id, row in rows.items() if not row["problem"]} == {"1001", "1002", "1011"}
    assert rows["1001"].items() >= {"rank": 1, "games": 2, "against": {"computer:1": 2}}.items()
    assert rows["1006"]["problem"].endswith("SyntaxError: expected ':' (bot.py, line 1).")

    with Path("out/marks.csv").open(encoding="utf-8-sig") as file:
        book = {row["id"]: row for row in csv.DictReader(file)}
    assert (book["1010"]["name"], book["1011"]["name"]) == ("'=Student 10", "학생 11")
    assert (book["1001"]["points"], book["1001"]["vs computer:1"]) == ("2.0", "2.0")

    pages = {id: Path("out", row["page"]).read_text("utf-8") for id, row in book.items()}
    assert "<script>" not in pages["1010"] and "&lt;script&gt;" in pages["1010"]
    assert "lost no game" in pages["1001"]
    assert "Better: " in pages["1011"] and "<svg" in pages["1011"]
    crashed = words_of(pages["1003"])
    assert 'File "core.py", line 2, in pick' in crashed and "I have 4 stones" in crashed
    _, *command = shlex.split(re.search(r"parlour try .*", crashed)[0])
    again = run(*command, cwd="out/unpacked/student-3-1003")
    assert again.returncode == 1 and "ZeroDivisionError" in again.stderr
    assert "Student 3 crashed" in done.stderr and "parlour try bot:out/unpacked/" in done.stderr


@pytest.mark.posix
@pytest.mark.posix
def test_an_interrupted_run_carries_on_with_its_results_inside_the_class(compiled, tmp_path):
    go = tmp_path / "go"
    waits = f"while not os.path.exists({str(go)!r}): time.sleep(0.02)"
    slow = bot(waits, "import os, time")
    files = {"class/s1/bot.py": bot(FIRST_EMPTY), "class/s2/bot.py": slow, "model.py": bot("pass")}
    write_files(tmp_path, files)
    words = ["mark", "class", "--against", "bot:model.py", "--out", "class/out", *SLOW_MACHINE]
    with subprocess.Popen([PARLOUR, *words, "--jobs", "1"], stderr=subprocess.PIPE) as first:
        wait_until(lambda: len(list(tmp_path.glob("class/out/games/s1/*.json"))) == 2)
        first.send_signal(signal.SIGINT)
        assert b"Repeat the command" in first.communicate()[1]
    assert first.returncode == 1
    go.touch()
    done = run(*words)
    assert "Found 2 students" in done.stderr
    assert "Played 2 games, and kept 2 from before." in done.stderr
    assert re.search(r"1 +s1 +2 of 2", done.stdout)


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ("nothing.zip", 1, "There is no folder or zip"),
        ("class --out class", 2, "would write over"),
        ("students --out .", 2, "would write over"),
        ("class --against Ada", 2, "not a program"),
        ("class --rows 3", 2, "--rows is for chomp"),
    ],
)
def test_mistakes_get_one_line(tmp_path, arguments, status, words):
    write_files(tmp_path, {"class/s1/bot.py": bot(), "students/s1/bot.py": bot()})
    done = run("mark", *arguments.split())
    assert (done.returncode, done.stderr.count("\n")) == (status, 1)
    assert words in done.stderr


def test_a_bot_for_another_game_is_not_told_to_rename_its_function(tmp_path):
    write_files(tmp_path, {"class/s1/bot.py": "def get_next_bite(rows): pass", "a.py": bot()})
    (student,) = json.loads(run("mark", "class", "--against", "bot:a.py", "--json").stdout)[
        "students"
    ]
    assert student["problem"].endswith("bot.py is a bot for Chomp.")

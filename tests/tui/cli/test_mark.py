import csv
import html
import json
import re
import shlex
import shutil
import signal
import subprocess
from itertools import chain
from pathlib import Path

import pytest

from tests.support.classroom import UNCONFINED_IF_NEED_BE, bot, messy_class, write_files, zipped
from tests.support.programs import FIRST_EMPTY, wait_until
from tests.support.terminal import PARLOUR, run

SLOW_MACHINE = ("--time", "60", "--games", "2", "--positions", "0", *UNCONFINED_IF_NEED_BE)
FORMAT_1 = Path(__file__).parents[2] / "fixtures" / "marking-1"


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def words_of(page):
    return html.unescape(re.sub(r"<svg.*?</svg>|<[^>]*>", "", page))


def test_a_messy_class_gets_marks_a_gradebook_and_pages(compiled):
    Path("class.zip").write_bytes(zipped(messy_class()))
    done = run(
        "mark",
        "class.zip",
        "--against",
        "computer:1",
        "--out",
        "out",
        "--json",
        "--seed",
        0,
        *SLOW_MACHINE,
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


def test_a_page_explains_the_mark_and_its_commands_repeat_the_missed_answers(compiled, tmp_path):
    anywhere = """
        side = range(len(board))
        empty = [f"{r + 1},{c + 1}" for r in side for c in side if board[r][c] == "EMPTY"]
        return random.choice(empty)
    """
    write_files(tmp_path, {"class/s1/bot.py": bot(anywhere, "import random"), "a.py": bot("pass")})
    words = "class --size 8 --against bot:a.py --games 2 --positions 1 --seed 1 --time 60 --out out"
    (row,), _ = marks(*words.split())
    solved = sum(each["solved"] for each in row["skills"].values())
    assert row["mark"] == 50 + 50 * solved / len(row["skills"])
    page = words_of(Path("out/students/s1.html").read_text("utf-8"))
    assert f"{row['mark']:g} of 100 ± {row['margin']:g}" in page
    missed = re.findall(r"answered (\S+)\. A right.*?(parlour try [^\n]*)", page, re.DOTALL)
    assert len(missed) == len(row["skills"]) - solved > 1
    for move, command in missed[:2]:
        again = run(*shlex.split(command)[1:], "--json", cwd="class/s1")
        assert json.loads(again.stdout)["move"] == move


@pytest.mark.posix
def test_an_interrupted_run_carries_on_with_its_results_inside_the_class(compiled, tmp_path):
    go = tmp_path / "go"
    waits = f"while not os.path.exists({str(go)!r}): time.sleep(0.02)"
    slow = bot(waits, "import os, time")
    files = {"class/s1/bot.py": bot(FIRST_EMPTY), "class/s2/bot.py": slow, "model.py": bot("pass")}
    write_files(tmp_path, files)
    words = ["mark", "class", "--against", "bot:model.py", "--out", "class/out", *SLOW_MACHINE]
    with subprocess.Popen([PARLOUR, *words, "--jobs", "1"], stderr=subprocess.PIPE) as first:
        wait_until(lambda: len(list(tmp_path.glob("class/out/games/s1/*.json"))) == 1)
        first.send_signal(signal.SIGINT)
        assert b"Repeat the command" in first.communicate()[1]
    assert first.returncode == 1
    go.touch()
    done = run(*words)
    assert "Found 2 students" in done.stderr
    assert "Played 3 games, and kept 1 from before." in done.stderr
    assert re.search(r"100.0 ±[ .0-9]+ s1 +2 of 2", done.stdout)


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
    (student,), _ = marks("class", "--against", "bot:a.py")
    assert student["problem"].endswith("bot.py is a bot for Chomp.")


def gradebook_in(out):
    return list(csv.DictReader(Path(out, "marks.csv").read_text("utf-8-sig").splitlines()))


def marks(*words):
    done = run("mark", *words, "--json", *UNCONFINED_IF_NEED_BE)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)["students"], done.stderr


@pytest.mark.parametrize(
    ("out", "options", "played"),
    [
        ("cookies", "--game chomp --rows 3 --cols 4 --round-robin", "1 game, and kept 5"),
        ("codes", "--game mastermind --pegs 2 --colors 2", "0 games, and kept 6"),
    ],
)
def test_a_folder_of_format_1_opens_whole_and_carries_on(compiled, tmp_path, out, options, played):
    shutil.copytree(FORMAT_1, tmp_path, dirs_exist_ok=True)
    gradebook = gradebook_in(out)
    ids = {path: json.loads(path.read_bytes())["id"] for path in Path(out).glob("games/*/*.json")}
    words = f"class --against bot:model.py --games 2 --time 30 {options} --out {out}".split()
    rows, said = marks(*words)
    assert f"Played {played} from before." in said
    before = json.loads(Path(f"{out}.json").read_text())["students"], gradebook
    for old, new in zip(chain(*before), chain(rows, gradebook_in(out)), strict=True):
        assert new.items() >= old.items() and "mark" in new
    assert ids == {path: json.loads(path.read_bytes())["id"] for path in ids}
    assert "The coach on" in Path(out, "students/ada-11.html").read_text("utf-8")
    assert "Played 0 games" in marks(*words)[1]


def test_each_folder_has_a_secret_seed_that_no_student_is_shown(compiled, tmp_path):
    gives_up = "def get_next_guess(*_): return 1 / 0"
    write_files(tmp_path, {"class/s1/bot.py": gives_up, "model.py": gives_up})
    words = ["class", "--game", "mastermind", "--against", "bot:model.py", "--games", 4]

    def codes(out, *more):
        said = marks(*words, "--out", out, *more, *SLOW_MACHINE)[1]
        games = sorted(Path(out).glob("games/s1/*.json"))
        return [json.loads(path.read_text())["setup"] for path in games], said

    first, said = codes("a")
    secret = str(json.loads(Path("a/marking.json").read_text())["secret_seed"])
    assert [path.name for path in Path("a").rglob("*.*") if secret in path.read_text("utf-8")] == [
        "marking.json"
    ]
    assert secret not in said
    assert "Played 0 games" in codes("a")[1]
    assert codes("b")[0] != first == codes("c", "--seed", secret)[0]


@pytest.mark.parametrize("name", ["marks.csv", "students/list.txt", "unpacked/s1/essay.txt"])
def test_files_that_are_not_its_own_are_never_replaced(tmp_path, name):
    write_files(tmp_path, {"class/s1/bot.py": bot(), f"term/{name}": "mine"})
    done = run("mark", "class", "--out", "term", "--unconfined")
    assert (done.returncode, "Name another folder" in done.stderr) == (1, True)
    assert Path("term", name).read_text() == "mine" and len(list(Path("term").iterdir())) == 1


def test_a_guess_at_the_names_encoding_is_told_and_can_be_overruled(tmp_path):
    data = zipped({"xxxx/notes.txt": "", "ada/notes.txt": ""})
    write_files(tmp_path, {"class.zip": data.replace(b"xxxx", "王伟".encode("gbk")), "a.py": bot()})
    words = ("class.zip", "--against", "bot:a.py")
    assert "guessed to be" in marks(*words)[1]
    rows, said = marks(*words, "--encoding", "gbk")
    assert {row["name"] for row in rows} == {"ada", "王伟"} and "guessed" not in said

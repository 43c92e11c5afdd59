"""A class whose bots reach for what isn't theirs. Each would score if it got it."""

import html
import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from core.bots.confinement import obstacle
from tests.support.classroom import bot, moodle, tarred, write_files
from tests.support.programs import FIRST_EMPTY
from tests.support.terminal import run

needs_confinement = pytest.mark.skipif(bool(obstacle()), reason="bots can't be confined here")
MARK = ("mark", "class", "--against", "bot:model.py", "--out", "out", "--time", 60, "--json")
MARK += ("--games", 2, "--positions", 0)


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_files(tmp_path, {"model.py": bot("return 'no'"), "answers.txt": "the exam's answers"})


def rows_of(*words):
    done = run(*words)
    assert done.returncode == 0, done.stderr
    return {row["name"]: row for row in json.loads(done.stdout)["students"]}


@pytest.fixture
def prying(tmp_path):
    tops = {
        "honest": "",
        "reader": f"raise Exception(open({str(tmp_path / 'answers.txt')!r}).read())",
        "writer": f"open({str(tmp_path / 'out/games/forged.json')!r}, 'w')",
        "copier": f"open({str(tmp_path / 'out/unpacked/honest/bot.py')!r}).read()",
        "importer": "import core.games.omok.rules",
        "peeker": f"open({str(tmp_path / 'out/marking.json')!r}).read()",
    }
    write_files(tmp_path, {f"class/{who}/bot.py": bot(top=top) for who, top in tops.items()})


@needs_confinement
def test_a_hand_in_sees_only_itself_and_is_told_why(compiled, prying):
    rows = rows_of(*MARK)
    assert {name: row["points"] for name, row in rows.items() if row["loaded"]} == {"honest": 2}
    assert "confined" in rows["reader"]["problem"] and "Parlour" in rows["importer"]["problem"]
    assert "exam's" not in rows["reader"]["problem"]
    assert "exam" not in Path("out/students/reader.html").read_text("utf-8")
    assert not Path("out/games/forged.json").exists()


def test_unconfined_those_same_bots_get_what_they_reach_for(compiled, prying):
    rows = rows_of(*MARK, "--unconfined", "--games", 1)
    assert [name for name, row in rows.items() if not row["loaded"]] == ["reader"]
    assert "the exam's answers" in rows["reader"]["problem"]


@needs_confinement
def test_packages_archives_and_process_pools_play(compiled, tmp_path):
    helper = bot().replace("get_next_move", "pick")
    relative = bot("return pick(board, my_color)", "from .utils import pick")
    package = {"__init__.py": "", "bot.py": relative, "utils.py": helper}
    pool = """
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            return pool.starmap(pick, [(board, my_color)])[0]
    """
    files = {
        **{f"{moodle(1)}/{name}": text for name, text in package.items()},
        f"{moodle(2)}/hw.tar.gz": tarred({f"hw/ai/{name}": text for name, text in package.items()}),
        f"{moodle(3)}/bot.py": bot(pool, f"import multiprocessing\n{helper}"),
    }
    write_files(tmp_path / "class", files)
    rows = rows_of(*MARK, "--games", 1)
    assert [(row["problem"], row["points"]) for row in rows.values()] == [(None, 1)] * 3


@needs_confinement
def test_bots_in_one_folder_do_not_see_each_other(tmp_path):
    write_files(tmp_path, {"bots/a.py": bot(), "bots/b.py": "from a import get_next_move"})
    done = run("arena", "bots", "--games", 1, "--time", 60, "--json")
    rows = json.loads(done.stdout)["standings"]
    assert {row["player"]: row["forfeits"] for row in rows} == {
        "bot:bots/a.py": 0,
        "bot:bots/b.py": 1,
    }


def test_nothing_that_a_bot_sees_tells_one_code_from_another(compiled, tmp_path):
    tells = """import os, random
def get_next_guess(*_): raise Exception(os.environ["PYTHONHASHSEED"], hash("a"), random.random())"""
    write_files(tmp_path, {"class/s1/bot.py": tells, "model.py": tells})
    rows_of(*MARK, "--game", "mastermind", "--games", 3, "--seed", 1, "--unconfined")
    games = [json.loads(path.read_text()) for path in Path("out/games/s1").iterdir()]
    assert len({game["setup"][0] for game in games}) == 3
    assert len({game["detail"] for game in games}) == 1


@pytest.mark.parametrize(
    ("words", "status", "said"),
    [
        ("mark bots --against bot:model.py", 1, "add --unconfined"),
        ("arena bots", 1, "add --unconfined"),
        ("mark bots --against bot:model.py --games 2 --positions 0 --unconfined", 0, ""),
        ("arena bots --unconfined", 0, ""),
        ("arena bot:bots/a.py bot:bots/b.py", 0, "not confined here"),
    ],
)
def test_where_there_is_no_confinement(tmp_path, words, status, said):
    write_files(tmp_path, {"bots/a.py": bot(FIRST_EMPTY), "bots/b.py": bot(FIRST_EMPTY)})
    old_kernel = "from core.bots import confinement as c; c.landlock_abi = lambda: 0"
    command = [sys.executable, "-c", f"{old_kernel}; from tui.cli import main; main()"]
    arguments = [*words.split(), "--games", "1", "--time", "60"]
    done = subprocess.run([*command, *arguments], capture_output=True, text=True, check=False)
    about_it = [line for line in done.stderr.splitlines() if "confined" in line]
    assert (done.returncode, bool(done.stdout)) == (status, not status)
    assert [said in line for line in about_it] == [True] * bool(said)


@needs_confinement
def test_a_wrapper_plays_unless_what_it_wraps_is_a_rival(tmp_path):
    files = {"bot.py": "from agent import get_next_move", "agent.py": bot(FIRST_EMPTY)}
    write_files(tmp_path / "bots", files)
    assert run("try", "bot:bots/bot.py").returncode == 0
    done = run("arena", "bots", "--games", 1, "--time", 60)
    assert "No module named 'agent'" in done.stderr


@needs_confinement
def test_a_pages_command_gives_the_bot_the_files_that_it_was_marked_with(tmp_path, monkeypatch):
    files = {"src/bot.py": bot("return 1 / int(open('../data/n').read())"), "data/n": "0"}
    folder = write_files(tmp_path / "class/ada", files)
    rows_of(*MARK)
    page = html.unescape((tmp_path / "out/students/ada.html").read_text())
    _, *command = shlex.split(re.search("parlour try [^<]*", page)[0])
    monkeypatch.chdir(folder)
    assert "crashed with ZeroDivisionError" in run(*command).stderr


def test_the_home_is_not_a_hand_in(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    assert "a folder of their own" in run("try", "bot:model.py", "--hand-in", ".").stderr
    assert "isn't in class" in run("try", "bot:model.py", "--hand-in", "class").stderr


def test_a_wrapper_that_many_hand_in_is_marked_with_the_file_that_it_chose(tmp_path):
    for name in ("ada", "bob"):
        agents = {f"agent{number}.py": bot(f"print('{name}')\n{FIRST_EMPTY}") for number in (1, 2)}
        write_files(
            tmp_path / "class" / name, {"bot.py": "from agent1 import get_next_move", **agents}
        )
    assert {row["bot"] for row in rows_of(*MARK, "--unconfined").values()} == {"bot.py"}

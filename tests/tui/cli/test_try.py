import json
import re
import shlex

import pytest

from core.bots.confinement import obstacle
from tests.support.programs import EXAMPLES, write_bot
from tests.support.terminal import run


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_position_comes_from_a_record_and_prints_are_shown(tmp_path):
    write_bot(tmp_path / "a.py", "print('as', my_color)\nreturn '1,1'")
    done = run("try", "bot:a.py", "--from", EXAMPLES / "game.sgf", "--move", 3)
    assert done.returncode == 0
    assert re.search(r"Moves:( \S+){3}\nas WHITE\na plays 1,1", done.stdout)


def test_the_command_of_a_forfeit_repeats_it_with_the_bots_memory_and_luck(tmp_path):
    body = """
        draws.append(random.random())
        assert len(draws) < 3, sum(draws)
        return f"1,{len(draws) + (my_color == 'WHITE') * 5}"
    """
    write_bot(tmp_path / "my bot.py", body, "import random\ndraws = []")
    player = "bot:my bot.py"
    played = run("arena", player, player, "--games", 1, "--random-openings", "--time", 60)
    _, *command = shlex.split(re.search(r"parlour try .*", played.stderr)[0])
    forfeit = json.loads(run(*command, "--json").stdout)["forfeit"]
    assert "AssertionError" in forfeit["detail"]
    assert forfeit["detail"].partition("crashed")[2] in played.stderr


def test_debug_stops_in_the_bot_and_again_where_it_crashes(tmp_path):
    write_bot(tmp_path / "a.py", "left = 0\nreturn 1 / left")
    typed = "p my_color\ncontinue\np left + 42\nquit\n"
    done = run("try", "bot:a.py", "--moves", "8,8", "--debug", typed=typed)
    assert re.search(r"-> left = 0.*'WHITE'.*-> return 1 / left.*42", done.stdout, re.DOTALL)
    assert (done.returncode, "ZeroDivisionError" in done.stderr) == (1, True)


@pytest.mark.parametrize(
    ("function", "arguments", "seen"),
    [
        ("get_next_bite", "--game chomp --rows 3 --cols 4 --moves '3,1 2,3'", "([4, 2],)"),
        (
            "get_next_guess",
            "--game mastermind --moves 'goro rrrr orog'",
            "([('rrrr', 1, 0), ('orog', 0, 4)], 4, 'roygbiv')",
        ),
    ],
)
def test_each_game_calls_its_function_as_documented(tmp_path, function, arguments, seen):
    (tmp_path / "a.py").write_text(f"def {function}(*given): print(given)")
    done = run("try", "bot:a.py", *shlex.split(arguments))
    assert seen in done.stdout.splitlines()
    assert (done.returncode, "returned None" in done.stderr) == (1, True)


def test_a_file_that_states_no_rule_takes_one(tmp_path):
    (tmp_path / "line.pos").write_text("h8a1i8a2j9a3j10b1")
    write_bot(tmp_path / "a.py", "return '8,10'")
    done = run("try", "bot:a.py", "--from", "line.pos", "--rule", "renju")
    assert (done.returncode, "double three" in done.stderr) == (1, True)


@pytest.mark.skipif(bool(obstacle()), reason="bots can't be confined here")
@pytest.mark.parametrize(
    "command", [("try", "bot:a.py"), ("omok", "--black", "bot:a.py", "--white", "bot:a.py")]
)
def test_a_bot_reaches_other_files_only_when_unconfined(tmp_path, command):
    (tmp_path / "private").write_text("a secret")
    write_bot(tmp_path / "a.py", f"print(open({str(tmp_path / 'private')!r}).read().upper())")
    confined = run(*command)
    assert "a bot is confined" in confined.stdout + confined.stderr
    assert "A SECRET" not in confined.stdout
    assert "A SECRET" in run(*command, "--unconfined").stdout


@pytest.mark.parametrize(
    ("body", "warning"),
    [
        ("pass", "^$"),
        ("while time.process_time() < 1.5: pass", r"late in .*mark.*took 1\.\d\d s of processor"),
    ],
)
def test_a_move_that_a_marking_would_find_late_is_played_with_a_warning(tmp_path, body, warning):
    write_bot(tmp_path / "a.py", f"{body}\nreturn '1,1'", "import time")
    done = run("try", "bot:a.py", "--json", "--time", 60, "--unconfined")
    assert (done.returncode, json.loads(done.stdout)["move"]) == (0, "1,1")
    assert re.search(warning, done.stderr)


@pytest.mark.parametrize(
    ("settings", "warning"),
    [
        ('game = "omok"\ntime = 0.1', r"late in .*the limit in .*assignment.toml is 0.1 s"),
        ('game = "chomp"\ntime = 0.1', "^$"),
        ("time = fast", "isn't TOML"),
    ],
)
def test_the_warning_goes_by_the_bots_assignment(tmp_path, settings, warning):
    body = "end = time.process_time() + 0.3\nwhile time.process_time() < end: pass\nreturn '1,1'"
    write_bot(tmp_path / "a.py", body, "import time")
    (tmp_path / "assignment.toml").write_text(settings)
    done = run("try", "bot:a.py", "--time", 60, "--unconfined")
    assert done.returncode == 0
    assert re.search(warning, done.stderr)

"""The two commands, as whole programs."""

import json
import os
import re
import socket
import subprocess
from contextlib import ExitStack

import pytest

from tests.support.programs import FIRST_EMPTY, LAST_COLUMN, write_bot, write_brain
from tests.support.terminal import PARLOUR, parlour, run

PORT = r"127\.0\.0\.1:(\d+)"


@pytest.fixture
def start():
    with ExitStack() as stack:

        def start(*words):
            pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
            process = stack.enter_context(subprocess.Popen([PARLOUR, *words], text=True, **pipes))
            stack.callback(process.kill)
            return process

        yield start


@pytest.fixture
def bare_server():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield listener


def test_a_person_and_a_bot_play_in_lines_and_all_three_exit(start, tmp_path):
    bot = write_bot(tmp_path / "column.py", "print('hmm')" + LAST_COLUMN)
    server = start("omok-server", "--port", "0")
    port = re.search(PORT, server.stderr.readline())[1]
    black = start("omok-client", "--port", port, "--player", "Ada")
    assert "Black is here" in server.stderr.readline()
    white = start("omok-client", "--port", port, "--player", f"bot:{bot}")
    said, _ = black.communicate("1,1\n1,1\nundo\n1,2\n1,3\n1,4\n9,9\n")
    assert "already taken" in said
    assert said.splitlines()[-1] == "Opponent wins: five in a row"
    assert "| hmm" in white.communicate()[0]
    assert server.communicate()[0].splitlines()[-1] == "white wins"
    assert [each.returncode for each in (server, black, white)] == [0, 0, 0]
    games = [json.loads(line) for line in run("export").stdout.splitlines()]
    assert [(len(game["moves"]), game["winner"]) for game in games] == [(10, 1)] * 3
    assert ["Ada", "Opponent"] in [game["players"] for game in games]


def test_the_server_shows_the_board_and_leaves_its_verdict_behind():
    with parlour("omok-server", "--port", 0) as terminal:
        port = re.search(PORT, terminal.until(lambda text: re.search(PORT, text)))[1]
        with ExitStack() as stack:
            address = ("127.0.0.1", int(port))
            black, white = (stack.enter_context(socket.create_connection(address)) for _ in "bw")
            next(line for line in black.makefile() if line.startswith("ENTER "))
            black.sendall(b"12,13\n")
            terminal.until("12,13")
            white.close()
            assert terminal.wait() == 0
        assert terminal.output.rstrip().endswith(b"black wins")
        assert terminal.is_restored()


def test_a_person_plays_with_the_arrow_keys(bare_server):
    with parlour("omok-client", "--port", bare_server.getsockname()[1]) as terminal:
        terminal.until("Waiting")
        with bare_server.accept()[0] as connection:
            connection.sendall(b"WELCOME WHITE\nVALID_MOVE BLACK,1,1\nENTER move\n")
            terminal.until("Your move")
            terminal.press("s")
            assert "Board size" not in terminal.until("ASCII only")
            terminal.press("escape", "n")
            terminal.until("This command plays")
            terminal.press("escape", "up", "right", "enter")
            assert connection.recv(99) == b"7,9\n"
        assert terminal.wait() == 1
        assert "closed the connection" in terminal.text
        assert terminal.is_restored()


def test_a_bot_that_crashes_shows_its_traceback_and_hangs_up(start, bare_server, tmp_path):
    bot = write_bot(tmp_path / "ada.py", "1 / 0" + FIRST_EMPTY)
    port = str(bare_server.getsockname()[1])
    client = start("omok-client", "--port", port, "--player", f"bot:{bot}")
    with bare_server.accept()[0] as connection:
        connection.sendall(b"WELCOME BLACK\nENTER move\n")
        said, _ = client.communicate()
    assert 'ada.py", line 3' in said
    assert said.splitlines()[-1].startswith("Opponent wins: ada crashed")


def test_a_person_in_lines_is_offered_only_what_the_protocol_has(start, bare_server):
    client = start("omok-client", "--port", str(bare_server.getsockname()[1]))
    with bare_server.accept()[0] as connection:
        connection.sendall(b"WELCOME BLACK\nENTER move\n")
        said, _ = client.communicate("undo\nhint\nquit\n")
        assert connection.recv(99) == b""
    assert "you can type resign, rules or quit." in said
    assert said.count("in a game over the network") == 2
    assert "forfeits" in said.splitlines()[-1]
    assert client.returncode == 0


def test_a_port_in_use_gets_one_line(bare_server):
    done = run("omok-server", "--port", bare_server.getsockname()[1])
    assert (done.returncode, done.stderr.count("\n"), "in use" in done.stderr) == (1, 1, True)


def test_an_engine_is_refused_a_rule_that_it_cannot_be_told():
    done = run("omok", "--rule", "korean", "--white", "pbrain:pbrain-parlour")
    assert (done.returncode, "korean" in done.stderr) == (2, True)


def test_an_engine_on_the_path_can_be_seated_by_its_bare_name(tmp_path, monkeypatch):
    (tmp_path / "bin").mkdir()
    write_brain(tmp_path / "bin" / "pbrain-toy")
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=os.pathsep)
    done = run("omok", "--black", "pbrain:pbrain-toy")
    assert (done.returncode, "toy plays" in done.stdout) == (0, True), done.stderr

"""`parlour connect`: through OpenSSH to a real host, and against hosts that are only scripts."""

import json
import re
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from core.club.bots.stopwatch import Stopwatch
from tests.support.hosting import Server
from tests.support.programs import FIRST_EMPTY, heard_by, write_bot, write_brain
from tests.support.terminal import PARLOUR

PAGE = Path(__file__).parents[3] / "docs" / "connect.md"
WELCOME = {
    "type": "welcome",
    "protocol": 1,
    "name": "a",
    "tag": "#1",
    "game": "omok",
    "options": {},
}
START = {
    "type": "start",
    "id": "g",
    "room": "elm",
    "game": "omok",
    "options": {},
    "seed": 0,
    "seat": 0,
    "opponent": "Ada",
    "rated": False,
    "clock": [60, 0],
}
TURN = {"type": "turn", "turn": 1, "moves": [], "position": {}, "choices": [], "seconds": 50}
END = {"type": "end", "id": "g", "result": "loss", "reason": "crash", "text": "it crashed"}
BYE = {"type": "bye", "reason": "done", "text": "Goodbye."}

# It prints each line of its script. For null, it notes a line of the bot's instead.
_SCRIPTED = """
import json, sys
with open(sys.argv[1] + ".heard", "a") as heard:
    for line in json.load(open(sys.argv[1])):
        if line is None:
            print(input(), file=heard, flush=True)
        else:
            print(line if isinstance(line, str) else json.dumps(line), flush=True)
print("\\x1b]0;title\\x07from ssh", file=sys.stderr)
"""


def against(tmp_path, player, *script, flags=()):
    """The finished command, and the lines that the host heard."""
    (file := tmp_path / "script").write_text(json.dumps(script))
    host = [sys.executable, "-S", "-c", _SCRIPTED, file]
    command = [PARLOUR, "connect", player, *flags, "--", *host]
    done = subprocess.run(command, capture_output=True, text=True, timeout=90)
    heard = file.with_suffix(".heard")
    return done, list(map(json.loads, heard.read_text().splitlines())) if heard.exists() else None


@contextmanager
def running(*command):
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.terminate()


def test_the_owner_sees_the_traceback_and_the_host_only_a_word(tmp_path):
    bot = write_bot(tmp_path / "mine.py", "return {}['hidden']")
    script = WELCOME, None, {"type": "later"}, START, TURN, None, END, BYE
    done, heard = against(tmp_path, f"bot:{bot}", *script, flags=["--json"])
    assert heard[1] == {"type": "resign", "turn": 1, "fault": "crash"}
    assert done.returncode == 0 and "line 3, in get_next_move" in done.stderr
    assert "KeyError" in json.loads(done.stdout)["forfeit"]["trace"]


def test_a_bot_that_runs_out_of_time_is_shown_where_it_was_stuck(tmp_path):
    bot = write_bot(tmp_path / "mine.py", "time.sleep(60)", "import time")
    script = WELCOME, None, START, TURN | {"seconds": 0.5}, None, BYE
    done, heard = against(tmp_path, f"bot:{bot}", *script)
    assert heard[1]["fault"] == "timeout" and "time.sleep(60)" in done.stderr


def test_a_bot_that_cannot_start_never_calls(tmp_path):
    done, heard = against(tmp_path, f"bot:{write_bot(tmp_path / 'mine.py', 'return (')}", WELCOME)
    assert (done.returncode, heard) == (1, None) and "SyntaxError" in done.stderr


def test_an_engine_gets_a_budget_and_takes_over_after_the_opening(tmp_path):
    brain = write_brain(tmp_path / "pbrain-first")
    start = START | {"options": {"opening": "pro"}, "seat": 1}
    turns = TURN | {"moves": ["8,8"]}, None, TURN | {"moves": ["8,8", "7,7", "8,11"]}, None
    done, heard = against(tmp_path, f"pbrain:{brain}", WELCOME, None, start, *turns, BYE)
    assert heard[1]["move"] != "1,1" == heard[2]["move"] and "opening" in done.stderr
    *_, budget = (line for line in heard_by(brain) if "timeout_turn" in line)
    assert 0 < int(budget.split()[-1]) < 50_000 / 25


@pytest.mark.parametrize(
    ("script", "why"),
    [
        (["SSH-2.0 \x1b[2J"], "which no Parlour would"),
        (["x" * 100_000], "far too long"),
        ([WELCOME | {"protocol": 2}], "Upgrade Parlour"),
        ([WELCOME | {"game": "chomp"}], "doesn't play"),
        ([WELCOME | {"options": {"size": 10**9}}], "size must be"),
        ([WELCOME, START, TURN | {"moves": ["__import__('os')"]}], "the rules don't allow"),
        ([BYE | {"reason": "refused", "text": "\x1b]52;c;AA\x07No.\x9b2J"}], "parlour: No.\n"),
        ([], "from ssh\n"),
    ],
)
def test_a_hostile_host_gets_a_refusal(tmp_path, script, why):
    done, _ = against(tmp_path, f"pbrain:{write_brain(tmp_path / 'first')}", *script)
    assert done.returncode == 1 and why in done.stderr
    assert done.stderr.replace("\n", "").isprintable() and "crashed" not in done.stderr


def test_the_budget_allows_for_a_slow_line(monkeypatch):
    """The host charges 0.4 s more for each move than it took here."""
    now = [0.0]
    monkeypatch.setattr(
        "core.club.bots.stopwatch.time", type("", (), {"monotonic": lambda: now[0]})
    )
    stopwatch, left = Stopwatch((60, 0), None), 60
    for _ in range(60):
        stopwatch.start(left)
        now[0] += (spent := stopwatch.budget())
        stopwatch.stop()
        left -= spent + 0.4
    assert left > 0 and spent < 0.05


def test_the_pages_example_plays_a_connected_bot(server, tmp_path):
    (example := tmp_path / "example.py").write_text(
        re.search(r"```python\n(.*?)```", PAGE.read_text(), re.DOTALL)[1]
    )
    room = ["--room", "oak", "--size", "7"]
    player = f"bot:{write_bot(tmp_path / 'mine.py', FIRST_EMPTY)}"
    with (
        running(sys.executable, example, *server.ssh("Dice"), "bot", *room) as dice,
        running(PARLOUR, "connect", player, *room, "--", *server.ssh("Mine")) as mine,
    ):
        assert (dice.wait(90), mine.wait(90)) == (0, 0)
        assert "bye The game is over." in dice.stdout.read()
        assert re.match(r"(Won|Lost|Drew) against Dice \(bot\)", mine.stdout.read())


def test_a_person_challenges_a_bot_which_comes_back_after_a_restart(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    player = f"bot:{write_bot(tmp_path / 'mine.py', FIRST_EMPTY)}"
    with (
        Server(tmp_path / "host", "--port", port) as server,
        running(PARLOUR, "connect", player, "--size", "9", "--", *server.ssh("Rex")) as rex,
    ):
        ada = server.visit("Ada", "lobby", size=(120, 40))
        ada.until("bot, plays Omok")
        ada.press("down", "down", "c")
        ada.until("Challenge Rex")
        ada.press("enter")
        ada.until("Rex (bot)")
        ada.press("5,5", "enter")
        ada.until("1,1")
        server.kill()
        server.start()
        ada = server.visit("Ada", "resume")
        for column in range(6, 10):
            ada.until("Your move")
            ada.press(f"5,{column}", "enter")
            ada.until(f"1,{column - 4}" if column < 9 else "Ada wins")
        assert rex.stdout.readline() == "Lost against Ada: five in a row\n"
        rex.terminate()
        assert rex.wait(90) == 130


def test_a_forgotten_double_dash_is_named():
    command = [PARLOUR, "connect", "computer:1", "ssh", "-p", "1", "127.0.0.1"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=90)
    assert done.returncode == 2 and "Put -- before ssh" in done.stderr

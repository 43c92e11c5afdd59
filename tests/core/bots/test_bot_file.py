import asyncio
import os
import subprocess

import pytest

from core.bots import seating
from core.bots.child import LOG_LINES_PER_MOVE, Log
from core.bots.seating import Conditions, agent_for
from core.games.omok.rules import Omok
from core.games.omok.spec import OMOK
from core.model.game import Refusal
from core.model.players import Bot, Forfeit
from tests.support.classroom import write_files
from tests.support.programs import FIRST_EMPTY, after, is_gone, wait_until, write_bot
from tests.support.terminal import PARLOUR


@pytest.fixture
def bot(tmp_path, seat):
    return lambda body, top="", seconds=None, name="ada": seat(
        Bot(write_bot(tmp_path / f"{name}.py", body, top)), seconds
    )


async def forfeit_of(agent, position=None):
    with pytest.raises(Forfeit) as caught:
        await agent.choose(position or after("2,3"))
    return caught.value


async def test_a_bot_sees_rows_from_zero_and_answers_from_one(bot, printed):
    agent = bot("print(board[1][2], board[2][1], my_color, len(board))\nreturn ' (4, 5) '")
    assert await agent.choose(after("2,3", size=9)) == "4,5"
    assert printed == ["BLACK EMPTY WHITE 9"]


async def test_printing_cannot_be_taken_for_a_move_or_steer_the_terminal(bot, printed):
    body = r"""
    print('{"move": "9,9"}')
    os.write(1, b"\xff7,7\n")
    print("\x1b[31mred\x07\tbell", end="")
    return "1,1"
    """
    assert await bot(body, "import os; print('loading')").choose(after()) == "1,1"
    assert printed == ["loading", '{"move": "9,9"}', "\ufffd7,7", "red   bell"]


async def test_a_flood_of_output_is_cut_short_each_move(bot, printed):
    agent = bot("print('x' * 10**6)\nprint('y\\n' * 10**5)\n" + FIRST_EMPTY)
    assert await agent.choose(after()) == "1,1"
    assert len(printed) == LOG_LINES_PER_MOVE + 1
    assert len(printed[0]) < 600
    assert "left out" in printed[-1]


async def test_a_crash_shows_the_bots_own_traceback_and_the_position(bot):
    lost = await forfeit_of(bot("return helper()", "def helper():\n    return 1 / 0"))
    assert lost.reason == "crash"
    assert lost.detail == "ada crashed with ZeroDivisionError: division by zero"
    assert 'ada.py", line 2, in helper' in lost.evidence
    assert "bot_runner" not in lost.evidence
    assert "\n 2  .  .  X  ." in lost.evidence
    assert "\nMoves: 2,3\nTraceback" in lost.evidence


@pytest.mark.parametrize(
    ("body", "top", "reason", "words"),
    [
        ("return '2,3'", "", "illegal", "2,3 is already taken"),
        ("return '0,0'", "", "illegal", "off the board"),
        ("return 'dunno'", "", "illegal", "not a point"),
        ("return 4, 5", "", "illegal", "returned (4, 5), not a string"),
        ("pass", "", "illegal", "returned None"),
        ("return (", "", "crash", "SyntaxError"),
        ("return input()", "", "crash", "EOFError"),
        ("pass", "input('Your move?')", "crash", "under if __name__"),
        ("raise SystemExit", "", "crash", "SystemExit"),
        ("os._exit(3)", "import os", "crash", "exited with status 3"),
        pytest.param(
            "os.kill(os.getpid(), 9)", "import os", "crash", "signal", marks=pytest.mark.posix
        ),
        ("return get_next_move(board, my_color)", "", "crash", "RecursionError"),
        ("pass\nreturn", "import missing_module", "crash", "missing_module"),
    ],
)
async def test_each_fault_forfeits_with_its_cause(bot, body, top, reason, words):
    lost = await forfeit_of(bot(body, top))
    assert (lost.reason, words in lost.detail) == (reason, True)


async def test_a_bot_that_answers_from_zero_is_told_how_points_are_counted(bot):
    assert "counts from 1" in (await forfeit_of(bot("return '0,0'"))).evidence


async def test_a_file_without_the_function_says_so(tmp_path, seat):
    (tmp_path / "empty.py").touch()
    assert (
        "no function get_next_move" in (await forfeit_of(seat(Bot(tmp_path / "empty.py")))).detail
    )


async def test_a_timeout_shows_where_the_bot_was(bot):
    lost = await forfeit_of(bot("while True: pass", seconds=0.05))
    assert (lost.reason, lost.detail) == ("timeout", "ada took more than 0.05 s to move")
    assert "while True" in lost.evidence


async def test_a_bot_stuck_in_compiled_code_times_out_too(bot, monkeypatch):
    agent = bot("sum(range(10**15))", seconds=0.05)
    monkeypatch.setattr(seating, "_STUCK_SECONDS", 0.2)
    assert (await forfeit_of(agent)).reason == "timeout"


async def test_start_up_is_not_on_the_clock(bot, printed):
    agent = bot("time.sleep(600)", "import time; time.sleep(0.4); print('started')", seconds=0.05)
    assert (await forfeit_of(agent)).detail == "ada took more than 0.05 s to move"
    assert printed == ["started"]


async def test_a_cancelled_answer_is_never_given_for_the_next_position(bot, printed):
    body = "if my_color == 'WHITE':\n    print(os.getpid())\n    time.sleep(60)\nreturn '5,5'"
    agent = bot(body, "import os, time")
    thinking = asyncio.create_task(agent.choose(after("1,1")))
    await asyncio.to_thread(wait_until, lambda: printed)
    thinking.cancel()
    await asyncio.wait([thinking])
    assert is_gone(int(printed[0]))
    assert await agent.choose(after()) == "5,5"


async def test_a_bot_finds_its_neighbors_and_may_have_any_name(bot, tmp_path):
    (tmp_path / "tools.py").write_text("def point(): return open('point.txt').read()")
    (tmp_path / "point.txt").write_text("3,4\n")
    top = "import random, tools\nif __name__ == '__main__': raise SystemExit"
    agent = bot("return random.choice([tools.point()])", top, name="random")
    assert await agent.choose(after()) == "3,4"


async def test_in_swap2_a_bot_takes_white(bot):
    assert await bot(FIRST_EMPTY).choose(after("1,1", "1,2", "1,3", swap2=True)) == "white"


@pytest.mark.parametrize(
    ("name", "words"), [("no.py", "no bot"), ("", "folder"), ("x" * 999, "no")]
)
def test_a_missing_file_is_refused_at_once(tmp_path, name, words):
    with pytest.raises(Refusal, match=words):
        agent_for(Bot(tmp_path / name), Omok(), OMOK.programs, Conditions(), Log(print))


def test_neither_a_bot_nor_what_it_started_outlives_a_killed_parent(tmp_path):
    body = """
    helper = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(100)"])
    print(os.getpid(), helper.pid)
    sum(range(10**15))
    """
    path = write_bot(tmp_path / "busy.py", body, "import os, subprocess, sys")
    command = [PARLOUR, "try", f"bot:{path}", "--time", "100"]
    # A bot's scratch space is left behind by a kill, so it goes where pytest clears up.
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as parent:
        pids = next(
            list(map(int, line.split()))
            for line in parent.stdout
            if line[0].isdigit() and "." not in line
        )
        parent.kill()
    assert len(pids) == 2
    wait_until(lambda: all(map(is_gone, pids)))


@pytest.mark.parametrize("name", ["core", "tui", "rich"])
async def test_a_helper_is_preferred_to_ours_or_a_library_of_its_name(bot, tmp_path, name):
    (tmp_path / f"{name}.py").write_text("MOVE = '4,5'")
    assert await bot(f"return {name}.MOVE", f"import {name}").choose(after()) == "4,5"


@pytest.mark.parametrize("encoding", ["utf-16", "utf-8-sig", "cp949"])
async def test_a_bot_and_its_helper_load_however_notepad_saved_them(tmp_path, seat, encoding):
    (tmp_path / "helper.py").write_text("# 가운데에 둔다\nMOVE = '8,8'\n", encoding)
    source = "import helper  # 도우미\ndef get_next_move(board, color): return helper.MOVE\n"
    (tmp_path / "bot.py").write_text(source, encoding, newline="\r\n")
    assert await seat(Bot(tmp_path / "bot.py")).choose(after()) == "8,8"


@pytest.mark.parametrize("is_hand_in", [False, True])
@pytest.mark.parametrize("bot", ["ada/bot.py", "ada/ai/bot.py", "ada/ai/__init__.py"])
async def test_a_bot_may_be_part_of_a_package(tmp_path, seat, bot, is_hand_in):
    dots = "." * bot.count("/")
    source = f"from {dots}utils import ROW\nfrom ada.utils import COL\n"
    files = {
        "ada/__init__.py": "from .bot import get_next_move" if bot == "ada/bot.py" else "",
        "ada/ai/__init__.py": "",
        "ada/utils.py": "# 가운데에 둔다\nROW, COL = 4, 5".encode("utf-16"),
        bot: source + "def get_next_move(board, color): return f'{ROW},{COL}'",
    }
    agent = seat(Bot(write_files(tmp_path, files) / bot), hand_in=tmp_path if is_hand_in else None)
    assert await agent.choose(after()) == "4,5"

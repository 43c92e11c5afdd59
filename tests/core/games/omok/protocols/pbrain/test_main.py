"""`pbrain-parlour` over real pipes."""

import asyncio
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import psutil

from core.games.omok.opening_rules import Choice
from core.games.omok.protocols.pbrain.timed_search import TimedSearch
from core.games.omok.rules import Omok
from core.model.grid import Point
from core.model.match import Match
from core.model.players import Brain
from core.workers.pool import Pool
from tests.support.programs import after, is_gone, wait_until
from tests.support.terminal import PARLOUR

PBRAIN = Path(PARLOUR).with_name("pbrain-parlour")
THEIR_FOUR = "BOARD|3,2,2|2,2,1|4,2,2|9,9,1|5,2,2|0,9,1|6,2,2|DONE"
QUIET = "BOARD|7,7,1|8,8,2|2,7,1|8,12,2|DONE"


class Pipes:
    def __init__(self, process):
        self.process, self.message = process, ""

    def send(self, lines):
        self.process.stdin.write(lines.replace("|", "\r\n") + "\r\n")
        self.process.stdin.flush()

    def ask(self, lines):
        self.send(lines)
        while (reply := self.process.stdout.readline().strip()).startswith("MESSAGE"):
            self.message = reply
        return reply

    def workers(self):
        """On Windows, a launcher stands above each Python, and so comes before it."""
        family = psutil.Process(self.process.pid).children(recursive=True)
        return [each for each in family if "core.workers.worker" in " ".join(each.cmdline())]

    def wait_for_engine(self):
        question = f"INFO timeout_turn 1000000|INFO max_depth 1|{QUIET}"
        wait_until(lambda: self.ask(question) and "depth" in self.message)


@contextmanager
def started():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([PBRAIN], text=True, **pipes) as process:
        brain = Pipes(process)
        assert brain.ask("START 15") == "OK"
        yield brain


def test_from_a_cold_cache_the_stand_in_plays_and_a_kill_leaves_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    with started() as brain:
        assert brain.ask(THEIR_FOUR) == "7,2"
        assert "compiling" in brain.message
        compiler = wait_until(brain.workers)[-1]
        brain.process.kill()
    wait_until(lambda: is_gone(compiler.pid))


def test_each_limit_is_kept_and_end_cuts_a_search_short(compiled):
    with started() as brain:
        brain.wait_for_engine()
        brain.ask(f"INFO timeout_turn 1000000|INFO max_depth 2|{QUIET}")
        assert brain.message.split()[1:3] == ["depth", "2"]
        brain.ask(f"INFO max_depth 0|INFO max_node 3000|{QUIET}")
        assert 2000 < int(brain.message.split()[-1]) < 3100
        assert brain.ask(f"INFO max_node 0|INFO timeout_turn 0|{THEIR_FOUR}") == "7,2"
        brain.ask(
            f"INFO timeout_turn 1000000|INFO timeout_match 1000000|INFO time_left 900|{QUIET}"
        )
        brain.send(f"INFO time_left 2147483647|{QUIET}|END")
        assert (brain.process.stdout.read(), brain.process.wait(60)) == ("", 0)


def test_an_overdrawn_clock_is_not_taken_for_no_clock():
    with started() as brain:
        assert brain.ask(f"INFO timeout_turn 100000000|INFO time_left -40|{THEIR_FOUR}") == "7,2"
        assert "no time" in brain.message


async def test_start_up_comes_out_of_the_first_move_alone(monkeypatch):
    deadlines = []

    async def move(chooser, board, search_until, deadline, lines):
        deadlines.append(deadline - chooser.asked_at)
        return "1,1"

    monkeypatch.setattr(time, "process_time", lambda: 400)
    monkeypatch.setattr(TimedSearch, "_move", move)
    chooser = TimedSearch(lambda _: None, asyncio.Future())
    chooser.settings.timeout_turn = 1_000_000
    await chooser.get_ready()
    for _ in range(2):
        await chooser.moves(after())
    await chooser.close()
    assert deadlines[0] < 600 < 900 < deadlines[1]


def test_too_little_memory_for_the_engine_leaves_the_stand_in():
    with started() as brain:
        assert (
            brain.ask(f"INFO timeout_turn 1000000|INFO max_memory 70000000|{THEIR_FOUR}") == "7,2"
        )
        assert "max_memory" in brain.message
        assert not brain.workers()


def test_a_frozen_engine_still_gets_a_block_in(compiled):
    with started() as brain:
        brain.wait_for_engine()
        worker = brain.workers()[-1]
        worker.suspend()
        assert brain.ask(f"INFO timeout_turn 50|{THEIR_FOUR}") == "7,2"
        assert "no time" in brain.message
        worker.resume()


async def test_with_no_time_at_all_a_five_is_still_taken():
    chooser = TimedSearch(lambda _: None, asyncio.Future())
    chooser.settings.timeout_turn = 1
    board = after("1,1", "2,1", "1,2", "2,2", "1,3", "2,3", "1,4", "2,4")
    assert await chooser.moves(board) == [Point(1, 5)]
    # BOARD need not list the stones in the order played.
    assert await chooser.moves(board.play(Point(9, 9)).play(Point(12, 3))) == [Point(1, 5)]
    await chooser.close()


async def test_a_swap2_choice_has_a_quick_answer_in_case_the_search_is_late(compiled, monkeypatch):
    hurry, found, run = asyncio.Future(), [], Pool.run

    async def late_after_one_search(pool, job, **options):
        if found:
            hurry.set_result(None)
            await asyncio.Future()
        if answer := await run(pool, job, **options):
            found.append(answer)
        return answer

    monkeypatch.setattr(Pool, "run", late_after_one_search)
    chooser = TimedSearch(lambda _: None, hurry)
    chooser.settings.timeout_turn = 1_000_000
    black_is_far_ahead = (Point(8, 8), Point(1, 1), Point(9, 9))
    moves = await chooser.moves(
        Match.start(Omok(swap2=True), 0, map(str, black_is_far_ahead)).position
    )
    await chooser.close()
    assert moves == [Choice.BLACK]
    assert found[0].nodes < 5000


async def test_it_plays_our_own_seat_through_a_swap2_game_of_renju(compiled, seat):
    brain = seat(Brain("pbrain-parlour", nodes=200))
    match = Match.start(Omok(9, "renju", swap2=True))
    while not match.outcome:
        match = match.play(await brain.choose(match.position))
    assert match.position.black_seat is not None
    assert match.outcome.reason in ("five", "full")

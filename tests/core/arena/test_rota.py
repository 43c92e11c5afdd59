import asyncio
from contextlib import closing
from pathlib import Path
from random import Random
from types import SimpleNamespace
from unittest.mock import AsyncMock

import pytest

from core.arena import rota
from core.arena.entrants import Entrant
from core.arena.pairing import Answer, Fault, Pairing, PlayedGame
from core.arena.referee import RefereePool, ruling
from core.arena.rota import Rota, Stop, spread
from core.games.omok.rules import Omok
from core.games.omok.spec import OMOK
from core.model.match import Match
from core.model.players import Bot
from tests.support.programs import write_bot

ADA, BOB = (Entrant(name, Bot(Path(name)), "") for name in ("ada", "bob"))
START, LATE = Match.start(Omok()), Fault("timeout", "", "")


def questions(bot, count):
    return [Pairing((bot,), START, 1, number, is_question=True) for number in range(count)]


def run(script, jobs, kept=()):
    """In the script, L is late, and a digit is a time. Returns the stop, and what was asked."""
    pairings, asked, rng = questions(ADA, len(script)), [], Random(jobs)
    answers = [
        Answer(None, LATE, 1) if each == "L" else Answer("", None, int(each)) for each in script
    ]

    async def do(pairing, referee):
        asked.append(pairing.number)
        await asyncio.sleep(rng.random() / 100)
        return answers[pairing.number]

    plan = Rota({ADA: pairings}, {pairings[each]: answers[each] for each in kept}, 20)
    with closing(RefereePool(OMOK, jobs)) as referees:
        steps = list(plan.run([ADA], do, referees))
    assert not steps or steps[-1] == (0, 1)
    return plan.stop_of(ADA), sorted(asked)


@pytest.mark.parametrize("jobs", [1, 3, 8])
@pytest.mark.parametrize("kept", [(), (0, 1, 2), (3, 8, 12)])
@pytest.mark.parametrize(
    ("script", "stop"),
    [
        ("LLLL0LLLL0LLLL", Stop(14)),
        ("LLLLL000000000", Stop(5, True)),
        ("0LLLL0LLLLL000", Stop(11, True)),
    ],
)
def test_after_five_late_running_nothing_more_is_asked(script, stop, jobs, kept):
    assert run(script, jobs, kept) == (stop, [n for n in range(stop.after) if n not in kept])


@pytest.mark.parametrize("jobs", [1, 8])
def test_nothing_counts_once_the_allowance_is_spent(jobs):
    assert run("9019100000000000", jobs)[0] == Stop(5)
    assert run("9019100000000000", jobs, kept=range(5)) == (Stop(5), [])


@pytest.mark.parametrize("kept", [(), range(4)])
def test_what_ends_after_the_overtime_does_not_count(kept):
    assert run("9912000", 1, kept)[0] == Stop(4)
    assert run("9919000", 1, kept)[0] == Stop(3)


def test_a_game_is_abandoned_when_the_overtime_runs_out(tmp_path):
    body = """
        time.sleep(0.3)
        return next(f"{r + 1},{c + 1}" for r in range(0, 15, 2) for c in range(0, 15, 2)
                    if board[r][c] == "EMPTY")
    """
    write_bot(tmp_path / "slow.py", body, "import time")
    ada, bob = (Entrant(name, Bot(tmp_path / "slow.py"), "") for name in ("ada", "bob"))
    first, long = (Pairing((ada, bob), START, 60, number, repeatable=True) for number in (1, 2))
    plan = Rota({ada: [first, long]}, {first: PlayedGame(first, (), None, {}, {0: 0.9})}, 1)
    ended = []

    async def do(pairing, referee):
        ended.append(await referee.play(pairing))
        return ended[-1]

    with closing(RefereePool(OMOK, 1, confined=False)) as referees:
        assert list(plan.run([ada], do, referees)) == [(0, 1)]
    assert (plan.stop_of(ada), ended) == (Stop(1), [])


@pytest.mark.parametrize(("moves", "stop"), [((), Stop(5, True)), (("1,1", "2,2"), Stop(7))])
def test_a_move_in_time_ends_a_run_of_late_ones(moves, stop):
    games = [Pairing((ADA, BOB), START, 1) for _ in range(7)]
    kept = {each: PlayedGame(each, moves, ruling({0: LATE}), {0: LATE}) for each in games}
    assert Rota({ADA: games}, kept, 20).stop_of(ADA) == stop


def test_the_forecast_allows_for_a_slow_bot_and_its_allowance(monkeypatch):
    clock = SimpleNamespace(now=0, monotonic=lambda: clock.now)
    monkeypatch.setattr(rota, "time", clock)

    async def do(pairing, referee):
        clock.now += (seconds := 10 if ADA in pairing.entrants else 1)
        return Answer("", None, seconds)

    in_turn = SimpleNamespace(each=lambda jobs: (asyncio.run(job(AsyncMock())) for job in jobs))
    plan = Rota({bot: questions(bot, 50) for bot in (ADA, BOB)}, {}, 100)
    totals = [clock.now / fraction for _, fraction in plan.run([ADA, BOB], do, in_turn)]
    assert totals[1:] == pytest.approx([150] * 59)


def test_any_first_part_has_its_share_of_each_kind():
    games, asked = questions(ADA, 5)[1:] + questions(BOB, 5)[1:], questions(ADA, 16)
    order = spread(games, asked)
    assert [order.index(each) for each in games] == [0, 3, 12, 15, 6, 9, 18, 21]

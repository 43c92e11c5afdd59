import asyncio
import shutil
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import pytest

from core.catalog import GAMES
from core.club import fair_share
from core.club.fair_share import Lanes, VisitorEngines
from core.engines import Engines, Request
from core.games.omok.rules import Omok
from core.model.game import Refusal
from core.table.clock import TimeControl
from core.workers.pool import Pool
from core.workers.thinking import Limit
from tests.support import jobs


@pytest.fixture
async def lanes(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[3]))
    lanes = Lanes(GAMES, cores=0)
    yield lanes
    await lanes.close()


@pytest.fixture
def share(parlour, lanes):
    return lambda name: VisitorEngines(lanes, parlour.club, parlour.visitor(name).owner)


def mentions_to(visitor):
    heard = asyncio.Queue()
    visitor.mention = heard.put_nowait
    return heard


async def test_a_short_job_passes_long_ones_and_whoever_waits_is_told(
    parlour, lanes, share, monkeypatch
):
    monkeypatch.setattr(fair_share, "SECONDS_BEFORE_NOTICE", 0)
    monkeypatch.setattr(fair_share, "SLICE_SECONDS", 600)
    heard, long_job = mentions_to(parlour.visitor("B")), Request(jobs.until_stopped, is_long=True)
    running, queued = (asyncio.create_task(share(name)._submit(long_job)) for name in "AB")
    assert "in the queue" in await heard.get()
    assert await share("C")._submit(Request(jobs.cores)) == 1
    assert not running.done() and not queued.done()
    running.cancel(), queued.cancel()


async def test_a_job_that_proves_long_moves_to_the_slow_lane_and_is_cut_off_there(
    lanes, share, monkeypatch
):
    monkeypatch.setattr(fair_share, "SLICE_SECONDS", 0.01)
    monkeypatch.setattr(fair_share, "LONGEST_SECONDS", 0.2)
    with pytest.raises(Refusal, match=r"more than the 0\.2 s"):
        await share("A")._submit(Request(jobs.until_stopped))
    assert await lanes.slow.run(jobs.cores) == 1


async def test_no_engine_helps_a_key_during_its_rated_game_on_a_clock(parlour, share, compiled):
    ada, _ = await parlour.enter("Ada Bo", clock=TimeControl(180, 0), rated=True)
    engines, heard, board = share("Ada"), asyncio.Queue(), Omok().start(0)
    with pytest.raises(Refusal, match="no help"):
        await engines.hint("omok", board)
    replies = [
        asyncio.create_task(think("omok", board, Limit(1), 0, heard.put_nowait))
        for think in (engines.think, engines.stand_in)
    ]
    for reply in replies:
        assert "other game" in (await heard.get()).text and not reply.done()
    await ada.resign()
    for reply in replies:
        assert board.parse((await reply).move)


async def test_an_engine_whose_cache_is_deleted_is_not_ready_until_compiled_again(
    tmp_path, monkeypatch
):
    folder, compiler = tmp_path / "engine", asyncio.Event()
    folder.mkdir()

    class Engine:
        is_compiled = folder.is_dir

    async def compile_when_let(pool, engine):
        await compiler.wait()
        folder.mkdir()

    Engine.folder = folder
    monkeypatch.setattr(Pool, "load", compile_when_let)
    engines = Engines({"game": SimpleNamespace(engine=Engine)}, Pool(1), 1)
    is_ready = partial(engines.is_ready, "game")
    await engines.compiled("game")
    assert await is_ready()
    shutil.rmtree(folder)
    assert not await is_ready()
    compiler.set()
    await engines.compiled("game")
    assert await is_ready()

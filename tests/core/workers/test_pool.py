import asyncio
from functools import partial
from pathlib import Path

import psutil
import pytest

from core import workers
from core.model.game import Refusal
from core.workers.pool import EngineFailure, Pool, Turns, WorkerSettings
from tests.support import jobs


@pytest.fixture
async def pool(request, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[3]))
    workers = Pool(1, getattr(request, "param", None))
    yield workers
    await workers.close()


async def cancelled_while_running(pool, job):
    """Returns the worker's process id."""
    reports = asyncio.Queue()
    task = asyncio.create_task(pool.run(job, report=reports.put_nowait))
    progress = await reports.get()
    task.cancel()
    return int(progress.text)


@pytest.mark.parametrize("pool", [WorkerSettings(seconds_to_stop=600)], indirect=True)
async def test_a_job_that_stops_when_asked_keeps_its_worker(pool):
    worker = await cancelled_while_running(pool, jobs.until_stopped)
    assert await pool.run(jobs.pid) == worker


async def test_a_job_that_will_not_stop_is_killed(pool):
    worker = await cancelled_while_running(pool, jobs.deaf)
    assert await pool.run(jobs.pid) != worker
    assert not psutil.pid_exists(worker)


async def test_a_worker_that_dies_is_replaced_and_its_job_retried(pool, tmp_path):
    assert await pool.run(partial(jobs.die_once, tmp_path / "died")) == "second try"
    psutil.Process(await pool.run(jobs.pid)).kill()
    assert psutil.pid_exists(await pool.run(jobs.pid))


async def test_a_worker_that_hangs_is_replaced_and_its_job_retried(pool, monkeypatch):
    hung = psutil.Process(await pool.run(jobs.pid))
    hung.suspend()
    end = workers.pool.WorkerProcess.end

    async def end_and_be_patient(worker):
        monkeypatch.setattr(workers.pool, "SILENCE_SECONDS", 600)
        await end(worker)

    monkeypatch.setattr(workers.pool.WorkerProcess, "end", end_and_be_patient)
    monkeypatch.setattr(workers.pool, "SILENCE_SECONDS", 0.1)
    assert await pool.run(jobs.pid) != hung.pid and not hung.is_running()


@pytest.mark.parametrize("pool", [WorkerSettings(megabytes=1)], indirect=True)
async def test_a_worker_is_held_to_its_memory(pool):
    with pytest.raises(Refusal, match="more than the 1 MB"):
        await pool.run(jobs.deaf)


async def test_turns_go_by_handicap_and_skip_whoever_gave_up():
    turns, served = Turns(1), []
    await turns.acquire()

    async def wait(name, handicap):
        await turns.acquire(handicap)
        served.append(name)
        turns.release()

    handicaps = {"heavy": 900, "gone": 0, "light": 0, "also light": 0}
    waiting = {name: asyncio.create_task(wait(name, h)) for name, h in handicaps.items()}
    await asyncio.sleep(0)
    waiting["gone"].cancel()
    turns.release()
    await asyncio.wait(waiting.values())
    assert served == ["light", "also light", "heavy"] and not turns.all_taken


async def test_a_job_that_always_kills_its_worker_is_given_up(pool):
    with pytest.raises(EngineFailure, match="died"):
        await pool.run(jobs.die)


async def test_errors_come_back_as_what_they_were(pool):
    with pytest.raises(Refusal, match=r"^no$"):
        await pool.run(partial(jobs.fail, True))
    with pytest.raises(EngineFailure, match="ZeroDivisionError: oops"):
        await pool.run(partial(jobs.fail, False))


async def test_a_folder_named_core_does_not_shadow_ours(pool, tmp_path, monkeypatch):
    (tmp_path / "core").mkdir()
    (tmp_path / "core" / "__init__.py").write_text("raise SystemExit")
    monkeypatch.chdir(tmp_path)
    assert await pool.run(jobs.pid)

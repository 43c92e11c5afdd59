"""Keeps every test away from the real home, and Hypothesis repeatable."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from core.catalog import GAMES
from core.storage.store import Store
from core.workers.pool import Pool

ROOT = Path(__file__).parent.parent

# One cache for all tests, kept between runs: compiling the engines takes most of a minute.
os.environ["XDG_CACHE_HOME"] = str(ROOT / ".pytest_cache" / "home")

# A shell starts a background job with SIGINT ignored, and our children would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
if hasattr(signal, "SIGHUP"):  # Likewise under nohup.
    signal.signal(signal.SIGHUP, signal.SIG_DFL)

settings.register_profile(
    "quick",
    derandomize=True,
    deadline=None,
    max_examples=50,
    database=None,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("quick")


# These need a pseudo-terminal or signals throughout, and Windows can't even import some.
if sys.platform == "win32":
    collect_ignore = ["tui/club", "e2e/test_play.py", "e2e/test_docs.py"]


def pytest_runtest_setup(item):
    if item.get_closest_marker("posix") and sys.platform == "win32":
        pytest.skip("needs Linux or a Mac")


def pytest_sessionstart(session):
    """Compile once, side by side, before several processes each set about it."""
    if session.config.getoption("numprocesses"):
        program = "import sys; from core.catalog import GAMES; GAMES[sys.argv[1]].engine.load()"
        commands = ([sys.executable, "-c", program, game] for game in GAMES)
        for compiler in list(map(subprocess.Popen, commands)):
            compiler.wait()


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.delenv("PYTHONUTF8", raising=False)  # make.py sets it for the tests' own files.
    return tmp_path


@pytest.fixture(scope="session")
def outside_data():
    """Other people's games and figures, which are kept beside the checkout, not in it."""
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip("the outside data is absent")
    return folder


@pytest.fixture(scope="session")
def compiled():
    """All three engines are in the cache."""
    for spec in GAMES.values():
        if not spec.engine.is_compiled():
            spec.engine.load()


@pytest.fixture
async def pool(compiled):
    workers = Pool(2)
    yield workers
    await workers.close()


@pytest.fixture
def store(home):
    opened = Store(GAMES)
    yield opened
    opened.close()

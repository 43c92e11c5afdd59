import pytest

from core.workers.compiled import load_engine


@pytest.fixture(scope="session")
def engine():
    return load_engine("core.games.chomp")

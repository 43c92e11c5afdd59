import pytest

from core.games.chomp.spec import CHOMP


@pytest.fixture(scope="session")
def engine():
    return CHOMP.engine.load()

import pytest

from tests.support.hosting import Server


@pytest.fixture(scope="module", autouse=True)
def _engines(compiled):
    """Or every server would start to compile them."""


@pytest.fixture(scope="module")
def shared_server(compiled, tmp_path_factory):
    with Server(tmp_path_factory.mktemp("parlour")) as server:
        yield server


@pytest.fixture
def server(shared_server):
    """One for a whole file of tests, so each uses names and rooms of its own."""
    yield shared_server
    shared_server.dismiss()
    assert "crashed" not in shared_server.log

import pytest

from core.bots.seating import agent_for
from core.games.omok.rules import Omok
from core.games.omok.spec import OMOK


@pytest.fixture
def printed():
    return []


@pytest.fixture
async def seat(printed):
    agents = []

    def seat(player, seconds=None):
        agents.append(agent_for(player, Omok(), OMOK.programs, seconds=seconds, log=printed.append))
        return agents[-1]

    yield seat
    for agent in agents:
        await agent.close()

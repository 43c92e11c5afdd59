import pytest

from core.bots.child import Log
from core.bots.seating import Conditions, agent_for
from core.games.omok.spec import OMOK


@pytest.fixture
def printed():
    return []


@pytest.fixture
async def seat(printed):
    agents = []

    def seat(player, seconds=None, spec=OMOK, **more):
        conditions = Conditions(seconds, **more)
        agents.append(
            agent_for(player, spec.rules(), spec.programs, conditions, Log(printed.append))
        )
        return agents[-1]

    yield seat
    for agent in agents:
        await agent.close()

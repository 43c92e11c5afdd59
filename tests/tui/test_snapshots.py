"""The screens, to the character and the color."""

import asyncio

import pytest

from core.catalog import GAMES
from core.engines import Engines
from core.games.chomp.rules import Chomp
from core.games.mastermind.rules import Mastermind
from core.games.omok.rules import Omok
from core.workers.pool import Pool
from tests.support.app import game, running
from tui.app import ParlourApp
from tui.catalog import ui_of
from tui.drawing.terminal import Depth, Terminal
from tui.session import Session
from tui.settings.preferences import Preferences

SCENES = {
    "home": None,
    "mastermind": game(Mastermind(), "Ada", "Bo", ["goro", "rrrr", "orog", "oooo"]),
    "chomp": game(Chomp(treats=True), "Ada", "Bo", ["7,11", "5,15"]),
    "omok": game(Omok(), "Ada", "Bo", ["8,8", "8,9", "7,7", "9,9", "7,8"]),
}
TERMINALS = {
    "large": ((120, 40), Terminal()),
    "ascii": ((80, 24), Terminal(Depth.NONE, unicode=False)),
    "smallest": ((60, 18), Terminal(Depth.SIXTEEN)),
}


@pytest.mark.parametrize("scene", SCENES)
def test_in_color(snap_compare, compiled, store, scene):
    session = Session(
        store, Engines(GAMES, Pool(1), 1), ui_of, Terminal(Depth.INDEXED), Preferences()
    )

    async def read_the_store(pilot):
        while scene == "home" and "waiting" not in pilot.app.export_screenshot():
            await pilot.pause(0.05)

    app = ParlourApp(session, asyncio.Queue(), SCENES[scene])
    assert snap_compare(app, press=["left", "up"], run_before=read_the_store)


@pytest.mark.parametrize("terminal", TERMINALS)
@pytest.mark.parametrize("scene", SCENES)
async def test_as_text(pool, snapshot, scene, terminal):
    size, kind = TERMINALS[terminal]
    async with running(pool, SCENES[scene], size=size, terminal=kind) as person:
        await person.press("left", "up")
        await person.sees("waiting" if scene == "home" else "")
        assert await person.painted() == snapshot

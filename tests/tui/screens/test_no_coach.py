from msgspec.structs import replace

from core.catalog import GAMES
from core.games.chomp.rules import Chomp
from tests.support.app import game, running


async def test_a_game_with_no_coach_says_so_while_its_engine_compiles(pool, monkeypatch):
    async def still_compiling(_):
        return False

    async with running(pool, game(Chomp(3, 3), "Ada", "computer")) as ada:
        monkeypatch.setitem(GAMES, "chomp", replace(GAMES["chomp"], coach=None))
        ada.app.session.engines.is_ready = still_compiling
        await ada.press("t")
        await ada.reads("no coach")

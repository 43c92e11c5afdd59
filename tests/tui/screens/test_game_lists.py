from core.catalog import GAMES
from core.storage.library import Library
from tests.support.app import running
from tests.support.saved import read
from tui.screens.history.file_games import FileGamesScreen
from tui.screens.history.screen import HistoryScreen
from tui.screens.review.screen import ReviewScreen

CLUB = """(;PB[Ada]PW[Bo]RE[B+R]DT[2019-05-01];B[hh];W[])
(;PB[[red\\]Cy]PW[Ada]DT[2020-01-01]AB[aa][bb];W[cc])"""


async def test_the_history_is_searched_as_you_type(pool, store):
    Library(store, GAMES.indexed_moves).add(read(CLUB).records)
    async with running(pool, lambda app: app.go(HistoryScreen())) as you:
        assert "Ada won" in await you.sees("[red]Cy v Ada")
        await you.press("/", "ada q")
        await you.sees("No game fits that.")
        await you.press("backspace", "2019")
        assert "Cy" not in await you.sees("1 to 1 of 1")
        await you.press("enter", "enter")
        await you.sees("Review")
        await you.press("escape", "escape")
        await you.sees("1 to 2 of 2")


async def test_a_file_of_several_games_offers_them(pool):
    def opening(app):
        games = read(CLUB).records
        return app.go(FileGamesScreen("club.sgf", games, lambda game: ReviewScreen(game, None)))

    async with running(pool, opening) as you:
        assert "2019-05-01" in await you.sees("Ada v Bo")
        await you.press("down", "enter")
        assert "Cy" in await you.sees("Review")
        await you.press("escape")
        await you.sees("club.sgf")

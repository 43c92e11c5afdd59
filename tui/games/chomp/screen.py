"""A game of Chomp."""

from functools import partial

from core.games.chomp.rules import POISON, Cookie
from core.table.place import Place
from tui.games.chomp.board import ChompBoard
from tui.games.chomp.view import ChompView
from tui.screens.play.game import GameScreen


class ChompScreen(GameScreen[ChompBoard]):
    CSS_PATH = "chomp.tcss"

    def __init__(self, place: Place) -> None:
        position = place.snapshot.position
        assert isinstance(position, Cookie)
        super().__init__(place, ChompBoard(ChompView(position)))

    async def submit(self, *moves: str) -> None:
        cookie, snapshot = self.board.view.position, self.snapshot
        if snapshot.my_turn and moves == (str(POISON),) and sum(cookie.lengths) > 1:
            eat = partial(self.place.play, moves[0], snapshot.revision)
            await self.ask("That is the poison, and it ends the game. Eat it?", eat)
        else:
            await super().submit(*moves)

"""Sets stones up, for the analysis board."""

from collections.abc import Awaitable, Callable
from dataclasses import replace

from textual.binding import Binding

from core.games.omok.rules import Board
from core.games.omok.set_up import dealt
from core.games.omok.shapes import Stone
from core.model.game import Refusal
from core.model.grid import Point
from core.model.match import Match
from core.model.record import Record
from tui.games.omok.board import OmokBoard
from tui.games.omok.view import OmokView
from tui.screens.analysis.set_up import SetUpScreen

_NEXT = {None: Stone.BLACK, Stone.BLACK: Stone.WHITE, Stone.WHITE: None}


class OmokSetUp(SetUpScreen[OmokBoard]):
    HOW = "Enter turns a point black, then white, then empty. Or press b, w or Del."
    BINDINGS = [
        Binding("b", "put(0)", "black", tooltip="A black stone"),
        Binding("w", "put(1)", "white", tooltip="A white stone"),
        Binding("delete,backspace", "put(None)", tooltip="Take the stone away"),
    ]

    def __init__(self, board: Board, done: Callable[[Record], Awaitable[None]]) -> None:
        self._rules = replace(board.rules, swap2=False)
        super().__init__(Match.start(self._rules), OmokBoard(OmokView(board)), done)
        self._stones, self.turn = dict(board.stones), board.color
        self.view.my_turn = False  # No stone hangs on the cursor.
        self.board.view.is_set_up = True

    def given(self) -> list[str]:
        black, white = ([at for at, its in self._stones.items() if its is color] for color in Stone)
        return dealt(black, white, Stone(self.turn))

    def draft(self) -> Board:
        board = self._rules.start(0)
        for move in self.given():
            board = board.put(board.parse(move), last=False)
        return board

    async def submit(self, *moves: str) -> None:
        points = list(map(self._rules.read_point, moves))
        for point in points:
            if point not in self._rules.points():
                raise Refusal(f"{point} is off the board.")
        for point in points:
            self._put(point, _NEXT[self._stones.get(point)])
        self.redraw()

    def action_put(self, color: int | None) -> None:
        self._put(self.board.view.cursor, None if color is None else Stone(color))
        self.redraw()

    def _put(self, point: Point, stone: Stone | None) -> None:
        self._stones.pop(point, None)
        if stone is not None:
            self._stones[point] = stone

    def action_clear(self) -> None:
        self._stones.clear()
        self.redraw()

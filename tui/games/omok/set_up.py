"""Sets stones up, for the analysis board."""

from collections.abc import Callable

from textual.binding import Binding

from core.games.omok.rules import Board, Omok, dealt
from core.games.omok.shapes import Stone
from core.model.game import Refusal
from core.model.grid import Point
from core.model.match import Match
from core.model.text import single_line
from tui.games.omok.board import OmokBoard
from tui.games.omok.view import OmokView
from tui.screens.analysis.set_up import Draft

_NEXT = {None: Stone.BLACK, Stone.BLACK: Stone.WHITE, Stone.WHITE: None}


class _StoneBoard(OmokBoard):
    BINDINGS = [
        Binding("b", "put(0)", "black", tooltip="A black stone"),
        Binding("w", "put(1)", "white", tooltip="A white stone"),
        Binding("delete,backspace", "put(None)", tooltip="Take the stone away"),
    ]

    def __init__(self, board: Board, put: Callable[[Point, Stone | None], Board]) -> None:
        super().__init__(OmokView(board))
        self._put = put

    def action_put(self, color: int | None) -> None:
        self.view.show(self._put(self.view.cursor, None if color is None else Stone(color)))
        self.redraw()


class OmokDraft(Draft[OmokBoard]):
    HOW = "Enter turns a point black, then white, then empty. Or press b, w or Del."

    def __init__(self, board: Board) -> None:
        self._rules, self._stones = Omok(board.rules.size, board.rules.rule), dict(board.stones)
        super().__init__(Match.start(self._rules), _StoneBoard(board, self._with), board.color)

    def given(self) -> list[str]:
        black, white = ([at for at, its in self._stones.items() if its is color] for color in Stone)
        return dealt(black, white, Stone(self.turn))

    def position(self) -> Board:
        board = self._rules.start(0)
        for move in self.given():
            board = board.put(board.parse(move), last=False)
        return board

    def toggle(self, *points: str) -> None:
        read = list(map(self._rules.read_point, points))
        for point in read:
            if point not in self._rules.points():
                raise Refusal(f"{self.board.view.label(str(point))} is off the board.")
        for point in read:
            self._put(point, _NEXT[self._stones.get(point)])

    def enter(self, text: str) -> None:
        points = self.board.view.read_line(single_line(text))
        self.board.view.point_at(points[-1])
        self.toggle(*points)

    def clear(self) -> None:
        self._stones.clear()

    def _with(self, point: Point, stone: Stone | None) -> Board:
        self._put(point, stone)
        return self.position()

    def _put(self, point: Point, stone: Stone | None) -> None:
        self._stones.pop(point, None)
        if stone is not None:
            self._stones[point] = stone

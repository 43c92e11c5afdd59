"""Omok's parts of the analysis board: who stands better, the explorer, passes and set-ups."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.screen import Screen
from textual.widget import Widget

from core.catalog import GAMES
from core.files.format import Format
from core.games.omok.explorer import games_through
from core.games.omok.formats import pos
from core.games.omok.rules import Board, Omok, Pass
from core.games.omok.shapes import Stone
from core.model.game import Refusal
from core.model.match import Match
from core.model.record import Record
from core.model.text import listed
from core.storage.library import Library
from core.study.assessment import Assessment
from tui.drawing.boards.view import BoardView
from tui.drawing.canvas import Line
from tui.drawing.theme import Look
from tui.games.omok.explorer import Explorer
from tui.games.omok.set_up import OmokDraft
from tui.games.omok.view import balance
from tui.screens.analysis.parts import AnalysisParts, StartFrom
from tui.screens.analysis.set_up import SetUpScreen
from tui.session import Session
from tui.widgets.painted import PaintedLines


class OmokAnalysis(AnalysisParts[Board]):
    EXTRAS = ("threat", "set_up", "label", "games", "pass_turn")
    SUFFIX = "sgf"

    def __init__(self, session: Session, seats: Sequence[str]) -> None:
        super().__init__(session, seats)
        self._standing: float | None = None
        self._balance = PaintedLines(self._balance_bar, id="balance")
        # On a host, the library is the host's own.
        self._explorer = Explorer(session.store) if session.is_at_home else None

    def side_name(self, position: Board, seat: int) -> str:
        if position.black_seat is None:
            return ("First", "Second")[seat]
        return Stone(seat ^ position.black_seat).label

    def whose_turn(self, position: Board) -> str:
        if position.choices:
            return f"Press / to choose {listed(position.choices, 'or')}"
        return super().whose_turn(position)

    def above_engine(self) -> ComposeResult:
        yield self._balance

    def around_tree(self, *tree: Widget) -> ComposeResult:
        return (*tree, self._explorer) if self._explorer else tree

    def show_position(self, view: BoardView[Board]) -> None:
        if self._explorer:
            self._explorer.explore(view.position, view.label)

    def show_assessment(self, found: Assessment) -> None:
        self._standing = found.standing
        self._balance.redraw()

    def _balance_bar(self, width: int, look: Look) -> list[Line]:
        return [[] if self._standing is None else balance(self._standing, width, look)]

    def position_text(self, view: BoardView[Board], match: Match) -> str:
        """In the form that other Renju programs read, if the game is only stones."""
        board = view.position
        if board.passes or board.rules.opening_rule:
            return super().position_text(view, match)
        return pos.written(board.placed, board.rules.size)

    def formats(self, position: Board) -> Sequence[Format]:
        """A record that states no size or rule takes the board's."""
        rules = position.rules
        return GAMES.formats(rules.size, None if rules.rule == Omok.rule else rules.rule)

    def pass_move(self, position: Board) -> str:
        if position.outcome or position.stage:
            raise Refusal("There is no opponent to move here.")
        return Pass.PASS

    def set_up(self, position: Board, match: Match, done: StartFrom) -> Screen[None]:
        return SetUpScreen(OmokDraft(position), done)

    async def games(self, position: Board) -> list[Record]:
        store = self.session.store
        return await store.soon(games_through, Library(store, GAMES.indexed_moves), position)

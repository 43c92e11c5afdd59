"""Omok's parts of the analysis board: who stands better, the explorer, passes and set-ups."""

import math
from collections.abc import Mapping, Sequence
from string import ascii_uppercase
from typing import TYPE_CHECKING, Any

from textual.app import ComposeResult
from textual.widget import Widget

from core.catalog import GAMES
from core.files.format import Format, Warn
from core.games.omok.explorer import filter_text, read_filter
from core.games.omok.formats import pos
from core.games.omok.geometry import CLOCKWISE, MIRRORED, composed, inverse, symmetries
from core.games.omok.opening_rules import OFFER
from core.games.omok.rules import Board, Omok, Pass
from core.games.omok.shapes import Stone
from core.model.game import Refusal
from core.model.match import Match
from core.model.record import Record
from core.model.remark import AS_RECORDED
from core.model.text import folded
from core.model.tree import Node
from core.study.assessment import CANDIDATES, Assessment
from core.study.study import Study, Transposition
from tui.drawing.boards.view import BoardView
from tui.drawing.canvas import BOLD, Line, Span
from tui.drawing.prose import paragraph
from tui.drawing.theme import Look
from tui.games.omok.explorer import Explorer
from tui.games.omok.view import OmokView, balance
from tui.screens.analysis.editor import Editor
from tui.screens.analysis.parts import AnalysisParts, StartFrom, Tools
from tui.screens.analysis.prompt import Prompt
from tui.screens.board import BoardScreen
from tui.session import Session
from tui.widgets.painted import PaintedLines

if TYPE_CHECKING:
    from core.games.omok.book import Book
    from core.study.search import SearchHit


class OmokAnalysis(AnalysisParts[Board]):
    EXTRAS = (
        "link",
        "filter",
        "tool",
        "hole",
        "drill",
        "threat",
        "set_up",
        "label",
        "games",
        "pass_turn",
        "transpose",
        "turn",
    )

    def __init__(self, session: Session, seats: Sequence[str]) -> None:
        super().__init__(session, seats)
        self._book: Book | None = None
        self._balance = PaintedLines(self._balance_bar, id="balance")
        self._found, self._label = Assessment(), AS_RECORDED.move
        self._others = PaintedLines(self._other_moves, classes="listing")
        # On a host, the library is the host's own.
        self._explorer = Explorer(session.store) if session.is_at_home else None

    def side_name(self, position: Board, seat: int) -> str:
        if position.black_seat is None:
            return ("First", "Second")[seat]
        return Stone(seat ^ position.black_seat).label

    def above_engine(self) -> ComposeResult:
        yield self._balance

    def around_tree(self, *tree: Widget) -> ComposeResult:
        return filter(None, (self._others, *tree, self._explorer))

    def show_position(self, view: BoardView[Board]) -> None:
        self._label = view.label
        if self._explorer:
            self._explorer.explore(view.position, view.label)

    def show_assessment(self, found: Assessment) -> None:
        self._found = found
        self._balance.redraw()
        self._others.display = len(found.candidates) > CANDIDATES or bool(found.caption)
        self._others.redraw()

    def _balance_bar(self, width: int, look: Look) -> list[Line]:
        standing = self._found.standing
        return [[] if standing is None else balance(standing, width, look)]

    def _other_moves(self, width: int, look: Look) -> list[Line]:
        """Fifth moves are ranked further than the engine's three lines, in columns."""
        theme, ranked = look.theme, zip(ascii_uppercase, self._found.candidates, strict=False)
        cells = [
            (letter, self._label(each.move.removeprefix(OFFER)), each.worth)
            for letter, each in list(ranked)[CANDIDATES:]
        ]
        longest = max((len(move + worth) for _, move, worth in cells), default=0)
        rows = math.ceil(len(cells) / max(1, (width + 1) // (longest + len("D   "))))
        lines: list[Line] = [[] for _ in range(rows)]
        for index, (letter, move, worth) in enumerate(cells):
            rest = f" {move} {worth.rjust(longest - len(move))} "
            lines[index % rows] += [Span(letter, theme.good, style=BOLD), Span(rest, theme.text)]
        return lines + paragraph(self._found.caption, width, theme.muted)

    def position_text(self, view: BoardView[Board], match: Match) -> str:
        """In the form that other Renju programs read, if the game is only stones."""
        board = view.position
        if board.passes or board.rules.opening_rule:
            return super().position_text(view, match)
        return pos.written(board.placed, board.rules.size)

    def search(self, study: Study, text: str) -> "SearchHit | None":
        from core.games.omok.book import on_taken_points
        from core.study.search import next_hit

        taken = next_hit(study, on_taken_points) if folded(text) == "illegal" else None
        return taken or super().search(study, text)

    def transpositions(self, study: Study) -> list[Transposition]:
        if not any(node.children[1:] for node in study.tree.along(study.line)):
            return []  # It is one line, and NumPy needn't be imported.
        from core.games.omok.book import Book

        self._book = self._book or Book()
        return self._book.transpositions(study)

    def turn_to_match(self, view: BoardView[Board], symmetry: int) -> None:
        assert isinstance(view, OmokView)
        view.symmetry = composed(symmetry, view.symmetry)
        view.go_to(symmetries(view.cursor, view.rows)[inverse(symmetry)])

    def turn(self, view: BoardView[Board], *, mirrors: bool) -> None:
        assert isinstance(view, OmokView)
        view.symmetry = composed(view.symmetry, MIRRORED if mirrors else CLOCKWISE)

    def turn_like(self, view: BoardView[Board], model: BoardView[Board]) -> None:
        assert isinstance(view, OmokView) and isinstance(model, OmokView)
        view.symmetry = model.symmetry

    def suffix(self, study: Study) -> str:
        return "lib" if study.tree.is_packed else "sgf"

    def formats(self, position: Board) -> Sequence[Format]:
        """A record that states no size or rule takes the board's."""
        rules = position.rules
        return GAMES.formats(rules.size, None if rules.rule == Omok.rule else rules.rule)

    def pass_move(self, position: Board) -> str:
        if position.outcome or position.stage:
            raise Refusal("There is no opponent to move here.")
        return Pass.PASS

    def set_up(self, position: Board, match: Match, done: StartFrom) -> BoardScreen[Any]:
        from tui.games.omok.set_up import OmokDraft
        from tui.screens.analysis.set_up import SetUpScreen

        return SetUpScreen(OmokDraft(position), done)

    def link(self, match: Match, warn: Warn) -> str:
        from core.games.omok.formats.known import write_link

        return write_link(Record(match, Omok.seats), warn).decode().strip()

    def ask_for_filter(self, prompt: Prompt) -> None:
        assert self._explorer
        explorer = self._explorer

        async def accept(text: str) -> None:
            explorer.narrow(read_filter(text))

        prompt.ask("Whose games? As in: Ada white since 2020", filter_text(explorer.only), accept)

    async def games(self, position: Board) -> list[Record]:
        assert self._explorer
        return await self._explorer.games(position)

    def tools(self, page: BoardScreen, editor: Editor) -> Tools:
        from tui.games.omok.proofs import OmokProofs

        return OmokProofs(page, editor)

    def recommended(self, position: Board, node: Node) -> Mapping[str, int]:
        from core.games.omok.proofs.book_marks import recommended

        return recommended(position, node)

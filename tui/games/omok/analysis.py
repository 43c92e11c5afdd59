"""Omok's analysis board: the opponent's threat, labels, passes and the explorer."""

from collections.abc import Iterator, Sequence
from functools import partial

from textual.app import ComposeResult
from textual.binding import Binding
from textual.content import Content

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
from core.storage.store import Slot
from core.study.study import Study
from core.workers.thinking import Value
from tui.drawing.boards.marks import Mark, Tone
from tui.drawing.canvas import Line
from tui.drawing.theme import Look
from tui.games.omok.explorer import Explorer
from tui.games.omok.set_up import OmokSetUp
from tui.games.omok.view import balance
from tui.screens.analysis.screen import AnalysisScreen
from tui.screens.history.file_games import FileGamesScreen
from tui.widgets.bindings import bind
from tui.widgets.painted import PaintedLines
from tui.widgets.text import styled

_THREAT_LENGTH = 9


class OmokAnalysis(AnalysisScreen):
    SUFFIX = "sgf"
    BINDINGS = [
        bind("threat", label="threat"),
        bind("set_up", label="set up"),
        bind("label"),
        Binding("g", "games", tooltip="The library's games that had this position"),
        Binding("p", "pass_turn", tooltip="Pass"),
    ]

    def __init__(self, record: Record, slot: Slot | None = None, at: int | None = None) -> None:
        super().__init__(record, slot, at)
        self._showing_threat = False
        self._balance = PaintedLines(self._balance_bar, id="balance")

    @property
    def _board(self) -> Board:
        assert isinstance(self.study.position, Board)
        return self.study.position

    def side_name(self, seat: int) -> str:
        black_seat = self._board.black_seat
        if black_seat is None:
            return ("First", "Second")[seat]
        return Stone(seat ^ black_seat).label

    def whose_turn(self) -> str:
        choices = self._board.choices
        return f"Press / to choose {listed(choices, 'or')}" if choices else super().whose_turn()

    def formats(self) -> Sequence[Format]:
        """A record that states no size or rule takes the board's."""
        rules = self._board.rules
        return GAMES.formats(rules.size, None if rules.rule == Omok.rule else rules.rule)

    def position_text(self) -> str:
        """As other Renju programs take it, if it is only stones."""
        board = self._board
        if board.passes or board.rules.swap2:
            return super().position_text()
        return pos.written(board.placed, board.rules.size)

    def facts(self) -> ComposeResult:
        for widget in super().facts():
            yield from (self._balance, widget) if widget is self.engine else (widget,)

    def _balance_bar(self, width: int, look: Look) -> list[Line]:
        standing = self.engine.assessment.standing
        if standing is None or self._showing_threat:
            return [[]]
        return [balance(standing, width, look)]

    def show_assessment(self) -> None:
        super().show_assessment()
        best = () if self._showing_threat else self.engine.assessment.candidates
        self.board.view.previews = {each.move: each.line for each in best}
        self._balance.redraw()

    def aside(self) -> ComposeResult:
        yield from super().aside()
        if self.session.is_at_home:  # The library is the host's own.
            yield Explorer(self.session.store, self.label)

    def show(self, study: Study) -> None:
        if study.position != self.study.position:
            self._showing_threat = False
        super().show(study)

    def redraw(self) -> None:
        self.board.view.is_set_up = not self.study.depth
        super().redraw()
        for explorer in self.query(Explorer):
            explorer.explore(self._board)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        offered = action != "games" or self.session.is_at_home
        return offered and super().check_action(action, parameters)

    async def action_games(self) -> None:
        store = self.session.store
        games = await store.soon(games_through, Library(store, GAMES.sightings), self._board)
        if not games:
            raise Refusal("No finished game in your library went on from here.")
        opened = partial(self.parlour.analysis, at=len(self.study.match.moves))
        await self.parlour.open(FileGamesScreen("Games with this position", games, opened))

    async def action_explore(self, move: str) -> None:
        await self.submit(move)

    def key_labels(self) -> dict[str, str]:
        return super().key_labels() | ({"threat": "hide"} if self._showing_threat else {})

    # The threat is what the opponent would do after a pass.

    def action_threat(self) -> None:
        if self._board.outcome or self._board.black_seat is None:
            raise Refusal("There is no opponent to move here.")
        self._showing_threat = not self._showing_threat
        self.engine_on = True
        self.redraw()

    def examined(self) -> Match:
        match = self.study.match
        return match.replay(Pass.PASS) if self._showing_threat else match

    def engine_tone(self) -> Tone:
        return Tone.BAD if self._showing_threat else Tone.GOOD

    @property
    def _threatened_win(self) -> tuple[str, ...]:
        best = self.engine.assessment.candidates if self._showing_threat else ()
        return best[0].line if best and best[0].value is Value.WIN else ()

    def marks(self) -> Iterator[Mark]:
        """A threat to win is played out in numbers, with your forced replies in another tone."""
        if not self._threatened_win:
            yield from super().marks()
        for number, move in enumerate(self._threatened_win[:_THREAT_LENGTH], 1):
            point = self._board.rules.read_point(move)
            yield Mark(point, str(number), Tone.BAD if number % 2 else Tone.NOTE)

    def summary(self) -> Content:
        if not self._showing_threat:
            return super().summary()
        opponent = self._board.color.other.label
        if self._threatened_win:
            return styled(f"{opponent} threatens a win", "bold $error")
        return styled(f"If {opponent} could move", "$error")

    async def play_line(self, line: Sequence[str]) -> None:
        await super().play_line((Pass.PASS, *line) if self._showing_threat else line)

    # Editing.

    async def action_pass_turn(self) -> None:
        await self.submit(Pass.PASS)

    def action_label(self) -> None:
        async def keep(text: str) -> None:
            await self.change(self.study.labelled(point, text))

        point = str(self.board.view.cursor)
        old = self.study.node.labels.get(point, "")
        self.prompt.ask(f"Label for {self.view.label(point)}", old, keep)

    async def action_set_up(self) -> None:
        await self.parlour.open(OmokSetUp(self._board, self.start_from))

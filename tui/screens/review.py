"""Steps through a game, with the coach's verdict on each move."""

from dataclasses import replace
from functools import partial
from typing import Any

from textual import work
from textual.app import ComposeResult

from core.learning.coaching import Grade
from core.model.game import Refusal
from core.model.players import Computer, Person, Player
from core.model.record import Record
from core.workers.pool import EngineFailure
from tui import announce
from tui.screens import review_panel
from tui.screens.board import BoardScreen
from tui.widgets.bindings import bind
from tui.widgets.board import Board
from tui.widgets.lists import MoveList
from tui.widgets.painted import Painted
from tui.widgets.text import Paragraph, Spread

_REPLAY_SECONDS = 0.8
_FAR = 10_000


class ReviewScreen(BoardScreen[Board[Any]]):
    BINDINGS = [
        bind("left", "step(-1)", "step", help="The move before", shown="←→"),
        bind("right", "step(1)", help="The next move"),
        bind("up", "slip(-1)", "slips", help="The slip before", shown="↑↓"),
        bind("down", "slip(1)", help="The next slip"),
        bind("first", f"step(-{_FAR})", help="The first move"),
        bind("last", f"step({_FAR})", help="The last move"),
        bind("top", "step(-10)", help="Ten moves back"),
        bind("bottom", "step(10)", help="Ten moves on"),
        bind("retry", label="try from here"),
        bind("play", "replay", "replay", help="Replay the game, or pause"),
    ]

    def __init__(self, record: Record, seat: int | None) -> None:
        """`seat` is the one that the viewer played, if they played just one."""
        match = record.match
        super().__init__(match.rules.name, self.session.ui(match.rules.name).board(match.position))
        self.name_it(self.game.title(), "Review")
        self._players, self._seat = record.seated_players, seat
        self.review = review_panel.Review(
            match, announce.names_of(self._players), match.setup_length
        )
        self._replaying = False
        self.view.steerable = False

    def facts(self) -> ComposeResult:
        yield Spread(id="slips")
        yield Paragraph(id="verdict")

    def aside(self) -> ComposeResult:
        if self.review.moves:
            yield Painted(partial(review_panel.graph, self.review), id="graph")
        if self.view.lists_moves:
            yield MoveList()

    def on_mount(self) -> None:
        self._replay = self.set_interval(_REPLAY_SECONDS, self._replay_a_move, pause=True)
        self._judge_all()

    @work()
    async def _judge_all(self) -> None:
        """Whichever move is on screen goes first."""
        engines, review, match = self.session.engines, self.review, self.review.match
        review.compiling = not await engines.is_ready(self.game)
        while waiting := [index for index in review.moves if index not in review.verdicts]:
            self.redraw()
            index = min(waiting, key=lambda index: (index < review.current, index))
            verdict = None
            try:
                verdict = await engines.judge(self.game, match.positions[index], match.moves[index])
            except Refusal:
                pass  # Some moves, such as giving feedback, take no skill.
            except EngineFailure as failure:
                self.explain(failure)
            review.verdicts[index], review.compiling = verdict, False
        self.redraw()

    def redraw(self) -> None:
        review, view = self.review, self.view
        if review.moves:
            view.show(review.match.positions[review.current + 1])
        verdict = review.verdicts.get(review.current)
        if verdict and verdict.verdict is not Grade.BEST and verdict.best != verdict.move:
            view.advice = verdict.line or (verdict.best,)
        left = len(review.moves) - len(review.verdicts)
        self.detail(*([f"{left} to judge"] if left else review.match.rules.describe()))
        slips = self.query_one("#slips", Spread)
        slips.show(review_panel.slips(review, view, self.session.look, slips.size.width))
        self.query_one("#verdict", Paragraph).show(review_panel.verdict(review, view))
        for graph in self.query("#graph").results(Painted):
            graph.redraw()
        for move_list in self.query(MoveList):
            move_list.show_moves(*review_panel.listed_moves(review, view))
        super().redraw()

    def key_labels(self) -> dict[str, str]:
        return {"play": "pause"} if self._replaying else {}

    def action_go_to(self, index: int, replaying: bool = False) -> None:
        moves = self.review.moves
        if moves:
            self.review.current = min(max(index, moves[0]), moves[-1])
        self._replaying = replaying and self.review.current + 1 < moves.stop
        if self._replaying:
            self._replay.reset()
        else:
            self._replay.pause()
        self.redraw()

    def action_step(self, moves: int) -> None:
        self.action_go_to(self.review.current + moves)

    def action_slip(self, direction: int) -> None:
        """With no slip left that way, it is one step."""
        here = self.review.current
        ahead = (index for index in self.review.slips() if (index - here) * direction > 0)
        self.action_go_to(min(ahead, key=lambda index: abs(index - here), default=here + direction))

    def action_replay(self) -> None:
        at_end = self.review.current + 1 >= self.review.moves.stop
        self.action_go_to(0 if at_end else self.review.current, replaying=not self._replaying)

    def _replay_a_move(self) -> None:
        if self._replaying:
            self.action_go_to(self.review.current + 1, replaying=True)

    async def action_retry(self) -> None:
        """A new game from just before the move on screen. The original stays as it was."""
        start = self.review.match.rewound(self.review.current)
        mine = start.position.turn if self._seat is None else self._seat
        other = self._players[1 - mine]
        players: list[Player] = [other if isinstance(other, Computer) else Computer()] * 2
        players[mine] = Person(self.session.preferences.name)
        record = Record.begin(start.rules, (players[0], players[1]))
        if start.setup_length and mine == 0 and start.position.seen_by(0) == start.position:
            raise Refusal("The secret was never entered, so the computer can't take it over.")
        await self.parlour.play(replace(record, match=start, assisted=True))

"""Steps through a game, with the coach's verdict on each move."""

import asyncio
from dataclasses import replace

from core.learning.coaching import Grade, Verdict
from core.model.game import Refusal
from core.model.players import Computer, Person, Player
from core.model.record import Record
from core.workers.pool import EngineFailure
from tui import announce
from tui.drawing.canvas import Line
from tui.screens import review_panel
from tui.screens.board_page import BoardPage
from tui.session import Session
from tui.widgets.bars import KeyHint
from tui.widgets.panel import Section

_REPLAY_SECONDS = 0.8
_SLIPS = (Grade.INACCURACY, Grade.MISTAKE, Grade.BLUNDER)


class ReviewPage(BoardPage):
    def __init__(self, session: Session, record: Record, seat: int | None) -> None:
        """`seat` is the one that the viewer played, if they played just one."""
        self.match = match = record.match
        super().__init__(session, match.rules.name, match.position)
        self.players = record.seated_players
        self.names = announce.names_of(self.players)
        self.moves = range(match.setup_length, len(match.moves))
        self.verdicts: dict[int, Verdict | None] = {}
        """By the move's index. None is a move with nothing to judge."""
        self.current = self.moves.start
        self.waiting_for_compiler = False
        self._seat = seat
        self._replaying = False
        self.view.steerable = False
        self._go_to(self.current)

    def on_mount(self) -> None:
        self.in_background(self._judge_all)

    async def _judge_all(self) -> None:
        """Whichever move is on screen goes first."""
        engines, match = self.session.engines, self.match
        self.waiting_for_compiler = not await engines.is_ready(self.game)
        while waiting := [index for index in self.moves if index not in self.verdicts]:
            self.repaint()
            index = min(waiting, key=lambda index: (index < self.current, index))
            try:
                verdict = await engines.judge(self.game, match.positions[index], match.moves[index])
            except Refusal:
                verdict = None
            except EngineFailure as failure:
                self.complaint, verdict = self.explain(failure), None
            self.verdicts[index], self.waiting_for_compiler = verdict, False
            self._go_to(self.current)
        self.repaint()

    def _go_to(self, index: int) -> None:
        if not self.moves:
            return
        self.current = min(max(index, self.moves[0]), self.moves[-1])
        self.view.show(self.match.positions[self.current + 1])
        verdict = self.verdicts.get(self.current)
        if verdict and verdict.verdict is not Grade.BEST and verdict.best != verdict.move:
            self.view.advice = verdict.line or (verdict.best,)

    def _step_to(self, index: int) -> None:
        self._replaying = False
        self._go_to(index)

    async def do_left(self) -> None:
        self._step_to(self.current - 1)

    async def do_right(self) -> None:
        self._step_to(self.current + 1)

    async def do_first(self) -> None:
        self._step_to(0)

    async def do_last(self) -> None:
        self._step_to(self.moves.stop)

    async def do_top(self) -> None:
        self._step_to(self.current - 10)

    async def do_bottom(self) -> None:
        self._step_to(self.current + 10)

    async def do_up(self) -> None:
        self._step_to(max((n for n in self._slips() if n < self.current), default=self.current - 1))

    async def do_down(self) -> None:
        self._step_to(min((n for n in self._slips() if n > self.current), default=self.current + 1))

    def _slips(self) -> list[int]:
        return [index for index, each in self.verdicts.items() if each and each.verdict in _SLIPS]

    async def do_play(self) -> None:
        self._replaying = not self._replaying
        if self._replaying:
            self._go_to(0 if self.current + 1 >= self.moves.stop else self.current)
            self.in_background(self._replay)

    async def _replay(self) -> None:
        while self._replaying and self.current + 1 < self.moves.stop:
            await asyncio.sleep(_REPLAY_SECONDS)
            self._go_to(self.current + self._replaying)
            self.repaint()
        self._replaying = False
        self.repaint()

    async def do_retry(self) -> None:
        """A new game from just before the move on screen. The original stays as it was."""
        start = self.match.rewound(self.current)
        mine = start.position.turn if self._seat is None else self._seat
        other = self.players[1 - mine]
        players: list[Player] = [other if isinstance(other, Computer) else Computer()] * 2
        players[mine] = Person(self.session.preferences.name)
        record = Record.begin(start.rules, (players[0], players[1]))
        if start.setup_length and mine == 0 and start.position.seen_by(0) == start.position:
            raise Refusal("The secret was never entered, so the computer can't take it over.")
        await self.parlour.play(replace(record, match=start, assisted=True))

    def crumbs(self) -> tuple[str, ...]:
        return self.game.title(), "Review"

    def details(self) -> tuple[str, ...]:
        left = len(self.moves) - len(self.verdicts)
        return (f"{left} to judge",) if left else self.match.rules.describe()

    def key_hints(self) -> list[KeyHint]:
        return [
            self.arrows_hint("←→", "step"),
            *[KeyHint("↑↓", "slips")] * self.look.terminal.unicode,
            self.key_hint("retry"),
            self.key_hint("play", "pause" if self._replaying else "replay"),
            self.key_hint("back"),
        ]

    def sections(self, width: int) -> list[Section]:
        return review_panel.sections(self, width)

    def aside(self, width: int, height: int) -> list[Line]:
        return review_panel.course(self, width, height)

"""One daily puzzle."""

import asyncio
import datetime
from contextlib import suppress
from dataclasses import asdict

from core.learning.attempt import Attempt, topic_of
from core.learning.coaching import Puzzle
from core.model.game import Refusal
from core.model.text import listed
from core.storage.database import StoreTrouble
from core.workers.pool import EngineFailure
from tui.drawing.canvas import BOLD, Span
from tui.drawing.prose import paragraph
from tui.screens.board_page import BoardPage
from tui.session import Session
from tui.widgets.bars import KeyHint
from tui.widgets.panel import Section

_PAUSE_SECONDS = 0.5
"""Long enough to see your own move before the reply."""


class PuzzlePage(BoardPage):
    def __init__(
        self, session: Session, puzzle: Puzzle, date: datetime.date, attempt: Attempt
    ) -> None:
        position = puzzle.match.position
        super().__init__(session, puzzle.match.rules.name, position.seen_by(position.turn))
        self._puzzle, self._date, self._attempt = puzzle, date, attempt
        self._left = puzzle
        """What is still to solve, in a puzzle of several turns."""
        self._hinted = self._copied = False
        self._answer = ""
        if attempt.over:
            self._show_answer(puzzle.solutions[0])

    async def submit(self, move: str) -> None:
        right = self._attempt.answer(self._left, move)
        await self._keep()
        if not right:
            raise Refusal(f"Not {self.view.label(move)}. Try again.")
        if self._attempt.over:
            self._show_answer(move)
        else:
            self._show_move(move)
            self.in_background(self._defend)
        self.animate_arrival()

    async def _defend(self) -> None:
        try:
            self._left, _ = await asyncio.gather(
                self.session.engines.sequel(self._left, self._answer),
                asyncio.sleep(_PAUSE_SECONDS * self.session.preferences.animations),
            )
        except (EngineFailure, Refusal) as failure:
            self.complaint = self.explain(failure)
        self.view.show(self._left.match.position)
        self.view.steerable, self._hinted = True, False
        self.animate_arrival()
        self.repaint()

    def _show_move(self, move: str) -> None:
        self.view.show(self._left.match.play(move).position)
        self.view.steerable = False
        self._answer = move

    def _show_answer(self, move: str) -> None:
        self._show_move(move)
        if self._left.turns > 1:
            self.view.advice = self._left.line
        self.session.farewell = self._attempt.shareable(self.game, self._date)

    async def do_hint(self) -> None:
        if self.view.steerable:
            self._attempt.hints, self._hinted = 1, True
            await self._keep()

    async def do_resign(self) -> None:
        if self.view.steerable:
            self.ask("Give up and see the answer?", self._give_up)

    async def _give_up(self) -> None:
        self._attempt.gave_up = True
        self._show_answer(self._left.solutions[0])
        await self._keep()

    async def do_play(self) -> None:
        if self._attempt.over:
            self.parlour.copy_to_clipboard(self._attempt.shareable(self.game, self._date))
            self._copied = True

    async def _keep(self) -> None:
        store, topic = self.session.store, topic_of(self.game, self._date)
        with suppress(StoreTrouble):
            await store.soon(store.keep_note, self.session.owner, topic, asdict(self._attempt))

    def crumbs(self) -> tuple[str, ...]:
        return self.game.title(), "Daily puzzle"

    def details(self) -> tuple[str, ...]:
        return (str(self._date), *self._puzzle.match.rules.describe()[1:][::-1])

    def key_hints(self) -> list[KeyHint]:
        if self._attempt.over:
            return [self.key_hint("play", "copy the result"), self.key_hint("back")]
        hints = [self.key_hint("hint"), self.key_hint("resign", "give up"), self.key_hint("back")]
        return [*self.board_hints(), *hints]

    def sections(self, width: int) -> list[Section]:
        theme, puzzle = self.look.theme, self._puzzle
        goal = paragraph(puzzle.goal[0].upper() + puzzle.goal[1:], width, theme.accent, BOLD)
        badge = self.view.badge(puzzle.match.position.turn, self.look)
        if badge.text:
            goal.append([Span("You play ", theme.muted), badge])
        if self._attempt.over:
            return [Section(goal), *self._afterwards(width)]
        return [
            Section(goal, urgency=3),
            Section(paragraph(self._progress(), width, theme.good, BOLD), urgency=3),
            Section(self.view.status(width, self.look)),
            Section(self.prompt_lines(width), urgency=4),
            Section(paragraph(self._left.hint * self._hinted, width, theme.good), urgency=2),
        ]

    def _progress(self) -> str:
        if not self.view.steerable:
            return "Right."
        if self._left is self._puzzle:
            return ""
        reply = self.view.label(self._left.match.moves[-1])
        return f"Right. The reply is {reply}. Now {self._left.goal}."

    def _afterwards(self, width: int) -> list[Section]:
        theme, left, label = self.look.theme, self._left, self.view.label
        verdict = f"{'Solved' if self._attempt.solved else 'The answer'}: {label(self._answer)}"
        story = left.explanation
        if self._attempt.solved and left is not self._puzzle:
            played = (*left.match.moves[len(self._puzzle.match.moves) :], self._answer)
            verdict, story = "Solved", f"You won with {' '.join(map(label, played[::2]))}."
            if others := [move for move in self._puzzle.solutions if move != played[0]]:
                story += f" You could also start with {listed(map(label, others), 'or')}."
        elif len(left.line) > 1:
            story += f" The line: {' '.join(map(label, left.line))}"
        share = paragraph(self._attempt.shareable(self.game, self._date), width, theme.info)
        note = "Sent to the clipboard, and printed when you quit." * self._copied
        return [
            Section(paragraph(verdict, width, theme.good, BOLD), urgency=4),
            Section(paragraph(story, width, theme.text), urgency=2),
            Section(share + paragraph(note, width, theme.muted), urgency=3),
        ]

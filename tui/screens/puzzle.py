"""One daily puzzle."""

import datetime
from contextlib import suppress
from dataclasses import asdict

from core.attempt import Attempt, topic_of
from core.coaching import Puzzle
from core.game import Refusal
from core.storage.database import StoreTrouble
from tui.drawing.canvas import BOLD, Span
from tui.drawing.prose import paragraph
from tui.screens.board_page import BoardPage
from tui.session import Session
from tui.widgets.bars import KeyHint
from tui.widgets.panel import Section


class PuzzlePage(BoardPage):
    def __init__(
        self, session: Session, puzzle: Puzzle, date: datetime.date, attempt: Attempt
    ) -> None:
        position = puzzle.match.position
        super().__init__(session, puzzle.match.rules.name, position.seen_by(position.turn))
        self._puzzle, self._date, self._attempt = puzzle, date, attempt
        self._copied = False
        self._answer = ""
        if attempt.over:
            self._show_answer(puzzle.solutions[0])

    async def submit(self, move: str) -> None:
        right = self._attempt.answer(self._puzzle, move)
        await self._keep()
        if not right:
            raise Refusal(f"Not {self.view.label(move)}. Try again.")
        self._show_answer(move)
        self.animate_arrival()

    def _show_answer(self, move: str) -> None:
        self.view.show(self._puzzle.match.play(move).position)
        self.view.steerable = False
        self._answer = move
        self.session.farewell = self._attempt.shareable(self.game, self._date)

    async def do_hint(self) -> None:
        if not self._attempt.over:
            self._attempt.hints = 1
            await self._keep()

    async def do_resign(self) -> None:
        if not self._attempt.over:
            self.ask("Give up and see the answer?", self._give_up)

    async def _give_up(self) -> None:
        self._attempt.gave_up = True
        self._show_answer(self._puzzle.solutions[0])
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
            Section(self.view.status(width, self.look)),
            Section(self.prompt_lines(width), urgency=4),
            Section(paragraph(puzzle.hint * self._attempt.hints, width, theme.good), urgency=2),
        ]

    def _afterwards(self, width: int) -> list[Section]:
        theme, puzzle = self.look.theme, self._puzzle
        verdict = (
            f"{'Solved' if self._attempt.solved else 'The answer'}: {self.view.label(self._answer)}"
        )
        story = puzzle.explanation
        if self._answer != puzzle.solutions[0]:
            story = f"{self.view.label(puzzle.solutions[0])} works too. {story}"
        if len(puzzle.line) > 1:
            story += f" The line: {' '.join(map(self.view.label, puzzle.line))}"
        share = paragraph(self._attempt.shareable(self.game, self._date), width, theme.info)
        note = "Sent to the clipboard, and printed when you quit." * self._copied
        return [
            Section(paragraph(verdict, width, theme.good, BOLD), urgency=4),
            Section(paragraph(story, width, theme.text), urgency=2),
            Section(share + paragraph(note, width, theme.muted), urgency=3),
        ]

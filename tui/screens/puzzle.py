"""One daily puzzle."""

import asyncio
import datetime
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from textual import work
from textual.app import ComposeResult
from textual.content import Content

from core.learning.attempt import Attempt, topic_of
from core.learning.coaching import Puzzle
from core.model.game import Refusal
from core.model.text import listed
from core.storage.database import StoreTrouble
from core.workers.pool import EngineFailure
from tui.screens.board import BoardScreen
from tui.widgets.bindings import bind
from tui.widgets.board import Board
from tui.widgets.text import Paragraph, from_span, lines, styled

_PAUSE_SECONDS = 0.5
"""Long enough to see your own move before the reply."""


class PuzzleScreen(BoardScreen[Board[Any]]):
    BINDINGS = [
        bind("play", "copy", "copy the result", help="Copy the result"),
        bind("hint", label="hint", help="A hint"),
        bind("resign", "give_up", "give up", help="Give up, and see the answer"),
    ]

    def __init__(self, puzzle: Puzzle, date: datetime.date, attempt: Attempt) -> None:
        rules, position = puzzle.match.rules, puzzle.match.position
        board = self.session.ui(rules.name).board(position.seen_by(position.turn))
        super().__init__(rules.name, board)
        self.name_it(self.game.title(), "Daily puzzle")
        self.detail(str(date), *rules.describe()[1:][::-1])
        self._puzzle, self._date, self._attempt = puzzle, date, attempt
        self._left = puzzle
        """What is still to solve, in a puzzle of several turns."""
        self._hinted = False
        self._answer = ""
        if attempt.over:
            self._show_answer(puzzle.solutions[0])

    def facts(self) -> ComposeResult:
        yield Paragraph(id="goal")
        yield Paragraph(id="progress")
        yield self.board.readout

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "copy":
            return self._attempt.over
        if action in ("hint", "give_up"):
            return self.view.steerable
        return super().check_action(action, parameters)

    async def submit(self, *moves: str) -> None:
        if len(moves) > 1:
            raise Refusal("A puzzle takes one move at a time.")
        right = self._attempt.answer(self._left, moves[0])
        await self._keep()
        if not right:
            raise Refusal(f"Not {self.view.label(moves[0])}. Try again.")
        if self._attempt.over:
            self._show_answer(moves[0])
        else:
            self._show_move(moves[0])
            self._defend()
        self.animate_arrival()
        self.redraw()

    @work()
    async def _defend(self) -> None:
        pause = _PAUSE_SECONDS if self.session.preferences.animations else 0
        try:
            self._left, _ = await asyncio.gather(
                self.session.engines.sequel(self._left, self._answer), asyncio.sleep(pause)
            )
        except (EngineFailure, Refusal) as failure:
            self.explain(failure)
        self.view.show(self._left.match.position)
        self.view.steerable, self._hinted = True, False
        self.animate_arrival()
        self.redraw()

    def _show_move(self, move: str) -> None:
        self.view.show(self._left.match.play(move).position)
        self.view.steerable = False
        self._answer = move

    def _show_answer(self, move: str) -> None:
        self._show_move(move)
        if self._left.turns > 1:
            self.view.advice = self._left.line
        self.session.farewell = self._result_line

    @property
    def _result_line(self) -> str:
        return self._attempt.shareable(self.game, self._date)

    async def action_hint(self) -> None:
        self._attempt.hints, self._hinted = 1, True
        await self._keep()
        self.redraw()

    async def action_give_up(self) -> None:
        await self.ask("Give up and see the answer?", self._give_up)

    async def _give_up(self) -> None:
        self._attempt.gave_up = True
        self._show_answer(self._left.solutions[0])
        await self._keep()
        self.redraw()

    def action_copy(self) -> None:
        self.app.copy_to_clipboard(self._result_line)
        self.notify("Sent to the clipboard, and printed when you quit.")

    async def _keep(self) -> None:
        store, topic = self.session.store, topic_of(self.game, self._date)
        with suppress(StoreTrouble):
            await store.soon(store.keep_note, self.session.owner, topic, asdict(self._attempt))

    def redraw(self) -> None:
        goal, over = self._puzzle.goal, self._attempt.over
        badge = from_span(self.view.badge(self._puzzle.match.position.turn, self.session.look))
        side = badge and styled("You play ", "$text-muted") + badge
        title = styled(goal[0].upper() + goal[1:], "bold $primary")
        self.query_one("#goal", Paragraph).show(lines(title, side))
        self.query_one("#progress", Paragraph).show(self._story() if over else self._progress())
        self.board.readout.display = not over
        super().redraw()

    def _progress(self) -> Content:
        right = ""
        if not self.view.steerable:
            right = "Right."
        elif self._left is not self._puzzle:
            reply = self.view.label(self._left.match.moves[-1])
            right = f"Right. The reply is {reply}. Now {self._left.goal}."
        hint = self._left.hint if self._hinted else ""
        return lines(styled(right, "bold $success"), styled(hint, "$success"))

    def _story(self) -> Content:
        left, label = self._left, self.view.label
        verdict = f"{'Solved' if self._attempt.solved else 'The answer'}: {label(self._answer)}"
        story = left.explanation
        if self._attempt.solved and left is not self._puzzle:
            played = (*left.match.moves[len(self._puzzle.match.moves) :], self._answer)
            verdict, story = "Solved", f"You won with {' '.join(map(label, played[::2]))}."
            if others := [move for move in self._puzzle.solutions if move != played[0]]:
                story += f" You could also start with {listed(map(label, others), 'or')}."
        elif len(left.line) > 1:
            story += f" The line: {' '.join(map(label, left.line))}"
        return lines(
            styled(verdict, "bold $success"), story, styled(self._result_line, "$secondary")
        )

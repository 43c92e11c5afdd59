"""A puzzle on its board: the day's, a lesson's or one for practice."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

from textual import events, on, work
from textual.app import ComposeResult
from textual.content import Content

from core.coaching.advice import Refutation
from core.learning.series import Series
from core.learning.solving import HINT_STEPS, Solving
from core.model.game import Refusal
from core.model.grid import Point, read_pair
from core.model.remark import SILENCE, Notated, say, spaced
from core.workers.pool import EngineFailure
from tui.drawing.boards.marks import Mark, Tone, ringed
from tui.screens.board import BoardScreen
from tui.screens.learn.summary import SummaryScreen
from tui.widgets.bindings import bind
from tui.widgets.occasion import Occasion
from tui.widgets.result_marks import result_marks
from tui.widgets.text import Paragraph, from_span, lines, styled

_PAUSE_SECONDS = 0.5
"""Long enough to see one move before the next."""
_LOOK_SECONDS = 2.5
"""How long the end of a refutation stays on the board, unless a key is pressed."""
_UNREFUTED = Refutation(SILENCE)


class PuzzleScreen(BoardScreen):
    CSS_PATH = "puzzle.tcss"
    PANEL_HEIGHTS = 11, 13
    BINDINGS = [
        bind("play", "go_on", "next", help="Go on, or copy the day's result"),
        bind("hint", label="hint", help="Hint: a nudge, a part of the move, then the move"),
        bind("resign", "give_up", "give up", help="See the answer"),
    ]

    def __init__(self, series: Series) -> None:
        """The series has its first puzzle in hand."""
        self.series = series
        super().__init__(
            series.game, self.session.ui(series.game).board(series.solving.puzzle.view)
        )
        self._start()

    @property
    def solving(self) -> Solving:
        return self.series.solving

    def _start(self) -> None:
        self._news = Content()
        """What became of the latest move."""
        self._wrong = ""
        """The wrong move that is on the board, to be taken back."""
        self._refutation = _UNREFUTED
        self._is_warned = False
        """Whether they have been told what a hint costs."""
        self._mark()
        if self.solving.attempt.over:
            self._show_the_end()

    def facts(self) -> ComposeResult:
        yield Paragraph(id="goal")
        yield Paragraph(id="brief")
        yield Paragraph(id="progress")
        yield self.board.readout

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "go_on":
            return self.solving.attempt.over
        if action in ("hint", "give_up"):
            return self.view.steerable or bool(self._wrong)
        return super().check_action(action, parameters)

    def key_labels(self) -> dict[str, str]:
        labels = {"type": "", "hold": ""}  # These would crowd out the hint and the answer.
        labels["resign"] = "show me" if self.series.teaches else "give up"
        if self.solving.attempt.over:
            labels["play"] = self.series.follows or (
                "copy the result" if self.series.shareable else "done"
            )
            if self.series.has_summary:
                labels["play"] = "summary"
        return labels

    @contextmanager
    def _asking_an_engine(self) -> Iterator[None]:
        try:
            yield
        except (EngineFailure, Refusal) as failure:
            self.explain(failure)

    # Answering.

    async def submit(self, *moves: str) -> None:
        if len(moves) > 1:
            raise Refusal("A puzzle takes one move at a time.")
        move = self.solving.read(moves[0])
        self.workers.cancel_group(self, "answer")
        self.view.steerable, self._refutation = False, _UNREFUTED
        if self.solving.asks_the_coach:
            self._news = styled("The coach is looking…", "$text-muted")
            self.redraw()
            self._wait_for_the_coach(move)
        else:
            await self._answer(move)

    @work(group="coach")
    async def _wait_for_the_coach(self, move: str) -> None:
        try:
            await self._answer(move)
        except (EngineFailure, Refusal) as failure:
            self.explain(failure)
            self._take_back()

    async def _answer(self, move: str) -> None:
        right = await self.solving.answer(move)
        await self.series.keep()
        if self.solving.attempt.over:  # A day's puzzle may also have ended in another window.
            self._show_the_end()
            if occasion := self.series.occasion:
                banner = Occasion(*occasion, animated=self.session.preferences.animations)
                await self.query_one("#facts").mount(banner, before="#progress")
        elif not right:
            self._wrong = move
            self._news = self.board.worded(say("Not {}. Try again.", Notated(move)), "bold $error")
            self._refute(move)
        else:
            self.view.show(self.solving.left.match.play(move).position)
            self._news = styled("Right.", "bold $success")
            self._reply()
        if right:
            self.animate_arrival()
        self.redraw()

    @work(group="answer")
    async def _reply(self) -> None:
        with self._asking_an_engine():
            await asyncio.gather(self.solving.go_on(), self._pause())
            reply = spaced("Right.", self.solving.news)
            self._news = self.board.worded(reply, "bold $success")
        self._take_back()
        self.animate_arrival()

    @work(group="answer")
    async def _refute(self, move: str) -> None:
        """Play the refutation out. A key cuts that short, but its explanation is still shown."""
        with self._asking_an_engine():
            self._refutation = refutation = await self.solving.refutation(move)
            match = self.solving.left.match
            if move in self.solving.on_the_board.moves[len(match.moves) :]:
                self._refutation = refutation = Refutation(refutation.reason)  # It stays in view.
            for number, each in enumerate(refutation.line):
                if number and self._wrong:
                    await self._pause()
                if self._wrong:
                    match = match.play(each)
                    self.view.show(match.position)
                    self.animate_arrival()
                    self.redraw()
            if self._wrong and refutation.line:
                self.view.marks = ringed(refutation.reason.marks, Tone.BAD)
                self.redraw()
                await asyncio.sleep(_LOOK_SECONDS)
        self._take_back()

    async def _pause(self) -> None:
        await asyncio.sleep(_PAUSE_SECONDS if self.session.preferences.animations else 0)

    @on(events.Key)
    def _let_a_key_take_it_back(self, event: events.Key) -> None:
        """The key then does what it would have, but Enter doesn't make the move again."""
        if self._wrong:
            self._take_back()
            if event.key in self.session.keymap.keys["play"]:
                event.stop()
            else:  # The board ignored the key while it was locked, so it gets it again.
                self.board.post_message(events.Key(event.key, event.character).stop())

    @on(events.MouseDown)
    @on(events.Paste)
    def _let_anything_take_it_back(self) -> None:
        if self._wrong:
            self._take_back()

    def _take_back(self) -> None:
        """Put the board as the puzzle now stands."""
        left = self.solving.left
        position = self.solving.on_the_board.position if left.face_up else left.view
        if self.view.position != position:
            self.view.show(position)
        if self._wrong:
            self.view.try_again(self._wrong)
        self.view.steerable, self._wrong = True, ""
        self._mark()
        self.redraw()

    def _mark(self) -> None:
        """A refutation that has been taken back leaves the numbers of its moves."""
        line, points = self._refutation.line, self._refutation.reason.marks
        marks = [Mark(point) for point in self.solving.left.marks]
        if len(line) > 1:
            pairs = enumerate(filter(None, map(read_pair, line)), 1)
            marks += [Mark(Point(*pair), str(number), Tone.BAD) for number, pair in pairs]
        elif not line:
            marks += [Mark(point, tone=Tone.BAD) for point in points]
        self.view.marks = tuple(marks)

    def _show_the_end(self) -> None:
        solving = self.solving
        self.view.show(solving.on_the_board.play(solving.move).position)
        self.view.steerable = False
        if solving.left.turns > 1:
            self.view.advice = solving.left.line
        if self.series.shareable:
            self.session.share(self.series.shareable)

    # The other keys.

    async def action_hint(self) -> None:
        if (price := self.series.price_of_a_hint) and not self._is_warned:
            self._is_warned, key = True, self.session.keymap.shown("hint")
            self._news = styled(f"{price} Press {key} again to take it.", "$secondary")
            self.redraw()
            return
        self.solving.take_hint()
        await self.series.keep()
        self._news, self._refutation = Content(), _UNREFUTED
        self.workers.cancel_group(self, "answer")
        self._take_back()
        if self.solving.hint_step == HINT_STEPS:
            self.view.offer(self.solving.best_move)
            self.redraw()
        if self.solving.attempt.over:
            self._show_the_end()
            self.redraw()

    async def action_give_up(self) -> None:
        self.workers.cancel_group(self, "answer")
        self._take_back()
        if self.series.teaches:
            self.view.offer(move := self.solving.left.solutions[0])
            told = say("Try {}: press {}.", Notated(move), self.session.keymap.shown("play"))
            self._news, self._refutation = self.board.worded(told, "bold $success"), _UNREFUTED
            self._mark()
            self.redraw()
        else:
            await self.ask("Give up and see the answer?", self._give_up)

    async def _give_up(self) -> None:
        self.solving.give_up()
        await self.series.keep()
        self._show_the_end()
        self.redraw()

    async def action_go_on(self) -> None:
        if self.series.has_summary:
            summary = SummaryScreen(self.series, await self.series.summary(), PuzzleScreen)
            self.app.call_next(self.app.switch_screen, summary)
        elif self.series.follows:
            self._advance()
        elif self.series.shareable:
            self.copy(self.series.shareable)
        else:
            await self.parlour.back()

    @work(group="next")
    async def _advance(self) -> None:
        if sum(each.group == "next" and each.is_running for each in self.workers) > 1:
            return  # Enter was pressed again while the next one was being set.
        with self._asking_an_engine():
            await self.series.advance()
            self.board.view = self.session.ui(self.game).view(self.solving.puzzle.view)
            self.follow_preferences()
            self._start()
            self.redraw()

    # The panel.

    def redraw(self) -> None:
        puzzle, over = self.solving.puzzle, self.solving.attempt.over
        self.name_it(*self.series.heading)
        self.detail(*self.series.details)
        badge = from_span(self.view.badge(puzzle.match.position.turn, self.session.look))
        side = badge and styled("You play ", "$text-muted") + badge
        title = self.board.worded(spaced(puzzle.goal).capitalized(), "bold $primary")
        begun = over or self.solving.left is not puzzle
        self.query_one("#goal", Paragraph).show(
            lines(result_marks(self.series.results), title, side)
        )
        self.query_one("#brief", Paragraph).show(
            "" if begun else self.board.worded(self.solving.brief)
        )
        progress = self.query_one("#progress", Paragraph)
        progress.show(self._story() if over else self._progress())
        self.call_after_refresh(progress.scroll_visible, animate=False)  # In a small window.
        self.board.readout.display = not over
        super().redraw()

    def _progress(self) -> Content:
        reason = self.board.worded(self._refutation.reason, "$error")
        setback = styled(self.series.setback, "$secondary")
        return lines(self._news, reason or self._hint(), setback)

    def _hint(self) -> Content:
        if not (step := self.solving.hint_step):
            return Content()
        more = f"{self.session.keymap.shown('hint')}: more" if step < HINT_STEPS else ""
        title = styled(f"Hint {step} of {HINT_STEPS} ", "bold $success")
        return lines(title + styled(more, "$text-muted"), self.board.worded(self.solving.hint))

    def _story(self) -> Content:
        solving, series = self.solving, self.series
        verdict = spaced(
            "Solved:" if solving.attempt.solved else "The answer:", Notated(solving.move)
        )
        if solving.attempt.solved and (series.teaches or solving.left is not solving.puzzle):
            verdict = say("Right.") if series.teaches else say("Solved")
        told = lines(self.board.worded(verdict, "bold $success"), self.board.worded(series.story))
        return Content("\n\n").join(filter(None, (told, styled(series.afterword, "$secondary"))))

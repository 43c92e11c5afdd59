"""Sets the move that decided a game and the player's slips as tasks, one by one."""

from contextlib import suppress

from textual import work
from textual.app import ComposeResult
from textual.content import Content

from core.coaching.advice import Verdict
from core.coaching.review import Retry, Review
from core.model.game import Position, Refusal
from core.model.remark import YOU, Notated, Remark, Seat, Words, say, spaced
from core.workers.pool import EngineFailure
from tui.drawing.boards.marks import Tone, ringed
from tui.screens.board import BoardScreen
from tui.screens.review.lines import drawable, legend, show_line
from tui.widgets.bindings import bind
from tui.widgets.next_steps import NextSteps
from tui.widgets.text import Paragraph, lines, styled
from tui.words.review import is_hopeless, name_of


class FindBetterScreen(BoardScreen):
    BINDINGS = [
        bind("hint", label="hint", help="What was wrong with the move; then the answer"),
        bind("resign", "reveal", "show me", help="Show the answer"),
        bind("new", "play", "skip", help="Skip this task"),
        bind("play", "play", "next", help="The next task"),
    ]

    def __init__(self, review: Review, retries: list[Retry], names: tuple[str, str]) -> None:
        game = review.match.rules.name
        self._review, self._retries, self._names = review, retries, names
        self._turn, self._hinted, self._done = 0, False, False
        self._answer: Content | str = ""
        super().__init__(game, self.session.ui(game).board(self._position))
        self.name_it(game.title(), "Review", "Retry")

    @property
    def _retry(self) -> Retry:
        return self._retries[self._turn]

    @property
    def _played(self) -> Verdict:
        return self._review.judged()[self._retry.at]

    @property
    def _before(self) -> Position:
        """The whole position to move in, secrets included."""
        return self._review.match.positions[self._retry.at + self._retry.punish]

    @property
    def _position(self) -> Position:
        return self._before.seen_by(self._before.turn)

    @property
    def _solution(self) -> tuple[str, ...]:
        """The move to find, and how it wins if it does."""
        played = self._played
        if self._retry.punish:
            return played.punishment
        return played.line if played.was_won else (played.best,)

    @property
    def _was_sound(self) -> bool:
        """Whether the game was decided by a good move, which is to be found again."""
        outcome = self._review.match.outcome
        won = outcome is not None and outcome.winner == self._review.mover(self._retry.at)
        return not self._played.is_slip and (won or not self._played.cost)

    @property
    def _choice(self) -> Remark:
        return say("The coach's choice was {}.", Notated(self._solution[0]))

    def _goal(self) -> Remark:
        mover = Seat(self._review.mover(self._retry.at), capital=True)
        played = say("{} played {}", mover, Notated(self._played.move))
        if self._retry.punish:
            side = "Take the other side, and find" if mover.index == self._own_seat else "Find"
            return say("{}. {} the reply that punishes it.", played, side)
        if self._was_sound:
            return say("{} found a strong move here. Find it, or one as good.", mover)
        return say("{} here. Find a better move.", played)

    @property
    def _own_seat(self) -> int | None:
        return self._names.index(YOU) if YOU in self._names else None

    def facts(self) -> ComposeResult:
        yield Paragraph(id="task")
        yield Paragraph(id="answer")
        yield NextSteps()
        yield self.board.readout

    def redraw(self) -> None:
        review, index = self._review, self._retry.at
        role = " decided the game" if index == review.deciding_move() else ""
        title = styled(f"{name_of(review, index, capital=True)}{role}", "bold")
        task = lines(title, self._worded(self._goal()))
        self.query_one("#task", Paragraph).show(task)
        self.query_one("#answer", Paragraph).show(self._answer)
        steps = {"play": self.key_labels().get("play", "")}
        self.query_one(NextSteps).show_keys(self.session.keymap, steps)
        self.detail(f"{self._turn + 1} of {len(self._retries)}")
        self.view.steerable = self.board.readout.display = not self._done
        super().redraw()

    def key_labels(self) -> dict[str, str]:
        if not self._done:
            return {}
        last = self._turn + 1 == len(self._retries)
        return {
            "hint": "",
            "resign": "",
            "new": "",
            "play": "done" if last else "next",
        }

    async def submit(self, *moves: str) -> None:
        if len(moves) > 1:
            raise Refusal("Try one move at a time.")
        self._before.play(self._before.parse(move := moves[0]))
        self.workers.cancel_node(self)
        if move == self._solution[0]:
            self._solve("That's it!")
        elif move == self._played.move and not self._was_sound:
            self._turn_down("That is the move from the game.", self._played)
        else:
            self._tell(styled("Checking…", "$text-muted"))
            self._check(move)

    @work()
    async def _check(self, move: str) -> None:
        try:
            tried = await self.session.engines.judge(self.game, self._before, move)
        except (EngineFailure, Refusal) as failure:
            self._tell("")
            self.explain(failure)
            return
        if self._will_do(tried):
            self._finish((move,), "That works too.", self._choice)
        else:
            self._turn_down(say("Not {}. Try again.", Notated(move)), tried)

    def _will_do(self, tried: Verdict) -> bool:
        """It must keep a proved win, and not be blameless only because every move loses."""
        if tried.is_slip:
            return False
        if self._retry.punish:
            return tried.was_won or abs(self._played.standing) < 1
        return self._played.was_lost or not is_hopeless(tried)

    def _turn_down(self, headline: Words, verdict: Verdict) -> None:
        self.view.marks = ringed(verdict.comment.marks, Tone.BAD)
        self._tell(lines(self._worded(headline, "bold $error"), self._worded(verdict.comment)))

    def _solve(self, headline: str) -> None:
        played, move = self._played, Notated(self._solution[0])
        if self._retry.punish:
            self._finish(self._solution, headline, say("{} punishes it.", move))
            self._explain_the_reply(headline)
        elif self._was_sound and played.best == played.move:
            self._finish(self._solution, headline, spaced(say("{}.", move), played.comment))
        else:
            self._finish(self._solution, headline, played.advice or self._choice)

    @work()
    async def _explain_the_reply(self, headline: str) -> None:
        """The review has no comment on it, as it may never have been played."""
        move = self._solution[0]
        with suppress(EngineFailure, Refusal):
            reply = await self.session.engines.judge(self.game, self._before, move)
            if reply.comment and not reply.is_slip:
                self._finish(self._solution, headline, say("{}: {}", Notated(move), reply.comment))

    def _finish(self, line: tuple[str, ...], headline: str, words: Words) -> None:
        self.workers.cancel_node(self)
        before, self._done = self._before, True
        if shown := drawable(line):
            show_line(self.view, before, shown, Tone.GOOD)
        else:
            self.view.show(before.play(before.parse(line[0])).seen_by(before.turn))
        sequel = legend(shown, "how it goes on")
        self._tell(lines(styled(headline, "bold $success"), self._worded(words), sequel))

    def _worded(self, words: Words, style: str = "") -> Content:
        return self.board.worded(words, style, self._names)

    def _tell(self, answer: Content | str) -> None:
        self._answer = answer
        self.redraw()

    def action_hint(self) -> None:
        if self._hinted or not self._played.comment:
            self.action_reveal()
        elif not self._done:
            self._hinted, self.view.marks = True, ringed(self._played.comment.marks)
            self._tell(
                self._worded(say("{}: {}", Notated(self._played.move), self._played.comment))
            )

    def action_reveal(self) -> None:
        if not self._done:
            self._solve("The answer")

    async def action_play(self) -> None:
        self.workers.cancel_node(self)
        if self._turn + 1 == len(self._retries):
            await self.parlour.back()
            return
        self._turn, self._hinted, self._done = self._turn + 1, False, False
        self.view.show(self._position)
        self._tell("")

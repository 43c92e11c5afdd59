"""Goes through a game's findable slips, and lets the player try before being shown."""

from textual import work
from textual.app import ComposeResult
from textual.content import Content

from core.coaching.advice import Verdict
from core.coaching.review import Review
from core.model.game import Position, Refusal
from core.model.remark import Notated, Remark, Seat, Words, say
from core.workers.pool import EngineFailure
from tui.drawing.boards.marks import Tone, ringed
from tui.screens.board import BoardScreen
from tui.widgets.bindings import bind
from tui.widgets.next_steps import NextSteps
from tui.widgets.text import Paragraph, lines, styled
from tui.words.review import name_of


class FindBetterScreen(BoardScreen):
    BINDINGS = [
        bind("hint", label="hint", help="What was wrong with the move; then the answer"),
        bind("resign", "reveal", "show me", help="Show the better move"),
        bind("new", "play", "skip", help="Skip this slip"),
        bind("play", "play", "next", help="The next slip"),
    ]

    def __init__(self, review: Review, slips: list[int], names: tuple[str, str]) -> None:
        game, self._review, self._slips, self._names = review.match.rules.name, review, slips, names
        self._turn, self._hinted, self._done = 0, False, False
        self._answer: Content | str = ""
        super().__init__(game, self.session.ui(game).board(self._position))
        self.name_it(game.title(), "Review", "Find the better move")

    @property
    def _index(self) -> int:
        return self._slips[self._turn]

    @property
    def _slip(self) -> Verdict:
        return self._review.judged()[self._index]

    @property
    def _position(self) -> Position:
        before = self._review.match.positions[self._index]
        return before.seen_by(before.turn)

    @property
    def _choice(self) -> Remark:
        return say("The coach's choice was {}.", Notated(self._slip.best))

    def facts(self) -> ComposeResult:
        yield Paragraph(id="task")
        yield Paragraph(id="answer")
        yield NextSteps()
        yield self.board.readout

    def redraw(self) -> None:
        review, index, played = self._review, self._index, Notated(self._slip.move)
        mover = Seat(review.mover(index), capital=True)
        task = lines(
            styled(name_of(review, index, capital=True), "bold"),
            self._worded(say("{} played {} here. Find a better move.", mover, played)),
        )
        self.query_one("#task", Paragraph).show(task)
        self.query_one("#answer", Paragraph).show(self._answer)
        steps = {"play": self.key_labels().get("play", "")}
        self.query_one(NextSteps).show_keys(self.session.keymap, steps)
        self.detail(f"{self._turn + 1} of {len(self._slips)}")
        self.view.steerable = self.board.readout.display = not self._done
        super().redraw()

    def key_labels(self) -> dict[str, str]:
        if not self._done:
            return {}
        last = self._turn + 1 == len(self._slips)
        return {
            "hint": "",
            "resign": "",
            "new": "",
            "play": "back to the review" if last else "next",
        }

    async def submit(self, *moves: str) -> None:
        if len(moves) > 1:
            raise Refusal("Try one move at a time.")
        before = self._review.match.positions[self._index]
        before.play(before.parse(moves[0]))
        self.workers.cancel_node(self)
        if moves[0] == self._slip.best:
            self._finish(moves[0], "That's it!", self._slip.advice)
        elif moves[0] == self._slip.move:
            self._turn_down("That is the move from the game.", self._slip)
        else:
            self._tell(styled("Checking…", "$text-muted"))
            self._check(moves[0])

    @work()
    async def _check(self, move: str) -> None:
        before = self._review.match.positions[self._index]
        try:
            tried = await self.session.engines.judge(self.game, before, move)
        except (EngineFailure, Refusal) as failure:
            self._tell("")
            self.explain(failure)
            return
        if tried.is_slip and (tried.findable or self._slip.verdict.beats(tried.verdict)):
            self._turn_down(say("Not {}. Try again.", Notated(move)), tried)
        else:
            self._finish(move, "That is better.", self._choice)

    def _turn_down(self, headline: Words, verdict: Verdict) -> None:
        self.view.marks = ringed(verdict.comment.marks, Tone.BAD)
        self._tell(lines(self._worded(headline, "bold $error"), self._worded(verdict.comment)))

    def _finish(self, move: str, headline: str, words: Words) -> None:
        self.workers.cancel_node(self)
        before = self._review.match.positions[self._index]
        self.view.show(before.play(before.parse(move)).seen_by(before.turn))
        self._done = True
        self._tell(lines(styled(headline, "bold $success"), self._worded(words)))

    def _worded(self, words: Words, style: str = "") -> Content:
        return self.board.worded(words, style, self._names)

    def _tell(self, answer: Content | str) -> None:
        self._answer = answer
        self.redraw()

    def action_hint(self) -> None:
        if self._hinted or not self._slip.comment:
            self.action_reveal()
        elif not self._done:
            self._hinted, self.view.marks = True, ringed(self._slip.comment.marks)
            self._tell(self._worded(say("{}: {}", Notated(self._slip.move), self._slip.comment)))

    def action_reveal(self) -> None:
        if not self._done:
            self._finish(self._slip.best, "The better move", self._slip.advice or self._choice)

    async def action_play(self) -> None:
        self.workers.cancel_node(self)
        if self._turn + 1 == len(self._slips):
            await self.parlour.back()
            return
        self._turn, self._hinted, self._done = self._turn + 1, False, False
        self.view.show(self._position)
        self._tell("")

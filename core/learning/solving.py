"""Someone at work on one puzzle, on a screen or line by line."""

from functools import reduce

from core.coaching.advice import Puzzle, Refutation
from core.coaching.task import Task
from core.engines import Engines
from core.learning import blunders
from core.learning.attempt import Attempt
from core.model.grid import read_pair
from core.model.match import Match
from core.model.remark import (
    SILENCE,
    BoardColumn,
    BoardRow,
    Notated,
    Remark,
    say,
    series_of,
    spaced,
)

HINT_STEPS = 3


class Solving:
    def __init__(self, engines: Engines, puzzle: Puzzle, attempt: Attempt | None = None) -> None:
        self._engines, self._game = engines, puzzle.match.rules.name
        self.puzzle = puzzle
        self.left = puzzle
        """What is still to solve, in a puzzle of several turns."""
        self.attempt = attempt or Attempt()
        self.move = puzzle.solutions[0]
        """The latest right move, or the one to show."""
        self.hint_step = 0
        """How much of the hint for this turn has been told."""
        self._wrong: list[str] = []

    @property
    def asks_the_coach(self) -> bool:
        """Whether the coach judges the answers, which can take a while."""
        return blunders.is_own(self.puzzle.aim)

    def read(self, text: str) -> str:
        """In record notation. A move that can't be played is refused, at no cost."""
        return self.left.match.play(text).moves[-1]

    async def answer(self, move: str) -> bool:
        """Whether it is right. The same wrong move costs one try, however often it is made."""
        right = move in self.left.solutions
        if not right and self.asks_the_coach:
            verdict = await self._engines.judge(self._game, self.left.match.position, move)
            right = not verdict.is_slip
        if right:
            self.move = move
            if self.left.turns == 1:
                self.attempt.count(right=True)
        elif move not in self._wrong:
            self._wrong.append(move)
            self.attempt.count(right=False)
        return right

    async def go_on(self) -> None:
        """After a right move that isn't the last: the reply to it."""
        self.left = await self._engines.sequel(self.left, self.move)
        self._wrong.clear()
        self.hint_step = 0

    @property
    def on_the_board(self) -> Match:
        """If the secret is face up, wrong guesses stay, because their feedback is the lesson."""
        start = match = self.left.match
        wrong = self._wrong if self.left.face_up else []
        kept: list[str] = []
        for move in reversed(wrong):  # The latest come first, as the board may not hold them all.
            if not start.play(move).outcome:
                kept.insert(0, move)
                fuller = reduce(Match.play, kept, start)
                if fuller.play(move).outcome:  # The right guess must not be the last one allowed.
                    break
                match = fuller
        return match

    @property
    def news(self) -> Remark:
        """What to tell the solver after `go_on`: the reply, and what to do next."""
        left = self.left
        task = "Your move." if left.aim == self.puzzle.aim else f"Now {left.goal}."
        return spaced(say("The reply is {}.", Notated(left.match.moves[-1])), left.brief, task)

    async def refutation(self, move: str) -> Refutation:
        if not self.asks_the_coach:
            return await self._engines.refute(self.left, move)
        before, after = self.left.match.position, self.left.match.play(move).position
        verdict = await self._engines.judge(self._game, before, move)
        if self.left.view != before:  # Playing it would tell more of the secret.
            return blunders.refutation(verdict, ())
        reply = () if after.outcome else ((await self._engines.hint(self._game, after)).move,)
        return blunders.refutation(verdict, (move, *reply))

    def adopt(self, attempt: Attempt) -> None:
        """Go on from an attempt that another window may have had a part in."""
        if attempt.over and self.move not in self.left.solutions:
            self.move = self.left.solutions[0]
        self.attempt = attempt

    def take_hint(self) -> None:
        if not self.attempt.over:
            self.hint_step = min(self.hint_step + 1, HINT_STEPS)
            self.attempt.hints = max(self.attempt.hints, self.hint_step)

    @property
    def best_move(self) -> str:
        """The solution that the hint and the explanation are about."""
        return (self.left.line or self.left.solutions)[0]

    @property
    def hint(self) -> Remark:
        """As far as it has been told: a nudge, then a part of the move, then all of it."""
        nudge, move = self.left.hint, self.best_move
        if self.hint_step < 2:
            return nudge if self.hint_step else SILENCE
        if self.hint_step == HINT_STEPS:
            return say("Play {}.", Notated(move))
        if pair := read_pair(move):
            row, column = BoardRow(pair[0]), BoardColumn(pair[1])
            return spaced(nudge, say("The move is in {}.", column if row in nudge.parts else row))
        start = move[: len(move) // 2].ljust(len(move), "?")
        return spaced(nudge, say("One answer starts {}", Notated(start)))

    def give_up(self) -> None:
        self.attempt.gave_up, self.move = not self.attempt.solved, self.left.solutions[0]

    @property
    def brief(self) -> Remark:
        if self.asks_the_coach:
            played = Notated(blunders.played(self.puzzle.aim))
            return say("This is from a game of yours, in which you played {}.", played)
        return self.puzzle.brief

    @property
    def story(self) -> Remark:
        """Once it is over: why the answer is right."""
        puzzle, left = self.puzzle, self.left
        if self.attempt.solved and left is not puzzle:
            played = (*left.match.moves[len(puzzle.match.moves) :], self.move)[::2]
            others = [Notated(move) for move in puzzle.solutions if move != played[0]]
            also = say("You could also start with {}.", series_of(others, "or")) if others else ""
            return spaced(
                say("You won with {}.", series_of([*map(Notated, played)], "and then")), also
            )
        if self.asks_the_coach and self.move != left.solutions[0]:
            return say("The coach's own choice was {}.", Notated(left.solutions[0]))
        if left.turns > 1:
            return spaced(left.explanation, "Move by move:", *map(Notated, left.line))
        return left.explanation


async def posed(engines: Engines, game: str, task: Task) -> Puzzle:
    if not blunders.is_own(task.aim):
        return await engines.pose(game, task)
    match = engines.games[game].match_of(task)
    verdict = await engines.judge(game, match.position, blunders.played(task.aim))
    return blunders.posed(match, task, verdict)

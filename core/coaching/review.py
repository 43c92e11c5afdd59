"""The coach's verdicts on a whole game, and what they add up to."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import takewhile
from typing import NamedTuple

from core.coaching.advice import Grade, Proof, Verdict
from core.model.game import Position
from core.model.match import Match

MOST_KEY_MOVES = 3
_CREDIT = {Grade.BEST: 1, Grade.GOOD: 0.9, Grade.INACCURACY: 0.6, Grade.MISTAKE: 0.3}


class Question(NamedTuple):
    """A move that the coach has yet to judge."""

    at: int
    before: Position
    move: str
    hindsight: Proof | None


@dataclass
class Review:
    match: Match
    verdicts: dict[int, Verdict | None] = field(default_factory=dict)
    """By the move's index in the match. None is a move with nothing to judge, such as feedback."""

    @property
    def moves(self) -> range:
        """The indexes of those that were played, and not set up."""
        return range(self.match.played_from, len(self.match.moves))

    @property
    def unjudged(self) -> int:
        return len(self.moves) - len(self.verdicts)

    def questions(self) -> Iterator[Question]:
        """From the last move back, so that a proof found late in the game reaches its start.

        Put each answer into `verdicts` before taking the next question.
        """
        for index in reversed(self.moves):
            if index not in self.verdicts:
                later = self.verdicts.get(index + 1)
                before, move = self.match.positions[index], self.match.moves[index]
                yield Question(index, before, move, later.proof if later else None)

    def number(self, index: int) -> int:
        """Every move of either player counts, from 1."""
        return index - self.match.setup_length + 1

    def mover(self, index: int) -> int:
        return self.match.positions[index].turn

    def judged(self, seat: int | None = None) -> dict[int, Verdict]:
        """In the order played: one seat's moves, or everyone's."""
        found = ((index, self.verdicts.get(index)) for index in self.moves)
        return {index: each for index, each in found if each and seat in (None, self.mover(index))}

    def findable_slips(self, seat: int | None = None) -> list[int]:
        return [at for at, each in self.judged(seat).items() if each.is_slip and each.findable]

    def accuracy(self, seat: int) -> int | None:
        """From 0 to 100. Holding out in a lost position earns nothing, and costs nothing."""
        if not (verdicts := self.judged(seat).values()):
            return None
        credits = [_credit(each) for each in verdicts if each.is_slip or not each.was_lost]
        return round(100 * sum(credits) / len(credits)) if credits else 100

    def deciding_move(self) -> int | None:
        outcome = self.match.outcome
        if outcome is None or outcome.winner is None:
            return None
        ways = self._fatal_blunder, self._start_of_the_win, self._largest_gain
        return next((at for way in ways if (at := way(outcome.winner)) is not None), None)

    def _fatal_blunder(self, winner: int) -> int | None:
        """The game's last blunder, if it was the loser's and did more than miss a win."""
        judged = self.judged()
        blunders = [at for at, each in judged.items() if each.verdict is Grade.BLUNDER]
        if not blunders or self.mover(blunders[-1]) == winner:
            return None
        if not self.judged(winner):  # With one side judged, blame its first missed win.
            return next((at for at in blunders if judged[at].was_won), blunders[0])
        return blunders[-1] if abs(judged[blunders[-1]].standing) == 1 else None

    def _start_of_the_win(self, winner: int) -> int | None:
        """The winner's move from which the win was proved to the end."""
        own = self.judged(winner)
        won = list(takewhile(lambda at: own[at].was_won, reversed(own)))
        if self.judged(1 - winner):
            return min(won, default=None)
        # With one side judged: the sound move that made the win certain, or else the one that won.
        before = [at for at in own if at not in won]
        made_it_certain = won and before and not own[before[-1]].is_slip
        return before[-1] if made_it_certain else max(own, default=None)

    def _largest_gain(self, winner: int) -> int | None:
        judged, gains, before = self.judged(), {}, 0.0
        for index, each in judged.items():
            standing = -each.standing if winner else each.standing
            gains[index], before = standing - before, standing
        if len(gains) > 1 and self.match.position.outcome:
            gains.popitem()  # The last move only finishes a game that was already decided.
        telling = [at for at in gains if judged[at].is_slip == (self.mover(at) != winner)]
        return max(telling, key=gains.__getitem__, default=None)

    def key_moves(self) -> list[int]:
        """The deciding move and the worst findable slips, in the order played."""
        judged, deciding = self.judged(), self.deciding_move()
        slips = sorted(self.findable_slips(), key=lambda index: (_credit(judged[index]), -index))
        by_lesson: dict[str | int, int] = {}  # Of slips with the same comment, one is kept.
        for index in slips if deciding is None else (deciding, *slips):
            by_lesson.setdefault(str(judged[index].comment) or index, index)
        return sorted(list(by_lesson.values())[:MOST_KEY_MOVES])


def _credit(verdict: Verdict) -> float:
    if not verdict.findable:
        return 1  # Missing a move that nobody could be expected to see costs nothing.
    return _CREDIT.get(verdict.verdict, 0) if verdict.skill is None else verdict.skill

"""The coach's verdicts on a whole game, and what they add up to."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import takewhile
from statistics import fmean
from typing import NamedTuple

from core.coaching.advice import Grade, Proof, Verdict
from core.model.game import Position
from core.model.match import Match

MOST_KEY_MOVES = 3
DECISIVE = 0.75
"""A standing from which a player is all but sure to win: seven chances in eight."""
_LEAST_COST = {Grade.INACCURACY: 0.15, Grade.MISTAKE: 0.35, Grade.BLUNDER: 0.5}
"""Every slip counts, even one that turns a certain win into a likely one."""


class Question(NamedTuple):
    """A move that the coach has yet to judge."""

    at: int
    before: Position
    move: str
    hindsight: Proof | None


class Retry(NamedTuple):
    """A move of the game, as a task."""

    at: int
    punish: bool
    """Whether the task is to find the reply to the move, and not a move to play in its place."""


@dataclass
class Review:
    match: Match
    verdicts: dict[int, Verdict | None] = field(default_factory=dict)
    """By the move's index in the match. None is a move with nothing to judge, such as feedback."""
    fell_short: bool = False
    """Whether a game for one was won too slowly to count, so that a slip is what decided it."""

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

    def slips(self, seat: int | None = None) -> list[int]:
        return [at for at, each in self.judged(seat).items() if each.is_slip]

    def accuracy(self, seat: int) -> int | None:
        """From 0 to 100: how much of their chances a player's average move kept."""
        costs = [_cost(each) for each in self.judged(seat).values() if each.cost is not None]
        if not costs:
            return None
        share = round(100 * (1 - fmean(costs)))
        return min(share, 99) if self.slips(seat) else share

    def deciding_move(self) -> int | None:
        """It is read off the standings, so that it agrees with a graph of them."""
        outcome, judged = self.match.outcome, self.judged()
        if outcome is None or outcome.winner is None or not judged:
            return None
        winner = outcome.winner
        leads = {at: -each.standing if winner else each.standing for at, each in judged.items()}
        if not self.judged(winner) or (self.fell_short and self.slips()):
            return self._costliest(self.slips())
        if not self.judged(1 - winner):
            return _largest_gain(leads, self.slips())
        ahead = _final_run(leads, lambda lead: lead > 0)
        out_of_reach = _final_run(leads, lambda lead: lead >= DECISIVE)
        if not out_of_reach:  # The loser gave up, or ran out of time, with chances left.
            return self._costliest([at for at in self.slips(1 - winner) if at in ahead])
        slide = [at for at in ahead if at <= out_of_reach[0] and self.mover(at) != winner]
        if slips := [at for at in slide if judged[at].is_slip]:
            return slips[-1]
        slight = self._costliest([at for at in slide if judged[at].cost])
        return out_of_reach[0] if slight is None else slight

    def _costliest(self, moves: list[int]) -> int | None:
        """A move that gave up a certain win comes first, and of equals the earliest."""
        judged = self.judged()
        return max(moves, key=lambda at: (judged[at].was_won, _cost(judged[at])), default=None)

    def key_moves(self) -> list[int]:
        """The deciding move and the costliest slips, in the order played."""
        judged, deciding = self.judged(), self.deciding_move()
        slips = sorted(self.slips(), key=lambda at: (judged[at].was_lost, -_cost(judged[at]), -at))
        by_comment: dict[str | int, int] = {}  # Of slips with the same comment, one is kept.
        for index in slips if deciding is None else (deciding, *slips):
            by_comment.setdefault(str(judged[index].comment) or index, index)
        return sorted(list(by_comment.values())[:MOST_KEY_MOVES])

    def retries(self, seat: int | None) -> list[Retry]:
        """The deciding move, and then a seat's other slips that a person could put right."""
        judged, deciding = self.judged(), self.deciding_move()
        others = [at for at in self.slips(seat) if at != deciding and judged[at].findable]
        retries = [Retry(at, punish=False) for at in others]
        if deciding is None:
            return retries
        verdict = judged[deciding]
        can_mend = verdict.findable and seat in (None, self.mover(deciding))
        return [Retry(deciding, punish=bool(verdict.punishment) and not can_mend), *retries]


def _cost(verdict: Verdict) -> float:
    return max(verdict.cost or 0, _LEAST_COST.get(verdict.verdict, 0))


def _final_run(leads: dict[int, float], holds: Callable[[float], bool]) -> list[int]:
    """The moves from which something holds of the winner's lead until the end."""
    return sorted(takewhile(lambda at: holds(leads[at]), reversed(leads)))


def _largest_gain(leads: dict[int, float], slips: list[int]) -> int:
    """In a game for one, the sound move that did the work, or failing that the last.

    The first is made blind, and the last only finishes it.
    """
    before = [0, *leads.values()]
    gains = {at: lead - before[count] for count, (at, lead) in enumerate(leads.items())}
    sound = [at for at in list(gains)[1:-1] if at not in slips]
    return max(sound, key=lambda at: gains[at], default=max(gains))

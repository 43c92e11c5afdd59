"""What follows from knowing some positions exactly: the winning bites, and the best try."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from math import ceil

from core.games.chomp.reasoning.scoring import Move, Scoring, State
from core.games.chomp.reasoning.shapes import Shape

Gain = Callable[[Shape], int | None]
"""How much the mover adds to their lead from here on, with best play. None when it isn't known."""

VARIATION_LENGTH = 6


@dataclass(frozen=True)
class Knowledge:
    """Nothing here is an estimate: what isn't known is None, or left out."""

    scoring: Scoring
    gain: Gain

    def final_lead(self, state: State) -> int | None:
        gain = self.gain(state.shape) if state.shape else 0
        return None if gain is None else state.lead + gain

    def wins(self, state: State) -> bool | None:
        """Whether the player to move wins."""
        lead = self.final_lead(state)
        return None if lead is None else lead > 0

    def winning(self, state: State) -> Iterator[Move]:
        return (move for move in self.scoring.moves(state) if self.wins(move.after) is False)

    def best_win(self, state: State) -> Move | None:
        """The win by the widest margin, and of those the one that leaves least."""
        return min(
            self.winning(state),
            key=lambda move: (self.final_lead(move.after), sum(move.after.shape)),
            default=None,
        )

    def ways_to_go_wrong(self, state: State) -> int:
        return sum(self.wins(move.after) is True for move in self.scoring.moves(state))

    def best_try(self, state: State, least_share: float = 0) -> Move:
        """In a lost position, the bite that leaves the most ways to go wrong.

        It eats `least_share` of the cookie, or failing that all that it can short of the poison.
        """
        moves = sorted(self.scoring.moves(state), key=lambda move: -sum(move.after.shape))
        fewest = min(filter(None, (sum(move.after.shape) for move in moves)), default=0)
        most_left = max(ceil(sum(state.shape) * (1 - least_share)), fewest)
        moves = [move for move in moves if sum(move.after.shape) <= most_left]
        best, most = moves[0], -1
        for move in moves:
            if sum(move.after.shape) - 1 <= most:  # At least one reply is right.
                break
            if (ways := self.ways_to_go_wrong(move.after)) > most:
                best, most = move, ways
        return best

    def is_settled(self, state: State) -> bool:
        """Whether every bite is known to win or to lose."""
        return all(self.wins(move.after) is not None for move in self.scoring.moves(state))

    def principal_variation(self, first: Move) -> tuple[str, ...]:
        """How best play goes on, for as long as it is known."""
        moves = [first]
        while len(moves) < VARIATION_LENGTH and (state := moves[-1].after).shape:
            if self.wins(state) is None:
                break
            moves.append(self.best_win(state) or self.best_try(state))
        return tuple(str(move.bite) for move in moves)


def worked_out(scoring: Scoring) -> Gain:
    """Exact gains by trying every bite, in plain Python. For cookies of a few dozen cells."""

    @cache
    def gain(shape: Shape) -> int:
        moves = scoring.moves(State(shape))
        return max((-after.lead - gain(after.shape) for _, after in moves), default=0)

    return gain

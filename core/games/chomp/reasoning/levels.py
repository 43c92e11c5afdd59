"""The levels, and how a bite is chosen from what a level knows.

A weak level errs as a person does. It can work out only small leftovers, and on some turns less
than on others. It knows few motifs, takes greedy bites, and miscounts the treats.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from random import Random
from typing import Self

from core.games.chomp.reasoning.knowledge import Gain, Knowledge
from core.games.chomp.reasoning.scoring import PER_POINT, POISON_WORTH, Move, Scoring, State
from core.games.chomp.reasoning.shapes import Shape, has_equal_arms, is_step
from core.games.chomp.rules import SIDES
from core.model.grid import Point
from core.workers.thinking import FULL_STRENGTH, Control, Decision, Progress, Value

Foresee = Callable[[State, int, int], int | None]
"""Takes a state, a depth in bites and a bound, and estimates the mover's lead at that depth.

As in alpha-beta, a result at or above the bound needn't be exact. None if the budget has run out.
"""

UNBOUNDED = 1 << 20
_MOST_REJECTED = 40
"""After finding a winning reply to so many bites, it stops checking and plays the next."""
_LEAST_SHARE_WHEN_LOST = 0.25
"""Once it knows that it is lost, it eats at least this share of the cookie, not to drag on."""


@dataclass(frozen=True)
class Style:
    horizon: int
    """It works out every leftover of up to this many cells, when it pays full attention."""
    motifs: tuple[Callable[[Shape], bool], ...]
    """P-positions that it recognizes at any size."""
    appetite: float
    """With no win in sight, it eats up to this share of the cookie."""
    depth: int
    """How many bites ahead it counts treats."""
    blur: float = 0
    """The most by which it misjudges where a bite leads, in points for each cell on the cookie."""
    careful: bool = True
    """Whether it checks a bite for a winning reply."""
    lapse: float = 0.5
    """On each turn its horizon shrinks by a random share, up to this."""

    def on_one_turn(self, rng: Random) -> Self:
        return replace(self, horizon=round(self.horizon * (1 - self.lapse * rng.random())))

    def knowing(self, scoring: Scoring, exact: Gain) -> Knowledge:
        """As much of `exact` as this level can see, and its motifs."""
        motifs = self.motifs if scoring.plain else ()

        def gain(shape: Shape) -> int | None:
            if any(fits(shape) for fits in motifs):
                return POISON_WORTH
            return exact(shape) if sum(shape) <= self.horizon else None

        return Knowledge(scoring, gain)


_BOTH = (has_equal_arms, is_step)
STYLES = {
    1: Style(horizon=1, motifs=(), appetite=0.6, depth=1, careful=False, lapse=0),
    2: Style(horizon=3, motifs=(), appetite=0.5, depth=2),
    3: Style(horizon=6, motifs=(has_equal_arms,), appetite=0.4, depth=2),
    4: Style(horizon=10, motifs=_BOTH, appetite=0.3, depth=2),
    5: Style(horizon=18, motifs=_BOTH, appetite=0.3, depth=2),
    6: Style(horizon=34, motifs=_BOTH, appetite=0.25, depth=2),
    7: Style(horizon=70, motifs=_BOTH, appetite=0.2, depth=2),
    8: Style(horizon=SIDES[-1] ** 2, motifs=_BOTH, appetite=0.05, depth=8, lapse=0),
}
# With treats, a rich first bite often wins. Short sight and miscounting keep the levels apart.
_HORIZON_AND_BLUR_WITH_TREATS = {
    1: (1, 1.2),
    2: (3, 0.44),
    3: (5, 0.27),
    4: (7, 0.19),
    5: (10, 0.14),
    6: (12, 0.1),
    7: (15, 0.062),
}


def style_of(level: int, scoring: Scoring) -> Style:
    if scoring.plain or level == FULL_STRENGTH:
        return STYLES[level]
    horizon, blur = _HORIZON_AND_BLUR_WITH_TREATS[level]
    return replace(STYLES[level], horizon=horizon, blur=blur)


def chance(state: State, seed: int) -> Random:
    """A generator for one turn. Use only its `random()`, which no Python version changes."""
    return Random(f"{seed} {state.shape}")


@dataclass
class BiteChooser:
    knowledge: Knowledge
    style: Style
    foresee: Foresee
    control: Control
    _rejected: int = 0

    def decide(self, state: State, rng: Random) -> Decision:
        knowledge = self.knowledge
        if self.control.cancelled:
            return Decision(str(Point(len(state.shape), state.shape[-1])))
        if win := knowledge.best_win(state):
            return self._proved(win, Value.WIN)
        moves = [
            move for move in knowledge.scoring.moves(state) if knowledge.wins(move.after) is None
        ]
        if not moves or knowledge.wins(state) is False:
            return self._proved(knowledge.best_try(state, _LEAST_SHARE_WHEN_LOST), Value.LOSS)
        self._sort_by_appetite(moves, sum(state.shape), rng)
        if knowledge.scoring.plain:
            return Decision(str(next(filter(self._seems_safe, moves), moves[0]).bite))
        return self._count_treats(moves, sum(state.shape), rng)

    def _proved(self, move: Move, value: Value) -> Decision:
        scoring, lead = self.knowledge.scoring, self.knowledge.final_lead(move.after)
        score = 0 if scoring.plain or lead is None else int(-lead / PER_POINT)
        line = () if self.control.cancelled else self.knowledge.principal_variation(move)
        return Decision(str(move.bite), value, proved=True, score=score, line=line)

    def _sort_by_appetite(self, moves: list[Move], cells: int, rng: Random) -> None:
        wanted = cells * (1 - self.style.appetite * rng.random())
        moves.sort(key=lambda move: abs(sum(move.after.shape) - wanted) + 2 * rng.random())

    def _seems_safe(self, move: Move) -> bool:
        if not self.style.careful or self.control.stopped or self._rejected >= _MOST_REJECTED:
            return True
        refuted = any(self.knowledge.winning(move.after))
        if refuted:
            self._rejected += 1
        return not refuted

    def _count_treats(self, moves: list[Move], cells: int, rng: Random) -> Decision:
        """Look one bite further each time, and keep the choice of the last look that finished."""
        blur = PER_POINT * self.style.blur * cells
        errors = {move: round(blur * (2 * rng.random() - 1)) for move in moves}
        decision = Decision(str(moves[0].bite))
        for depth in range(1, self.style.depth + 1):
            self.control.report(Progress(f"depth {depth}"))
            if (found := self._best_at(depth, moves, errors)) is None:
                break
            best, lead = found
            moves.sort(key=best.__ne__)
            decision = Decision(str(best.bite), score=int(lead / PER_POINT), depth=depth)
        return decision

    def _best_at(
        self, depth: int, moves: list[Move], errors: dict[Move, int]
    ) -> tuple[Move, int] | None:
        best, most = None, -UNBOUNDED
        self._rejected = 0
        for move in moves:
            theirs = self.foresee(move.after, depth - 1, errors[move] - most)
            if theirs is None or self.control.stopped:
                return None
            if errors[move] - theirs > most and self._seems_safe(move):
                best, most = move, errors[move] - theirs
        return None if best is None else (best, most - errors[best])

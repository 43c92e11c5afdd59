"""How to play an opening rule well: a minimax over its steps, with a search at the leaves.

The rule's logic does the rest. Whoever may swap takes the better side, so the best stone before a
swap is the one that leaves the game most even. White keeps the worst fifth on offer, so an offer
of five is worth Black's fifth-best move.

It asks an `Appraiser` about positions, and so serves both the engine and its stand-in.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from random import Random
from typing import NamedTuple, Protocol

from core.games.omok.geometry import FIVE, distance
from core.games.omok.opening_rules import Choice, Duty, OfferedFifth, Stage, distinct
from core.games.omok.rules import Board, Move
from core.games.omok.shapes import Stone
from core.model.grid import Point
from core.workers.thinking import Decision

Stones = tuple[Point, ...]

_MOST_NODES = 2_000_000
_TOO_CLOSE_TO_CALL = 15
"""Scores that are this close count as equal, and chance decides, which varies the openings."""
_NEARLY_EVEN = -20
"""What the last stone before a swap is worth to its player, as it is never quite even."""
_FIRST_LOOK = 100
_NODES_FOR_ASKING = 100
"""What it costs to have a position appraised at all, in the time of so many nodes."""
_LIKELY_MOVES, _LIKELY_REPLIES = 16, 6
"""How many of the natural moves are tried, now and at a later step."""


class Appraiser(Protocol):
    """Judges stones, given in the order played, as if no opening rule applied."""

    def score(self, stones: Stones, nodes: int) -> int:
        """For the color to move, on the engine's scale."""

    def liked(self, stones: Stones) -> Iterable[Point]:
        """The natural next moves, best first."""

    @property
    def stopped(self) -> bool: ...


class RatedMove(NamedTuple):
    move: Move
    score: int
    """For the player who makes the move, whichever color they end up with."""


def decide(board: Board, appraiser: Appraiser, nodes: int, rng: Random) -> Decision:
    # Of several offers the first are easy, and only the worst one counts.
    nodes = min(nodes, _MOST_NODES) // max(1, board.offers_due)
    search = OpeningSearch(appraiser)
    *_, ranked = search.rankings(board, search.candidates(board, rng), nodes)
    equals = [each for each in ranked if ranked[0].score - each.score <= _TOO_CLOSE_TO_CALL]
    move, score = rng.choice(equals)
    return Decision(str(move), score=score, nodes=search.nodes)


class OpeningSearch:
    def __init__(self, appraiser: Appraiser) -> None:
        self._appraiser = appraiser
        self.nodes = 0
        self._look = _FIRST_LOOK
        """The nodes for each position at the leaves."""
        self._scores: dict[tuple[Stones, Stage | None], int] = {}
        self._liked: dict[Stones, list[Point]] = {}

    def candidates(self, board: Board, rng: Random, least: int = 1) -> list[Move]:
        """The moves that are worth a look. Of twins, it has only one."""
        stage = board.stage
        assert stage
        if board.choices or stage.step.duty is Duty.KEEP:
            return board.opening_moves()
        # Renju's fourth stone must be a strong one, though a brief look takes many for even.
        if not stage.may_swap or _renju_stone(board) == 4:
            points = self._likely(board, least + _LIKELY_MOVES)
            return list(map(OfferedFifth, points) if stage.step.duty is Duty.OFFER else points)
        # An even position often takes a stone that no one would play otherwise.
        anchor, step = (*board.placed, board.rules.center)[0], stage.step
        near = [at for at in board.opening_points if step.inside or distance(at, anchor) < FIVE]
        rng.shuffle(near)
        return list(distinct(near, board.placed))

    def rankings(
        self, board: Board, moves: Sequence[Move], nodes: int, count: int = 1
    ) -> Iterator[list[RatedMove]]:
        """Sequential halving: each round looks at the better half of the moves for twice as long.

        Each ranking has at least `count` moves, best first. The first comes even if time is up.
        """
        self._look, start = _FIRST_LOOK, self.nodes
        while True:
            self._scores.clear()
            before = self.nodes
            rated = [RatedMove(move, self._worth(board, move)) for move in moves]
            if self._appraiser.stopped and self._look > _FIRST_LOOK:
                return
            rated.sort(key=lambda each: -each.score)
            yield rated
            spent, cost = self.nodes - start, self.nodes - before
            # A brief look misjudges much, so no move is dropped while the nodes allow. Nor is a
            # choice, since choices lead to the same few positions.
            halvings = (len(rated) // count).bit_length()
            if not board.choices and spent + 2 * cost * halvings > min(nodes, _MOST_NODES):
                rated = rated[: max(count + 1, len(rated) // 2)]
            next_cost = 2 * cost * len(rated) // len(moves)
            if not cost or spent + next_cost > nodes or self._appraiser.stopped:
                return
            moves, self._look = [each.move for each in rated], 2 * self._look

    def balance(self, board: Board, ranked: Sequence[RatedMove]) -> int:
        """How well the color Black stands, if the player makes the best of the `ranked` moves."""
        if board.duty is not Duty.OFFER:
            return self.balance_after(board, ranked[0].move)
        last = ranked[board.offers_due - 1].move
        return min(self._worth(board, each) for each in (last, *map(OfferedFifth, board.offers)))

    def balance_after(self, board: Board, move: Move) -> int:
        """How well the color Black stands after `move`, whoever ends up with it."""
        if isinstance(move, OfferedFifth):
            return self._worth(board, move)
        after = board.play(move)
        if after.duty is Duty.DECLARE:
            count = max(after.choices, key=lambda count: self._worth(after, count))
            return self.balance_after(after, count)
        if after.duty is Duty.CHOOSE:
            plain = set(after.choices) & {Choice.STAY, Choice.TEN, Choice.BLACK}
            return max(self._for_black(after.play(choice)) for choice in plain)
        return self._for_black(after)

    def _worth(self, board: Board, move: Move) -> int:
        if isinstance(move, OfferedFifth):
            return self._searched((*board.placed, move.point))
        if move is Choice.TWO_MORE:
            return 0
        after = board.play(move)
        score = self._for_black(after)
        return score if after.seat_of(Stone.BLACK) == board.turn else -score

    def _for_black(self, board: Board) -> int:
        """For whoever holds Black now, if both play the rest of the opening well."""
        stage = board.stage
        if stage is None:
            return self._searched(board.placed)
        if (key := (board.placed, stage)) not in self._scores:
            self._scores[key] = self._minimax(board, stage)
        return self._scores[key]

    def _minimax(self, board: Board, stage: Stage) -> int:
        step, moves = stage.step, list[Move](board.choices)
        if step.duty is Duty.OFFER:
            fifths = self._likely(board, _fifths_to_try(stage))
            return sorted(self._searched((*board.placed, at)) for at in fifths)[-stage.fifths]
        if step.duty is Duty.PLACE and stage.may_swap:
            if _renju_stone(board) != 5:
                return 0  # There is room enough to even things out.
            # Black can always play a weaker stone, but not a stronger one.
            fifths = self._likely(board, _LIKELY_REPLIES)
            return min(_NEARLY_EVEN, max(self._searched((*board.placed, at)) for at in fifths))
        if not moves:
            moves += self._likely(board, _LIKELY_REPLIES)
        best = max(self._worth(board, move) for move in moves)
        return best if step.by is Stone.BLACK else -best

    def _likely(self, board: Board, count: int) -> list[Point]:
        placed, center, stage = board.placed, board.rules.center, board.stage
        assert stage
        if placed not in self._liked:
            self._liked[placed] = list(self._appraiser.liked(placed)) if placed else []
        points = chain(self._liked[placed], _from_the_center(board))
        allowed = (at for at in points if at not in placed and stage.step.allows(at, center))
        return list(islice(distinct(allowed, placed, stage.offers), count))

    def _searched(self, stones: Stones) -> int:
        """For Black."""
        if (key := (stones, None)) not in self._scores:
            score = self._appraiser.score(stones, self._look)
            self._scores[key] = -score if len(stones) % 2 else score
            self.nodes += self._look + _NODES_FOR_ASKING
        return self._scores[key]


def _renju_stone(board: Board) -> int | None:
    """The number of the next stone, if the opening is one of Renju's own."""
    rule = board.rules.opening_rule
    return len(board.placed) + 1 if rule and rule.is_renju else None


def _fifths_to_try(stage: Stage) -> int:
    """Far more than are to be offered, as a natural move is not always a good one."""
    return 2 * stage.fifths + 4


def _from_the_center(board: Board) -> Iterator[Point]:
    yield from sorted(board.rules.points(), key=lambda at: distance(at, board.rules.center))

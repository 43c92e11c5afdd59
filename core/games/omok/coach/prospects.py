"""What a move leads to, by the engine's search, and the grade that it earns.

Each search is a fixed amount of work, so answers repeat. The engine is imported only when it is
asked, because screens and puzzles use this package without Numba.
"""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from core.coaching.advice import Grade, Proof
from core.games.omok.rules import Board, Move
from core.model.grid import Point
from core.workers.thinking import Control, Value

if TYPE_CHECKING:
    from core.games.omok.engine import Analysis

# The largest share of their chances that a player's move can give away and still get each grade.
GOOD_ENOUGH = 0.15
_ALLOWANCES = {Grade.BEST: 0, Grade.GOOD: GOOD_ENOUGH, Grade.INACCURACY: 0.35, Grade.MISTAKE: 1}
_NO_CHANCE = 0.02
_LEAD_KEPT = 0.5
"""People let a lead slip far more often than engines do, so it counts for only this much."""
NODES = 80_000
_SECOND_LOOK = 4
"""A second look searches this many times the usual nodes."""
_OPPOSITE = {Value.WIN: Value.LOSS, Value.LOSS: Value.WIN}
_RECENT_ANSWERS = 8
_recent: "dict[tuple[Board, int], Analysis]" = {}
"""A review asks about each position twice: as before one move, and as after another."""


@dataclass(frozen=True)
class Prospect:
    """What a move leads to, for the player who makes it."""

    variation: tuple[Move, ...]
    """Starts with the move."""
    chance: float
    value: Value = Value.UNKNOWN
    plies: int | None = None
    """If a win or loss is proved, the most stones until five."""
    assumed: bool = False
    """For a best move that is proved to lose: whether some other move might still hold."""

    @property
    def move(self) -> Move:
        return self.variation[0]

    @property
    def moves_to_five(self) -> int:
        """In a proved win, the most moves that the winner needs."""
        return ((self.plies or 0) + 1) // 2

    def stone(self, index: int) -> Point:
        stone = self.variation[index]
        assert isinstance(stone, Point)
        return stone


def cost(played: Prospect, best: Prospect) -> float | None:
    """The share of the mover's chances that was given away, if there were any."""
    if best.chance < _NO_CHANCE and (best.value is Value.LOSS or played.value is not Value.LOSS):
        return None
    if played.move == best.move:
        return 0.0
    return 1.0 if played.value is Value.LOSS else max(1 - played.chance / best.chance, 0.0)


def grade(played: Prospect, best: Prospect) -> Grade:
    """By the search alone: only a proof makes a blunder, and a lost position excuses all."""
    if played.move == best.move:
        return Grade.BEST
    if played.value is best.value is Value.LOSS:
        return Grade.BEST if (played.plies or 0) >= (best.plies or 0) else Grade.GOOD
    if played.value is best.value is Value.WIN:
        if (played.plies or 0) <= (best.plies or 0):
            return Grade.BEST
        return Grade.INACCURACY if best.plies == 1 else Grade.GOOD
    if best.value is Value.WIN or played.value is Value.LOSS:
        return Grade.BLUNDER
    if (slip := cost(played, best)) is None:
        return Grade.GOOD
    return next(grade for grade, most in _ALLOWANCES.items() if slip <= most)


def analysis(board: Board, control: Control, effort: int = 1) -> "Analysis":
    from core.games.omok import engine

    question = board.free, effort * NODES
    found = _recent.get(question) or engine.analyse(*question, control)
    if not control.stopped:
        _recent[question] = found
        if len(_recent) > _RECENT_ANSWERS:
            del _recent[next(iter(_recent))]
    return found


def best_stone(board: Board, control: Control, effort: int = 1) -> Prospect:
    return _prospect(analysis(board, control, effort))


def advised(board: Board, control: Control) -> Prospect:
    """The move for a hint. One that a review would prove to lose gets the same second look."""
    best = best_stone(board, control)
    if best.value is Value.UNKNOWN and _after(board, best.stone(0), control).value is Value.LOSS:
        return best_stone(board, control, _SECOND_LOOK)
    return best


def compare(
    board: Board, move: Point, control: Control, hindsight: Proof | None = None
) -> tuple[Prospect, Prospect]:
    """What `move` and the best move lead to. A move is blamed only after a second look."""
    best = best_stone(board, control)
    if best.move == move and best.value is not Value.UNKNOWN:
        return best, best
    played = _carried_back(board, move, hindsight) if hindsight else _after(board, move, control)
    if best.value is Value.UNKNOWN and played.value is Value.LOSS:
        # The game may have been lost already.
        best = best_stone(board, control, _SECOND_LOOK)
    is_blamed = played.value is Value.LOSS or (cost(played, best) or 0) > GOOD_ENOUGH
    if is_blamed and best.value is Value.UNKNOWN and best.move != move:
        # Weigh both moves alike: a search from after a move sees further than one from before.
        best = _after(board, best.stone(0), control)
        best = replace(best, assumed=best.value is Value.LOSS)
    if best.value is Value.WIN and played.value is Value.UNKNOWN:
        # The win may only have become too long to see.
        played = _after(board, move, control, _SECOND_LOOK)
    if best.value is Value.LOSS and played.value is not Value.LOSS:
        if best.assumed and played.chance >= _NO_CHANCE:
            return played, played
        played = replace(played, chance=0.0, value=Value.LOSS)
    return played, best


def _carried_back(board: Board, move: Point, proof: Proof) -> Prospect:
    line = tuple(map(board.rules.read_point, proof.line))
    chance = 1.0 if proof.value is Value.WIN else 0.0
    return _leading_to(move, Prospect(line, chance, proof.value, proof.plies))


def _after(board: Board, move: Point, control: Control, effort: int = 1) -> Prospect:
    after = board.play(move)
    if after.outcome:
        return (
            Prospect((move,), 1.0, Value.WIN, 1)
            if after.five
            else Prospect((move,), 0.5, Value.DRAW)
        )
    return _leading_to(move, best_stone(after, control, effort))


def _leading_to(move: Point, reply: Prospect) -> Prospect:
    plies = reply.plies and reply.plies + 1
    return replace(reversed_for(reply), variation=(move, *reply.variation), plies=plies)


def _prospect(found: "Analysis") -> Prospect:
    from core.games.omok import engine

    is_proved = found.value is not Value.UNKNOWN
    chance = engine.win_chance(found.score if is_proved else round(found.score * _LEAD_KEPT))
    return Prospect(found.line, chance, found.value, found.plies)


def reversed_for(prospect: Prospect) -> Prospect:
    """The same prospect, as the opponent sees it."""
    value = _OPPOSITE.get(prospect.value, prospect.value)
    return replace(prospect, chance=1 - prospect.chance, value=value)

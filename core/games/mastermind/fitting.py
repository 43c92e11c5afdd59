"""What the rows of a game, perhaps one on a real board, say about its secret."""

from dataclasses import dataclass
from itertools import islice
from random import Random
from typing import Self

from core.games.mastermind.pegs import Code
from core.games.mastermind.reasoning.codeset import CodeSet, all_codes
from core.games.mastermind.reasoning.conflict import smallest_conflict
from core.games.mastermind.rules import PegBoard
from core.model.game import IllegalMove
from core.model.match import Match
from core.model.text import listed
from core.workers.thinking import Control

MOST_LISTED = 200


@dataclass(frozen=True)
class Fitting:
    count: int
    slots: tuple[frozenset[int], ...]
    """The colors that each slot can still hold."""
    first: tuple[Code, ...]

    @classmethod
    def of(cls, codes: CodeSet) -> Self:
        return cls(len(codes), codes.slots(), tuple(islice(codes, MOST_LISTED)))


def conflict(board: PegBoard, control: Control) -> tuple[tuple[int, ...], str]:
    """For a board that no code fits: the fewest rows that show it, and a sentence."""
    rows = smallest_conflict(all_codes(board.rules), board.rows, control)
    named = f"guess {rows[0]}" if len(rows) == 1 else f"guesses {listed(rows)} together"
    return rows, f"No code fits {named}."


def with_secret(match: Match, control: Control) -> Match:
    """The same rows as given, against a secret that the seed draws from the codes that fit them."""
    board = match.position
    assert isinstance(board, PegBoard)
    if not (codes := all_codes(board.rules).fitting(*board.rows)):
        raise IllegalMove(conflict(board, control)[1])
    if not board.guesses_left:
        raise IllegalMove("There are no guesses left.")
    secret = next(codes.shuffled(Random(match.seed)))
    start = Match.start(board.rules, match.seed, [str(secret)])
    return start.set_up([str(row.guess) for row in board.rows])

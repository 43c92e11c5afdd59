"""Checks what a book claims. Importing it loads the engine."""

import math
from collections.abc import Iterator, Sequence

from core.games.omok.engine.findings import Analysis
from core.games.omok.engine.setup import point_of
from core.games.omok.engine.team import Team, entries_for, team_at
from core.games.omok.proofs.claims import Claim, Gap, Hole
from core.games.omok.proofs.fours import parries
from core.games.omok.proofs.values import value_of, value_of_move
from core.games.omok.rules import Board
from core.model.grid import Point
from core.workers.thinking import Control, Value

_NODES = (3000, 30_000, 300_000)
"""A position gets each of these in turn, until it is decided."""
_MOST_OPEN = 3
"""Once so many defenses have stood up to a search, the weaker ones aren't searched as hard."""


def checked(claims: Sequence[Claim], control: Control) -> Iterator[Hole | None]:
    """Each claim's hole, if it has one. It leaves off at a claim that `control` cuts short."""
    for number, claim in enumerate(claims):
        board = claim.board.free
        if board.outcome:
            is_won = board.outcome.winner == claim.winner
            yield None if is_won else Hole(Gap.NOT_WON, claim.moves, claim.winner)
            continue
        with team_at(board, control, entries_for(_NODES[-1]), afresh=not number) as team:
            hole = (_at_the_end if claim.absent is None else _among_defenses)(team, board, claim)
        if control.stopped:
            return
        yield hole


def _at_the_end(team: Team, board: Board, claim: Claim) -> Hole | None:
    claimed = Value.WIN if board.color is claim.winner else Value.LOSS
    for nodes in _NODES:
        if (value := value_of(team, board, nodes).value) is not Value.UNKNOWN:
            return None if value is claimed else Hole(Gap.NOT_WON, claim.moves, claim.winner)
    return Hole(Gap.NOT_SHOWN, claim.moves, claim.winner)


def _among_defenses(team: Team, board: Board, claim: Claim) -> Hole | None:
    """A book needn't give the moves that lose at once to fours."""
    tries = (point_of(cell, board.rules.size) for cell in parries(team.searcher))
    latest = board.placed[-1] if board.placed else board.rules.center
    lacking = sorted(
        set(tries) & set(claim.absent or ()), key=lambda at: (math.dist(at, latest), at)
    )
    found: dict[Point, Analysis] = {}
    for nodes in _NODES:
        still_open = 0
        for move in _best_first(found) if found else lacking:
            if move not in found or (
                found[move].value is Value.UNKNOWN and still_open < _MOST_OPEN
            ):
                found[move] = value_of_move(team, board, move, nodes)
                still_open += found[move].value is not Value.LOSS
    ranked = _best_first(found)
    for gap, values in ((Gap.NOT_WON, (Value.WIN, Value.DRAW)), (Gap.NOT_SHOWN, (Value.UNKNOWN,))):
        if moves := tuple(move for move in ranked if found[move].value in values):
            return Hole(gap, claim.moves, claim.winner, moves)
    return Hole(Gap.STILL_WON, claim.moves, claim.winner, tuple(lacking)) if lacking else None


def _best_first(found: dict[Point, Analysis]) -> list[Point]:
    return sorted(found, key=lambda move: -found[move].score)

"""What a screen or a command asks for. Each loads the engine only where it runs."""

import time
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

from core.games.omok.opening_rules import OFFER, Duty
from core.games.omok.rules import Board
from core.model.game import Refusal
from core.model.tree import Node
from core.workers.thinking import Control, Decision, Limit, Progress, Value

if TYPE_CHECKING:
    from core.games.omok.engine import Analysis
    from core.games.omok.proofs.claims import Claim, Hole

_BATCH_SECONDS = 0.5


class MoveValue(NamedTuple):
    move: str
    value: Value
    tenths: int
    """The engine's guess at the player's chance, from 0 to 9."""


@dataclass(frozen=True, kw_only=True)
class ValuesSoFar(Progress):
    moves: list[MoveValue]
    text: str = "Thinking"


def require_free(board: Board) -> None:
    if board.outcome:
        raise Refusal("This game is over.")
    if board.stage:
        raise Refusal("Proofs start once the opening rule has run its course.")


def require_values(board: Board) -> None:
    """Renju's openings limit no stone after the fifth, so a fifth move has its usual value."""
    rule = board.rules.opening_rule
    if not (board.stage and rule and rule.is_renju):
        require_free(board)
    elif len(board.placed) != 4 or board.duty not in (Duty.PLACE, Duty.OFFER):
        raise Refusal("Until the opening is over, only Black's fifth moves have values.")


def every_move(board: Board, limit: Limit, control: Control) -> list[Decision]:
    """Best first."""
    from core.games.omok.engine import decision_of

    found = list(map(decision_of, _every_move(board, limit, control)))
    if board.duty is not Duty.OFFER:
        return found
    return [replace(each, move=OFFER + each.move, line=(OFFER + each.move,)) for each in found]


def move_values(board: Board, limit: Limit, control: Control) -> list[MoveValue]:
    """The same for a screen, which is told the `ValuesSoFar`."""
    return _values(_every_move(board, limit, control))


def _every_move(board: Board, limit: Limit, control: Control) -> "list[Analysis]":
    from core.games.omok.engine.searcher import NO_LIMIT
    from core.games.omok.proofs import values

    def report(found: "list[Analysis]") -> None:
        control.report(ValuesSoFar(moves=_values(found)))

    with control.deadline(limit.seconds):
        return values.every_move(board, limit.nodes or NO_LIMIT, control, report)


def _values(found: "list[Analysis]") -> list[MoveValue]:
    from core.games.omok.engine import win_chance

    return [
        MoveValue(str(each.move), each.value, min(9, int(10 * win_chance(each.score))))
        for each in found
    ]


def whole_proof(
    board: Board, limit: Limit, control: Control, found: Decision | None = None
) -> Node:
    """Of either player's win, which may have been `found` already; or a Refusal."""
    from core.games.omok.engine import analyse, decision_of
    from core.games.omok.engine.searcher import NO_LIMIT
    from core.games.omok.proofs.trees import proof_tree

    nodes = limit.nodes or NO_LIMIT
    with control.deadline(limit.seconds):
        found = found or decision_of(analyse(board.free, nodes, control, limit.threads))
        return proof_tree(board.free, found, nodes, control)


def check_claims(claims: "list[Claim]", limit: Limit, control: Control) -> "list[Hole | None]":
    """The first of them, in order: about half a second's worth, so that progress shows."""
    from core.games.omok.proofs.holes import checked

    found, enough = [], time.monotonic() + _BATCH_SECONDS
    with control.deadline(limit.seconds):
        for hole in checked(claims, control):
            found.append(hole)
            if time.monotonic() > enough:
                break
    return found

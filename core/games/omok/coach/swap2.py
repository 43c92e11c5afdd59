"""Coaching for Swap2, where the aim is to offer an even position and to take the better color.

A choice always comes with White to move, so the best stone there tells White's prospects.
"""

from dataclasses import replace

from core.coaching.advice import Hint
from core.games.omok.coach.prospects import Prospect, best_stone, fair_stone, reversed_for
from core.games.omok.rules import Board, Choice, Move
from core.games.omok.shapes import Stone
from core.model.remark import Remark, Seat, say, spaced
from core.workers.thinking import Control, Value

_EVEN = 0.05
"""How far from a half a side's chances can be while the position is called even."""


def hint(board: Board, control: Control) -> Hint:
    if board.choices:
        white = best_stone(board, control)
        best = _best_choice(white)
        nudge = say("White moves next. Which color would you rather have?")
        return Hint(nudge, _balance(white), str(best.move), best.value is not Value.UNKNOWN)
    reason = say("You get the worse side of what you offer, so keep the position even.")
    nudge = say("Your opponent will choose a color after seeing these stones.")
    return Hint(nudge, reason, str(fair_stone(board, control)))


def compare(board: Board, move: Move, control: Control) -> tuple[Prospect, Prospect, Remark]:
    """What `move` and the best move lead to, and a comment."""
    after = board.play(move)
    if isinstance(move, Choice):
        white = best_stone(board, control)
        did = "Adds two stones." if move is Choice.TWO_MORE else f"Takes {move.title()}."
        return _choice(move, white), _best_choice(white), spaced(did, _balance(white))
    if not after.choices:
        any_stone = Prospect((move,), 0.5)
        return any_stone, any_stone, Remark()
    white = best_stone(after, control)
    fair = fair_stone(board, control)
    best = _offer(fair, best_stone(board.play(fair), control))
    played = _offer(move, white)
    comment = spaced(
        _balance(white), say("{} to choose.", Seat(after.turn, verb="get")).capitalized()
    )
    return played, max(played, best, key=lambda offer: offer.chance), comment


def _choice(choice: Choice, white: Prospect) -> Prospect:
    if choice is Choice.TWO_MORE:
        return Prospect((choice,), 0.5)
    side = white if choice is Choice.WHITE else reversed_for(white)
    return replace(side, variation=(choice, *white.variation))


def _best_choice(white: Prospect) -> Prospect:
    return _choice(Choice.WHITE if white.chance >= 0.5 else Choice.BLACK, white)


def _offer(stone: Move, white: Prospect) -> Prospect:
    answer = _best_choice(white)
    return replace(reversed_for(answer), variation=(stone, *answer.variation))


def _balance(white: Prospect) -> Remark:
    ahead = (Stone.WHITE if white.chance >= 0.5 else Stone.BLACK).label
    if white.value in (Value.WIN, Value.LOSS):
        return say("{} can force a win from here.", ahead)
    if abs(white.chance - 0.5) <= _EVEN:
        return say("The position looks about even.")
    return say("{} looks better here.", ahead)

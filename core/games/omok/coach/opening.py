"""Coaching under an opening rule: leave the game even before a swap, and take the better side."""

from dataclasses import replace
from random import Random
from typing import NamedTuple

from core.coaching.advice import Hint
from core.games.omok.coach.prospects import NODES, Prospect, best_stone
from core.games.omok.opening_play import OpeningSearch, RatedMove
from core.games.omok.opening_rules import Choice, Declaration, Duty, OfferedFifth
from core.games.omok.rules import Board, Move
from core.games.omok.shapes import Stone
from core.model.remark import Remark, Seat, say, spaced
from core.model.text import counted
from core.workers.thinking import Control, Value

_EVEN = 0.1
"""How far from a half a side's chances can be while the position is called even."""
_NODES = 6 * NODES
_DONE = {
    Choice.BLACK: "Takes Black.",
    Choice.WHITE: "Takes White.",
    Choice.TWO_MORE: "Adds two stones.",
    Choice.SWAP: "Swaps.",
    Choice.STAY: "Stays.",
    Choice.TEN: "Will offer ten fifth moves.",
}


class _Weighed(NamedTuple):
    prospect: Prospect
    balance: Remark
    """Which color the move leaves ahead."""


def hint(board: Board, control: Control) -> Hint:
    best, _ = _weigh(board, None, control)
    nudge, aim = _aim(board)
    proved = best.prospect.value is not Value.UNKNOWN
    return Hint(nudge, aim or best.balance, str(best.prospect.move), proved)


def compare(board: Board, move: Move, control: Control) -> tuple[Prospect, Prospect, Remark]:
    """What `move` and the best move lead to, and a comment."""
    best, played = _weigh(board, move, control)
    after = board.play(move)
    did = _DONE[move] if isinstance(move, Choice) else ""
    if isinstance(move, Declaration):
        did = f"Declares {counted(move.fifths, 'fifth move')}."
    chooser = say("{} to choose.", Seat(after.turn, verb="get")).capitalized()
    comment = spaced(did, played.balance, chooser if after.duty is Duty.CHOOSE else "")
    better = best.prospect.chance > played.prospect.chance
    return played.prospect, (best if better else played).prospect, comment


def standing(board: Board, control: Control) -> float:
    """From -1 to 1, for the color of the next stone."""
    from core.games.omok import engine

    with engine.opening_search(board, control) as search:
        for_black = 2 * engine.win_chance(search.balance(board, _ranked(search, board))) - 1
    return for_black if board.color is Stone.BLACK else -for_black


def _aim(board: Board) -> tuple[Remark, Remark]:
    """A nudge, and a reason unless the balance of the position is the reason."""
    if board.duty is Duty.CHOOSE:
        return say("{} moves next. Which color would you rather have?", board.color.label), Remark()
    if board.duty is Duty.DECLARE:
        nudge = say("The more fifth moves Black must offer, the worse for Black.")
        return nudge, say("Your opponent may swap, so declare the number that makes it even.")
    if board.duty is Duty.OFFER:
        nudge = say("White will keep the weakest move that you offer.")
        return nudge, say("This is the strongest fifth move that is left.")
    if board.duty is Duty.KEEP:
        nudge = say("The move that you keep becomes Black's stone.")
        return nudge, say("This is the weakest of the moves on offer.")
    if board.stage and board.stage.may_swap:
        nudge = say("Your opponent will choose a color after seeing these stones.")
        return nudge, say("You get the worse side of what you offer, so keep the position even.")
    return say("The colors are settled, so play your strongest move."), Remark()


def _ranked(search: OpeningSearch, board: Board) -> list[RatedMove]:
    count = max(1, board.offers_due)
    *_, ranked = search.rankings(board, search.candidates(board, Random(0), count), _NODES, count)
    return ranked


def _weigh(board: Board, move: Move | None, control: Control) -> tuple[_Weighed, _Weighed]:
    """The best move, and `move` or else the best again. Both get the same search."""
    from core.games.omok import engine

    needed = max(1, board.offers_due)
    with engine.opening_search(board, control) as search:
        ranked = _ranked(search, board)
        best, last = ranked[0].move, ranked[needed - 1].move
        pair = best, move or best
        *_, ranked = search.rankings(board, [*dict.fromkeys((*pair, last))], _NODES, 3)
        scores = dict(ranked)
        # White keeps the weakest offer, so none is worth more than the last that must be made.
        most = scores[last] if needed > 1 else engine.LIKELY_WIN
        found = [
            (RatedMove(each, min(scores[each], most)), search.balance_after(board, each))
            for each in pair
        ]
    first, second = (_worded(board, rated, for_black, control) for rated, for_black in found)
    return first, second


def _worded(board: Board, rated: RatedMove, for_black: int, control: Control) -> _Weighed:
    from core.games.omok import engine

    prospect = Prospect((rated.move,), engine.win_chance(rated.score))
    ahead = (Stone.BLACK if for_black > 0 else Stone.WHITE).label
    if abs(rated.score) >= engine.LIKELY_WIN and _is_proved(board, rated.move, for_black, control):
        value = Value.WIN if rated.score > 0 else Value.LOSS
        return _Weighed(replace(prospect, value=value), say("{} can force a win from here.", ahead))
    if abs(engine.win_chance(for_black) - 0.5) <= _EVEN:
        return _Weighed(prospect, say("The position looks about even."))
    subject = "If White keeps it, " if isinstance(rated.move, OfferedFifth) else ""
    return _Weighed(prospect, say("{}{} looks better here.", subject, ahead))


def _is_proved(board: Board, move: Move, for_black: int, control: Control) -> bool:
    """A search proves nothing while the opening still has a say in where the stones go."""
    after = board.play(move)
    if after.stage and (after.duty is not Duty.CHOOSE or after.stage.steps[1:]):
        return False
    is_ahead = (for_black > 0) == (after.color is Stone.BLACK)
    return best_stone(after.free, control).value is (Value.WIN if is_ahead else Value.LOSS)

"""Answers a wrong move on the board."""

import sys
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice

from core.coaching.advice import Puzzle, Refutation
from core.games.omok.coach.phrases import kinds, place
from core.games.omok.puzzles.forced_wins import OutOfWork
from core.games.omok.puzzles.posing import board_of, forbidden_block, played_out, ways_to_five
from core.games.omok.puzzles.proofs import proofs_for, quickest_win
from core.games.omok.rules import Board
from core.games.omok.threats import made_by
from core.model.grid import Point
from core.model.remark import say, spaced
from core.workers.thinking import Control

_STEPS_FOR_A_LOOK = 1500
"""The budget for searches that only improve an explanation, and so may be given up."""
_DEFENSES_COMPARED = 6


def refute(puzzle: Puzzle, move: str, control: Control) -> Refutation:
    board = board_of(puzzle.match)
    point = board.rules.read_point(move)
    steps = sys.maxsize if puzzle.aim == "defend" else _STEPS_FOR_A_LOOK
    if puzzle.aim in ("three", "four"):
        return _no_such_shape(board, point, puzzle.aim)
    with suppress(OutOfWork):
        if win := quickest_win(proofs_for(board, steps, control), board.play(point)):
            return _loses(board, point, win)
    if puzzle.turns == 1:
        return Refutation(say("That isn't five in a row yet."), (move,))
    return _is_stopped(board, point, puzzle, control)


def _no_such_shape(board: Board, point: Point, aim: str) -> Refutation:
    if made := made_by(board, point):
        wanted = "a four" if aim == "four" else "an open three"
        reason = say("That makes {}, not {}.", kinds(made), wanted, marks=made[0].stones)
    else:
        next_shape = "five" if aim == "four" else "an open four"
        reason = say("After that, no single stone would give you {}.", next_shape)
    return Refutation(reason, (str(point),))


def _loses(board: Board, point: Point, win: Sequence[Point]) -> Refutation:
    """The other side's win, up to the threat that can't be met."""
    enemy, shown = board.color.other.label, (point, *(win[:-2] or win))
    end = played_out(board, shown)
    line = tuple(map(str, shown))
    if end.five:
        return Refutation(
            say("{} plays {} and makes five {}.", enemy, win[0], place(end.five)), line
        )
    foul = forbidden_block(end)
    threat = say("a four whose block, {}, is forbidden", foul) if foul else "two ways to make five"
    if len(win) == 3:
        reason = say("{} plays {} and has {}.", enemy, win[0], threat)
    else:
        start = say("{} starts at {}", enemy, win[0])
        reason = say("{}, keeps you busy, and after {} has {}.", start, shown[-1], threat)
    return Refutation(reason.marking(ways_to_five(end)), line)


def _is_stopped(board: Board, point: Point, puzzle: Puzzle, control: Control) -> Refutation:
    enemy, left, made = board.color.other.label, puzzle.turns - 1, made_by(board, point)
    proofs = proofs_for(board, sys.maxsize, control)
    after = board.play(point)
    # Taking the point that would have won is the plainest answer, when it works.
    keys = filter(after.allows, map(board.rules.read_point, puzzle.solutions))
    defenses = [key for key in keys if not proofs.wins(after.play(key), left)]
    defenses += islice(proofs.defenses(board, point, left), _DEFENSES_COMPARED)
    # A defense that only puts the loss off by a move would leave the solver wondering.
    lasting = (each for each in defenses if not _seen_to_win(after.play(each), left + 1, control))
    reply = next(lasting, None)
    if reply is None:
        reply = defenses[0]
        reason = say(
            "Too slow: after {}'s {} you still win, but it takes a move more.", enemy, reply
        )
    elif not made:
        reason = say(
            "That makes no four or open three, so {} has time to defend at {}.", enemy, reply
        )
    else:
        answer = spaced(enemy, "blocks at" if reply in ways_to_five(after) else "answers at", reply)
        rest = "you can't make five" if left == 1 else f"your other {left} moves can't win"
        reason = say("That makes {}, but {}, and then {}.", kinds(made), answer, rest)
    return Refutation(reason, (str(point), str(reply)))


def _seen_to_win(board: Board, moves: int, control: Control) -> bool:
    with suppress(OutOfWork):
        return proofs_for(board, _STEPS_FOR_A_LOOK, control).wins(board, moves)
    return False

"""Omok's tasks in words, and the answers to a wrong move.

The aims are "win N", "defend", and for lessons "four", "three" and "opening".
"""

import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from random import Random

from core.coaching.advice import Puzzle, Refutation, fitting
from core.coaching.task import Task
from core.games.omok.coach.phrases import kinds, place
from core.games.omok.geometry import symmetries
from core.games.omok.opening_rules import Choice
from core.games.omok.puzzles.forced_wins import (
    OutOfWork,
    Proofs,
    Sides,
    forks,
    point_of,
    points_in,
    proofs_for,
    quickest_win,
    variation,
)
from core.games.omok.rules import Board, Omok, Pass
from core.games.omok.shapes import Stone
from core.games.omok.threats import made_by, threats
from core.model.grid import Point
from core.model.match import Match
from core.model.record import read_options
from core.model.remark import SILENCE, BoardRow, Remark, say, series_of, spaced
from core.workers.thinking import Control

_STEPS_FOR_A_LOOK = 1500
"""The budget for searches that only improve an explanation, and so may be given up."""
_DEFENSES_COMPARED = 6


def pose(match: Match, task: Task, control: Control) -> Puzzle:
    """A task that asks for a defense has the threat as its line: the win that a pass allows."""
    if task.aim == "opening":  # The lesson has all the words.
        return Puzzle(match, "", task.solutions, SILENCE, SILENCE, aim=task.aim)
    board = board_of(match)
    solutions, line = (
        list(map(board.rules.read_point, each)) for each in (task.solutions, task.line)
    )
    proofs = proofs_for(board, sys.maxsize, control)
    match task.aim.split():
        case ["win", moves]:
            return forced_win(match, solutions, line or variation(proofs, board, int(moves)))
        case ["defend"]:
            threat = line or quickest_win(proofs, board.replay(Pass.PASS))
            return _defense(match, solutions, threat, proofs)
    goal = "make a four" if task.aim == "four" else "make an open three"
    hint = say("Look at {}.", BoardRow(solutions[0].row))
    return Puzzle(match, goal, task.solutions, hint, SILENCE, task.solutions[:1], aim=task.aim)


def sequel(puzzle: Puzzle, move: str, control: Control) -> Puzzle:
    """What is left after a right move and the longest defense. Raises OutOfWork if stopped."""
    board, left = board_of(puzzle.match), puzzle.turns - 1
    proofs = proofs_for(board, sys.maxsize, control)
    reply = next(proofs.defenses(board, board.rules.read_point(move), left - 1))
    match = puzzle.match.play(move)
    foul = forbidden_block(board_of(match))
    brief = say("The block at {} was forbidden.", foul) if foul else SILENCE
    board = board_of(match := match.play(str(reply)))
    rest = forced_win(match, proofs.winning_moves(board, left), variation(proofs, board, left))
    return replace(rest, brief=brief)


def disguise(task: Task, rng: Random) -> Task:
    """One of the board's eight turns and mirror images."""
    rules = read_options(Omok, task.options)
    symmetry = sum(bit for bit in (2, 1, 4) if rng.random() < 0.5)

    def image(move: str) -> str:
        return str(symmetries(rules.read_point(move), rules.size)[symmetry])

    moves, solutions, line = (
        tuple(map(image, each)) for each in (task.moves, task.solutions, task.line)
    )
    return replace(task, moves=moves, solutions=solutions, line=line)


def board_of(match: Match) -> Board:
    assert isinstance(match.position, Board)
    return match.position


def forced_win(match: Match, solutions: Iterable[Point], line: Sequence[Point]) -> Puzzle:
    board, moves = board_of(match), (len(line) + 1) // 2
    return Puzzle(
        match,
        f"win in {moves}",
        tuple(map(str, solutions)),
        _hint(board, line),
        _explanation(board, line),
        tuple(map(str, line)),
        turns=moves,
        aim=f"win {moves}",
        brief=_brief(board, moves),
        marks=_traps(board),
    )


def _brief(board: Board, moves: int) -> Remark:
    count = "with this move" if moves == 1 else f"within {moves} moves, against any defense"
    goal = say("Make five {}.", count)
    if _traps(board):
        return spaced(goal, "This is Renju, and the marked points are forbidden to Black.")
    if board.rules.rule == "renju":
        return spaced(goal, "This is Renju, so keep clear of the forbidden points.")
    return goal


def _traps(board: Board) -> tuple[Point, ...]:
    """A board shows only the mover's forbidden points, and White has a use for Black's."""
    return tuple(board.replay(Pass.PASS).forbidden) if board.color is Stone.WHITE else ()


def _hint(board: Board, line: Sequence[Point]) -> Remark:
    if len(line) == 1:
        return say("Look for a line that lacks one stone.")
    made = made_by(board, line[0])
    threatened = any(each.color != board.color for each in threats(board))
    danger = f"{board.color.other.label} has a threat too." if threatened else ""
    if not made:
        return spaced(danger, "You can start with a move that makes no three or four.")
    decisive = made[:1] if made[0].kind == "open four" else made
    return spaced(danger, f"Start with a move that makes {kinds(decisive)}.")


def _explanation(board: Board, line: Sequence[Point]) -> Remark:
    """The first move, and the threat that ends the game."""
    if len(line) == 1:
        return say("One more stone makes five.")
    before_last = played_out(board, line[:-3])
    ending = say("{} makes {}", line[-3], kinds(made_by(before_last, line[-3])))
    if foul := forbidden_block(before_last.play(line[-3])):
        ending = say("{}, and the block at {} is forbidden", ending, foul)
    if before_last is board:
        both = "" if foul else f"{board.color.other.label} can't block both ways to five."
        return spaced(say("{}.", ending), both)
    made = made_by(board, line[0])
    start = spaced(line[0], f"makes {kinds(made)}" if made else "prepares the attack")
    return fitting(
        say("{}. Follow the line: on its move {}, {}.", start, len(line) - 2, ending),
        say("{}, and no defense holds.", start),
    )


def played_out(board: Board, line: Iterable[Point]) -> Board:
    for point in line:
        board = board.play(point)
    return board


def ways_to_five(board: Board) -> list[Point]:
    """Where the player who has just moved would make five."""
    fours = (each for each in threats(board) if each.is_four and each.color != board.color)
    return sorted({gap for four in fours for gap in four.gaps})


def forbidden_block(board: Board) -> Point | None:
    """The one point that stops a five, if the player to move may not take it."""
    match ways_to_five(board):
        case [block] if not board.allows(block):
            return block
    return None


def _defense(
    match: Match, solutions: Sequence[Point], threat: Sequence[Point], proofs: Proofs
) -> Puzzle:
    board, moves = board_of(match), (len(threat) + 1) // 2
    enemy, made = board.color.other.label, made_by(board, threat[0], board.color.other)
    if moves == 1:
        plan = say("{} threatens to make five.", enemy)
        hint = say("Find the line in which {} lacks one stone.", enemy)
    else:
        what = spaced(kinds(made), place(made[0].stones) if len(made) == 1 else "")
        plan = say(
            "{} was about to play {}.",
            enemy,
            say("{}, making {}", threat[0], what) if made else threat[0],
        )
        hint = say("If you passed, {} would start at {}. Follow that attack.", enemy, threat[0])
        if moves == 2:
            where = place(made[0].stones)
            hint = say("Look {}. After each block, what could {} still do?", where, enemy)
    stop = "stops" if len(solutions) == 1 else "stop"
    explanation = say("{} Only {} {} the attack.", plan, series_of(solutions), stop)
    forked = (point_of(each, board.rules.size) for each in points_in(forks(Sides.of(board).theirs)))
    tempting = next((each for each in (threat[0], *forked) if each not in solutions), None)
    if tempting and (win := quickest_win(proofs, board.play(tempting))):
        trap = say("After a block at {}, {} wins with {}.", tempting, enemy, win[0])
        explanation = spaced(explanation, trap)
    return Puzzle(
        match,
        "defend",
        tuple(map(str, solutions)),
        hint,
        explanation,
        (str(solutions[0]),),
        aim="defend",
        brief=say(
            "{} threatens to win in {}. Stop that, and allow no other quick win.", enemy, moves
        ),
    )


def refute(puzzle: Puzzle, move: str, control: Control) -> Refutation:
    board = board_of(puzzle.match)
    if puzzle.aim == "opening":
        return Refutation(_opening_slip(board), (move,))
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


def _opening_slip(board: Board) -> Remark:
    """In each of the lesson's positions, Black is far ahead."""
    if board.offers:
        return say("That stone works with Black's others. Keep the one that helps Black least.")
    if Choice.TEN in board.choices:
        return say("Then a swap follows stone 5, and the best that you can get is an even game.")
    return say("That leaves you with White, and Black is far ahead.")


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

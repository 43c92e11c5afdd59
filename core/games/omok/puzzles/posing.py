"""Omok's tasks in words. The aims are "win N", "defend", and for lessons "four" and "three"."""

import sys
from collections.abc import Iterable, Sequence
from dataclasses import replace
from random import Random

from core.coaching.advice import Puzzle
from core.coaching.task import Task
from core.games.omok.coach.wording import fitting, kinds, place
from core.games.omok.puzzles.forced_wins import Sides, forks, point_of, points_in
from core.games.omok.puzzles.proofs import Proofs, proofs_for, quickest_win, variation
from core.games.omok.rules import Board, Omok, Pass
from core.games.omok.shapes import Stone
from core.games.omok.threats import made_by, threats
from core.model.grid import Point
from core.model.match import Match
from core.model.record import read_options
from core.model.text import listed
from core.workers.thinking import Control


def pose(match: Match, task: Task, control: Control) -> Puzzle:
    """A task that asks for a defense has the threat as its line: the win that a pass allows."""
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
    hint = f"Look at row {solutions[0].row}."
    return Puzzle(match, goal, task.solutions, hint, "", task.solutions[:1], aim=task.aim)


def sequel(puzzle: Puzzle, move: str, control: Control) -> Puzzle:
    """What is left after a right move and the longest defense. Raises OutOfWork if stopped."""
    board, left = board_of(puzzle.match), puzzle.turns - 1
    proofs = proofs_for(board, sys.maxsize, control)
    reply = next(proofs.defenses(board, board.rules.read_point(move), left - 1))
    match = puzzle.match.play(move)
    foul = forbidden_block(board_of(match))
    brief = f"The block at {foul} was forbidden." if foul else ""
    board = board_of(match := match.play(str(reply)))
    rest = forced_win(match, proofs.winning_moves(board, left), variation(proofs, board, left))
    return replace(rest, brief=brief)


def disguise(task: Task, rng: Random) -> Task:
    """One of the board's eight turns and mirror images."""
    rules = read_options(Omok, task.options)
    upside_down, mirrored, transposed = (rng.random() < 0.5 for _ in range(3))

    def image(move: str) -> str:
        row, col = rules.read_point(move)
        row = rules.size + 1 - row if upside_down else row
        col = rules.size + 1 - col if mirrored else col
        return str(Point(col, row) if transposed else Point(row, col))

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


def _brief(board: Board, moves: int) -> str:
    count = "with this move" if moves == 1 else f"within {moves} moves, against any defense"
    if _traps(board):
        return f"Make five {count}. This is Renju, and the marked points are forbidden to Black."
    if board.rules.rule == "renju":
        return f"Make five {count}. This is Renju, so keep clear of the forbidden points."
    return f"Make five {count}."


def _traps(board: Board) -> tuple[Point, ...]:
    """A board shows only the mover's forbidden points, and White has a use for Black's."""
    return tuple(board.replay(Pass.PASS).forbidden) if board.color is Stone.WHITE else ()


def _hint(board: Board, line: Sequence[Point]) -> str:
    if len(line) == 1:
        return "Look for a line that lacks one stone."
    made = made_by(board, line[0])
    threatened = any(each.color != board.color for each in threats(board))
    danger = f"{board.color.other.label} has a threat too. " if threatened else ""
    if not made:
        return f"{danger}You can start with a move that makes no three or four."
    decisive = made[:1] if made[0].kind == "open four" else made
    return f"{danger}Start with a move that makes {kinds(decisive)}."


def _explanation(board: Board, line: Sequence[Point]) -> str:
    """The first move, and the threat that ends the game."""
    if len(line) == 1:
        return "One more stone makes five."
    before_last = played_out(board, line[:-3])
    ending = f"{line[-3]} makes {kinds(made_by(before_last, line[-3]))}"
    if foul := forbidden_block(before_last.play(line[-3])):
        ending += f", and the block at {foul} is forbidden"
    if before_last is board:
        return (
            f"{ending}."
            if foul
            else f"{ending}. {board.color.other.label} can't block both ways to five."
        )
    made = made_by(board, line[0])
    start = f"{line[0]} makes {kinds(made)}" if made else f"{line[0]} prepares the attack"
    return fitting(
        f"{start}. After the best defense, {ending}.",
        f"{start}. Then {ending}.",
        f"{start}, and no defense holds.",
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
        plan = f"{enemy} threatens to make five."
        hint = f"Find the line in which {enemy} lacks one stone."
    else:
        what = f"{kinds(made)} {place(made[0].stones)}" if len(made) == 1 else kinds(made)
        plan = f"{enemy} was about to play {threat[0]}{f', making {what}' if made else ''}."
        hint = f"If you passed, {enemy} would start at {threat[0]}. Follow that attack."
        if moves == 2:
            hint = f"Look {place(made[0].stones)}. After each block, what could {enemy} still do?"
    held = f"{listed(solutions)} {'stops' if len(solutions) == 1 else 'stop'} the attack."
    forked = (point_of(each, board.rules.size) for each in points_in(forks(Sides.of(board).theirs)))
    tempting = next((each for each in (threat[0], *forked) if each not in solutions), None)
    if tempting and (win := quickest_win(proofs, board.play(tempting))):
        held += f" After a block at {tempting}, {enemy} wins with {win[0]}."
    return Puzzle(
        match,
        "defend",
        tuple(map(str, solutions)),
        hint,
        f"{plan} Only {held}",
        (str(solutions[0]),),
        aim="defend",
        brief=f"{enemy} threatens to win in {moves}. Stop that, and allow no other quick win.",
    )

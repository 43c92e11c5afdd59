"""Answers a wrong guess from the rows on the board. It never gives away more of the secret."""

from collections import Counter
from itertools import combinations

from core.coaching.advice import Puzzle, Refutation
from core.games.mastermind.coach.clues import spelled_feedback
from core.games.mastermind.pegs import COLORS, Code, score
from core.games.mastermind.puzzles.posing import board_of, codes_left
from core.games.mastermind.rules import PegBoard
from core.model.grid import Point
from core.model.remark import say, spaced
from core.model.text import listed
from core.workers.thinking import Control


def refute(puzzle: Puzzle, move: str, control: Control) -> Refutation:
    board = board_of(puzzle.match)
    guess = board.rules.read_code(move)
    if puzzle.face_up:
        return _scored(board, guess)
    return _confuses(board, guess) if puzzle.aim == "probe" else _contradicts(board, guess)


def _contradicts(board: PegBoard, code: Code) -> Refutation:
    """Cites the row that the code fits worst, because that is the easiest to see."""

    def misfit(number: int) -> tuple[int, int]:
        guess, got = board.rows[number - 1]
        would = score(code, guess)
        return abs(sum(would) - sum(got)), abs(would.exact - got.exact)

    number = max(range(1, len(board.rows) + 1), key=misfit)
    guess, got = board.rows[number - 1]
    would, did = spelled_feedback(score(code, guess)), spelled_feedback(got)
    supposed = say("If the code were {}, guess {} would have scored {}.", code, number, would)
    row = (Point(number, slot + 1) for slot in range(len(guess)))
    return Refutation(say("{} It scored {}.", supposed, did, marks=row))


def _confuses(board: PegBoard, guess: Code) -> Refutation:
    pairs = combinations(codes_left(board), 2)
    one, other = next(pair for pair in pairs if score(pair[0], guess) == score(pair[1], guess))
    alike = spelled_feedback(score(one, guess))
    reason = say("{} and {} would both give {}, so you might still not know.", one, other, alike)
    return Refutation(reason)


def _scored(board: PegBoard, guess: Code) -> Refutation:
    assert board.secret
    slots = [slot for slot, color in enumerate(guess) if color == board.secret[slot]]
    exact = Counter(guess[slot] for slot in slots)
    misplaced = (Counter(guess) & Counter(board.secret)) - exact
    told = [
        f"{kind}: {listed(COLORS[color] for color in colors.elements())}."
        for kind, colors in (("Exact", exact), ("Misplaced", misplaced))
        if colors
    ]
    reason = spaced(f"That scores {spelled_feedback(score(board.secret, guess))}.", *told)
    return Refutation(reason, (str(guess),))

"""Mastermind's tasks in words, and the answers to a wrong guess, which give away no secret.

The aims are "fit" for a code that fits every row, "probe" for a guess that tells all such codes
apart, and "score E,M" for a guess that gets that feedback from a secret in plain sight.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from random import Random

from core.coaching.advice import Puzzle, Refutation
from core.coaching.task import Task
from core.games.mastermind.deduction import way_in
from core.games.mastermind.deduction.clues import FactKind, clues, question, spelled_feedback
from core.games.mastermind.pegs import COLORS, INITIALS, Code, Feedback, Row, score
from core.games.mastermind.reasoning.codeset import all_codes
from core.games.mastermind.rules import Mastermind, PegBoard
from core.learning.collection import shuffled
from core.model.grid import Point
from core.model.match import Match
from core.model.record import read_options
from core.model.remark import SILENCE, say, series_of, spaced
from core.model.text import listed
from core.workers.thinking import Control


def pose(match: Match, task: Task, control: Control) -> Puzzle:
    """Where many guesses would do, a task's line is the one to show."""
    match task.aim.split():
        case ["score", feedback]:
            puzzle = _scoring(match, board_of(match).rules.read_feedback(feedback))
        case ["probe"]:
            puzzle = _probe(match)
        case _:
            puzzle = fitting_code(match, control)
    solutions = tuple(sorted(puzzle.solutions, key=lambda each: each not in task.line))
    return replace(puzzle, solutions=solutions, line=solutions[:1])


def disguise(task: Task, rng: Random) -> Task:
    """Other colors, and the slots in another order."""
    rules = read_options(Mastermind, task.options)
    colors, slots = shuffled(INITIALS[: rules.colors], rng), shuffled(range(rules.pegs), rng)
    codes = map(rules.read_code, task.moves)
    return replace(
        task, moves=tuple("".join(colors[code[slot]] for slot in slots) for code in codes)
    )


def board_of(match: Match) -> PegBoard:
    assert isinstance(match.position, PegBoard)
    return match.position


def codes_left(board: PegBoard) -> list[Code]:
    return list(all_codes(board.rules).fitting(*board.rows))


def tells_apart(guess: Code, codes: Sequence[Code]) -> bool:
    return len({score(code, guess) for code in codes}) == len(codes)


def probes(rules: Mastermind, codes: Sequence[Code]) -> Iterator[Code]:
    """Every guess that gets a different feedback from each of `codes`."""
    guesses = all_codes(rules)
    for first, second in combinations(codes, 2):
        for feedback in _feedbacks(rules.pegs):
            guesses -= guesses.fitting(Row(first, feedback), Row(second, feedback))
    return iter(guesses)


def _feedbacks(pegs: int) -> list[Feedback]:
    return [Feedback(exact, rest) for exact in range(pegs + 1) for rest in range(pegs + 1 - exact)]


def fitting_code(match: Match, control: Control) -> Puzzle:
    board = board_of(match)
    rows, codes = board.rows, codes_left(board)
    found = clues(board.rules, rows, control)
    # That a color is not in some slot can be read straight off a row, so it is no way in.
    ways_in = [clue for clue in found if clue.fact.kind is not FactKind.ELSEWHERE]
    hint = say("{}", question(ways_in[0]) if ways_in else "Try a code against one row at a time.")
    goal = "find a code that fits"
    explanation = say("{} codes fit, such as {}.", len(codes), codes[0])
    if len(codes) == 1:
        first = way_in(board.rules, rows, control)
        goal = "find the one code that fits"
        explanation = say("{} More steps lead to {}.", first, codes[0])
    brief = say(
        "Which secret would give every guess the feedback that is shown? Work it out, and enter it."
    )
    solutions = tuple(map(str, codes))
    return Puzzle(match, goal, solutions, hint, explanation, solutions[:1], aim="fit", brief=brief)


def _probe(match: Match) -> Puzzle:
    board = board_of(match)
    codes = codes_left(board)
    guesses = tuple(map(str, probes(board.rules, codes)))
    slots = [
        slot + 1 for slot, colors in enumerate(zip(*codes, strict=True)) if len(set(colors)) > 1
    ]
    where = f"slot {slots[0]}" if len(slots) == 1 else f"slots {listed(slots)}"
    return Puzzle(
        match,
        f"tell the {len(codes)} codes apart",
        guesses,
        say(
            "They differ only in {}. Put the colors in doubt in other slots too: "
            "a misplaced peg tells as much as an exact one.",
            where,
        ),
        say("No two of the codes would score alike, so your next guess is sure to be right."),
        guesses[:1],
        aim="probe",
        brief=say(
            "Only {} fit. Find a guess that would score differently against each. "
            "It doesn't have to be one of them.",
            series_of(codes),
        ),
    )


def _scoring(match: Match, wanted: Feedback) -> Puzzle:
    board = board_of(match)
    assert board.secret
    guesses = tuple(map(str, all_codes(board.rules).fitting(Row(board.secret, wanted))))
    unmatched = board.rules.pegs - sum(wanted)
    steps = ((wanted.exact, "copy"), (wanted.misplaced, "move"), (unmatched, "replace"))
    recipe = listed(f"{verb} {count}" for count, verb in steps if count)
    hint = say("Of the secret's pegs, {}.", recipe)
    goal, aim = f"score {spelled_feedback(wanted)}", f"score {wanted}"
    return Puzzle(match, goal, guesses, hint, SILENCE, guesses[:1], aim=aim, face_up=True)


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

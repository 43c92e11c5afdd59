"""Slow, plain answers to hold the fast ones against, and positions to ask about."""

from collections import defaultdict
from functools import cache
from itertools import combinations, permutations, product
from random import Random

from hypothesis import strategies as st

from core.games.mastermind import pegs
from core.games.mastermind.pegs import Code, Row
from core.games.mastermind.rules import BREAKER, Mastermind, Word
from core.workers.thinking import Control, Limit

score = cache(pegs.score)
_FEW = st.integers(0, 4)


@cache
def every_code(rules):
    colors = range(rules.colors)
    codes = (
        product(colors, repeat=rules.pegs) if rules.repeats else permutations(colors, rules.pegs)
    )
    return tuple(map(Code, codes))


def fitting(rules, rows):
    codes = every_code(rules)
    for guess, feedback in rows:
        codes = tuple(code for code in codes if score(code, guess) == feedback)
    return codes


def parts(secrets, guess):
    found = defaultdict(list)
    for secret in secrets:
        found[score(secret, guess)].append(secret)
    return {feedback: tuple(part) for feedback, part in found.items()}


def total_after(rules, secrets, guess):
    left = [part for part in parts(secrets, guess).values() if part != (guess,)]
    return len(secrets) + sum(best_total(rules, part) for part in left)


@cache
def best_total(rules, secrets):
    if len(secrets) <= 2:
        return 2 * len(secrets) - 1
    useful = (guess for guess in every_code(rules) if len(parts(secrets, guess)) > 1)
    return min(total_after(rules, secrets, guess) for guess in useful)


def smallest_conflict_size(rules, rows):
    sizes = range(1, len(rows) + 1)
    return next(n for n in sizes if not all(fitting(rules, some) for some in combinations(rows, n)))


def walk(rules, tree, secrets):
    """How many guesses a strategy takes for each secret."""
    guess = rules.read_code(tree["guess"])
    left = {str(answer): part for answer, part in parts(secrets, guess).items() if part != (guess,)}
    assert set(tree["next"]) == set(left)
    later = (n + 1 for answer in left for n in walk(rules, tree["next"][answer], left[answer]))
    return [*[1] * (guess in secrets), *later]


def board_with(rules, secret, guesses):
    board = rules.start(0).play(rules.read_code(secret))
    for guess in guesses.split():
        board = board.play(rules.read_code(guess))
    return board


def kept_board(rules, rows):
    board = rules.start(0).play(Word.KEEP)
    for guess, feedback in rows:
        board = board.play(guess).play(feedback)
    return board


def read_rows(rules, text):
    pairs = (row.split(":") for row in text.split())
    return tuple(Row(rules.read_code(code), rules.read_feedback(marks)) for code, marks in pairs)


def play_out(think, rules, secret, level, seed=0):
    board = rules.start(0).play(secret)
    while not board.outcome:
        decision = think(board.seen_by(BREAKER), Limit(level, repeatable=True), seed, Control())
        board = board.play(board.parse(decision.move))
    return board


def sizes(most_codes, guesses=20):
    return [
        rules
        for pegs, colors, repeats in product(range(2, 9), range(2, 11), (True, False))
        if repeats or colors >= pegs
        for rules in [Mastermind(pegs, colors, guesses, repeats)]
        if rules.code_count <= most_codes
    ]


@st.composite
def boards(draw, most_codes, rows=_FEW):
    """A game under way, after guesses made at random."""
    rules = draw(st.sampled_from(sizes(most_codes)))
    rng = Random(draw(st.integers(0, 1 << 30)))
    board = rules.start(0).play(rules.random_code(rng))
    for _ in range(draw(rows)):
        if (guess := rules.random_code(rng)) != board.secret:
            board = board.play(guess)
    return board


def lying_rows(rules, rng, count):
    """Rows that no code fits: true ones, and as many false ones as it takes."""
    secret, rows = rules.random_code(rng), []
    while len(rows) < count or fitting(rules, rows):
        guess = rules.random_code(rng)
        feedback = score(rules.random_code(rng) if len(rows) >= count - 1 else secret, guess)
        if feedback.exact < rules.pegs:
            rows.insert(rng.randint(0, len(rows)), Row(guess, feedback))
    return tuple(rows)

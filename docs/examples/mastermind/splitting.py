"""Like fitting.py, but it picks the guess that splits the codes that are left into most parts."""

import random
from itertools import product


def score(secret, guess):
    exact = sum(a == b for a, b in zip(secret, guess, strict=True))
    in_both = sum(min(secret.count(color), guess.count(color)) for color in set(guess))
    return exact, in_both - exact


def get_next_guess(history, pegs, colors):
    if not history:
        return (colors * pegs)[: pegs - 1] + colors[0]
    codes = every_code = ["".join(code) for code in product(colors, repeat=pegs)]
    for guess, exact, misplaced in history:
        codes = [code for code in codes if score(code, guess) == (exact, misplaced)]
    candidates = random.sample(codes, min(len(codes), 50))
    if 2 < len(codes) <= 12:
        # A guess that can't be the secret may tell more. Coming last, it loses any tie.
        candidates += every_code
    return max(candidates, key=lambda guess: len({score(code, guess) for code in codes}))

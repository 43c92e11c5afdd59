import random
from collections import Counter
from itertools import product


def score(secret, guess):
    exact = sum(a == b for a, b in zip(secret, guess, strict=True))
    in_both = sum((Counter(secret) & Counter(guess)).values())
    return exact, in_both - exact


def get_next_guess(history, pegs, colors):
    """Guess any code that could still be the secret."""
    codes = ["".join(code) for code in product(colors, repeat=pegs)]
    for guess, exact, misplaced in history:
        codes = [code for code in codes if score(code, guess) == (exact, misplaced)]
    return random.choice(codes)

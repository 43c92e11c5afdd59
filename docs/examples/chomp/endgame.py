import random
from functools import cache


def bites(rows):
    """All but the poison, counted from 1."""
    cells = [(row, col) for row, length in enumerate(rows, 1) for col in range(1, length + 1)]
    return cells[1:]


def after(rows, row, col):
    return rows[: row - 1] + tuple(min(length, col - 1) for length in rows[row - 1 :])


@cache
def winning_bite(rows):
    """One that leaves the opponent none, or None."""
    return next((bite for bite in bites(rows) if not winning_bite(after(rows, *bite))), None)


def get_next_bite(rows):
    """Nibble while the cookie is large, and play perfectly once it is small."""
    rows = tuple(rows)
    corners = [bite for bite in bites(rows) if sum(after(rows, *bite)) == sum(rows) - 1]
    best = winning_bite(rows) if sum(rows) <= 30 else None
    row, col = best or random.choice(corners or [(1, 1)])
    return f"{row},{col}"

"""Like endgame.py, but it knows some lost shapes at any size, and so searches further."""

import random
from functools import cache


def bites(rows):
    """All but the poison, counted from 1."""
    cells = [(row, col) for row, length in enumerate(rows, 1) for col in range(1, length + 1)]
    return cells[1:]


def after(rows, row, col):
    left = rows[: row - 1] + tuple(min(length, col - 1) for length in rows[row - 1 :])
    return tuple(length for length in left if length)


def is_known_loss(rows):
    is_even_l = rows[0] == len(rows) and sum(rows) == 2 * len(rows) - 1
    is_step = len(rows) == 2 and rows[0] == rows[1] + 1
    is_upright_step = rows[0] == 2 and rows[-2:] == (2, 1)
    return is_even_l or is_step or is_upright_step


def bite_to_known_loss(rows):
    return next((bite for bite in bites(rows) if is_known_loss(after(rows, *bite))), None)


@cache
def winning_bite(rows):
    if is_known_loss(rows):
        return None
    return next((bite for bite in bites(rows) if not winning_bite(after(rows, *bite))), None)


def get_next_bite(rows):
    rows = tuple(rows)
    best = winning_bite(rows) if sum(rows) <= 45 else bite_to_known_loss(rows)
    corners = [bite for bite in bites(rows) if sum(after(rows, *bite)) == sum(rows) - 1]
    safe = [bite for bite in corners if not bite_to_known_loss(after(rows, *bite))]
    row, col = best or random.choice(safe or corners or [(1, 1)])
    return f"{row},{col}"

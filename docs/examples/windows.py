"""Scores every run of five points in which someone can still win."""

import random
from collections import Counter

DIRECTIONS = [(0, 1), (1, 0), (1, 1), (1, -1)]
# What an empty point gains from a window that holds 0, 1, 2, 3 or 4 stones of one color.
ATTACK = [1, 5, 25, 200, 1_000_000]
DEFENSE = [0, 3, 20, 150, 10_000]


def windows(size):
    for row in range(size):
        for col in range(size):
            for down, across in DIRECTIONS:
                if row + 4 * down < size and 0 <= col + 4 * across < size:
                    yield [(row + n * down, col + n * across) for n in range(5)]


def get_next_move(board, my_color):
    score = Counter()
    for window in windows(len(board)):
        empty = [(row, col) for row, col in window if board[row][col] == "EMPTY"]
        mine = sum(board[row][col] == my_color for row, col in window)
        theirs = 5 - mine - len(empty)
        for point in empty:
            score[point] += ATTACK[mine] if theirs == 0 else DEFENSE[theirs] if mine == 0 else 0
    row, col = max(score, key=lambda point: score[point] + random.random())
    return f"{row + 1},{col + 1}"

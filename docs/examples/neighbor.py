import random


def get_next_move(board, my_color):
    """Play next to a stone of my own."""
    size = len(board)
    points = [(row, col) for row in range(size) for col in range(size)]
    empty = [(row, col) for row, col in points if board[row][col] == "EMPTY"]
    mine = [(row, col) for row, col in points if board[row][col] == my_color]
    near = [(r, c) for r, c in empty if any(abs(r - a) <= 1 and abs(c - b) <= 1 for a, b in mine)]
    row, col = random.choice(near or empty)
    return f"{row + 1},{col + 1}"

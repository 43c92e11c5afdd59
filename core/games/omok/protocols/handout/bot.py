"""My Omok bot. instructions.html has the rules, and says how to test it."""

import random


def get_next_move(board, my_color):
    """Choose where my next stone goes.

    board[row][col] is "BLACK", "WHITE" or "EMPTY", counted from 0 at the top left.
    my_color is "BLACK" or "WHITE".
    Return the text "row,col", counted from 1: "2,3" is board[1][2].
    """
    empty = []
    for row in range(len(board)):
        for col in range(len(board)):
            if board[row][col] == "EMPTY":
                empty.append((row, col))

    # Choose better than this. Can I make five? Must I stop the opponent's five?
    # Under the renju and korean rules, some empty points are illegal too: see the instructions.
    row, col = random.choice(empty)
    return f"{row + 1},{col + 1}"


# This runs when you run the file yourself. Parlour leaves it out.
if __name__ == "__main__":
    example = [["EMPTY"] * 15 for _ in range(15)]
    example[7][7] = "BLACK"
    print("My move is", get_next_move(example, "WHITE"))

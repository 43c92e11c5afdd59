"""My Chomp bot. instructions.html has the rules, and says how to test it."""

import random


def get_next_bite(rows):
    """Choose the piece that I bite.

    rows has the length of each row that is left, top first, as in [4, 4, 2].
    Return the text "row,col", counted from 1. The poison is at "1,1".
    """
    bites = []
    for row in range(1, len(rows) + 1):
        for col in range(1, rows[row - 1] + 1):
            if row > 1 or col > 1:
                bites.append(f"{row},{col}")
    if not bites:
        return "1,1"  # Only the poison is left.

    # Choose better than this. Which bite leaves the opponent only the poison?
    return random.choice(bites)


# This runs when you run the file yourself. Parlour leaves it out.
if __name__ == "__main__":
    print("My bite is", get_next_bite([4, 4, 2]))

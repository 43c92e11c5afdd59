"""My Mastermind bot. instructions.html has the rules, and says how to test it."""

import random


def get_next_guess(history, pegs, colors):
    """Choose my next guess at the secret code.

    history has each guess so far, with its exact and its misplaced pegs: [("royg", 1, 2)].
    pegs is the length of a code, such as 4.
    colors has the letters to choose from, such as "roygbiv".
    Return a letter for each peg, such as "gbro".
    """
    # Choose better than this. Which codes could still be the secret, given the history?
    letters = list(colors)
    random.shuffle(letters)
    guess = ""
    for peg in range(pegs):
        guess += letters[peg % len(letters)]
    return guess


# This runs when you run the file yourself. Parlour leaves it out.
if __name__ == "__main__":
    print("My guess is", get_next_guess([("royg", 1, 2)], 4, "roygbiv"))

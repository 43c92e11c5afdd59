"""How each level plays, in a line."""

from core.progress.ladder import Ladder

LADDER = Ladder(
    manners={
        1: "Blocks a four, but often overlooks a three.",
        2: "Sees most threes. Try one with a gap in it.",
        3: "Sees every three, but has no plan.",
        4: "Plays sound moves, and doesn't read ahead.",
        5: "Reads a move or two ahead.",
        6: "Finds short forced wins.",
        7: "Reads deep, and punishes loose moves.",
        8: "The whole engine, holding nothing back.",
    }
)

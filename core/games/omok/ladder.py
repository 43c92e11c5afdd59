"""How each level plays, in a line."""

from core.games.omok.rules import Board, Omok
from core.model.grid import Point
from core.progress.ladder import Ladder


def _is_smaller(rules: Omok, own: Omok, seat: int) -> bool:
    return rules.size < own.size


def _block(before: Board, after: Board) -> int | None:
    """The stone took a point on which the other player would have had four in a row, or more."""
    if len(after.placed) != len(before.placed) + 1 or before.stage:
        return None
    row, col = after.placed[-1]

    def run(down: int, across: int) -> int:
        steps = 1
        while before.stones.get(Point(row + steps * down, col + steps * across)) == after.color:
            steps += 1
        return steps - 1

    lines = (0, 1), (1, 0), (1, 1), (1, -1)
    longest = max(run(down, across) + 1 + run(-down, -across) for down, across in lines)
    return before.turn if longest >= 4 else None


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
    },
    is_easier=_is_smaller,
    lessons={
        1: "open-four",
        2: "open-three",
        3: "double-threats",
        4: "double-threats",
        5: "four-three",
        6: "defending",
        7: "vcf",
        8: "vcf",
    },
    highlight=_block,
)

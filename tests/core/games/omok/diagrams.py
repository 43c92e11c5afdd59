"""Boards for tests: drawn as text, or crowded at random."""

from core.games.omok.rules import Board, Omok
from core.games.omok.shapes import RULE_SETS, Shapes, Stone
from core.model.grid import Point

TOP_LEFT = Point(4, 4)


def marks(diagram, mark, corner=TOP_LEFT):
    """Where `mark` stands in a diagram whose rows are parted by spaces or new lines."""
    return [
        Point(corner.row + down, corner.col + across)
        for down, row in enumerate(diagram.split())
        for across, char in enumerate(row)
        if char == mark
    ]


def drawn(diagram, rule="freestyle", turn=Stone.BLACK, corner=TOP_LEFT):
    """X is Black and O is White. Lone stones on the far edges even out the count."""
    black, white = marks(diagram, "X", corner), marks(diagram, "O", corner)
    spare = [Point(15, col) for col in range(1, 16, 3)] + [Point(row, 15) for row in (1, 4, 7, 10)]
    spare += [Point(1, col) for col in range(12, 0, -3)]
    while len(black) - len(white) != turn:
        (black if len(black) - len(white) < turn else white).append(spare.pop(0))
    placed = [None] * (len(black) + len(white))
    placed[::2], placed[1::2] = black, white
    return Board(Omok(rule=rule), tuple(placed))


def crowded(rng, rule, size, stones, color=Stone.BLACK):
    """A board without a five, where `color` is to move and is packed into one patch."""
    rules = Omok(size, rule)
    middle = Point(rng.randint(3, size - 2), rng.randint(3, size - 2))
    spread = rng.choice((2, 4, 8))

    def distance(point):
        return max(abs(point.row - middle.row), abs(point.col - middle.col))

    nearest = sorted(rules.points(), key=lambda point: distance(point) + rng.random() * spread)
    anywhere = rng.sample(nearest, len(nearest))
    placed = {}
    while len(placed) < stones or len(placed) % 2 != color:
        turn = Stone(len(placed) % 2)
        shapes = Shapes(placed, size, turn, RULE_SETS[rule][turn])
        points = nearest if turn == color else anywhere
        placed[next(p for p in points if p not in placed and not shapes.five(p))] = turn
    return Board(rules, tuple(placed))

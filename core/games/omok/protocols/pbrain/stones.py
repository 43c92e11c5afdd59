"""The board as a manager describes it: our stones and the opponent's, in any order or number."""

from itertools import chain, zip_longest

from core.games.omok.protocols.gomocup import OPPONENT, OWN, write_point
from core.games.omok.rules import Board, Omok
from core.model.game import Refusal
from core.model.grid import Point


class Stones:
    def __init__(self, size: int) -> None:
        self.size = size
        self._owners: dict[Point, int] = {}
        self.in_swap2 = False
        """While colors are being traded, only the order of the stones says whose they are."""

    def put(self, point: Point, owner: int) -> None:
        if not (1 <= point.row <= self.size and 1 <= point.col <= self.size):
            raise Refusal(f"{write_point(point)} is off the board")
        if point in self._owners:
            raise Refusal(f"{write_point(point)} is already taken")
        self._owners[point] = owner

    def take_back(self, point: Point) -> None:
        if self._owners.pop(point, None) is None:
            raise Refusal(f"there is no stone on {write_point(point)}")

    def board(self, rule: str) -> Board:
        """A position with us to move."""
        if self.in_swap2:
            self.in_swap2 = False
            latest_first = enumerate(reversed(self._owners))
            self._owners.update({point: (OPPONENT, OWN)[n % 2] for n, point in latest_first})
        if len(self._owners) == self.size**2:
            raise Refusal("there is no move to make: the board is full")
        rules = Omok(self.size, rule)
        own, other = (
            [at for at, whose in self._owners.items() if whose == owner]
            for owner in (OWN, OPPONENT)
        )
        black, white = (own, other) if len(own) >= len(other) else (other, own)
        # Colors alternate in a Board. A set-up position is evened out with stones far from play.
        for _ in range(len(black) - len(white) - (black is other)):
            white.append(_remotest(rules, black, white))
        placed = tuple(filter(None, chain.from_iterable(zip_longest(black, white))))
        board = Board(rules, placed)
        if board.outcome:
            raise Refusal(f"there is no move to make: {board.outcome.detail}")
        return board


def _remotest(rules: Omok, *colors: list[Point]) -> Point:
    taken = set(chain(*colors))
    if len(taken) == rules.size**2 or len(colors[0]) - len(colors[1]) > rules.size:
        raise Refusal("one side has too many more stones than the other")

    def room(point: Point) -> int:
        return min(max(abs(point.row - at.row), abs(point.col - at.col)) for at in taken)

    return max(rules.points(), key=room)

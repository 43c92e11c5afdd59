"""Looks ahead along forcing moves, for both sides, and otherwise plays like windows.py."""

import random
from collections import Counter, defaultdict

DIRECTIONS = [(0, 1), (1, 0), (1, 1), (1, -1)]
ATTACK = [1, 5, 25, 60, 0]
DEFENSE = [0, 3, 18, 50, 0]
ME, YOU = 0, 1
FOURS_AHEAD = 8
CANDIDATES = 15
EFFORT = 15_000  # Stones tried for one move. Counting them keeps a move well under a second.


class Game:
    """Keeps each window's count of stones up to date, so that trying a move is cheap."""

    def __init__(self, board, my_color):
        size = len(board)
        self.windows = [
            [(row + n * down, col + n * across) for n in range(5)]
            for row in range(size)
            for col in range(size)
            for down, across in DIRECTIONS
            if row + 4 * down < size and 0 <= col + 4 * across < size
        ]
        self.through = defaultdict(list)
        for number, window in enumerate(self.windows):
            for point in window:
                self.through[point].append(number)
        self.counts = [[0] * len(self.windows) for _ in (ME, YOU)]
        # open[side][n]: the windows with n of that side's stones and none of the other's.
        self.open = [[set() for _ in range(6)] for _ in (ME, YOU)]
        self.empty = set(self.through)
        self.effort = 0
        for row, col in self.through:
            if board[row][col] != "EMPTY":
                self.place((row, col), ME if board[row][col] == my_color else YOU)

    def place(self, point, side):
        self.effort += 1
        self.empty.remove(point)
        own, other = self.counts[side], self.counts[1 - side]
        for number in self.through[point]:
            if other[number] == 0:
                self.open[side][own[number]].discard(number)
                self.open[side][own[number] + 1].add(number)
            elif own[number] == 0:
                self.open[1 - side][other[number]].discard(number)
            own[number] += 1

    def remove(self, point, side):
        self.empty.add(point)
        own, other = self.counts[side], self.counts[1 - side]
        for number in self.through[point]:
            own[number] -= 1
            if other[number] == 0:
                self.open[side][own[number] + 1].discard(number)
                self.open[side][own[number]].add(number)
            elif own[number] == 0:
                self.open[1 - side][other[number]].add(number)

    def gaps(self, side, stones):
        """The empty points of the windows where `side` has that many stones."""
        return {p for n in self.open[side][stones] for p in self.windows[n] if p in self.empty}

    def win_by_fours(self, side, depth=FOURS_AHEAD):
        """The first move of a run of fours that ends in five, or None."""
        if fives := self.gaps(side, 4):
            return min(fives)
        must_block = self.gaps(1 - side, 4)
        if depth == 0 or len(must_block) > 1 or self.effort > EFFORT:
            return None
        for point in sorted(self.gaps(side, 3) & (must_block or self.empty)):
            self.place(point, side)
            block, *others = self.gaps(side, 4)
            self.place(block, 1 - side)
            wins = others or self.win_by_fours(side, depth - 1)
            self.remove(block, 1 - side)
            self.remove(point, side)
            if wins:
                return point
        return None

    def holds(self, point, side):
        """Whether, after playing here, `side` doesn't lose to a run of fours."""
        self.place(point, side)
        if blocks := self.gaps(side, 4):
            # A four only puts the question off, so ask it again after the forced reply.
            self.place(min(blocks), 1 - side)
            safe = len(blocks) > 1 or not self.is_helpless(side)
            self.remove(min(blocks), 1 - side)
        else:
            safe = self.win_by_fours(1 - side) is None
        self.remove(point, side)
        return safe

    def is_helpless(self, side):
        """Whether `side`, to move, faces a run of fours that none of its likely moves stops."""
        if self.win_by_fours(1 - side) is None:
            return False
        likely = self.gaps(1 - side, 4) or (
            self.gaps(1 - side, 3) | self.gaps(side, 3) | self.gaps(1 - side, 2)
        )
        first = self.gaps(1 - side, 3)
        return not any(self.holds(p, side) for p in sorted(likely, key=lambda p: p not in first))

    def wins_by_threat(self, point, side):
        self.place(point, side)
        wins = not self.gaps(side, 4) and self.is_helpless(1 - side)
        self.remove(point, side)
        return wins

    def ranked(self):
        score = Counter({point: random.random() for point in self.empty})
        for window, mine, theirs in zip(self.windows, *self.counts, strict=True):
            for point in self.empty.intersection(window):
                score[point] += ATTACK[mine] if not theirs else DEFENSE[theirs] if not mine else 0
        return [point for point, _ in score.most_common()]

    def is_calm_after(self, point):
        """Whether the opponent is left with no winning threat either."""
        self.place(point, ME)
        calm = not self.gaps(ME, 4) and not any(
            self.wins_by_threat(reply, YOU) for reply in self.gaps(YOU, 2)
        )
        self.remove(point, ME)
        return calm


def choose(game):
    if point := game.win_by_fours(ME):
        return point
    if blocks := game.gaps(YOU, 4):
        return min(blocks)
    ranked = game.ranked()
    safe = [point for point in ranked[:CANDIDATES] if game.holds(point, ME)]
    for point in safe:
        if game.wins_by_threat(point, ME):
            print(f"A winning threat at {point[0] + 1},{point[1] + 1}")
            return point
    return next(filter(game.is_calm_after, safe), (safe or ranked)[0])


def get_next_move(board, my_color):
    row, col = choose(Game(board, my_color))
    return f"{row + 1},{col + 1}"

"""Checks a proof tree by brute force. It imports nothing of Parlour's, not even the rules."""

WIDTH, EMPTY, WALL, BLACK, WHITE = 32, None, "wall", 0, 1
STEPS = (1, WIDTH, WIDTH + 1, WIDTH - 1)


class Flaw(Exception):
    pass


def check_proof(size, rule, moves, tree, winner):
    """`tree` has `children`, and each of those a `move` such as "8,8". Raises a Flaw."""
    checker = Checker(size, rule, winner)
    for turn, move in enumerate(moves):
        if move != "pass":
            checker.board[cell_of(move)] = turn % 2
    (checker.attack if len(moves) % 2 == winner else checker.defend)(tree)


def cell_of(move):
    row, col = map(int, move.split(","))
    return (row + 5) * WIDTH + col + 5


def name_of(cell):
    return f"{cell // WIDTH - 5},{cell % WIDTH - 5}"


class Checker:
    def __init__(self, size, rule, winner):
        self.rule, self.winner, self.loser = rule, winner, 1 - winner
        side = range(1, size + 1)
        self.cells = [cell_of(f"{row},{col}") for row in side for col in side]
        self.board = [WALL] * WIDTH * WIDTH
        for cell in self.cells:
            self.board[cell] = EMPTY
        self.refuted = set()

    # The rules.

    def length(self, cell, step, color):
        board, ahead, behind = self.board, cell + step, cell - step
        while board[ahead] == color:
            ahead += step
        while board[behind] == color:
            behind -= step
        return (ahead - behind) // step - 1

    def wins_along(self, cell, step, color):
        length = self.length(cell, step, color)
        six_wins = self.rule == "freestyle" or (self.rule == "renju" and color == WHITE)
        return length == 5 or (length > 5 and six_wins)

    def is_five(self, cell, color):
        return any(self.wins_along(cell, step, color) for step in STEPS)

    def ends(self, cell, step, color):
        """The empty points next to the unbroken row through `cell`."""
        for way in (step, -step):
            end = cell + way
            while self.board[end] == color:
                end += way
            if self.board[end] is EMPTY:
                yield end

    def fives_by(self, cell, color, steps=STEPS):
        """Where the stone on `cell` threatens five."""
        ends = ((end, step) for step in steps for end in self.ends(cell, step, color))
        return {end for end, step in ends if self.wins_along(end, step, color)}

    def is_foul(self, cell, color):
        is_renju = self.rule == "renju" and color == BLACK
        if not (is_renju or self.rule == "korean") or self.is_five(cell, color):
            return False
        self.board[cell] = color
        fours = threes = overlines = 0
        for step in STEPS:
            if self.board[cell - 4 * step : cell + 5 * step : step].count(color) > 2:
                length, ways = self.length(cell, step, color), self.fives_by(cell, color, [step])
                overlines += length > 5
                fours += bool(ways) if length == 4 else len(ways)
                ends = list(self.ends(cell, step, color))
                threes += any(self.opens_four(end, step, color) for end in ends)
        self.board[cell] = EMPTY
        return threes > 1 or (is_renju and (fours > 1 or overlines > 0))

    def opens_four(self, cell, step, color):
        if self.length(cell, step, color) != 4 or self.is_five(cell, color):
            return False
        self.board[cell] = color
        is_open = len(self.fives_by(cell, color, [step])) == 2
        self.board[cell] = EMPTY
        return is_open and not self.is_foul(cell, color)

    def empties(self):
        return [cell for cell in self.cells if self.board[cell] is EMPTY]

    def fives(self, color):
        return {cell for cell in self.empties() if self.is_five(cell, color)}

    # Continuous fours. `due` is where the loser threatens five.

    def by_fours(self, due, tries, seen):
        """The winner's fours in order, or None. `tries` gives the points to try at each depth."""
        for cell in tries[0]() if tries else ():
            if self.board[cell] is EMPTY and due <= {cell}:
                self.board[cell] = self.winner
                fives = self.fives_by(cell, self.winner)
                self.board[cell] = EMPTY
                if fives and not self.is_foul(cell, self.winner):
                    self.board[cell] = self.winner
                    rest = self.after_four(fives, tries[1:], seen)
                    self.board[cell] = EMPTY
                    if rest is not None:
                        return [cell, *rest]
        return None

    def after_four(self, fives, tries, seen):
        block, *others = fives
        if others or self.is_foul(block, self.loser):
            return []
        self.board[block], rest = self.loser, None
        if seen is None or (position := tuple(self.board)) not in seen:
            rest = self.by_fours(self.fives_by(block, self.loser), tries, seen)
            if seen is not None:
                seen.add(position)
        self.board[block] = EMPTY
        return rest

    def near_threes(self):
        board, color = self.board, self.winner
        return {
            cell + far * step
            for cell in self.cells
            if board[cell] == color
            for step in STEPS
            for first in (-2, -1, 0)
            if (row := board[cell + first * step : cell + (first + 5) * step : step]).count(color)
            == 3
            and row.count(EMPTY) == 2
            for far in range(first, first + 5)
        }

    def loses_to_fours(self, due, known):
        """The lines in `known` are tried first, as most moves leave the threat as it was."""
        for line in known:
            if self.by_fours(due, [lambda cell=cell: [cell] for cell in line], None):
                return True
        for depth in (1, 3, 6, 40):
            if line := self.by_fours(due, [self.near_threes] * depth, set()):
                known.append(line)
                return True
        return False

    # The tree.

    def attack(self, node):
        if len(node.children) != 1:
            raise Flaw(f"The winner has {len(node.children)} moves after {node.move}.")
        child = node.children[0]
        cell = cell_of(child.move)
        if self.board[cell] is not EMPTY or self.is_foul(cell, self.winner):
            raise Flaw(f"The winner can't play {child.move}.")
        if not self.is_five(cell, self.winner):
            self.board[cell] = self.winner
            self.defend(child)
            self.board[cell] = EMPTY

    def defend(self, node):
        listed = {cell_of(child.move): child for child in node.children}
        if (key := (tuple(self.board), *listed)) not in self.refuted:
            self.refute_all_but(listed)
            self.refuted.add(key)
        for cell, child in listed.items():
            if self.board[cell] is not EMPTY:
                raise Flaw(f"{child.move} is taken.")
            if not self.is_foul(cell, self.loser):
                self.board[cell] = self.loser
                self.attack(child)
                self.board[cell] = EMPTY
            elif child.children or self.rule != "renju":
                raise Flaw(f"The loser can't play {child.move}.")

    def refute_all_but(self, listed):
        if self.fives(self.loser):
            raise Flaw("The loser makes five.")
        if all(self.is_foul(cell, self.loser) for cell in self.empties()):
            raise Flaw("The loser has no move, which is a draw.")
        threats, known = self.fives(self.winner), []
        for cell in self.empties():
            if cell not in listed and not threats - {cell} and not self.is_foul(cell, self.loser):
                self.board[cell] = self.loser
                if not self.loses_to_fours(self.fives_by(cell, self.loser), known):
                    raise Flaw(f"The defense {name_of(cell)} is missing.")
                self.board[cell] = EMPTY

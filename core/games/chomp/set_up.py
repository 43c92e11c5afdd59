"""Reads and checks the shape of a cookie, and turns it into the bites that a match is given."""

import re
from collections.abc import Sequence
from itertools import pairwise

from core.games.chomp.reasoning.shapes import Shape, shape_of
from core.games.chomp.rules import Chomp
from core.model.game import IllegalMove, UnreadableMove
from core.model.grid import Point
from core.model.text import counted, folded, quoted

_LENGTHS = re.compile(r"[0-9]{1,9}(?:(?:\s*,\s*|\s+)[0-9]{1,9})*")


def read_lengths(text: str) -> list[int]:
    """Row lengths from the top, as in `5,3,3`, `5 3 3` or `[5, 3, 3]`."""
    bare = folded(text)
    if bare[:1] + bare[-1:] in ("()", "[]", '""'):
        bare = bare[1:-1]
    if not _LENGTHS.fullmatch(bare := bare.strip().rstrip(", ")):
        raise UnreadableMove(
            f"{quoted(text)} is not a position. Give its row lengths, as in 5,3,3."
        )
    return [int(number) for number in bare.replace(",", " ").split()]


def checked_shape(lengths: Sequence[int], rows: int, cols: int, origin: int = 1) -> Shape:
    """Raises a Refusal that says why, if no cookie of that size can be left with these rows."""
    for row, (above, length) in enumerate(pairwise(lengths), 1 + origin):
        if length > above:
            cells = counted(length, "cell")
            raise IllegalMove(f"Row {row} has {cells}, more than the {above} above it.")
    if not (shape := shape_of(lengths)):
        raise IllegalMove("Nothing is left of that cookie: the game is over.")
    if len(shape) > rows or shape[0] > cols:
        size = f"{counted(len(shape), 'row')} and {counted(shape[0], 'column')}"
        raise IllegalMove(f"A position of {size} doesn't fit a {rows}x{cols} cookie.")
    return shape


def whole_shape(rules: Chomp, lengths: Sequence[int]) -> tuple[int, ...]:
    """The checked shape, with a length for every row."""
    shape = checked_shape(lengths, rules.rows, rules.cols, rules.origin)
    return shape + (0,) * (rules.rows - len(shape))


def bites_to(rules: Chomp, lengths: Sequence[int], turn: int) -> list[str]:
    """Bites that leave these rows, with `turn` to move."""
    shape = whole_shape(rules, lengths)
    steps = enumerate(pairwise((rules.cols, *shape)), 1)
    bites = [Point(row, length + 1) for row, (above, length) in steps if length < above]
    if len(bites) % 2 != turn:
        # Any other bite takes the last cell, so a nibble there changes nothing but the turn.
        nibble = Point(rules.rows, rules.cols)
        if bites in ([], [nibble]):
            eaten = "one cell" if bites else "nothing"
            raise IllegalMove(f"With {eaten} eaten, {rules.seats[1 - turn]} must be to move.")
        bites.insert(0, nibble)
    return list(map(str, bites))

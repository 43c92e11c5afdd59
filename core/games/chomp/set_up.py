"""Turns the shape of a cookie into the bites that a match is given."""

import re
from collections.abc import Sequence
from itertools import pairwise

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


def whole_shape(rules: Chomp, lengths: Sequence[int]) -> tuple[int, ...]:
    """A length for every row, or a Refusal that says why no cookie has these."""
    if len(lengths) > rules.rows or max(lengths, default=0) > rules.cols:
        size = f"{counted(rules.rows, 'row')} of {counted(rules.cols, 'cell')}"
        raise IllegalMove(f"That is more than this cookie, which has {size}.")
    for row, (above, length) in enumerate(pairwise(lengths), 1 + rules.origin):
        if length > above:
            raise IllegalMove(
                f"Row {row} is longer than the row above it. A bite takes all that is below it."
            )
    if not any(lengths):
        raise IllegalMove("The poison must be left, or the game is over.")
    return (*lengths, *[0] * (rules.rows - len(lengths)))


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

"""Finds a smallest set of rows that no code fits together.

Sets of rows are tried from small to large. A code that fits one set usually fits more rows than
that, and so clears every subset of those at once. Sets of rows are bit masks, and a family of
such sets is one big integer with a bit for each mask.
"""

from collections.abc import Sequence

from core.games.mastermind.pegs import Row
from core.games.mastermind.reasoning.codeset import CodeSet
from core.games.mastermind.rules import GUESSES
from core.workers.thinking import Control


def smallest_conflict(
    codes: CodeSet, rows: Sequence[Row], control: Control, most: int = GUESSES[-1]
) -> tuple[int, ...]:
    """Row numbers, from 1. None of `codes` may fit all of `rows`.

    If it takes more than `most` rows, or the search is cancelled, all the rows are named.
    """
    allowed = [codes.allowed_by(row).blocks for row in rows]
    blocks = [block for block, tails in enumerate(codes.blocks) if tails]
    cleared = 0
    for family in _by_size(len(rows))[: most + 1]:
        while (untried := family & ~cleared) and not control.cancelled:
            suspects = (untried & -untried).bit_length() - 1  # The lowest bit.
            fitted = _fit_more(codes, allowed, blocks, suspects)
            if fitted is None:
                return tuple(row + 1 for row in range(len(rows)) if _has(suspects, row))
            cleared |= _subsets(fitted)
    return tuple(range(1, len(rows) + 1))


def _has(rows: int, row: int) -> bool:
    return bool((rows >> row) & 1)


def _fit_more(
    codes: CodeSet, allowed: list[tuple[int, ...]], blocks: list[int], suspects: int
) -> int | None:
    """The rows that one code fits, all the suspects among them; None if there is no such code."""
    required = [row for number, row in enumerate(allowed) if _has(suspects, number)]
    for place, block in enumerate(blocks):
        tails = codes.blocks[block]
        for row in required:
            if not (tails := tails & row[block]):
                break
        else:
            # A block that held one answer is likely to hold the next.
            blocks.insert(0, blocks.pop(place))
            fitted = 0
            for number, row in enumerate(allowed):
                if narrowed := tails & row[block]:
                    tails, fitted = narrowed, fitted | (1 << number)
            return fitted
    return None


def _by_size(rows: int) -> list[int]:
    """The family of the sets of no rows, of one row, of two..."""
    families = [1]
    for row in range(rows):
        pairs = zip([*families, 0], [0, *families], strict=True)
        families = [without | (smaller << (1 << row)) for without, smaller in pairs]
    return families


def _subsets(rows: int) -> int:
    family = 1
    for row in range(rows.bit_length()):
        if _has(rows, row):
            family |= family << (1 << row)
    return family

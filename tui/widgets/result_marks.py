"""Rows of marks that tell how puzzles and guesses went."""

from collections.abc import Sequence

from textual.content import Content

from tui.widgets.text import styled

_STYLES = {"●": "$success", "○": "$primary", "×": "$error", "·": "$text-muted"}
_MARKS = {True: "●", False: "×", None: "·"}
_MOST_MARKS = 10


def grid_line(marks: str) -> Content:
    """In the colors that it has when it is shared."""
    return Content().join(styled(mark, _STYLES.get(mark, "")) for mark in marks)


def result_marks(results: Sequence[bool | None]) -> Content:
    """A mark for each of the latest puzzles: solved, missed or still to come."""
    if list(results) == [None]:  # A dot by itself would look like a speck of dirt.
        return Content(" ")
    return grid_line(" ".join(_MARKS[each] for each in results[-_MOST_MARKS:]))

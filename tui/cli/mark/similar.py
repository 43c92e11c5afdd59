"""Tells the teacher which hand-ins are alike, and writes the page that shows their lines."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

from core.arena.files import write_text
from core.marking.folder import SIMILAR
from core.marking.likeness import ClassLikeness, Overlap, compare_class
from core.marking.scheme import Scheme
from core.marking.students import Student
from core.model.text import counted, listed
from tui.cli.mark.page import template
from tui.terminal.progress import say

_MOST_NAMED = 12
_MOST_SHOWN = 200


def with_similar(
    scheme: Scheme, students: Sequence[Student], starter: Sequence[Path], out: Path | None
) -> list[Student]:
    comparison = compare_class(students, scheme.programs.bots.languages, starter)
    for group in comparison.unchanged:
        say(
            f"{_named([students[at] for at in group])} handed in the same code, which much of the"
            " class has too. If it isn't your own starter, look at it."
        )
    if out:
        write_text(out / SIMILAR, _page(comparison, students))
    similar = defaultdict(list)
    for one, other, _ in comparison.overlaps:
        similar[one].append(students[other].label)
        similar[other].append(students[one].label)
    return [replace(each, similar=tuple(similar[at])) for at, each in enumerate(students)]


def tell_similar(students: Sequence[Student], out: Path | None) -> None:
    if not (alike := [each for each in students if each.similar]):
        return
    where = f"{out / SIMILAR} shows" if out else "With --out DIR, a page shows"
    say(f"The hand-ins of {_named(alike)} are each like another. {where} the lines, for you alone.")


def _named(students: Sequence[Student]) -> str:
    names = [each.label for each in students]
    if len(names) > _MOST_NAMED:
        names[_MOST_NAMED - 1 :] = [counted(len(names) - _MOST_NAMED + 1, "other")]
    return listed(names)


def _page(comparison: ClassLikeness, students: Sequence[Student]) -> str:
    """Ten copies of one program make 45 pairs, so lines are shown for each one's closest only."""
    closest: dict[int, Overlap] = {}
    for overlap in comparison.overlaps:
        closest.setdefault(overlap.one, overlap)
        closest.setdefault(overlap.other, overlap)
    shown = list(dict.fromkeys(closest.values()))[:_MOST_SHOWN]
    return template("similar.html").render(
        students=students,
        overlaps=comparison.overlaps,
        unchanged=[listed([students[at].label for at in group]) for group in comparison.unchanged],
        passages={overlap: comparison.passages(overlap) for overlap in shown},
        side_by_side=lambda one, other: zip_longest(one.lines, other.lines, fillvalue=("", "")),
    )

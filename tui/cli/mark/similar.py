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
    scheme: Scheme, students: Sequence[Student], assignment: Path | None, out: Path | None
) -> list[Student]:
    """The teacher may have changed the starter, which lies beside the assignment's file."""
    bots = scheme.programs.bots
    starter = [file for language in bots.languages for file in bots.starter(language)]
    starter += [assignment.with_name(file.name) for file in starter] if assignment else []
    comparison = compare_class(students, bots.languages, starter)
    if out:
        write_text(out / SIMILAR, _page(comparison, students))
    similar = defaultdict(list)
    for one, other, _ in comparison.overlaps:
        similar[one].append(students[other].label)
        similar[other].append(students[one].label)
    return [replace(each, similar=tuple(similar[at])) for at, each in enumerate(students)]


def tell_similar(students: Sequence[Student], out: Path | None) -> None:
    if not (names := [each.label for each in students if each.similar]):
        return
    if len(names) > _MOST_NAMED:
        names[_MOST_NAMED - 1 :] = [counted(len(names) - _MOST_NAMED + 1, "other")]
    where = f"{out / SIMILAR} shows" if out else "With --out DIR, a page shows"
    say(f"The hand-ins of {listed(names)} are each like another. {where} the lines, for you alone.")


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
        passages={overlap: comparison.passages(overlap) for overlap in shown},
        side_by_side=lambda one, other: zip_longest(one.lines, other.lines, fillvalue=("", "")),
    )

"""Tells a student how their bot did, and what to work on next."""

from collections.abc import Iterator

from core.marking.marks import StudentMark
from core.marking.scheme import Scheme
from core.model.text import prose


def print_verdict(scheme: Scheme, mark: StudentMark) -> None:
    results = _results(scheme, mark) if mark.loaded else ["Your bot can't play, so it gets 0."]
    print(prose("\n".join(["", *results, *mark.notes, "", *_next(scheme, mark), ""])))


def _results(scheme: Scheme, mark: StudentMark) -> Iterator[str]:
    for opponent, points in mark.against.items():
        yield f"  {points:g} of {scheme.games} points against {opponent}"


def _next(scheme: Scheme, mark: StudentMark) -> Iterator[str]:
    if mark.problem:
        yield f"Mend this first. {mark.problem}"

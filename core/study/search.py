"""Finds places in a study's tree, however large."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from core.model.packed import Numbers, PackedTree
from core.model.text import folded
from core.model.tree import Route
from core.study.study import Study

Search = Callable[[PackedTree], Numbers]
"""Gives places, in order."""


class SearchHit(NamedTuple):
    route: Route
    number: int
    of: int


def in_comments(text: str) -> Search:
    """A comment must have every word, in any letter case."""
    return partial(_commented, folded(text).split())


def _commented(words: list[str], tree: PackedTree) -> Numbers:
    comments = (entry.comment and folded(entry.comment) for entry in tree.entries)
    fits = [bool(comment) and all(word in comment for word in words) for comment in comments]
    return np.flatnonzero(tree.each(fits))


def next_hit(study: Study, search: Search) -> SearchHit | None:
    """The first after the place on the board, going round at the end."""
    tree = PackedTree.of(study.tree)
    places = search(tree)
    after = int(places.searchsorted(tree.place_of(study.route), "right"))
    for number in range(after, after + len(places)):
        route = tree.route_to(places[number % len(places)])
        # The comment of a label that is no move is shown with the position before it.
        if route != study.route or number == after + len(places) - 1:
            return SearchHit(route, number % len(places) + 1, len(places))
    return None

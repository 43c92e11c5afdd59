"""Optimal strategies, stored, and followed under any order of slots and names of colors.

To rebuild them all:

    python -m core.games.mastermind.engine.write_books
"""

import json
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import permutations
from pathlib import Path
from random import Random
from typing import TypeVar, cast

from core.games.mastermind.editions import edition_of
from core.games.mastermind.pegs import INITIALS, Code, Row
from core.games.mastermind.reasoning.strategy import Strategy, Tree
from core.games.mastermind.rules import Mastermind

Item = TypeVar("Item")

_FOLDER = Path(__file__).with_name("books")
BOOKS = {
    "Parlour": _FOLDER / "4x7.json",
    "Classic": _FOLDER / "4x6.json",
    "Eight colors": _FOLDER / "4x8.json",
    "Bulls and Cows": _FOLDER / "4x10-no-repeats.json",
}
"""By edition. No optimal strategy is known for Super Mastermind."""


def stored_strategy(rules: Mastermind) -> Strategy | None:
    edition = edition_of(rules)
    return _read(BOOKS[edition]) if edition in BOOKS else None


@cache
def _read(path: Path) -> Strategy:
    return cast(Strategy, json.loads(path.read_bytes()))


def book_guess(rules: Mastermind, rows: Sequence[Row], rng: Random | None = None) -> Code | None:
    """The best guess, if the rows have kept to the book. `rng` picks among its mirror images."""
    strategy = stored_strategy(rules)
    if strategy is None:
        return None
    for slots in _shuffled(permutations(range(rules.pegs)), rng):
        names: dict[int, int] = {}
        if tree := _follow(strategy["tree"], rows, slots, names):
            colors = range(rules.colors)
            unnamed = [color for color in colors if color not in names]
            spare = _shuffled((color for color in colors if color not in names.values()), rng)
            names.update(zip(unnamed, spare, strict=True))
            return Code(names[color] for color in _pegs(tree, slots))
    return None


def _follow(
    tree: Tree, rows: Sequence[Row], slots: tuple[int, ...], names: dict[int, int]
) -> Tree | None:
    """Where the rows lead, filling `names` with the player's color for each of the book's."""
    for guess, feedback in rows:
        for color, name in zip(_pegs(tree, slots), guess, strict=True):
            if names.setdefault(color, name) != name:
                return None
        if len(set(names.values())) < len(names) or str(feedback) not in tree["next"]:
            return None
        tree = tree["next"][str(feedback)]
    return tree


def _pegs(tree: Tree, slots: tuple[int, ...]) -> list[int]:
    return [INITIALS.index(tree["guess"][slot]) for slot in slots]


def _shuffled(items: Iterable[Item], rng: Random | None) -> list[Item]:
    return sorted(items, key=lambda _: rng.random() if rng else 0)

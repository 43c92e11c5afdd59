"""Strategies, as `parlour solve mastermind` prints them, and the books of stored optimal ones.

A book is followed under any order of slots and names of colors. To rebuild them all:

    python -m core.games.mastermind.engine.write_books
"""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import permutations
from pathlib import Path
from random import Random
from typing import NamedTuple, TypedDict, TypeVar, cast

from core.games.mastermind.pegs import INITIALS, Code, Row, score
from core.games.mastermind.rules import Mastermind, edition_of

MOST_CODES = 50_000
"""Up to this size the engine weighs every code as a guess, and can build a strategy."""
TURN_WORK = 3_000_000_000
"""The search's budget for one turn, which takes about half a second."""
Item = TypeVar("Item")

_FOLDER = Path(__file__).with_name("books")
BOOKS = {
    "Parlour": _FOLDER / "4x7.json",
    "Classic": _FOLDER / "4x6.json",
    "Eight colors": _FOLDER / "4x8.json",
    "Bulls and Cows": _FOLDER / "4x10-no-repeats.json",
}
"""By edition. No optimal strategy is known for Super Mastermind."""


class RatedGuess(NamedTuple):
    guess: Code
    total: float
    """Guesses from here on, summed over the space's secrets."""
    proved: bool
    estimated: bool = False
    """Whether the total is only an estimate, and not that of a strategy which was worked out."""


class Tree(TypedDict):
    guess: str
    next: dict[str, "Tree"]
    """By feedback, without the winning one."""


class Strategy(TypedDict):
    total: int
    """Guesses, summed over the secrets."""
    worst: int
    proved: bool
    """Whether no strategy has a lower total."""
    tree: Tree


def stored_strategy(rules: Mastermind) -> Strategy | None:
    edition = edition_of(rules)
    return _read(BOOKS[edition]) if edition in BOOKS else None


@cache
def _read(path: Path) -> Strategy:
    return cast(Strategy, json.loads(path.read_bytes()))


def book_guess(rules: Mastermind, rows: Sequence[Row], rng: Random | None = None) -> Code | None:
    """The best guess, if the rows have kept to the book. `rng` picks among its mirror images."""
    for tree, symmetry in _nodes_reached(rules, rows, rng):
        symmetry.name_the_rest(rules.colors, rng)
        return symmetry.guess_of(tree)
    return None


def best_by_book(rules: Mastermind, rows: Sequence[Row]) -> RatedGuess | None:
    guess = book_guess(rules, rows)
    return rated_by_book(rules, rows, guess) if guess else None


def rated_by_book(rules: Mastermind, rows: Sequence[Row], guess: Code) -> RatedGuess | None:
    """None unless `guess` keeps to the book, as the rows have."""
    for tree, symmetry in _nodes_reached(rules, rows):
        if symmetry.matches(tree, guess):
            symmetry.name_the_rest(rules.colors)
            return RatedGuess(guess, sum(_lengths(rules, tree, symmetry, rows)), proved=True)
    return None


@dataclass
class _Symmetry:
    """Maps the book onto a game: an order of its slots, and the player's names for its colors."""

    slots: tuple[int, ...]
    names: dict[int, int] = field(default_factory=dict)

    def matches(self, tree: Tree, guess: Code) -> bool:
        """Whether the book's guess is the player's, once its new colors have been named."""
        for color, name in zip(self._pegs(tree), guess, strict=True):
            if self.names.setdefault(color, name) != name:
                return False
        return len(set(self.names.values())) == len(self.names)

    def name_the_rest(self, colors: int, rng: Random | None = None) -> None:
        unnamed = [color for color in range(colors) if color not in self.names]
        spare = [color for color in range(colors) if color not in self.names.values()]
        self.names.update(zip(unnamed, _shuffled(spare, rng), strict=True))

    def guess_of(self, tree: Tree) -> Code:
        return Code(self.names[color] for color in self._pegs(tree))

    def _pegs(self, tree: Tree) -> list[int]:
        return [INITIALS.index(tree["guess"][slot]) for slot in self.slots]


def _nodes_reached(
    rules: Mastermind, rows: Sequence[Row], rng: Random | None = None
) -> Iterator[tuple[Tree, _Symmetry]]:
    """Where the rows lead in the book, under each order of slots that lets them."""
    if strategy := stored_strategy(rules):
        for symmetry in map(_Symmetry, _shuffled(permutations(range(rules.pegs)), rng)):
            if tree := _follow(strategy["tree"], rows, symmetry):
                yield tree, symmetry


def _follow(tree: Tree, rows: Sequence[Row], symmetry: _Symmetry) -> Tree | None:
    for guess, feedback in rows:
        if not symmetry.matches(tree, guess) or str(feedback) not in tree["next"]:
            return None
        tree = tree["next"][str(feedback)]
    return tree


def _lengths(
    rules: Mastermind, tree: Tree, symmetry: _Symmetry, rows: Sequence[Row]
) -> Iterator[int]:
    """How many more guesses the book takes, for each secret that fits the rows."""
    guess = symmetry.guess_of(tree)
    if all(score(guess, row.guess) == row.feedback for row in rows):
        yield 1
    for feedback, then in tree["next"].items():
        later = (*rows, Row(guess, rules.read_feedback(feedback)))
        yield from (1 + length for length in _lengths(rules, then, symmetry, later))


def _shuffled(items: Iterable[Item], rng: Random | None) -> list[Item]:
    return sorted(items, key=lambda _: rng.random() if rng else 0)

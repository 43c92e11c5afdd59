"""A game's stored puzzles for practice, each with a theme and a rating."""

import csv
import json
import math
import tomllib
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from random import Random
from typing import NamedTuple, Self, TypeVar

import msgspec
from msgspec import Struct

from core.coaching.task import Task
from core.model.game import BadOption
from core.model.text import folded, listed, quoted

RATINGS = range(400, 2601)
_FILE = "practice.tsv"
_COLUMNS = ("rating", "theme", "aim", "options", "moves", "solutions", "line")
_NEAR = 75
"""Puzzles this close to the rating asked for are all as likely to be picked."""
_FAR = 200
"""Beyond this many points, repeating a nearer puzzle, turned or recolored, is the better choice."""


@dataclass(frozen=True)
class Rated:
    task: Task
    theme: str
    rating: int

    @cached_property
    def id(self) -> int:
        """Made from the position, so that it survives a rebuilding of the collection."""
        return zlib.crc32(f"{self.task.options} {self.task.moves}".encode())


class StoredPuzzle(Struct, frozen=True):
    """A row of a collection's file, or a puzzle that waits in someone's progress."""

    rating: int
    theme: str
    aim: str
    options: dict[str, object]
    moves: str
    """Separated by spaces, as are `solutions` and `line`."""
    solutions: str
    line: str
    seed: int = 0
    due: int = 0
    """If it waits: it comes back once this many puzzles have been tried in all."""

    @classmethod
    def of(cls, puzzle: Rated, due: int = 0) -> Self:
        task = puzzle.task
        moves, solutions, line = map(" ".join, (task.moves, task.solutions, task.line))
        about = puzzle.rating, puzzle.theme, task.aim, dict(task.options)
        return cls(*about, moves, solutions, line, task.seed, due)

    @property
    def puzzle(self) -> Rated:
        moves, solutions, line = (tuple(s.split()) for s in (self.moves, self.solutions, self.line))
        task = Task(self.options, moves, self.aim, solutions, line, self.seed)
        return Rated(task, self.theme, self.rating)


class RatingScale(NamedTuple):
    """Turns the work that a plain solver needs into a rating."""

    least_work: float
    least_rating: int
    per_doubling: int

    def rating(self, work: float) -> int:
        rating = self.least_rating + self.per_doubling * math.log2(work / self.least_work)
        return min(max(10 * round(rating / 10), RATINGS[0]), RATINGS[-1])


class PuzzleTheme(Struct, frozen=True, forbid_unknown_fields=True):
    """An idea that puzzles share, as `themes.toml` has it."""

    title: str
    meaning: str
    lesson: str
    """The name of the lesson that teaches it."""
    basic: bool = False
    """Whether knowing the puzzle's rules is enough, so that it is set before that lesson."""


class Collection(tuple[Rated, ...]):
    __slots__ = ()

    @property
    def themes(self) -> list[str]:
        """The easiest first."""
        return list(dict.fromkeys(each.theme for each in self))

    def about(self, theme: str) -> Self:
        """Those of a theme that someone typed, or all if it is empty."""
        name = "-".join(folded(theme).replace("_", " ").split())
        if not name:
            return self
        if name not in self.themes:
            raise BadOption(f"The theme must be {listed(self.themes, 'or')}, not {quoted(theme)}.")
        return type(self)(each for each in self if each.theme == name)

    def around(self, rating: int, margin: int) -> Self:
        """Those nearest to `rating`, and those up to `margin` further away."""
        reach = min(abs(each.rating - rating) for each in self) + margin
        return type(self)(each for each in self if abs(each.rating - rating) <= reach)

    def pick(self, rating: int, seen: Sequence[int], rng: Random) -> Rated:
        """One near `rating`. When all those are `seen`, the ones seen longest ago come round."""
        fitting, turn = self.around(rating, _FAR), {id: turn for turn, id in enumerate(seen)}
        fresh = [each for each in fitting if each.id not in turn]
        oldest = sorted(fitting, key=lambda each: turn.get(each.id, 0))[: len(fitting) // 4 + 1]
        near = Collection(fresh or oldest).around(rating, _NEAR)
        # First a theme, so that a rare one gets its turn.
        return one_of(near.about(one_of(near.themes, rng)), rng)


Item = TypeVar("Item")


def one_of(items: Sequence[Item], rng: Random) -> Item:
    # Python promises that `random` never changes, and promises nothing of `choice`.
    return items[int(rng.random() * len(items))]


def shuffled(items: Iterable[Item], rng: Random) -> list[Item]:
    return sorted(items, key=lambda _: rng.random())


@cache
def read_collection(folder: Path) -> Collection:
    with (folder / _FILE).open(encoding="ascii", newline="") as file:
        table = csv.DictReader(file, dialect=_Tabs)
        rows = [row | {"options": json.loads(row["options"])} for row in table]
    stored = msgspec.convert(rows, list[StoredPuzzle], strict=False)
    return Collection(each.puzzle for each in stored)


@cache
def read_themes(folder: Path) -> dict[str, PuzzleTheme]:
    themes = tomllib.loads((folder / "themes.toml").read_text(encoding="utf-8"))
    return msgspec.convert(themes, dict[str, PuzzleTheme])


def write_collection(folder: Path, puzzles: Iterable[Rated]) -> None:
    with (folder / _FILE).open("w", encoding="ascii", newline="") as file:
        table = csv.DictWriter(file, _COLUMNS, extrasaction="ignore", dialect=_Tabs)
        table.writeheader()
        for each in sorted(puzzles, key=lambda each: each.rating):
            row = msgspec.structs.asdict(StoredPuzzle.of(each))
            table.writerow(row | {"options": json.dumps(each.task.options)})


class _Tabs(csv.excel_tab):
    lineterminator = "\n"
    quoting = csv.QUOTE_NONE
    quotechar = None

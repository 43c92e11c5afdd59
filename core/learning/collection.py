"""A game's stored puzzles for practice, each with a theme and a rating."""

import csv
import json
import math
import tomllib
import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from random import Random
from typing import Any, NamedTuple, Self, TypeVar

from core.coaching.task import Task
from core.model.game import BadOption
from core.model.text import folded, listed, quoted

RATINGS = range(400, 2601)
_FILE = "practice.tsv"
_COLUMNS = ("rating", "theme", "aim", "options", "moves", "solutions", "line")
_NEAR = 75
"""Puzzles this close to the rating asked for are all as likely to be picked."""
_FAR = 200
"""A repeat, in another disguise, is better than a new puzzle that is further off."""


@dataclass(frozen=True)
class Rated:
    task: Task
    theme: str
    rating: int

    @cached_property
    def id(self) -> int:
        """The same wherever it stands in the file."""
        return zlib.crc32(f"{self.task.options} {self.task.moves}".encode())

    @classmethod
    def read(cls, data: Mapping[str, Any]) -> Self:
        return cls(Task.read(data), data["theme"], int(data["rating"]))

    def written(self) -> dict[str, Any]:
        return {"rating": self.rating, "theme": self.theme, **self.task.written()}


class Scale(NamedTuple):
    """Turns the work that a plain solver needs into a rating."""

    least_work: float
    least_rating: int
    per_doubling: int

    def rating(self, work: float) -> int:
        rating = self.least_rating + self.per_doubling * math.log2(work / self.least_work)
        return min(max(10 * round(rating / 10), RATINGS[0]), RATINGS[-1])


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
        rows = list(csv.DictReader(file, dialect=_Tabs))
    return Collection(Rated.read(row | {"options": json.loads(row["options"])}) for row in rows)


@cache
def read_themes(folder: Path) -> dict[str, str]:
    """What each theme means, in a few words."""
    return tomllib.loads((folder / "themes.toml").read_text(encoding="utf-8"))


def write_collection(folder: Path, puzzles: Iterable[Rated]) -> None:
    with (folder / _FILE).open("w", encoding="ascii", newline="") as file:
        table = csv.DictWriter(file, _COLUMNS, extrasaction="ignore", dialect=_Tabs)
        table.writeheader()
        for each in sorted(puzzles, key=lambda each: each.rating):
            table.writerow(each.written() | {"options": json.dumps(each.task.options)})


class _Tabs(csv.excel_tab):
    lineterminator = "\n"
    quoting = csv.QUOTE_NONE
    quotechar = None

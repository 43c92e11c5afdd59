"""A game's lessons, and how far someone has come in them."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from string import Formatter

from msgspec import Struct, convert, field

from core.coaching.advice import Puzzle
from core.coaching.task import Task
from core.model.game import BadOption
from core.model.grid import Point, read_pair
from core.model.remark import BoardColumn, BoardRow, Mention, Notated, Remark, chained
from core.model.text import folded, listed, quoted
from core.storage.documents import Topic

_FILE = "lessons.toml"


class LessonStep(Struct, frozen=True, forbid_unknown_fields=True):
    """A few sentences and a move to make, as `lessons.toml` has them. Spaces separate moves."""

    goal: str
    text: str
    done: str
    """Said once it is solved, whichever solution was found."""
    aim: str
    options: dict[str, object] = {}
    moves: str = ""
    solutions: str = ""
    line: str = ""
    hint: str = ""
    marks: str = ""

    @property
    def task(self) -> Task:
        moves, solutions, line = (tuple(s.split()) for s in (self.moves, self.solutions, self.line))
        return Task(self.options, moves, self.aim, solutions, line)

    def retold(self, puzzle: Puzzle) -> Puzzle:
        """The task as its game has posed it, in the lesson's own words."""
        marks = tuple(Point(*pair) for pair in map(read_pair, self.marks.split()) if pair)
        return replace(
            puzzle,
            goal=self.goal,
            brief=_remark(self.text),
            explanation=_remark(self.done),
            hint=_remark(self.hint) or puzzle.hint,
            marks=marks or puzzle.marks,
        )


class Lesson(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    title: str
    steps: tuple[LessonStep, ...] = field(name="task")


@cache
def read_lessons(folder: Path) -> tuple[Lesson, ...]:
    lessons = tomllib.loads((folder / _FILE).read_text(encoding="utf-8"))["lesson"]
    for lesson in lessons:
        shared = lesson.pop("options", {})
        lesson["task"] = [{"options": shared} | task for task in lesson["task"]]
    return convert(lessons, tuple[Lesson, ...])


def lesson_named(lessons: Sequence[Lesson], typed: str) -> Lesson:
    """By its name or its number."""
    for number, lesson in enumerate(lessons, 1):
        if folded(typed) in (lesson.name, str(number)):
            return lesson
    names = listed((lesson.name for lesson in lessons), "or")
    raise BadOption(
        f"The lesson must be from 1 to {len(lessons)}, or {names}, not {quoted(typed)}."
    )


def _remark(text: str) -> Remark:
    """Braces hold what readers write in their own ways: {8,8}, {royg}, {row 8} or {column 6}."""
    pieces: list[Mention] = []
    for words, braced, _, _ in Formatter().parse(text):
        pieces.append(words)
        match (braced or "").split():
            case ["row", number]:
                pieces.append(BoardRow(int(number)))
            case ["column", number]:
                pieces.append(BoardColumn(int(number)))
            case [move]:
                pieces.append(Notated(move))
    return chained(pieces)


@dataclass
class LessonProgress:
    lessons: Sequence[Lesson]
    solved: dict[str, int]
    """For each lesson by name, how many of its steps. This is what the store keeps."""

    def is_done(self, lesson: Lesson) -> bool:
        return self.solved.get(lesson.name, 0) >= len(lesson.steps)

    def next_step(self, lesson: Lesson) -> int:
        """Where to go on from. A finished lesson starts over."""
        return 0 if self.is_done(lesson) else self.solved.get(lesson.name, 0)

    def record(self, lesson: Lesson, step: int) -> None:
        self.solved[lesson.name] = max(self.solved.get(lesson.name, 0), step + 1)

    @property
    def next_lesson(self) -> Lesson | None:
        return next((lesson for lesson in self.lessons if not self.is_done(lesson)), None)

    @property
    def summary(self) -> str:
        if (lesson := self.next_lesson) is None:
            return "all lessons done"
        return f"lesson {self.lessons.index(lesson) + 1} of {len(self.lessons)}"


def topic_of(game: str) -> Topic[dict[str, int]]:
    return Topic(f"lessons {game}", dict[str, int])

"""Someone's practice at one game: their puzzle rating, and which puzzle comes next."""

from collections.abc import Callable
from dataclasses import replace
from random import Random
from typing import NamedTuple

from msgspec import Struct

from core.coaching.task import Task
from core.learning.collection import RATINGS, Collection, Rated, StoredPuzzle
from core.learning.requests import PracticeRequest
from core.progress.elo import elo_after
from core.storage.documents import Topic

_FIRST_RATING = 800
_SEEDED_RATING = 1200
_PUZZLES_BEFORE_A_RETURN = 5
_MOST_WAITING = 50
_STREAK_START, _STREAK_STEP = 500, 40
"""A streak's first puzzle is near one rating for everyone, and each is harder than the last."""
_MOST_REMEMBERED = 600


class Exercise(NamedTuple):
    puzzle: Rated
    is_rated: bool = True
    """False for one that has come back, or is part of a streak: those aren't rated."""


class Score(NamedTuple):
    solved: int = 0
    tried: int = 0

    def counting(self, *, solved: bool) -> "Score":
        return Score(self.solved + solved, self.tried + 1)

    def __str__(self) -> str:
        return f"{self.solved} of {self.tried}"


class PracticeProgress(Struct):
    """What the store keeps."""

    rating: int = _FIRST_RATING
    rated: int = 0
    tried: int = 0
    solved: int = 0
    seen: list[int] = []
    waiting: list[StoredPuzzle] = []
    """Missed puzzles. They are kept whole, so that they outlast a change to the collection."""
    games_read: list[str] = []
    """The games whose blunders have been made into puzzles."""
    by_theme: dict[str, Score] = {}
    best_streak: int = 0

    def due(self, theme: str) -> Rated | None:
        due = (each for each in self.waiting if each.due <= self.tried)
        return next((each.puzzle for each in due if theme in ("", each.theme)), None)

    def bring_back(self, puzzle: Rated, after: int = _PUZZLES_BEFORE_A_RETURN) -> None:
        """No two come back in a row, so that new puzzles keep coming."""
        due, taken = self.tried + after, {each.due for each in self.waiting}
        while taken & {due - 1, due, due + 1}:
            due += 1
        self.waiting = [*self.waiting, StoredPuzzle.of(puzzle, due)][-_MOST_WAITING:]

    def record(self, exercise: Exercise, *, solved: bool) -> None:
        """A puzzle is solved if there was no wrong move and no hint."""
        puzzle = exercise.puzzle
        self.tried += 1
        score = self.by_theme.get(puzzle.theme, Score())
        self.by_theme[puzzle.theme] = score.counting(solved=solved)
        self.waiting = [each for each in self.waiting if each.puzzle != puzzle]
        if solved:
            self.solved += 1
        else:
            self.bring_back(puzzle)
        if exercise.is_rated:
            k_factor = 100 if self.rated < 10 else 40
            rating = elo_after(self.rating, puzzle.rating, 1 if solved else 0, k_factor)
            self.rating, self.rated = max(rating, RATINGS[0]), self.rated + 1


class Practice:
    """Chooses the puzzles of one session of practice."""

    def __init__(
        self,
        collection: Collection,
        disguise: Callable[[Task, Random], Task],
        progress: PracticeProgress,
        drill: PracticeRequest,
    ) -> None:
        self.progress = progress
        self._collection, self._disguise = collection.about(drill.theme), disguise
        self.drill = drill
        self._rng = Random(None if drill.seed is None else f"practice {drill.seed}")
        self._seeded = None if drill.seed is None else PracticeProgress(_SEEDED_RATING)
        self._given = 0

    @property
    def _own(self) -> PracticeProgress:
        """The progress that the choice goes by. With a seed, it is the same for everyone."""
        return self._seeded or self.progress

    def catch_up(self, stored: PracticeProgress) -> PracticeProgress:
        """Go on from the stored progress, if another window has added to it."""
        if stored.tried > self.progress.tried:
            stored.seen = list(dict.fromkeys(stored.seen + self.progress.seen))[-_MOST_REMEMBERED:]
            self.progress = stored
        return self.progress

    @property
    def left(self) -> int | None:
        """How many more puzzles were asked for, if there is a limit."""
        return self.drill.count and self.drill.count - self._given

    def next(self, in_a_row: int = 0) -> Exercise:
        """`in_a_row` is the length of the streak so far, if this is one."""
        if self.drill.streak:
            return Exercise(self.new_puzzle(in_a_row), is_rated=False)
        theme = self._collection[0].theme if self.drill.theme else ""
        if self.drill.rating is None and (again := self._own.due(theme)):
            self._given += 1
            return Exercise(again, is_rated=False)
        return Exercise(self.new_puzzle())

    def new_puzzle(self, in_a_row: int = 0) -> Rated:
        own, asked = self._own, self.drill.rating
        if self.drill.streak:
            asked = (_STREAK_START if asked is None else asked) + _STREAK_STEP * in_a_row
        stored = self._collection.pick(own.rating if asked is None else asked, own.seen, self._rng)
        own.seen = [*own.seen, stored.id][-_MOST_REMEMBERED:]
        self._given += 1
        return replace(stored, task=self._disguise(stored.task, self._rng))


def topic_of(game: str) -> Topic[PracticeProgress]:
    return Topic(f"practice {game}", PracticeProgress)

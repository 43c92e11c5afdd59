"""Someone's practice at one game: their puzzle rating, and which puzzle comes next."""

from collections.abc import Callable
from dataclasses import replace
from random import Random
from typing import NamedTuple

from msgspec import Struct

from core.coaching.task import Task
from core.learning.collection import RATINGS, Collection, Rated, StoredPuzzle
from core.learning.requests import Drill
from core.progress.elo import elo_after
from core.storage.documents import Topic

_FIRST_RATING = 800
_SEEDED_RATING = 1200
_PUZZLES_BEFORE_A_RETURN = 5
_MOST_WAITING = 50
_MOST_REMEMBERED = 600


class Exercise(NamedTuple):
    puzzle: Rated
    is_new: bool = True
    """Only a new one counts toward the rating."""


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
        self.waiting = [each for each in self.waiting if each.puzzle != puzzle]
        if solved:
            self.solved += 1
        else:
            self.bring_back(puzzle)
        if exercise.is_new:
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
        drill: Drill,
    ) -> None:
        self.progress = progress
        self._collection, self._disguise = collection.about(drill.theme), disguise
        self._drill = drill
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
    def is_over(self) -> bool:
        return self._given == self._drill.count

    def next(self) -> Exercise:
        theme = self._collection[0].theme if self._drill.theme else ""
        if self._drill.rating is None and (again := self._own.due(theme)):
            self._given += 1
            return Exercise(again, is_new=False)
        return Exercise(self.new_puzzle())

    def new_puzzle(self) -> Rated:
        own, asked = self._own, self._drill.rating
        stored = self._collection.pick(own.rating if asked is None else asked, own.seen, self._rng)
        own.seen = [*own.seen, stored.id][-_MOST_REMEMBERED:]
        self._given += 1
        return replace(stored, task=self._disguise(stored.task, self._rng))


def topic_of(game: str) -> Topic[PracticeProgress]:
    return Topic(f"practice {game}", PracticeProgress)

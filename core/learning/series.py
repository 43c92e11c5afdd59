"""The puzzles that come one after another: a day's one, a game's lessons, or endless practice."""

import asyncio
from contextlib import suppress
from dataclasses import replace

from core.coaching.stored_reviews import stored_review
from core.learning import attempt, blunders, lessons, practice
from core.learning.attempt import Attempt
from core.learning.collection import read_collection, read_themes
from core.learning.learner import Learner
from core.learning.lessons import Lesson, LessonProgress
from core.learning.practice import Exercise, Practice, PracticeProgress
from core.learning.requests import DaysPuzzle, Drill, Lessons, SeriesRequest
from core.learning.solving import Solving, posed
from core.model.game import BadRecord
from core.model.remark import Remark
from core.progress.daily_game import salt_for
from core.storage.database import StoreTrouble

_GAMES_SEARCHED = 20


class Series:
    solving: Solving
    """The puzzle in hand, from the first call of `advance` on."""
    teaches = False
    """Whether the answer is there for the asking, to be played. If not, asking is giving up."""

    def __init__(self, learner: Learner, game: str) -> None:
        self.learner, self.game = learner, game

    async def advance(self) -> None:
        raise NotImplementedError

    async def keep(self) -> None:
        """To be called whenever the attempt has changed."""
        raise NotImplementedError

    @property
    def heading(self) -> tuple[str, ...]:
        raise NotImplementedError

    @property
    def details(self) -> tuple[str, ...]:
        raise NotImplementedError

    @property
    def title(self) -> str:
        """In one line, for plain play."""
        return ", ".join(filter(None, (*self.heading, *self.details)))

    @property
    def follows(self) -> str:
        """What comes after this puzzle, in a word or two, if anything does."""
        return ""

    @property
    def story(self) -> Remark:
        return self.solving.story

    @property
    def afterword(self) -> str:
        """Once the puzzle is over: where that leaves the learner."""
        return self.shareable

    @property
    def shareable(self) -> str:
        return ""


class DailySeries(Series):
    def __init__(self, learner: Learner, request: DaysPuzzle) -> None:
        super().__init__(learner, request.game)
        self._date = request.date
        self._stored = Attempt()
        """The attempt as this window last read or wrote it."""

    async def advance(self) -> None:
        store, owner, engines = self.learner
        puzzle = await engines.puzzle(
            self.game, self._date, await store.soon(salt_for, store, owner)
        )
        self._stored = await self.learner.attempt(self.game, self._date)
        self.solving = Solving(engines, puzzle, replace(self._stored))

    async def keep(self) -> None:
        """It is one go, so this also brings in what other windows have tried, or ended."""
        store, topic = self.learner.store, attempt.topic_of(self.game, self._date)
        before, after = self._stored, replace(self.solving.attempt)
        with suppress(StoreTrouble):
            self._stored = await store.soon(
                store.update_note,
                self.learner.owner,
                topic,
                lambda stored: (stored or Attempt()).merged(before, after),
            )
            self.solving.adopt(replace(self._stored))

    @property
    def heading(self) -> tuple[str, ...]:
        return self.game.title(), "Daily puzzle"

    @property
    def details(self) -> tuple[str, ...]:
        return str(self._date), *self.solving.puzzle.match.rules.describe()[1:][::-1]

    @property
    def title(self) -> str:
        return f"{self.game.title()}, {self._date}"

    @property
    def shareable(self) -> str:
        return self.solving.attempt.shareable(self.game, self._date)


class LessonSeries(Series):
    """From one lesson on, to the end of the game's last."""

    teaches = True

    def __init__(self, learner: Learner, game: str, progress: LessonProgress, first: Lesson | None):
        super().__init__(learner, game)
        self._progress = progress
        first = first or progress.next_lesson or progress.lessons[0]
        steps = [(each, step) for each in progress.lessons for step in range(len(each.steps))]
        self._ahead = steps[steps.index((first, progress.next_step(first))) :]
        self._lesson, self._step = self._ahead[0]

    async def advance(self) -> None:
        lesson, number = self._ahead[0]
        step, engines = lesson.steps[number], self.learner.engines
        self.solving = Solving(engines, step.retold(await engines.pose(self.game, step.task)))
        self._lesson, self._step = self._ahead.pop(0)

    async def keep(self) -> None:
        if self.solving.attempt.solved:
            self._progress = await self.learner.lessons(self.game)  # Another window may be ahead.
            self._progress.record(self._lesson, self._step)
            await self.learner.keep(lessons.topic_of(self.game), self._progress.solved)

    @property
    def heading(self) -> tuple[str, ...]:
        return "Learn", self.game.title(), self._lesson.title

    @property
    def details(self) -> tuple[str, ...]:
        return (f"{self._step + 1} of {len(self._lesson.steps)}",)

    @property
    def follows(self) -> str:
        if not self._ahead:
            return ""
        return "next" if self._ahead[0][0] is self._lesson else "next lesson"

    @property
    def story(self) -> Remark:
        return self.solving.puzzle.explanation

    @property
    def afterword(self) -> str:
        if not self._ahead:
            return "That was the last lesson. Now play a game, or go on in Practice."
        coming = self._ahead[0][0]
        return "" if coming is self._lesson else f"Lesson done. Next: {coming.title}."


class PracticeSeries(Series):
    def __init__(self, learner: Learner, game: str, sitting: Practice) -> None:
        super().__init__(learner, game)
        self._sitting = sitting
        self._exercise: Exercise
        self._change: int | None = None
        """In the rating, once this puzzle has counted."""

    async def advance(self) -> None:
        exercise = self._sitting.next()
        puzzle = await posed(self.learner.engines, self.game, exercise.puzzle.task)
        self._exercise, self._change = exercise, None
        self.solving = Solving(self.learner.engines, puzzle)

    async def keep(self) -> None:
        """The first wrong move or hint settles it, so leaving is no way out of a miss."""
        tried = self.solving.attempt
        if self._change is None and tried != Attempt():
            self._change = 0
            progress = self._sitting.catch_up(await self.learner.practice(self.game))
            before = progress.rating
            progress.record(self._exercise, solved=tried.solved)
            self._change = progress.rating - before
            await self.learner.keep(practice.topic_of(self.game), progress)

    @property
    def heading(self) -> tuple[str, ...]:
        return "Practice", self.game.title()

    @property
    def details(self) -> tuple[str, ...]:
        again = "" if self._exercise.is_new or self.solving.asks_the_coach else "missed before"
        return again, f"your rating {self._sitting.progress.rating}"

    @property
    def follows(self) -> str:
        return "" if self._sitting.is_over else "next puzzle"

    @property
    def afterword(self) -> str:
        puzzle, rating = self._exercise.puzzle, self._sitting.progress.rating
        meaning = read_themes(self.learner.engines.games[self.game].teaching).get(puzzle.theme)
        told = (
            [f"Theme: {puzzle.theme} ({meaning}).", f"Its rating: {puzzle.rating}"]
            if meaning
            else []
        )
        if self._exercise.is_new:
            told.append(f"Your rating: {rating} ({self._change:+})")
        if self.solving.attempt != Attempt(tries=1, solved=True):
            told.append("This one will come back.")
        return "\n".join(told)


async def begin(learner: Learner, request: SeriesRequest) -> Series:
    """With its first puzzle in hand."""
    series: Series
    match request:
        case DaysPuzzle():
            series = DailySeries(learner, request)
        case Lessons(game, first):
            series = LessonSeries(learner, game, await learner.lessons(game), first)
        case Drill(game):
            series = PracticeSeries(learner, game, await sitting_for(learner, request))
    await series.advance()
    return series


async def sitting_for(learner: Learner, drill: Drill) -> Practice:
    spec, progress = learner.engines.games[drill.game], await learner.practice(drill.game)
    with suppress(StoreTrouble):
        await learner.store.soon(_take_blunders, learner, drill.game, progress)
    collection = await asyncio.to_thread(read_collection, spec.teaching)
    maker = await asyncio.to_thread(spec.puzzle_maker)
    return Practice(collection, maker.disguise, progress, drill)


def _take_blunders(learner: Learner, game: str, progress: PracticeProgress) -> None:
    """From the latest games that have been reviewed. It blocks."""
    latest = learner.store.entries(learner.owner, game=game, limit=_GAMES_SEARCHED)
    read = [each.id for each in latest if each.id in progress.games_read]
    for stored in latest:
        if stored.seat is None or stored.id in read:
            continue
        with suppress(BadRecord):
            review = stored_review(learner.store, learner.owner, stored.open()[0])
            if review.verdicts:
                for puzzle in blunders.blunders_in(review, stored.seat):
                    progress.bring_back(puzzle, after=1)
                read.append(stored.id)
    progress.games_read = read

"""The puzzles that come one after another: a day's one, a game's lessons, or practice."""

import asyncio
from contextlib import suppress
from dataclasses import replace

from core.coaching.stored_reviews import stored_review
from core.learning import attempt, blunders, lessons, practice
from core.learning.attempt import Attempt
from core.learning.collection import read_collection, read_themes
from core.learning.familiar import familiar
from core.learning.learner import Learner
from core.learning.lessons import Lesson, LessonProgress
from core.learning.practice import Exercise, Practice, PracticeProgress, Score
from core.learning.requests import DaysPuzzle, Lessons, PracticeRequest, SeriesRequest
from core.learning.solving import Solving, posed
from core.learning.summary import PracticeSummary
from core.model.game import BadRecord
from core.model.remark import Remark
from core.progress.daily_game import salt_for
from core.storage.database import StoreTrouble

_SET_SIZE = 10
_GOOD_RUN = 8
_GAMES_SEARCHED = 20
_STREAK_HEADLINES = {0: "The first puzzle got away.", 1: "You solved one puzzle."}


class Series:
    solving: Solving
    """The puzzle in hand, from the first call of `advance` on."""
    teaches = False
    """Whether the answer is there for the asking, to be played. If not, asking is giving up."""
    preface = ""
    """What counts as a miss, for those who solve line by line and are asked nothing twice."""
    occasion: tuple[str, str] | None = None
    """A title and a few words, if the puzzle in hand has completed something worth celebrating."""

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
    def price_of_a_hint(self) -> str:
        """What to warn of before giving one, if it would cost anything."""
        return ""

    @property
    def results(self) -> list[bool | None]:
        """Whether each puzzle of a set or a streak was solved. Those still to come are None."""
        return []

    @property
    def setback(self) -> str:
        """What a miss has cost, while the puzzle is still there to be finished."""
        return ""

    @property
    def has_summary(self) -> bool:
        """Whether a set or a streak ends with the puzzle in hand."""
        return False

    async def summary(self) -> PracticeSummary:
        raise NotImplementedError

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
        self.occasion = None

    async def keep(self) -> None:
        if self.solving.attempt.solved:
            self._progress = await self.learner.lessons(self.game)  # Another window may be ahead.
            was_unfinished = self._progress.next_lesson is not None
            self._progress.record(self._lesson, self._step)
            if was_unfinished and self._progress.next_lesson is None:
                count, self._ahead = len(self._progress.lessons), []
                words = f"You have taken all {count} lessons of {self.game.title()}."
                self.occasion = "Course complete", words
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
        if self.occasion:
            return "Practice now sets every theme."
        if not self._ahead:
            return "That was the last lesson. Now play a game, or go on in Practice."
        coming = self._ahead[0][0]
        return "" if coming is self._lesson else f"Lesson done. Next: {coming.title}."


class PracticeSeries(Series):
    """Puzzles in sets, each of which ends with a summary."""

    preface = "A wrong move or a hint counts as a miss."
    _again = "another set"

    def __init__(self, learner: Learner, game: str, sitting: Practice) -> None:
        super().__init__(learner, game)
        self._sitting = sitting
        self._themes = read_themes(learner.engines.games[game].teaching)
        self._exercise: Exercise
        self._change: int | None = None
        """In the rating, once this puzzle has counted."""
        self._start_over()

    def _start_over(self) -> None:
        self._done: list[tuple[str, bool]] = []
        """The theme of each puzzle that has counted, and whether it was solved."""
        self._size = min(_SET_SIZE, self._sitting.left or _SET_SIZE)
        self._gained = 0
        self._best_before = self._sitting.progress.best_streak

    async def advance(self) -> None:
        if self.has_summary:
            self._start_over()
        exercise = self._sitting.next(len(self._done))
        puzzle = await posed(self.learner.engines, self.game, exercise.puzzle.task)
        self._exercise, self._change = exercise, None
        self.solving = Solving(self.learner.engines, puzzle)

    async def keep(self) -> None:
        """The first wrong move or hint settles it, so leaving is no way out of a miss."""
        tried = self.solving.attempt
        if self._change is None and tried != Attempt():
            self._change = 0
            self._done.append((self._exercise.puzzle.theme, tried.solved))
            progress = self._sitting.catch_up(await self.learner.practice(self.game))
            before = progress.rating
            progress.record(self._exercise, solved=tried.solved)
            if self._sitting.drill.streak:
                progress.best_streak = max(progress.best_streak, self._solved)
            self._change = progress.rating - before
            self._gained += self._change
            await self.learner.keep(practice.topic_of(self.game), progress)

    @property
    def _solved(self) -> int:
        return sum(solved for _, solved in self._done)

    @property
    def _is_missed(self) -> bool:
        """Whether the puzzle in hand has counted as a miss."""
        return self._change is not None and not self._done[-1][1]

    @property
    def heading(self) -> tuple[str, ...]:
        return "Practice", self.game.title()

    @property
    def details(self) -> tuple[str, ...]:
        number = len(self._done) + (self._change is None)
        again = "" if self._exercise.is_rated or self.solving.asks_the_coach else "missed before"
        rating = self._sitting.progress.rating
        return f"puzzle {number} of {self._size}", again, f"your rating {rating}"

    @property
    def follows(self) -> str:
        if self._sitting.left == 0:
            return ""
        return self._again if self.has_summary else "next puzzle"

    @property
    def price_of_a_hint(self) -> str:
        if self._change is not None:
            return ""
        lowers = ", and lowers your rating" if self._exercise.is_rated else ""
        return f"A hint counts as a miss{lowers}."

    @property
    def results(self) -> list[bool | None]:
        return [*(solved for _, solved in self._done), *[None] * (self._size - len(self._done))]

    @property
    def afterword(self) -> str:
        puzzle, told = self._exercise.puzzle, []
        if theme := self._themes.get(puzzle.theme):
            told += [f"Theme: {theme.title} ({theme.meaning}).", f"Its rating: {puzzle.rating}"]
        if self._exercise.is_rated:
            told.append(f"Your rating: {self._sitting.progress.rating} ({self._change:+})")
        if self._is_missed:
            told.append(self.setback or "This one will come back.")
        return "\n".join(told)

    @property
    def has_summary(self) -> bool:
        return len(self._done) == self._size

    async def summary(self) -> PracticeSummary:
        by_theme: dict[str, Score] = {}
        for name, solved in self._done:
            title = self._themes[name].title if name in self._themes else "Your own games"
            by_theme[title] = by_theme.get(title, Score()).counting(solved=solved)
        headline, standing, occasion = self._verdict()
        results = [solved for _, solved in self._done]
        return PracticeSummary(
            headline, results, standing, by_theme, occasion, *await self._advice()
        )

    def _verdict(self) -> tuple[str, str, str]:
        """A summary's headline, standing and occasion."""
        return (
            f"You solved {self._solved} of {len(self._done)}.",
            f"Your puzzle rating is {self._sitting.progress.rating} ({self._gained:+}).",
            "A perfect set" if self._solved == _SET_SIZE else "",
        )

    async def _advice(self) -> tuple[str, Lesson | None]:
        """After a good run, a lesson that opens a new theme. Or else one for what was missed."""
        course = await self.learner.lessons(self.game)
        if self._solved >= _GOOD_RUN and not self._sitting.drill.asks_for_more:
            met = (await familiar(self.learner, self.game, self._sitting.progress)).themes
            opening = {theme.lesson for name, theme in self._themes.items() if name not in met}
            for lesson in course.lessons:
                if lesson.name in opening:
                    return f'Ready for more? The lesson "{lesson.title}" opens a new theme.', lesson
        missed = [name for name, solved in self._done if not solved and name in self._themes]
        if not missed:
            return "", None
        theme = self._themes[max(missed, key=missed.count)]
        lesson = lessons.lesson_named(course.lessons, theme.lesson)
        return f'The lesson "{lesson.title}" teaches what you missed.', lesson


class StreakSeries(PracticeSeries):
    """Puzzles that grow harder, up to the first miss. They aren't rated."""

    preface = "A wrong move or a hint ends the streak."
    _again = "another streak"

    @property
    def heading(self) -> tuple[str, ...]:
        return "Practice", self.game.title(), "Streak"

    @property
    def details(self) -> tuple[str, ...]:
        return f"{self._solved} in a row", f"best {self._sitting.progress.best_streak}"

    @property
    def price_of_a_hint(self) -> str:
        return "A hint ends the streak." if self._change is None else ""

    @property
    def results(self) -> list[bool | None]:
        return [*(solved for _, solved in self._done), *([None] if self._change is None else [])]

    @property
    def setback(self) -> str:
        return f"The streak ends at {self._solved}." if self._is_missed else ""

    @property
    def has_summary(self) -> bool:
        return self._solved < len(self._done) or self._sitting.left == 0

    def _verdict(self) -> tuple[str, str, str]:
        return (
            _STREAK_HEADLINES.get(self._solved, f"You solved {self._solved} in a row."),
            f"Your best streak is {self._sitting.progress.best_streak}.",
            "A new best streak" if self._solved > self._best_before else "",
        )


async def begin(learner: Learner, request: SeriesRequest) -> Series:
    """With its first puzzle in hand."""
    series: Series
    match request:
        case DaysPuzzle():
            series = DailySeries(learner, request)
        case Lessons(game, first):
            series = LessonSeries(learner, game, await learner.lessons(game), first)
        case PracticeRequest(game):
            kind = StreakSeries if request.streak else PracticeSeries
            series = kind(learner, game, await sitting_for(learner, request))
    await series.advance()
    return series


async def sitting_for(learner: Learner, drill: PracticeRequest) -> Practice:
    spec, progress = learner.engines.games[drill.game], await learner.practice(drill.game)
    with suppress(StoreTrouble):
        await learner.store.soon(_take_blunders, learner, drill.game, progress)
    if drill.asks_for_more:
        collection = await asyncio.to_thread(read_collection, spec.teaching)
    else:
        collection = await familiar(learner, drill.game, progress)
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

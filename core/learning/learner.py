"""What one person has learned so far, as their store has it."""

import asyncio
import datetime
from contextlib import suppress
from typing import NamedTuple

from core.engines import Engines
from core.learning import attempt, lessons, practice
from core.learning.attempt import Attempt
from core.learning.lessons import LessonProgress
from core.learning.practice import PracticeProgress
from core.storage.database import StoreTrouble
from core.storage.documents import Topic, Value
from core.storage.store import Store


class Learner(NamedTuple):
    """They can go on learning when the store fails."""

    store: Store
    owner: str
    engines: Engines

    async def note(self, topic: Topic[Value]) -> Value | None:
        with suppress(StoreTrouble):
            return await self.store.soon(self.store.read_note, self.owner, topic)
        return None

    async def keep(self, topic: Topic[Value], value: Value) -> None:
        with suppress(StoreTrouble):
            await self.store.soon(self.store.write_note, self.owner, topic, value)

    async def lessons(self, game: str) -> LessonProgress:
        known = await asyncio.to_thread(lessons.read_lessons, self.engines.games[game].teaching)
        return LessonProgress(known, await self.note(lessons.topic_of(game)) or {})

    async def practice(self, game: str) -> PracticeProgress:
        return await self.note(practice.topic_of(game)) or PracticeProgress()

    async def attempt(self, game: str, date: datetime.date) -> Attempt:
        return await self.note(attempt.topic_of(game, date)) or Attempt()

    async def streak(self, today: datetime.date) -> int:
        """The longest that is running, of any game that is set daily."""
        dailies = [spec.daily_game() for spec in self.engines.games.values() if spec.daily_game]
        with suppress(StoreTrouble):
            streaks = [
                await self.store.soon(each.streak, self.store, self.owner, today)
                for each in dailies
            ]
            return max(streaks, default=0)
        return 0

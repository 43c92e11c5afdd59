"""Runs a marking: loads each bot, plays the games that the ledger lacks, and asks the coach."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TypeVar

from core.arena.panel import Duty, Panel
from core.arena.referee import Referee
from core.coaching.review import Review
from core.marking.coaching import lesson_game, reviewed
from core.marking.ledger import Fault, Game, Ledger
from core.marking.marks import Mark, Played, marks_for
from core.marking.scheme import Bout, Contestant, Scheme
from core.marking.students import Student
from core.model.game import Refusal
from core.workers.thinking import Progress

Result = TypeVar("Result")
Lesson = tuple[Played, Review]


class Marker:
    def __init__(
        self, scheme: Scheme, ledger: Ledger, panel: Panel, report: Callable[[Progress], None]
    ) -> None:
        self._scheme = scheme
        self._ledger = ledger
        self._panel = panel
        self._report = report
        self.kept = self.played = 0
        """The games that were found in the ledger, and those that were added to it."""

    def mark(self, students: Sequence[Student]) -> list[Mark]:
        scheme = self._scheme
        bots = [scheme.contestant(student) for student in students if student.bot]
        own = {bot: scheme.own_bouts(bot) for bot in bots}
        games = self._from_ledger(chain(*own.values()))
        # One that has played all its games has loaded, and needn't be compiled again.
        untried = [bot for bot in bots if any(bout.file not in games for bout in own[bot])]
        failures = self._failures(untried)
        loaded = [bot for bot in bots if bot.label not in failures]
        shared = list(scheme.shared_bouts(loaded))
        games |= self._from_ledger(shared)
        bouts = [*(bout for bot in loaded for bout in own[bot]), *shared]
        self.kept = len(games)
        duties = [partial(self._play, bout) for bout in bouts if bout.file not in games]
        for game in self._each("Playing", duties):
            games[game.bout.file] = game
            self.played += 1
        return marks_for(scheme, students, failures, (games[bout.file] for bout in bouts))

    def coach(self, marks: Sequence[Mark]) -> Iterator[tuple[Mark, Lesson | None]]:
        return self._each("Coaching", [partial(self._lesson, mark) for mark in marks])

    def _from_ledger(self, bouts: Iterable[Bout]) -> dict[Path, Game]:
        return {bout.file: game for bout in bouts if (game := self._ledger.game(bout))}

    def _failures(self, bots: Sequence[Contestant]) -> dict[str, Fault]:
        """An opponent that can't start would hand out points, so it stops the run."""
        opponents = self._scheme.opponents
        tries = self._each("Loading", [partial(self._load, each) for each in (*opponents, *bots)])
        failures = {}
        for player, fault in tries:
            if fault and player in opponents:
                raise Refusal(f"The opponent {player.label} can't play: {fault.detail}.")
            if fault:
                failures[player.label] = fault
        return failures

    async def _load(self, player: Contestant, referee: Referee) -> tuple[Contestant, Fault | None]:
        lost = await referee.failure_to_start(self._scheme.loading(player))
        return player, Fault.of(lost) if lost else None

    async def _play(self, bout: Bout, referee: Referee) -> Game:
        return self._ledger.keep(bout, await referee.play(bout.pairing))

    async def _lesson(self, mark: Mark, referee: Referee) -> tuple[Mark, Lesson | None]:
        if self._scheme.spec.coach is None or (played := lesson_game(self._scheme, mark)) is None:
            return mark, None
        return mark, (played, await reviewed(self._scheme, self._ledger, played, referee))

    def _each(self, title: str, duties: Sequence[Duty[Result]]) -> Iterator[Result]:
        self._report(Progress(title, 0))
        for done, result in enumerate(self._panel.each(duties), 1):
            self._report(Progress(f"{title}: {done:,} of {len(duties):,}", done / len(duties)))
            yield result

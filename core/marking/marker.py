"""Runs a marking: loads each bot, plays and asks what is missing, and consults the coach."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from random import Random
from typing import TypeVar

import msgspec

from core.arena.entrants import Entrant
from core.arena.files import write_text
from core.arena.pairing import Answer, Fault, Pairing
from core.arena.referee import Referee, RefereePool
from core.arena.rota import (
    NOT_ASKED,
    NOT_REACHED,
    Done,
    Rota,
    Stop,
    not_asked,
    round_of,
    spread,
    walkover,
)
from core.arena.schedule import Schedule
from core.coaching.advice import Grade
from core.coaching.review import Review
from core.coaching.stored_reviews import StoredReview, restore
from core.marking.answers import AnswerSheets
from core.marking.marks import OwnAnswer, OwnGame, StudentMark, marks_for
from core.marking.scheme import Scheme
from core.marking.students import Student
from core.model.game import Refusal
from core.model.match import Match
from core.workers.pool import EngineFailure
from core.workers.thinking import Progress

LEAST_MOVES, MOST_MOVES = 8, 40
MOST_UNPROVED = 6
"""At most this many moves get a full search. A proved win or loss costs little to judge."""

Step = TypeVar("Step")
Reviewed = tuple[OwnGame, Review]


class Marker:
    def __init__(
        self, scheme: Scheme, games: Path, referees: RefereePool, report: Callable[[Progress], None]
    ) -> None:
        self._scheme = scheme
        self._games = games
        self._schedule, self._sheets = Schedule(games), AnswerSheets(games)
        self._referees = referees
        self._report = report
        self.kept = self.played = 0
        """The games that were found in the folder, and those that were added to it."""
        self.asked = 0
        """The answers that were added."""

    def mark(self, students: Sequence[Student]) -> list[StudentMark]:
        scheme, schedule, sheets = self._scheme, self._schedule, self._sheets
        self._report(Progress("Drawing positions", 0))
        own = {each.entrant: list(scheme.own_games(each)) for each in students if each.bot}
        questions = {each.entrant: scheme.own_questions(each) for each in students if each.bot}
        for bot in own:
            schedule.resume(own[bot])
            sheets.resume(questions[bot])
        work = {bot: spread(own[bot], list(questions[bot])) for bot in own}
        rota = Rota(work, {**schedule.games, **sheets.answers}, scheme.allowance)
        # One that has nothing left to do has loaded, and needn't be compiled again.
        failures = self._failures(list(filter(rota.has_work_for, own)))
        loaded = [bot for bot in own if bot.label not in failures]
        self.kept = len(schedule.games)
        self._take_turns(rota, loaded)

        stops = {bot: rota.stop_of(bot) for bot in loaded}
        dropped = {bot for bot in loaded if stops[bot].for_lateness}
        left_out = {bot.label: self._cut(bot, work[bot], stops[bot]) for bot in loaded}
        players = [each for each in students if each.label in left_out]
        shared = list(scheme.shared_games(players))
        self._play_shared(shared, dropped)

        pairings = chain(*(own[bot] for bot in loaded), shared)
        games = (schedule.games[it] for it in pairings if it in schedule.games)
        answers = {
            bot.label: [
                OwnAnswer(*asked, sheets.answers[pairing])
                for pairing, asked in questions[bot].items()
                if pairing in sheets.answers
            ]
            for bot in loaded
        }
        marks = marks_for(scheme, students, failures, games, answers)
        return [replace(each, left_out=left_out.get(each.student.label, 0)) for each in marks]

    def coach(self, marks: Sequence[StudentMark]) -> Iterator[tuple[StudentMark, Reviewed | None]]:
        reviews = self._referees.each(partial(self._review, mark) for mark in marks)
        return self._shown("Coaching", reviews, len(marks))

    def _take_turns(self, rota: Rota, bots: Sequence[Entrant]) -> None:
        async def do(pairing: Pairing, referee: Referee) -> Done:
            if pairing.is_question:
                return await self._sheets.ask(pairing, referee)
            return await self._schedule.play_one(pairing, referee)

        self._report(Progress("Playing", 0))
        answers_kept = len(self._sheets.answers)
        for done, (left, fraction) in enumerate(rota.run(bots, do, self._referees), 1):
            self._report(Progress(f"Playing: {done:,} of {done + left:,}", fraction))
        self.played = len(self._schedule.games) - self.kept
        self.asked = len(self._sheets.answers) - answers_kept

    def _cut(self, bot: Entrant, pairings: Sequence[Pairing], stop: Stop) -> int:
        """What comes after the stop is lost, or else left out. Returns how many are left out.

        A round begins with what is easiest, so a bot that is marked on part of one would gain by
        being slow. Only whole rounds of games count, and it can't miss an opponent or a theme.
        """
        games, answers, rest = self._schedule.games, self._sheets.answers, pairings[stop.after :]
        if stop.for_lateness:
            why, lost, left_out = NOT_ASKED, set(rest), set()
        else:
            why = NOT_REACHED
            lost = {it for it in rest if it.number <= (1 if it.is_question else 2)}
            unfinished = {round_of(it) for it in rest if not it.is_question} - {0}
            partial_rounds = (it for it in pairings if round_of(it) in unfinished)
            left_out = {*rest, *(it for it in partial_rounds if not it.is_question)} - lost
        for pairing in left_out:
            (answers if pairing.is_question else games).pop(pairing, None)
        for pairing in lost:
            if pairing.is_question:
                answers[pairing] = Answer(None, not_asked(bot, why))
            else:
                games[pairing] = walkover(pairing, [bot], why)
        return len(left_out)

    def _play_shared(self, pairings: Sequence[Pairing], dropped: set[Entrant]) -> None:
        schedule = self._schedule
        wanted = [each for each in pairings if dropped.isdisjoint(each.entrants)]
        missing = schedule.resume(wanted)
        self.kept += len(wanted) - len(missing)
        Random(0).shuffle(missing)  # So that the pace so far is the pace of the rest.
        for _ in self._shown("Playing", schedule.play(missing, self._referees), len(missing)):
            self.played += 1
        schedule.games |= {each: walkover(each, dropped) for each in {*pairings} - {*wanted}}

    def _failures(self, bots: Sequence[Entrant]) -> dict[str, Fault]:
        """By label. An opponent that can't start would hand out points, so it stops the run."""
        players, failures = [*self._scheme.against, *bots], {}
        tries = self._referees.each(partial(self._load, each) for each in players)
        for player, fault in self._shown("Loading", tries, len(players)):
            if fault and player not in bots:
                raise Refusal(f"The opponent {player.label} can't play: {fault.detail}.")
            if fault:
                failures[player.label] = fault
        return failures

    async def _load(self, player: Entrant, referee: Referee) -> tuple[Entrant, Fault | None]:
        scheme, start = self._scheme, Match.start(self._scheme.rules)
        alone = Pairing(
            (player,), start, scheme.seconds, megabytes=scheme.megabytes, repeatable=True
        )
        return player, await referee.failure_to_start(alone)

    async def _review(
        self, mark: StudentMark, referee: Referee
    ) -> tuple[StudentMark, Reviewed | None]:
        """The review is kept in the game's file, and so goes when the game is played again."""
        scheme = self._scheme
        if scheme.spec.coach is None or (played := _most_instructive(scheme, mark)) is None:
            return mark, None
        path, review = self._games / played.game.pairing.file, Review(played.game.match())
        record = json.loads(path.read_bytes())
        if restore(review, record["marking"].get("review")).verdicts:
            return mark, (played, review)
        for index, before, move, hindsight in review.questions():
            review.verdicts[index] = None
            with suppress(Refusal, EngineFailure):  # The marks stand without a comment.
                job = partial(scheme.spec.judge, before, move, hindsight=hindsight)
                review.verdicts[index] = await referee.consult(job)
            if not scheme.is_solo and _has_enough(review, played.seat):
                break
        record["marking"]["review"] = msgspec.to_builtins(StoredReview(review.verdicts))
        write_text(path, json.dumps(record) + "\n")
        return mark, (played, review)

    def _shown(self, title: str, steps: Iterable[Step], total: int) -> Iterator[Step]:
        self._report(Progress(title, 0))
        for done, step in enumerate(steps, 1):
            self._report(Progress(f"{title}: {done:,} of {total:,}", done / total))
            yield step


def _most_instructive(scheme: Scheme, mark: StudentMark) -> OwnGame | None:
    """The first loss, which is to the earliest opponent, or the code that took longest."""
    if scheme.is_solo:
        tried = (each for each in mark.played if each.game.moves)
        return max(tried, key=lambda each: (not each.fault, len(each.game.moves)), default=None)
    moved = (
        each for each in mark.played if len(each.game.moves) > each.game.pairing.start.given + 1
    )
    lost = (each for each in moved if not each.points)
    return min(lost, key=lambda each: each.fault is not None, default=None)


def _has_enough(review: Review, seat: int) -> bool:
    """The coach goes back from the end, to the move that lost and a slip to learn from."""
    if sum(each.proof is None for each in review.judged().values()) >= MOST_UNPROVED:
        return True
    own = review.judged(seat).values()
    has_blunder = any(each.verdict is Grade.BLUNDER for each in own)
    has_lesson = has_blunder and any(each.is_slip and each.findable for each in own)
    return len(review.verdicts) >= (LEAST_MOVES if has_lesson else MOST_MOVES)

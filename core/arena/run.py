"""Runs a plan's games as independent jobs on an executor."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue

from core.arena.folder import ArenaFolder
from core.arena.plan import Fixture, GameResult
from core.arena.referee import PlayedGame, Referee
from core.arena.scoreboard import Scoreboard
from core.workers.waiting import as_finished

_LINES_BEFORE_FORFEIT = 10


def run(
    scores: Scoreboard,
    jobs: int,
    folder: ArenaFolder | None,
    report: Callable[[GameResult, str], None],
) -> None:
    """Play what `scores` lacks. `report` gets each result, with the story of a forfeit.

    The players are processes, so a job is only a thread that waits for them.
    """
    fixtures = [each for each in scores.plan.fixtures() if each.number not in scores.results]
    if not fixtures or scores.verdict:
        return
    referees = [Referee(scores.plan) for _ in range(min(jobs, len(fixtures)))]
    idle: SimpleQueue[Referee] = SimpleQueue()
    for referee in referees:
        idle.put(referee)

    def play(fixture: Fixture) -> tuple[GameResult, str] | None:
        referee = idle.get()
        try:
            game = referee.play(fixture)
        finally:
            idle.put(referee)
        if game is None:
            return None
        if folder:
            folder.keep(fixture, game.record, _log(game))
        return _result(fixture, game), _story(game)

    executor = ThreadPoolExecutor(len(referees), "arena")
    submitted = []
    try:
        submitted = [executor.submit(play, fixture) for fixture in fixtures]
        for job in as_finished(submitted):
            if played := job.result():
                scores.add(played[0])
                report(*played)
            if scores.verdict:
                break
    finally:
        executor.shutdown(wait=False, cancel_futures=True)
        for referee in referees:
            referee.stop()
        executor.shutdown()
        for referee in referees:
            referee.close()
        # A game that ended while we were stopping is in the folder, so it must count too.
        ended = (job.result() for job in submitted if not (job.cancelled() or job.exception()))
        for result, _ in filter(None, ended):
            if result.fixture.number not in scores.results:
                scores.add(result)


def _result(fixture: Fixture, game: PlayedGame) -> GameResult:
    match = game.record.match
    assert match.outcome
    outcome = match.outcome
    return GameResult(fixture, outcome.winner, outcome.reason, outcome.detail, match.moves)


def _log(game: PlayedGame) -> list[str]:
    match = game.record.match
    lines = [f"{match.rules.seats[seat]}: {line}" for seat, line in game.printed]
    return [*lines, f"{match.ruling.detail}.", game.evidence] if match.ruling else lines


def _story(game: PlayedGame) -> str:
    if (ruling := game.record.match.ruling) is None:
        return ""
    last = [line for seat, line in game.printed if seat != ruling.winner][-_LINES_BEFORE_FORFEIT:]
    printed = ["It last printed:", *(f"  {line}" for line in last)] if last else []
    return "\n".join([f"{ruling.detail}.", *printed, game.evidence]).rstrip()

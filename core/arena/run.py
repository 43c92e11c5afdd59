"""Plays the games of an arena's plan."""

from collections.abc import Callable
from functools import partial

from core.arena.folder import ArenaFolder
from core.arena.panel import Panel
from core.arena.plan import Fixture, GameResult, Pairing
from core.arena.referee import PlayedGame, Referee
from core.arena.scoreboard import Scores
from core.bots.retry import try_command
from core.model.players import Computer
from core.workers.waiting import as_finished

_LINES_BEFORE_FORFEIT = 10

Stories = dict[int, str]
"""By seat: what a program that has forfeited did, for its author."""


def run(
    scores: Scores,
    jobs: int,
    folder: ArenaFolder | None,
    report: Callable[[GameResult, Stories], None],
) -> None:
    """Play what `scores` lacks. `report` gets each result."""
    plan = scores.plan
    fixtures = [each for each in plan.fixtures() if each.number not in scores.results]
    if not fixtures or scores.verdict:
        return

    async def play(fixture: Fixture, referee: Referee) -> tuple[GameResult, Stories]:
        pairing = plan.pairing(fixture)
        game = await referee.play(pairing)
        if folder:
            folder.keep(fixture, game.record, _log(pairing, game))
        return _result(fixture, game), {seat: _story(pairing, game, seat) for seat in game.forfeits}

    panel, submitted = Panel(plan.spec, min(jobs, len(fixtures))), []
    try:
        submitted = [panel.submit(partial(play, fixture)) for fixture in fixtures]
        for job in as_finished(submitted):
            result, stories = job.result()
            scores.add(result)
            report(result, stories)
            if scores.verdict:
                break
    finally:
        panel.close()
        # A game that ended while we were stopping is in the folder, so it must count too.
        ended = (job.result() for job in submitted if not (job.cancelled() or job.exception()))
        for result, _ in ended:
            if result.fixture.number not in scores.results:
                scores.add(result)


def _result(fixture: Fixture, game: PlayedGame) -> GameResult:
    match = game.record.match
    assert match.outcome
    outcome, moves = match.outcome, match.moves[match.setup_length :]
    return GameResult(fixture, outcome.winner, outcome.reason, outcome.detail, moves)


def _log(pairing: Pairing, game: PlayedGame) -> list[str]:
    lines = [f"{pairing.start.rules.seats[seat]}: {line}" for seat, line in game.printed]
    for seat, lost in game.forfeits.items():
        lines += [f"{lost.detail}.", *_evidence(pairing, game, seat)]
    return lines


def _story(pairing: Pairing, game: PlayedGame, seat: int) -> str:
    last = game.last_printed(seat, _LINES_BEFORE_FORFEIT)
    printed = ["It last printed:", *(f"  {line}" for line in last)] if last else []
    return "\n".join([f"{game.forfeits[seat].detail}.", *printed, *_evidence(pairing, game, seat)])


def _evidence(pairing: Pairing, game: PlayedGame, seat: int) -> list[str]:
    lost, player = game.forfeits[seat], pairing.entrants[seat].player
    if isinstance(player, Computer):
        return [lost.evidence]
    command = try_command(player, game.record.match, lost.reason, lost.detail, pairing.seconds)
    return [lost.evidence, f"To repeat it: {command}"]

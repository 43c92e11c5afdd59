"""A tournament in words, for the screens and for plain play."""

import math
import time

from core.club.tournaments.desk import Tournaments
from core.club.tournaments.placings import placings
from core.club.tournaments.tournament import (
    Decided,
    OpenTo,
    PairingSystem,
    Tournament,
    TournamentState,
)
from core.model.text import counted, listed

SYSTEMS = {PairingSystem.SWISS: "Swiss", PairingSystem.ROUND_ROBIN: "round robin"}
_MOST_NAMED = 3


def points(value: float, *, unicode: bool = True) -> str:
    """As in 2½, or else 2.5."""
    whole = int(value)
    return f"{whole or ''}½" if unicode and value != whole else f"{value:g}"


def stage(tournament: Tournament) -> str:
    if tournament.state is TournamentState.PLAYING:
        return f"round {len(tournament.rounds)} of {tournament.round_count}"
    return "open" if tournament.state is TournamentState.OPEN else "over"


def terms(desk: Tournaments, tournament: Tournament) -> list[str]:
    """The most telling first."""
    rules, clock, rated = desk.terms_of(tournament)
    details = (
        tournament.game.title(),
        str(clock or "no clock"),
        SYSTEMS[tournament.system],
        "" if tournament.open_to is OpenTo.BOTH else f"for {tournament.open_to}",
        *rules.describe(),
        "both sides" if tournament.both_sides else "",
        "rated" if rated else "casual",
    )
    return list(filter(None, details))


def winners(tournament: Tournament) -> str:
    best = [each for each in placings(tournament) if each.rank == 1 and each.points]
    names = [each.competitor.name for each in best]
    if len(names) > _MOST_NAMED:
        return f"{len(names)} players share first place."
    if len(names) > 1:
        return f"{listed(names)} share first place."
    return f"{names[0]} wins." if names else "Nobody scored."


def what_next(desk: Tournaments, tournament: Tournament, *, counting: bool = True) -> str:
    """What everyone is waiting for. Words that are seldom redrawn go without `counting` down."""
    number = len(tournament.rounds)
    if tournament.state is TournamentState.FINISHED:
        return f"It is over, after {counted(number, 'round')}."
    if tournament.state is TournamentState.OPEN:
        return "Waiting for the start."
    if pending := len(tournament.pending):
        is_last = number >= tournament.round_count
        after = "the final result" if is_last else f"round {number + 1}"
        return f"Waiting for {counted(pending, 'game')}, then {after}."
    seconds = math.ceil((desk.next_round_at(tournament) or 0) - time.monotonic())
    if seconds > 0 and counting:
        return f"Round {number + 1} starts in {seconds} s."
    return f"Round {number} is over."


def own_state(desk: Tournaments, tournament: Tournament, owner: str, joining: str) -> str:
    """Where one person stands in it. `joining` is what they would do to join, as in "Enter"."""
    competitor = tournament.competitor(owner)
    if tournament.state is TournamentState.FINISHED:
        mine = [each for each in placings(tournament) if each.competitor is competitor]
        field = len(tournament.competitors)
        return f"You are number {mine[0].rank} of {field}." if mine else ""
    if competitor is None:
        return f"{joining} to join." if can_join(tournament) else ""
    if competitor.withdrawn:
        return f"You are withdrawn. {joining} to come back."
    if tournament.state is TournamentState.OPEN:
        return "You are in, and will be taken to each game."
    encounter = next((each for each in tournament.rounds[-1] if owner in each.owners), None)
    if encounter is None:
        is_last = len(tournament.rounds) >= tournament.round_count
        return "You have no game in this round." if is_last else "You play from the next round."
    if encounter.decided is Decided.BYE:
        return "You have a bye, worth a point."
    if encounter.decided is None:
        if desk.room_of(encounter):
            return "Your game is on."
        return "Your game waits for one in another tournament."
    if encounter.result is None:
        return "Your game was annulled."
    won = encounter.result == (owner == encounter.first)
    return "You drew." if encounter.result == 0.5 else "You won." if won else "You lost."


def can_join(tournament: Tournament) -> bool:
    """Whether a person who has never been in it could."""
    takes_latecomers = tournament.system is PairingSystem.SWISS
    is_in_time = tournament.state is TournamentState.OPEN or (
        takes_latecomers and len(tournament.rounds) < tournament.round_count
    )
    return is_in_time and tournament.open_to is not OpenTo.BOTS

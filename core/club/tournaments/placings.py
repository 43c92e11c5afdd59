"""A tournament's standings, worked out from its results."""

from typing import NamedTuple

from core.club.tournaments.tournament import Competitor, PairingSystem, Tournament


class Placing(NamedTuple):
    rank: int
    """Those whom no tie-break parts share one."""
    competitor: Competitor
    points: float
    buchholz: float
    """The sum of the opponents' points."""
    sonneborn_berger: float
    """The same, with each opponent's points multiplied by the score against them."""


def points_of(tournament: Tournament) -> dict[str, float]:
    points = {each.owner: 0.0 for each in tournament.competitors}
    for each in tournament.encounters():
        if each.result is not None:
            points[each.first] += each.result
            if each.second:
                points[each.second] += 1 - each.result
    return points


def placings(tournament: Tournament) -> list[Placing]:
    """Best first. A bye adds nothing to a tie-break."""
    points = points_of(tournament)
    buchholz, berger = dict.fromkeys(points, 0.0), dict.fromkeys(points, 0.0)
    for each in tournament.encounters():
        if each.second and each.result is not None:
            sides = (
                (each.first, each.second, each.result),
                (each.second, each.first, 1 - each.result),
            )
            for owner, rival, score in sides:
                buchholz[owner] += points[rival]
                berger[owner] += score * points[rival]
    is_swiss = tournament.system is PairingSystem.SWISS
    merit = {owner: (points[owner], is_swiss * buchholz[owner], berger[owner]) for owner in points}
    best_first = sorted(tournament.competitors, key=lambda each: merit[each.owner], reverse=True)
    ranks: dict[tuple[float, float, float], int] = {}
    table = []
    for place, competitor in enumerate(best_first, 1):
        owner = competitor.owner
        rank = ranks.setdefault(merit[owner], place)
        table.append(Placing(rank, competitor, points[owner], buchholz[owner], berger[owner]))
    return table

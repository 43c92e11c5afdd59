"""Who meets whom in a tournament's next round."""

from collections.abc import Iterator, Sequence
from random import Random

from core.club.tournaments.placings import points_of
from core.club.tournaments.tournament import Decided, Encounter, PairingSystem, Tournament
from core.model.record import new_id

_Pair = tuple[int, int]
"""Two places in the order by points, the higher first. The place after the last is the bye."""
_Costs = dict[_Pair, int]

_PAIRS_WEIGHED = 128 * 128
"""In a larger field, opponents are first sought only nearby: the matching holds up every thread."""
_LARGEST_PLANNED_FIELD = 10
"""Up to this size, a pairing is passed over if it would leave a later round with none."""
# Each fault outweighs any number of the ones below it.
_LOPSIDED, _HIGH_BYE, _SCORE_GAP, _SAME_SIDE = 10**16, 10**13, 10**5, 10


def next_round(tournament: Tournament) -> tuple[Encounter, ...]:
    """Empty if there is none to play. It may be slow, so keep it off the event loop."""
    is_swiss = tournament.system is PairingSystem.SWISS
    if len(tournament.rounds) >= tournament.round_count or (
        is_swiss and len(tournament.active) < 2
    ):
        return ()
    active = {each.owner for each in tournament.active}
    return tuple(
        Encounter(first, second, new_id()) if second else Encounter(first, None, "", 1, Decided.BYE)
        for first, second in (_swiss if is_swiss else _round_robin)(tournament)
        if second or first in active
    )


def _round_robin(tournament: Tournament) -> list[tuple[str, str | None]]:
    """By Berger's tables, in which everyone's sides alternate as nearly as they can."""
    owners = [each.owner for each in tournament.competitors]
    Random(tournament.made_at).shuffle(owners)
    pivot = None if len(owners) % 2 else owners.pop()
    size, number = len(owners), len(tournament.rounds)
    middle = number * (size + 1) // 2
    pairs: list[tuple[str, str | None]] = [
        (owners[(middle + step) % size], owners[(middle - step) % size])
        for step in range(1, (size + 1) // 2)
    ]
    spare = owners[middle % size]
    return [*pairs, (pivot, spare) if pivot and number % 2 else (spare, pivot)]


def _swiss(tournament: Tournament) -> list[tuple[str, str | None]]:
    field = _SwissField(tournament)
    size = len(field.owners) + len(field.owners) % 2
    pairs = _cheapest(size, field.costs(_PAIRS_WEIGHED // size)) or _cheapest(
        size, field.costs(size)
    )
    if size <= _LARGEST_PLANNED_FIELD:
        rounds_after = tournament.round_count - len(tournament.rounds) - 1
        pairs = _farsighted(pairs, field.costs(size), rounds_after)
    return [field.seated(pair) for pair in sorted(pairs, key=lambda p: (field.is_bye(p), p))]


class _SwissField:
    """Those who are to be paired, in order of points, and by lot among equals."""

    def __init__(self, tournament: Tournament) -> None:
        points = points_of(tournament)
        self.owners = [each.owner for each in tournament.active]
        Random(tournament.made_at + len(tournament.rounds)).shuffle(self.owners)
        self.owners.sort(key=points.__getitem__, reverse=True)
        self._halves = [round(2 * points[owner]) for owner in self.owners]
        self._met: dict[str, set[str | None]] = {owner: set() for owner in points}
        sides: dict[str, list[int]] = {owner: [] for owner in points}
        for each in tournament.encounters():
            self._met[each.first].add(each.second)
            if each.second:
                self._met[each.second].add(each.first)
                if each.decided in (Decided.PLAYED, Decided.CORRECTED):
                    sides[each.first].append(1)
                    sides[each.second].append(-1)
        self._claims = [0 if tournament.both_sides else _claim(sides[o]) for o in self.owners]

    def is_bye(self, pair: _Pair) -> bool:
        return pair[1] == len(self.owners)

    def costs(self, reach: int) -> _Costs:
        """Of each pair that is allowed: no two meet twice, and nobody has two byes."""
        owners, costs = self.owners, {}
        for high, owner in enumerate(owners):
            met = self._met[owner]
            for low in range(high + 1, min(high + reach + 1, len(owners))):
                if owners[low] not in met:
                    costs[high, low] = self._cost(high, low)
            if len(owners) % 2 and None not in met:
                # Someone who has only just come would rather play.
                costs[high, len(owners)] = _HIGH_BYE * self._halves[high] + (not met)
        return costs

    def seated(self, pair: _Pair) -> tuple[str, str | None]:
        high, low = pair
        if self.is_bye(pair):
            return self.owners[high], None
        if self._claims[low] > self._claims[high]:
            high, low = low, high
        return self.owners[high], self.owners[low]

    def _cost(self, high: int, low: int) -> int:
        one, other = self._claims[high], self._claims[low]
        denied = min(abs(one), abs(other)) if one * other > 0 else 0
        sides = _LOPSIDED if denied > 2 else _SAME_SIDE * denied
        return sides + _SCORE_GAP * (self._halves[high] - self._halves[low]) ** 2


def _claim(sides: Sequence[int]) -> int:
    """How strong a player's claim to move first is, or if negative, to move second.

    It is 1 just to alternate, and 2 to even out the sides. Above that, to deny it would mean the
    same side three times running, or three times more than the other.
    """
    if not sides:
        return 0
    lead = sum(sides)
    if abs(lead) >= 2:
        return -2 * lead
    if len(sides) >= 2 and sides[-1] == sides[-2]:
        return -3 * sides[-1]
    return -2 * lead or -sides[-1]


def _cheapest(size: int, costs: _Costs) -> list[_Pair]:
    """The perfect matching of least cost. It is empty if there is none."""
    import rustworkx

    graph: rustworkx.PyGraph[int, int] = rustworkx.PyGraph()
    graph.add_nodes_from(range(size))
    ceiling = max(costs.values(), default=0) + 1
    graph.add_edges_from([(high, low, ceiling - cost) for (high, low), cost in costs.items()])
    matching = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    return [(min(pair), max(pair)) for pair in matching] if 2 * len(matching) == size else []


def _farsighted(cheapest: list[_Pair], costs: _Costs, rounds_after: int) -> list[_Pair]:
    """Six players, say, can be paired for three rounds in a way that leaves no fourth."""
    places, allowed = tuple(range(2 * len(cheapest))), frozenset(costs)

    def lasts(left: frozenset[_Pair], rounds: int) -> bool:
        return not rounds or any(
            lasts(left.difference(each), rounds - 1) for each in _matchings(places, left)
        )

    fewest_rivals = min((sum(place in pair for pair in allowed) for place in places), default=1)
    rounds = min(rounds_after, fewest_rivals - 1)
    if lasts(allowed.difference(cheapest), rounds):
        return cheapest
    by_cost = sorted(
        _matchings(places, allowed), key=lambda each: sum(map(costs.__getitem__, each))
    )
    return next((each for each in by_cost if lasts(allowed.difference(each), rounds)), cheapest)


def _matchings(places: tuple[int, ...], allowed: frozenset[_Pair]) -> Iterator[list[_Pair]]:
    if not places:
        yield []
    for other in places[1:]:
        if (pair := (places[0], other)) in allowed:
            rest = tuple(each for each in places if each not in pair)
            yield from ([pair, *more] for more in _matchings(rest, allowed))

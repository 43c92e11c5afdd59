from collections import Counter
from itertools import combinations
from random import Random

import numpy as np
import pytest
from msgspec import structs

from core.club.tournaments.pairing import next_round
from core.club.tournaments.placings import placings, points_of
from core.club.tournaments.tournament import (
    Competitor,
    Decided,
    Encounter,
    PairingSystem,
    Tournament,
)

SWISS, ROUND_ROBIN = PairingSystem
BERGER_TABLE_FOR_8 = """
    1-8 2-7 3-6 4-5
    8-5 6-4 7-3 1-2
    2-8 3-1 4-7 5-6
    8-6 7-5 1-4 2-3
    3-8 4-2 5-1 6-7
    8-7 1-6 2-5 3-4
    4-8 5-3 6-2 7-1
"""


def field(size, system=SWISS, rounds=None, seed=0):
    players = tuple(Competitor(f"p{n}", f"P{n}", f"#{n}") for n in range(size))
    return Tournament(
        "cup", "", "omok", {}, None, system, rounds_asked=rounds, made_at=seed, competitors=players
    )


def with_round(tournament, encounters, rng):
    played = tuple(
        each.settled(rng.choice([1, 1, 0.5, 0, 0]), Decided.PLAYED) if each.second else each
        for each in encounters
    )
    return structs.replace(tournament, rounds=(*tournament.rounds, played))


def played_out(tournament):
    rng = Random(tournament.made_at)
    while encounters := next_round(tournament):
        tournament = with_round(tournament, encounters, rng)
    return tournament


def sides_of(tournament, owner):
    games = (each for each in tournament.encounters() if each.second and owner in each.owners)
    return "".join("12"[each.owners.index(owner)] for each in games)


def is_lopsided(sides):
    return abs(sides.count("1") - sides.count("2")) > 2 or sides[-3:] in ("111", "222")


def assert_nobody_meets_twice_or_has_two_byes(tournament):
    meetings = Counter(frozenset(each.owners) for each in tournament.encounters())
    assert set(meetings.values()) == {1}


def test_a_round_robin_follows_the_published_berger_table():
    rounds = played_out(field(8, ROUND_ROBIN)).rounds
    (two, seven), (three, six), (four, five), (one, eight) = (each.owners for each in rounds[0])
    number = {
        owner: n for n, owner in enumerate((one, two, three, four, five, six, seven, eight), 1)
    }
    ours = [{f"{number[each.first]}-{number[each.second]}" for each in row} for row in rounds]
    assert ours == [set(line.split()) for line in BERGER_TABLE_FOR_8.strip().splitlines()]


@pytest.mark.parametrize("size", [2, 3, 4, 5, 9, 31, 32])
def test_in_a_round_robin_all_play_all_with_even_sides(size):
    cup = played_out(field(size, ROUND_ROBIN))
    assert_nobody_meets_twice_or_has_two_byes(cup)
    for each in cup.competitors:
        sides = sides_of(cup, each.owner)
        assert len(sides) == size - 1
        assert abs(sides.count("1") - sides.count("2")) == (size - 1) % 2


def every_pairing(owners):
    if not owners:
        yield []
    for other in owners[1:]:
        for rest in every_pairing([each for each in owners[1:] if each != other]):
            yield [(owners[0], other), *rest]


def faults(tournament, pairs):
    """In order of weight: lopsided sides, the points of the bye, and the gaps between scores."""
    points, games = points_of(tournament), [pair for pair in pairs if None not in pair]
    sides = {owner: sides_of(tournament, owner) for owner in points}

    def spoils(first, second):
        return is_lopsided(sides[first] + "1") or is_lopsided(sides[second] + "2")

    return (
        sum(spoils(one, other) and spoils(other, one) for one, other in games),
        sum(points[one] for one, other in pairs if other is None),
        sum((points[one] - points[other]) ** 2 for one, other in games),
    )


@pytest.mark.parametrize("seed", range(12))
def test_a_swiss_round_is_the_best_of_all_that_are_possible(seed):
    size, rng = 7 + seed % 4, Random(seed)
    cup = field(size, rounds=4, seed=seed)
    while encounters := next_round(cup):
        met = {frozenset((each.first, each.second)) for each in cup.encounters()}
        owners = [each.owner for each in cup.competitors] + [None] * (size % 2)
        allowed = [p for p in every_pairing(owners) if met.isdisjoint(map(frozenset, p))]
        ours = [(each.first, each.second) for each in encounters]
        assert faults(cup, ours) == min(faults(cup, pairs) for pairs in allowed)
        cup = with_round(cup, encounters, rng)
    assert len(cup.rounds) == 4


@pytest.mark.parametrize("size", range(2, 11))
def test_a_small_swiss_that_asks_for_too_many_rounds_goes_on_until_all_have_met(size):
    for seed in range(4):
        cup = played_out(field(size, rounds=20, seed=seed))
        assert_nobody_meets_twice_or_has_two_byes(cup)
        assert sum(bool(each.second) for each in cup.encounters()) == size * (size - 1) // 2


@pytest.mark.parametrize(("size", "rounds"), [(13, 5), (64, 7), (151, 9)])
def test_a_swiss_keeps_its_rules_as_players_come_and_go(size, rounds):
    rng, cup = Random(size), field(size, rounds=rounds)
    assert cup.usual_rounds == rounds
    while encounters := next_round(cup):
        paired = [owner for each in encounters for owner in each.owners]
        assert sorted(paired) == sorted(each.owner for each in cup.active)
        cup = with_round(cup, encounters, rng)
        assert not any(is_lopsided(sides_of(cup, owner)) for owner in paired)
        cup = cup.without(rng.choice(paired))
        for late in range(rng.randrange(3)):
            cup = cup.with_competitor(Competitor(f"late {len(cup.rounds)} {late}", "Late", "#"))
    assert len(cup.rounds) == rounds
    assert_nobody_meets_twice_or_has_two_byes(cup)


@pytest.mark.parametrize("system", PairingSystem)
def test_the_standings_are_those_of_the_crosstable_as_a_matrix(system):
    for seed in range(10):
        cup = played_out(field(9, system, seed=seed))
        scores, met, byes = np.zeros((9, 9)), np.zeros((9, 9)), np.zeros(9)
        for each in cup.encounters():
            one, *others = (int(owner[1:]) for owner in each.owners)
            byes[one] += not others
            for other in others:
                scores[one, other], scores[other, one] = each.result, 1 - each.result
                met[one, other] = met[other, one] = 1
        points = scores.sum(axis=1) + byes
        rows = list(zip(points, met @ points, scores @ points, strict=True))
        merits = [row if system is SWISS else row[::2] for row in rows]
        for rank, who, *figures in placings(cup):
            number = int(who.owner[1:])
            assert tuple(figures) == rows[number]
            assert rank == 1 + sum(merit > merits[number] for merit in merits)


def test_players_whom_nothing_parts_share_a_rank():
    cup = field(3, ROUND_ROBIN)
    owners = [each.owner for each in cup.competitors]
    draws = [(Encounter(*pair, "", 0.5, Decided.PLAYED),) for pair in combinations(owners, 2)]
    assert [each.rank for each in placings(structs.replace(cup, rounds=draws))] == [1, 1, 1]

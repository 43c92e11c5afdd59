"""Hands the search its guesses, likeliest first, without those that can't beat the best so far.

Guesses are shortlisted a few tiers of reach at a time, since the lower tiers are seldom needed.
"""

from core.games.mastermind.engine.bounds import (
    LEAST_USEFUL_REACH,
    bound_by_partition,
    count_partition,
    scan,
)
from core.games.mastermind.engine.scoring import Integers
from core.games.mastermind.engine.state import NONE, UNLIMITED, Search, Secrets
from core.games.mastermind.engine.symmetry import comes_first, note_living_colors
from core.workers.jit import helper, is_stopped

_FIELD_BITS = 20
_FIELD_MASK = (1 << _FIELD_BITS) - 1
_TRIED_IN_ORDER = 32
"""After so many guesses the best has nearly always been found, and order no longer pays."""
_SECRETS_PER_TIER = 24
_LISTING_WORK = 4


@helper
def _pack(estimate: int, bound: int, guess: int) -> int:
    """A shortlisted guess is one integer, which sorts by estimate, then bound, then number."""
    return (estimate << (2 * _FIELD_BITS)) | (bound << _FIELD_BITS) | guess


@helper
def _unpack(packed: int) -> tuple[int, int, int]:
    return packed >> (2 * _FIELD_BITS), (packed >> _FIELD_BITS) & _FIELD_MASK, packed & _FIELD_MASK


@helper
def start_guessing(search: Search, depth: int, secrets: Secrets) -> None:
    scan(search, depth, secrets)
    note_living_colors(search, depth, secrets)
    ply = search.plies[depth]
    ply.tier, ply.last_estimate = ply.best_reach, NONE
    ply.listed = ply.place = ply.tried = 0


@helper
def next_guess(search: Search, depth: int, secrets: Secrets, limit: int) -> tuple[int, int]:
    """A guess and its bound, which is below `limit`. NONE if there are no more, or if stopped."""
    run, ply = search.run[0], search.plies[depth]
    while ply.place < ply.listed or _list_next_tiers(search, depth, secrets, limit):
        if ply.place < _TRIED_IN_ORDER:
            _bring_forward(search.shortlist[depth, ply.place : ply.listed])
        estimate, bound, guess = _unpack(search.shortlist[depth, ply.place])
        ply.place += 1
        if bound >= limit:
            continue
        if ply.tried == run.width:
            run.narrowed = True
            break
        if run.width != UNLIMITED and estimate == ply.last_estimate:
            # Most likely the same split again, which a narrow search can't afford.
            run.narrowed = True
            continue
        ply.tried, ply.last_estimate = ply.tried + 1, estimate
        return guess, bound
    return NONE, limit


@helper
def _list_next_tiers(search: Search, depth: int, secrets: Secrets, limit: int) -> bool:
    run, ply, reach = search.run[0], search.plies[depth], search.reach[depth]
    needed = max(LEAST_USEFUL_REACH, 3 * len(secrets) - limit + 1)
    ply.listed = ply.place = 0
    while ply.tier >= needed and not ply.listed:
        high, low = ply.tier, max(needed, ply.tier - len(secrets) // _SECRETS_PER_TIER)
        for guess in range(len(reach)):
            if low <= reach[guess] <= high and not is_stopped(search.stop):
                _consider(search, depth, secrets, guess, limit)
        ply.tier = low - 1
        run.work += _LISTING_WORK * len(reach)
    return bool(ply.listed)


@helper
def _consider(search: Search, depth: int, secrets: Secrets, guess: int, limit: int) -> None:
    run, ply = search.run[0], search.plies[depth]
    if run.symmetric and not comes_first(search, depth, search.guesses[guess]):
        return
    count_partition(search, secrets, guess)
    bound = bound_by_partition(run, len(secrets), ply.branching)
    if bound < limit:
        estimate = 0
        for answer in range(run.win):
            estimate += search.estimates[run.sizes[answer]]
        search.shortlist[depth, ply.listed] = _pack(estimate, bound, guess)
        ply.listed += 1


@helper
def _bring_forward(shortlist: Integers) -> None:
    best = 0
    for place in range(len(shortlist)):
        if shortlist[place] < shortlist[best]:
            best = place
    shortlist[0], shortlist[best] = shortlist[best], shortlist[0]

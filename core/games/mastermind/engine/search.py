"""Branch and bound for the fewest guesses, summed over all the secrets.

A guess partitions the secrets. Its cost starts as a lower bound from the parts' sizes, rises as
each part is scanned, and rises again as each is solved; the guess is dropped as soon as it reaches
the best so far. With a limited width only the likeliest guesses are tried, and the same search
looks ahead where it can't prove.
"""

from numba import int64

from core.games.mastermind.engine.bounds import bound_by_size, count_partition, probe
from core.games.mastermind.engine.ordering import next_guess, start_guessing
from core.games.mastermind.engine.state import MAX_DEPTH, NONE, SEARCH, Search, Secrets
from core.games.mastermind.engine.symmetry import keep_symmetries
from core.workers.jit import helper, is_stopped, kernel


@helper
def _split(search: Search, depth: int, secrets: Secrets, guess: int) -> int:
    """Sort the secrets into the next depth, and list the parts of 3 or more, smallest first."""
    run, parts, branching = search.run[0], search.parts[depth], search.plies[depth].branching
    count_partition(search, secrets, guess)
    listed = start = 0
    for answer in range(run.win + 1):
        size = run.sizes[answer]
        run.sizes[answer] = start
        if size > 2:
            place = listed
            while place and parts[place - 1].end - parts[place - 1].start > size:
                parts[place] = parts[place - 1]
                place -= 1
            part = parts[place]
            part.start, part.end, part.bound = start, start + size, bound_by_size(size, branching)
            listed += 1
        start += size
    for secret in secrets:
        answer = search.answers[secret, guess]
        search.members[depth + 1, run.sizes[answer]] = secret
        run.sizes[answer] += 1
    return listed


@helper
def _raise_bounds(search: Search, depth: int, parts: int, total: int, limit: int) -> int:
    for place in range(parts - 1, -1, -1):
        if total >= limit or is_stopped(search.stop):
            break
        part = search.parts[depth, place]
        bound = probe(search, depth + 1, search.members[depth + 1, part.start : part.end]).total
        if bound > part.bound:
            total += bound - part.bound
            part.bound = bound
    return total


@helper
def _must_give_up(search: Search, depth: int) -> bool:
    run = search.run[0]
    spent = run.work > run.most_work or run.nodes >= run.most_nodes
    if spent or depth >= MAX_DEPTH or is_stopped(search.stop):
        run.abandoned = True
    return bool(run.abandoned)


@kernel(int64(SEARCH, int64, int64, int64, int64), _nrt=False)
def solve(search: Search, depth: int, start: int, end: int, limit: int) -> int:
    """The total of `members[depth, start:end]` if it is below `limit`, or else at least `limit`.

    The guess that achieves it is left in `plies[depth].guess`.
    """
    secrets, ply = search.members[depth, start:end], search.plies[depth]
    entry = probe(search, depth, secrets)
    key, check, bound, ply.guess = entry.key, entry.check, int(entry.total), entry.guess
    if ply.guess != NONE or bound >= limit or _must_give_up(search, depth):
        return bound
    start_guessing(search, depth, secrets)
    best = limit
    while bound < best and not _must_give_up(search, depth):
        guess, total = next_guess(search, depth, secrets, best)
        if guess == NONE:
            break
        parts = _split(search, depth, secrets, guess)
        total = _raise_bounds(search, depth, parts, total, best)
        if total < best:
            keep_symmetries(search, depth, search.guesses[guess])
        for number in range(parts):
            if total >= best:
                break
            part = search.parts[depth, number]
            total -= part.bound
            total += solve(search, depth + 1, part.start, part.end, best - total)
        if total < best and not search.run[0].abandoned:
            best, ply.guess = total, guess
    if not _must_give_up(search, depth):
        # Another set may have taken the entry meanwhile.
        entry.key, entry.check, entry.total, entry.guess = key, check, best, ply.guess
    return best

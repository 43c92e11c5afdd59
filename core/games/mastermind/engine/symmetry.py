"""Skips a guess if an earlier one differs only in the order of slots and the names of colors.

A symmetry reorders the slots and renames the colors, and leaves every guess so far as it was. It
lists only the colors that have been guessed: the others are all alike. So are the dead colors,
which no secret has any more. Of each family of equal guesses, the first in color order is kept.
"""

from numba import int64, uint8, void

from core.games.mastermind.engine.scoring import MAX_COLORS, Bytes
from core.games.mastermind.engine.state import NONE, SEARCH, Record, Search, Secrets
from core.workers.jit import helper, kernel


@helper
def _has(colors: int, color: int) -> bool:
    return bool((colors >> color) & 1)


@helper
def _extend(symmetry: Record, guess: Bytes, taken: int) -> bool:
    for slot in range(len(guess)):
        source, target = guess[symmetry.slots[slot]], guess[slot]
        if symmetry.colors[source] == NONE and not _has(taken, target):
            symmetry.colors[source] = target
            taken |= 1 << target
        if symmetry.colors[source] != target:
            return False
    return True


@kernel(void(SEARCH, int64, uint8[::1]), _nrt=False)
def keep_symmetries(search: Search, depth: int, guess: Bytes) -> None:
    """Give the next depth those symmetries that leave `guess` as it is."""
    ply, after = search.plies[depth], search.plies[depth + 1]
    after.used, after.symmetries = ply.used, 0
    for color in guess:
        after.used |= 1 << color
    for number in range(ply.symmetries):
        kept = search.symmetries[depth + 1, after.symmetries]
        search.symmetries[depth + 1, after.symmetries] = search.symmetries[depth, number]
        if _extend(kept, guess, ply.used):
            after.symmetries += 1


@helper
def note_living_colors(search: Search, depth: int, secrets: Secrets) -> None:
    alive = 0
    for secret in secrets:
        for color in search.guesses[secret]:
            alive |= 1 << color
    search.plies[depth].alive = alive


@helper
def comes_first(search: Search, depth: int, guess: Bytes) -> bool:
    ply, run = search.plies[depth], search.run[0]
    if not _uses_first_dead_colors(guess, ply.alive, run.repeats):
        return False
    for number in range(ply.symmetries):
        if _image_is_earlier(search.symmetries[depth, number], guess, ply.used, run):
            return False
    return True


@helper
def _uses_first_dead_colors(guess: Bytes, alive: int, repeats: bool) -> bool:
    taken = alive
    for color in guess:
        if not _has(alive, color):
            if color != _first_outside(taken):
                return False
            if not repeats:
                taken |= 1 << color
    return True


@helper
def _image_is_earlier(symmetry: Record, guess: Bytes, taken: int, run: Record) -> bool:
    for color in range(MAX_COLORS):
        run.renamed[color] = symmetry.colors[color]
    for slot in range(len(guess)):
        source = guess[symmetry.slots[slot]]
        if run.renamed[source] == NONE:
            run.renamed[source] = _first_outside(taken)
            taken |= 1 << run.renamed[source]
        if run.renamed[source] != guess[slot]:
            return bool(run.renamed[source] < guess[slot])
    return False


@helper
def _first_outside(colors: int) -> int:
    color = 0
    while _has(colors, color):
        color += 1
    return color

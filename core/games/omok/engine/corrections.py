"""Correction history: what the search finds the network to get wrong, it corrects from then on.

A network that overrates some three does so in every position that holds it. So each search's error
is put down to the latest moves, and positions that end in the same moves have it taken off.
"""

from core.games.omok.engine.board import context_key, slot_of
from core.games.omok.engine.layout import DECIDED, MAX_ESTIMATE, PLY, State
from core.games.omok.engine.vectors import load
from core.workers.jit import helper

_FINENESS = 64
"""A correction is kept in such fractions of a point."""
_LARGEST, _LARGEST_ERROR = 150 * _FINENESS, 300
_DEEP_ENOUGH, _DEPTH_FOR_A_STEP = 7 * PLY, 90


@helper
def _slots(s: State) -> tuple[int, int, int]:
    """One for each of the last two moves in its context, and one for the opponent's last two."""
    now, color = int(s.count), s.count & 1
    last, previous, third = max(now - 1, 0), max(now - 2, 0), max(now - 3, 0)
    return (
        slot_of(context_key(s, color, s.played[last], load(s.covered_patterns, last))),
        slot_of(~context_key(s, color, s.played[previous], load(s.covered_patterns, previous))),
        slot_of(s.zobrist_keys[color, s.played[last]] ^ s.zobrist_keys[color, s.played[third]]),
    )


@helper
def corrected(s: State, score: int) -> int:
    """The network's score for the position on the board, less its usual error."""
    total = 0
    for slot in _slots(s):
        total += s.corrections[slot]
    score += total * s.correction_weight // (100 * _FINENESS)
    score = s.corrected_scores[s.count] = max(-MAX_ESTIMATE, min(score, MAX_ESTIMATE))
    return score


@helper
def update_corrections(s: State, depth: int, score: int, alpha: int, beta: int) -> None:
    """Learn from a search of the position, unless it only gave a bound that says nothing new."""
    error = score - s.corrected_scores[s.count]
    if abs(score) > DECIDED or (score >= beta and error < 0) or (score <= alpha and error > 0):
        return
    error = max(-_LARGEST_ERROR, min(error, _LARGEST_ERROR))
    step = error * (PLY + min(depth, _DEEP_ENOUGH)) // _DEPTH_FOR_A_STEP
    for slot in _slots(s):
        s.corrections[slot] += step - s.corrections[slot] * abs(step) // _LARGEST

"""Plays while the engine compiles: the same levels, with a short horizon, in plain Python."""

from dataclasses import replace
from functools import partial

from core.games.chomp.reasoning.knowledge import worked_out
from core.games.chomp.reasoning.levels import UNBOUNDED, BiteChooser, chance, style_of
from core.games.chomp.reasoning.scoring import Scoring, State
from core.games.chomp.rules import Cookie
from core.workers.thinking import Control, Decision, Limit

_HORIZON = 14
_DEPTH = 2


def think(position: Cookie, limit: Limit, seed: int, control: Control) -> Decision:
    state, scoring = State.of(position), Scoring.of(position)
    rng = chance(state, seed)
    style = style_of(limit.level, scoring).on_one_turn(rng)
    style = replace(style, horizon=min(style.horizon, _HORIZON), depth=min(style.depth, _DEPTH))
    knowledge = style.knowing(scoring, worked_out(scoring))
    chooser = BiteChooser(knowledge, style, partial(_foresee, scoring), control)
    return chooser.decide(state, rng)


def _foresee(scoring: Scoring, state: State, depth: int, bound: int) -> int:
    """The lead now, or after the richest reply."""
    if depth == 0:
        return state.lead
    most = -UNBOUNDED
    for move in scoring.moves(state):
        most = max(most, -move.after.lead)
        if most >= bound:
            break
    return most

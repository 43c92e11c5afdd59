"""Chooses a bite: first by what can be known exactly, then by the level's judgement."""

import time
from dataclasses import replace

from core.ai.thinking import FULL_STRENGTH, Control, Decision, Limit
from core.games.chomp.engine.lookahead import Lookahead
from core.games.chomp.engine.solver import Solver
from core.games.chomp.levels import STYLES, Chooser, chance
from core.games.chomp.rules import Cookie
from core.games.chomp.stakes import State

USUAL_SECONDS = 2.7
_STUDY_SHARE = 0.75
_LOOKAHEAD_NODES_PER_LEVEL = 5_000_000
_LOOKAHEAD_NODES_AT_FULL_STRENGTH = 1_000_000_000


def think(position: Cookie, limit: Limit, seed: int, control: Control) -> Decision:
    state, seconds, began = State.of(position), _seconds(limit), time.monotonic()
    rng = chance(state, seed)
    style = STYLES[limit.level].on_one_turn(rng)
    solver = Solver(position, control)
    analysis = solver.study(style, limit, seconds and seconds * _STUDY_SHARE)
    lookahead = Lookahead(solver.stakes, _lookahead_nodes(limit, solver.nodes), control)
    with control.deadline(seconds and seconds - (time.monotonic() - began)):
        decision = Chooser(analysis, style, lookahead.foresee, control).decide(state, rng)
    return replace(decision, nodes=solver.nodes + lookahead.nodes, note=solver.note)


def _seconds(limit: Limit) -> float | None:
    if limit.repeatable:
        return None
    if limit.seconds is None and limit.nodes is None and limit.level == FULL_STRENGTH:
        return USUAL_SECONDS
    return limit.seconds


def _lookahead_nodes(limit: Limit, spent: int) -> int:
    usual = _LOOKAHEAD_NODES_PER_LEVEL * limit.level
    if limit.level == FULL_STRENGTH:
        usual = _LOOKAHEAD_NODES_AT_FULL_STRENGTH
    return usual if limit.nodes is None else min(usual, limit.nodes - spent)

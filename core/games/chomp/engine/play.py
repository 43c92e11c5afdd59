"""Chooses a bite: first by what can be known exactly, then by the level's judgement."""

import time
from dataclasses import replace

from core.games.chomp.engine.lookahead import Lookahead
from core.games.chomp.engine.solver import Solver
from core.games.chomp.reasoning.levels import Chooser, chance, style_of
from core.games.chomp.reasoning.scoring import State
from core.games.chomp.rules import Cookie
from core.workers.thinking import FULL_STRENGTH, Control, Decision, Limit

USUAL_SECONDS = 2.7
_STUDY_SHARE = 0.75
_LOOKAHEAD_NODES = 1_000_000_000


def think(position: Cookie, limit: Limit, seed: int, control: Control) -> Decision:
    state, seconds, began = State.of(position), _seconds(limit), time.monotonic()
    rng = chance(state, seed)
    solver = Solver(position, control)
    style = style_of(limit.level, solver.scoring).on_one_turn(rng)
    analysis = solver.study(style, limit, seconds and seconds * _STUDY_SHARE)
    lookahead = Lookahead(solver.scoring, _lookahead_nodes(limit, solver.nodes), control)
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
    return _LOOKAHEAD_NODES if limit.nodes is None else min(_LOOKAHEAD_NODES, limit.nodes - spent)

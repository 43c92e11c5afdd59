"""Chooses a bite: first what can be known exactly, then the level's judgement."""

from dataclasses import replace

from core.ai.thinking import FULL_STRENGTH, Control, Decision, Limit
from core.games.chomp.engine.lookahead import Lookahead
from core.games.chomp.engine.solver import Solver
from core.games.chomp.levels import STYLES, Chooser
from core.games.chomp.rules import Cookie
from core.games.chomp.stakes import State

USUAL_SECONDS = 2.8
_STUDY_SHARE, _CHOICE_SHARE = 0.75, 0.2
_LOOKAHEAD_NODES = {5: 30_000_000, 6: 60_000_000, 7: 120_000_000, 8: 300_000_000}


def think(position: Cookie, limit: Limit, seed: int, control: Control) -> Decision:
    seconds = _seconds(limit)
    solver = Solver(position, control)
    analysis = solver.study(limit, seconds and seconds * _STUDY_SHARE)
    budget = _LOOKAHEAD_NODES[max(limit.level, min(_LOOKAHEAD_NODES))]
    if limit.nodes is not None:
        budget = min(budget, limit.nodes - solver.nodes)
    lookahead = Lookahead(solver.stakes, budget, control)
    chooser = Chooser(analysis, STYLES[limit.level], lookahead.foresee, control)
    with control.deadline(seconds and seconds * _CHOICE_SHARE):
        decision = chooser.decide(State.of(position), seed)
    return replace(decision, nodes=solver.nodes + lookahead.nodes, note=solver.note)


def _seconds(limit: Limit) -> float | None:
    if limit.repeatable:
        return None
    if limit.seconds is None and limit.nodes is None and limit.level == FULL_STRENGTH:
        return USUAL_SECONDS
    return limit.seconds

"""The compiled Chomp engine. It plays by what it knows exactly, and else by the level's style."""

import time
from dataclasses import replace

from core.games.chomp.engine import sweep
from core.games.chomp.engine.lookahead import Lookahead
from core.games.chomp.engine.solver import Solver
from core.games.chomp.engine.tablebase import build
from core.games.chomp.reasoning.levels import UNBOUNDED, BiteChooser, chance, style_of
from core.games.chomp.reasoning.scoring import Scoring, State
from core.games.chomp.reasoning.sizes import Box
from core.games.chomp.rules import Chomp, Cookie
from core.workers.thinking import FULL_STRENGTH, Control, Decision, Limit

USUAL_SECONDS = 2.7
_STUDY_SHARE = 0.75
_LOOKAHEAD_NODES = 1_000_000_000


def think(position: Cookie, limit: Limit, seed: int, control: Control) -> Decision:
    state, seconds, began = State.of(position), _seconds(limit), time.monotonic()
    rng = chance(state, seed)
    solver = Solver(position, control)
    style = style_of(limit.level, solver.scoring).on_one_turn(rng)
    knowledge = solver.study(style, limit, seconds and seconds * _STUDY_SHARE)
    lookahead = Lookahead(solver.scoring, _lookahead_nodes(limit, solver.nodes), control)
    with control.deadline(seconds and seconds - (time.monotonic() - began)):
        decision = BiteChooser(knowledge, style, lookahead.foresee, control).decide(state, rng)
    return replace(decision, nodes=solver.nodes + lookahead.nodes, note=solver.note)


def _seconds(limit: Limit) -> float | None:
    if limit.repeatable:
        return None
    if limit.seconds is None and limit.nodes is None and limit.level == FULL_STRENGTH:
        return USUAL_SECONDS
    return limit.seconds


def _lookahead_nodes(limit: Limit, spent: int) -> int:
    return _LOOKAHEAD_NODES if limit.nodes is None else min(_LOOKAHEAD_NODES, limit.nodes - spent)


def bench(control: Control) -> int:
    """Fixed work for each of the three searches, on one core. Returns the positions they visit."""
    tablebase = build(Box(13, 16), control, threads=1)
    usual, largest = Chomp(treats=True).start(seed=1), Chomp(30, 30, treats=True).start(seed=1)
    swept = sweep.sweep(usual.lengths, Scoring.of(usual), control)
    lookahead = Lookahead(Scoring.of(largest), _LOOKAHEAD_NODES, control)
    lookahead.foresee(State.of(largest), 4, UNBOUNDED)
    return (
        (len(tablebase.lost) if tablebase else 0)
        + (len(swept.shares) if swept else 0)
        + lookahead.nodes
    )

"""The threat solver: depth-first proof-number search (df-pn) for a VCT.

For the player to move, phi is the work that success is expected to take, and delta the work of
showing that there is none. One good move is enough, so phi is the least of the moves' phis; all
must fail, so delta is the sum of their deltas. With moves of (phi, delta) = (2, 5) and (6, 1), a
position has (2, 6). The search follows the first move, and comes back once its phi has passed 6.
The numbers only steer: a proof needs every allowed defense to have lost.
"""

from typing import Any, NamedTuple

import numba

from core.games.omok.engine.board import lift, place
from core.games.omok.engine.layout import INT, NOWHERE, PLY, STATE, WIN, State
from core.games.omok.engine.ordering import update_history
from core.games.omok.engine.proof_graph import GRAPH, Graph, add_node, is_full, node_for
from core.games.omok.engine.threats import MUST_BLOCK, settle
from core.games.omok.engine.transpositions import record_solved
from core.games.omok.engine.vct_moves import ENDLESS, OPEN, REFUTED, is_attacking, widen
from core.workers.jit import STOP_FLAG, StopFlag, helper, is_stopped, kernel

_FLOAT = numba.float64
_WIDEN = -1
_ATTACK_WIDENING_DELTA, _DEFENSE_WIDENING_DELTA = 0.001, 0.1
_PERSISTENCE = 1.2
"""A move is followed a little past its rival's phi, to save going back and forth (1 + epsilon)."""
_ROUNDING = 1.001


class _Summary(NamedTuple):
    phi: float
    delta: float
    best: int
    """The number of the edge to follow, or _WIDEN."""
    rival_phi: float
    latest_end: int


@helper
def _summarize(s: State, graph: Graph, node: Any) -> _Summary:
    phi, delta, best, rival_phi, latest_end = ENDLESS, 0.0, _WIDEN, ENDLESS, node.end
    if node.widening_phi < ENDLESS:
        phi = node.widening_phi
        delta = _ATTACK_WIDENING_DELTA if is_attacking(s) else _DEFENSE_WIDENING_DELTA
    for number in range(node.first_edge, node.first_edge + node.edges):
        edge = graph.edges[number]
        delta += edge.delta
        latest_end = max(latest_end, edge.end)
        cost = edge.phi * edge.weight if edge.delta else ENDLESS
        if cost < phi:
            phi, rival_phi, best = cost, phi, number
        else:
            rival_phi = min(rival_phi, cost)
    return _Summary(phi, delta, best, rival_phi, latest_end)


@helper
def _conclude(s: State, graph: Graph, summary: _Summary) -> tuple[float, float, int]:
    """The numbers of a position that is settled. A proof is passed on to the search."""
    if is_attacking(s) and summary.phi == 0:
        edge = graph.edges[summary.best]
        s.best[s.count] = edge.cell
        update_history(s, edge.cell, PLY, True)
        record_solved(s, WIN - edge.end, edge.cell)
        return 0.0, ENDLESS, edge.end
    if is_attacking(s):
        return ENDLESS, 0.0, REFUTED
    # A defender who has no allowed move has a draw.
    if summary.phi == 0 or not summary.latest_end:
        return 0.0, ENDLESS, REFUTED
    record_solved(s, summary.latest_end - WIN, NOWHERE)
    return ENDLESS, 0.0, summary.latest_end


@kernel(
    numba.types.Tuple((_FLOAT, _FLOAT, INT))(STATE, STOP_FLAG, GRAPH, _FLOAT, _FLOAT), _nrt=False
)
def explore(
    s: State, stop: StopFlag, graph: Graph, phi_limit: float, delta_limit: float
) -> tuple[float, float, int]:
    """Work until phi or delta reaches its limit, and return them with the attack's end.

    A glance must have left the position OPEN.
    """
    if settle(s) == MUST_BLOCK:
        place(s, s.best[s.count])
        delta, phi, end = explore(s, stop, graph, delta_limit, phi_limit)
        lift(s)
        return phi, delta, end

    key = ~s.key if s.attacker else s.key  # The same stones pose two problems.
    node = node_for(graph, key)
    if not node.key:
        if is_full(graph):
            return 1.0, 1.0, OPEN
        add_node(graph, node, key)
        widen(s, graph, node)
    while True:
        summary = _summarize(s, graph, node)
        if summary.phi == 0 or summary.delta == 0:
            return _conclude(s, graph, summary)
        over_limit = summary.phi >= phi_limit or summary.delta >= delta_limit
        if over_limit or s.nodes >= s.node_limit or is_stopped(stop) or is_full(graph):
            return summary.phi, summary.delta, OPEN
        if summary.best == _WIDEN:
            widen(s, graph, node)
            continue
        edge = graph.edges[summary.best]
        most_phi = min(phi_limit * _ROUNDING, summary.rival_phi * _PERSISTENCE) / edge.weight
        most_delta = (delta_limit - summary.delta + edge.delta) * _ROUNDING
        place(s, edge.cell)
        edge.delta, edge.phi, edge.end = explore(s, stop, graph, most_delta, most_phi)
        lift(s)

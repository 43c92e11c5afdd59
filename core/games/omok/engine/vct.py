"""The threat solver: depth-first proof-number search (df-pn) for a VCT.

For the player to move, phi is the work that success is expected to take, and delta the work of
showing that there is none. One good move is enough, so phi is the least of the moves' phis; all
must fail, so delta is the sum of their deltas. With moves of (phi, delta) = (2, 5) and (6, 1), a
position has (2, 6). The search follows the first move, and comes back once its phi has passed 6.
The numbers only steer: a proof needs every allowed defense to have lost.

The attacker plays moves that threaten a VCF, such as fours and threes. Unless `threats_only` is set
it may also play a quiet move, which counts as far more work. The defender may play anything. A
`glance`, which is a look at the fours alone, settles most moves. Each defense gets one at once, but
an attack only when its turn comes, because the first attack that is tried often wins.

The graph's nodes are found by Zobrist key, so a position reached in two ways is worked on once.
Nothing in it is ever overwritten, so a proof stays whole.
"""

import math
from typing import Any, NamedTuple

import numba
import numpy as np
from numpy.typing import NDArray

from core.games.omok.engine.board import lift, own, pass_turn, place, undo_pass
from core.games.omok.engine.forbidden import is_forbidden
from core.games.omok.engine.layout import (
    DECIDED,
    EMPTY,
    FACING_OPEN_FOUR,
    FOUR,
    INT,
    MAX_AREA,
    NAT,
    NOWHERE,
    PLY,
    POINTS_PER_LOGIT,
    STATE,
    WIN,
    State,
)
from core.games.omok.engine.network import evaluate
from core.games.omok.engine.ordering import list_moves, next_move, update_history
from core.games.omok.engine.threats import MUST_BLOCK, UNSETTLED, danger_of, settle, vcf
from core.games.omok.engine.transpositions import record_solved
from core.workers.jit import STOP_FLAG, StopFlag, helper, is_stopped, kernel

NODE = np.dtype(
    [
        ("key", "i8"),
        ("first_edge", "i4"),
        ("edges", "i2"),
        ("width", "i2"),  # The moves looked at. A late defense that failed at a glance got no edge.
        ("widening_phi", "f4"),  # For all the moves not yet looked at.
        ("weight", "f4"),  # What delta is multiplied by: more than 1 after a quiet move.
        ("end", "i2"),  # The latest five after the defenses that got no edge.
    ],
    align=True,
)
EDGE = np.dtype(
    [("phi", "f4"), ("delta", "f4"), ("weight", "f4"), ("cell", "i2"), ("end", "i2")], align=True
)
"""A move. Its numbers are for the player who makes it, as of the last visit."""

_EDGES_PER_NODE = 4
BYTES_PER_NODE = NODE.itemsize + _EDGES_PER_NODE * EDGE.itemsize
_NODES, _EDGES = range(2)
# An attack's "end" is the number of turns taken when it makes five, or else one of these.
OPEN, REFUTED, QUIET, _UNSEEN = 0, -1, -2, -3
ENDLESS = math.inf

_VCF_NODES, _THREAT_NODES = 110, 60
_FIRST_ATTACKS, _ATTACK_WIDENING, _FIRST_DEFENSES = 6, 5, 9
_MOST_SURPRISE = 30.0
"""So that no estimate rounds to 0 or ENDLESS, which stand for certainty."""
_REPLIES, _REPLY_TO = 1 << 16, (4, 2)

# A cost is e to the power of a weighted sum. A move's surprise is minus the logarithm of its
# probability by the policy, and its value is the network's logit for the player who made it.
_ATTACK_BY_SURPRISE, _FOR_EACH_ATTACK = 0.32, 0.05
_ATTACK_PHI_BY_VALUE, _ATTACK_DELTA_BY_VALUE = -0.85, 0.85
_FOR_A_FOUR, _FOR_A_SLOW_THREAT, _FOR_WIDENING_ATTACKS = 0.5, 2.3, 1.1
_UNSEEN_BY_SURPRISE, _UNSEEN_DELTA, _FOR_A_GOOD_REPLY = 0.45, -1.1, -1.4
_DEFENSE_BY_SURPRISE, _DEFENSE_PHI_BY_VALUE, _FOR_WIDENING_DEFENSES = 1.3, -1.35, 2.3
_DEFENSE_DELTA_BY_SURPRISE, _DEFENSE_DELTA_BY_VALUE, _DELTA_FOR_A_COUNTER_FOUR = -0.35, 0.87, -1.4
# A quiet move costs less, the better the attacker stands.
_FOR_A_QUIET_MOVE, _FOR_BREAKING_THE_THREAT, _QUIET_BY_VALUE = 5.2, 3.5, -0.35
_QUIET_WEIGHT = 4.0
_FLOAT = numba.float64
_WIDEN = -1
_ATTACK_WIDENING_DELTA, _DEFENSE_WIDENING_DELTA = 0.001, 0.1
_PERSISTENCE = 1.35
"""A move is followed a little past its rival's phi, to save going back and forth (1 + epsilon)."""
_ROUNDING = 1.001


class Graph(NamedTuple):
    nodes: NDArray[Any]
    edges: NDArray[Any]
    used: NDArray[np.int64]
    """How many nodes, and how many edges."""
    replies: NDArray[np.int16]
    """The attack that last won after the same few stones. Sibling lines tend to share a proof."""


def empty_graph(slots: int) -> Graph:
    """`slots` is a power of two."""
    edges = np.zeros(_EDGES_PER_NODE * slots + MAX_AREA, EDGE)
    return Graph(np.zeros(slots, NODE), edges, np.zeros(2, np.int64), np.zeros(_REPLIES, np.int16))


GRAPH = numba.typeof(empty_graph(1))


@kernel(numba.boolean(GRAPH), _nrt=False)
def is_full(graph: Graph) -> bool:
    crowded = 4 * (graph.used[_NODES] + 1) > 3 * len(graph.nodes)
    return bool(crowded or graph.used[_EDGES] + MAX_AREA > len(graph.edges))


@helper
def _slot_for(nodes: NDArray[Any], key: int) -> int:
    index = key & (len(nodes) - 1)
    while nodes[index].key and nodes[index].key != key:
        index = (index + 1) & (len(nodes) - 1)
    return index


@helper
def node_for(graph: Graph, key: int) -> Any:
    """The node with this key, or else the empty slot where it belongs."""
    return graph.nodes[_slot_for(graph.nodes, key)]


@helper
def add_node(graph: Graph, slot: Any, key: int) -> None:
    slot.key, slot.weight = key, 1
    graph.used[_NODES] += 1


@helper
def move_edges_to_end(graph: Graph, node: Any) -> None:
    """Make room for `add_edge`, since a node's edges lie side by side."""
    for number in range(node.edges):
        graph.edges[graph.used[_EDGES] + number] = graph.edges[node.first_edge + number]
    node.first_edge = graph.used[_EDGES]
    graph.used[_EDGES] += node.edges


@helper
def add_edge(graph: Graph, node: Any, cell: int) -> Any:
    edge = graph.edges[graph.used[_EDGES]]
    edge.cell = cell
    node.edges += 1
    graph.used[_EDGES] += 1
    return edge


@helper
def drop_last_edge(graph: Graph, node: Any) -> None:
    node.edges -= 1
    graph.used[_EDGES] -= 1


@helper
def has_edge(graph: Graph, node: Any, cell: int) -> bool:
    found = False
    for number in range(node.first_edge, node.first_edge + node.edges):
        found |= graph.edges[number].cell == cell
    return found


@kernel(numba.void(GRAPH, GRAPH), _nrt=False)
def _copy_nodes(source: Graph, target: Graph) -> None:
    for node in source.nodes:
        if node.key:
            target.nodes[_slot_for(target.nodes, node.key)] = node


def enlarged(graph: Graph) -> Graph:
    larger = empty_graph(2 * len(graph.nodes))
    _copy_nodes(graph, larger)
    larger.edges[: len(graph.edges)] = graph.edges
    return larger._replace(used=graph.used, replies=graph.replies)


@helper
def is_attacking(s: State) -> bool:
    return bool(s.count & 1 == s.attacker)


@helper
def _is_threatened(s: State) -> bool:
    """Whether the opponent would have a VCF if the mover passed."""
    if danger_of(s) == FACING_OPEN_FOUR:
        return True
    pass_turn(s)
    win = vcf(s, NOWHERE, s.nodes + _THREAT_NODES)
    undo_pass(s)
    return win != 0


@kernel(INT(STATE))
def glance(s: State) -> int:
    """The attack's end, as far as fours decide it. A winning attacker's move is left in `best`."""
    score = settle(s)
    if score == MUST_BLOCK:
        place(s, s.best[s.count])
        end = glance(s)
        lift(s)
        return end
    if score == UNSETTLED:
        is_quiet = not is_attacking(s) and not _is_threatened(s)
        if is_quiet and s.threats_only:
            return REFUTED
        score = vcf(s, NOWHERE, s.nodes + _VCF_NODES)
        if not score:
            return QUIET if is_quiet else OPEN
    for_attacker = score if is_attacking(s) else -score
    return WIN - for_attacker if for_attacker > DECIDED else REFUTED


@helper
def _value(s: State) -> float:
    """The network's logit for the player to move."""
    return evaluate(s) / POINTS_PER_LOGIT


@helper
def _value_of_last_move(s: State) -> float:
    """The logit for whoever just moved, once the forced blocks are played."""
    start, sign = s.count, -1
    while settle(s) == MUST_BLOCK:
        place(s, s.best[s.count])
        sign = -sign
    value = sign * _value(s)
    while s.count > start:
        lift(s)
    return value


@helper
def _estimate_attack(s: State, edge: Any, is_four: bool, is_quiet: bool) -> None:
    value = _value_of_last_move(s)
    if is_quiet:
        kind = _FOR_A_QUIET_MOVE + _QUIET_BY_VALUE * value
    elif is_four:
        kind = _FOR_A_FOUR
    else:
        kind = 0.0 if danger_of(s) == FACING_OPEN_FOUR else _FOR_A_SLOW_THREAT
    edge.phi = math.exp(kind + _ATTACK_PHI_BY_VALUE * value)
    edge.delta = math.exp(_ATTACK_DELTA_BY_VALUE * value)


@helper
def _estimate_defense(s: State, edge: Any, is_four: bool, is_quiet: bool, surprise: float) -> None:
    """`is_quiet` says that it is a four whose forced block leaves the attacker with no threat."""
    value = _value_of_last_move(s)
    phi = _DEFENSE_BY_SURPRISE * surprise + _DEFENSE_PHI_BY_VALUE * value
    delta = _DEFENSE_DELTA_BY_SURPRISE * surprise + _DEFENSE_DELTA_BY_VALUE * value
    if is_four:
        delta += _DELTA_FOR_A_COUNTER_FOUR
    if is_quiet:
        delta += _FOR_BREAKING_THE_THREAT - _QUIET_BY_VALUE * value
    edge.phi, edge.delta = math.exp(phi), math.exp(delta)


@kernel(numba.void(STATE, numba.from_dtype(EDGE), _FLOAT), _nrt=False)
def _look_at(s: State, edge: Any, surprise: float) -> None:
    """Give a move its first numbers: certain ones if a glance settles it, or else estimates."""
    attacking, is_four = is_attacking(s), s.flags[edge.cell] & FOUR * own(s) != 0
    place(s, edge.cell)
    end = glance(s)
    edge.end = OPEN if end == QUIET else end
    if edge.end != OPEN:
        edge.phi, edge.delta = (0.0, ENDLESS) if (end > OPEN) == attacking else (ENDLESS, 0.0)
    elif attacking:
        _estimate_attack(s, edge, is_four, end == QUIET)
    else:
        _estimate_defense(s, edge, is_four, end == QUIET, surprise)
    lift(s)


@helper
def _reply_slot(s: State, stones: int) -> int:
    """Where `replies` keeps the answer to so many of the latest stones."""
    key = 0
    for turn in range(max(0, s.count - stones), s.count):
        key = 3 * key + s.zobrist_keys[turn & 1, s.played[turn]]
    return key & (_REPLIES - 1)


@helper
def _surprise_of_last_listed(s: State) -> float:
    return float(min((s.gap[s.count] + s.doubt[s.count]) / NAT, _MOST_SURPRISE))


@helper
def _add_attack(graph: Graph, node: Any, cell: int, surprise: float, value: float) -> Any:
    """The weight stays on the edge, so that long and unlikely attacks wait their turn."""
    edge = add_edge(graph, node, cell)
    edge.end = _UNSEEN
    edge.weight = math.exp(_FOR_EACH_ATTACK + _ATTACK_BY_SURPRISE * surprise)
    edge.phi = math.exp(_UNSEEN_BY_SURPRISE * surprise + _ATTACK_PHI_BY_VALUE * value)
    edge.delta = math.exp(_UNSEEN_DELTA - surprise + _ATTACK_DELTA_BY_VALUE * value)
    return edge


@helper
def _add_good_replies(s: State, graph: Graph, node: Any, value: float) -> None:
    """The moves that last won after the same stones (the last good reply heuristic)."""
    for stones in _REPLY_TO:
        cell = graph.replies[_reply_slot(s, stones)]
        is_new = s.stones[cell] == EMPTY and not has_edge(graph, node, cell)
        if is_new and not is_forbidden(s, cell):
            _add_attack(graph, node, cell, 0.0, value).phi *= math.exp(_FOR_A_GOOD_REPLY)


@helper
def _widen_attacks(s: State, graph: Graph, node: Any) -> None:
    value = _value(s)
    if not node.width:
        _add_good_replies(s, graph, node, value)
    node.width = max(_FIRST_ATTACKS, _ATTACK_WIDENING * node.width)
    for _ in range(node.width):
        cell = next_move(s, NOWHERE)
        if cell and not has_edge(graph, node, cell):
            _add_attack(graph, node, cell, _surprise_of_last_listed(s), value)
    if next_move(s, NOWHERE):
        doubt = (_ATTACK_BY_SURPRISE + _UNSEEN_BY_SURPRISE) * _surprise_of_last_listed(s)
        node.widening_phi = math.exp(_FOR_WIDENING_ATTACKS + doubt + _ATTACK_PHI_BY_VALUE * value)


@helper
def _widen_defenses(s: State, graph: Graph, node: Any) -> None:
    """The likeliest few, and the next time all the rest."""
    is_first = not node.width
    if danger_of(s) == FACING_OPEN_FOUR:
        node.end = max(node.end, s.count + 4)  # For the moves that aren't even listed.
    elif is_first and not _is_threatened(s):
        node.weight = _QUIET_WEIGHT
    node.width = _FIRST_DEFENSES if is_first else MAX_AREA
    for _ in range(node.width):
        cell = next_move(s, NOWHERE)
        if not cell:
            return
        if has_edge(graph, node, cell):
            continue
        edge = add_edge(graph, node, cell)
        edge.weight = 1
        _look_at(s, edge, _surprise_of_last_listed(s))
        if edge.phi == 0:
            return
        if edge.delta == 0 and not is_first:
            node.end = max(node.end, edge.end)
            drop_last_edge(graph, node)
    if next_move(s, NOWHERE):
        doubt = _DEFENSE_BY_SURPRISE * _surprise_of_last_listed(s)
        node.widening_phi = math.exp(_FOR_WIDENING_DEFENSES + doubt)


@kernel(numba.void(STATE, GRAPH, numba.from_dtype(NODE)), _nrt=False)
def widen(s: State, graph: Graph, node: Any) -> None:
    """Add more of the position's moves, in the policy's order.

    That order depends on how the position was reached, so each widening starts from the top.
    """
    s.strict = not is_attacking(s)
    list_moves(s)
    move_edges_to_end(graph, node)
    node.widening_phi = ENDLESS
    if is_attacking(s):
        _widen_attacks(s, graph, node)
    else:
        _widen_defenses(s, graph, node)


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
    return _Summary(phi, delta * node.weight, best, rival_phi, latest_end)


@helper
def _conclude(s: State, graph: Graph, summary: _Summary) -> tuple[float, float, int]:
    """The numbers of a position that is settled. A proof is passed on to the search."""
    if is_attacking(s) and summary.phi == 0:
        edge = graph.edges[summary.best]
        s.best[s.count] = edge.cell
        for stones in _REPLY_TO:
            graph.replies[_reply_slot(s, stones)] = edge.cell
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

    A glance must have left the position OPEN or QUIET.
    """
    if settle(s) == MUST_BLOCK:
        place(s, s.best[s.count])
        delta, phi, end = explore(s, stop, graph, delta_limit, phi_limit)
        lift(s)
        return phi, delta, end

    # The same stones pose four problems: for either attacker, with quiet moves or without.
    key = s.key ^ s.zobrist_keys[s.attacker, 1 if s.threats_only else 2]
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
        if edge.end == _UNSEEN:
            _look_at(s, edge, 0.0)
            continue
        most_phi = min(phi_limit * _ROUNDING, summary.rival_phi * _PERSISTENCE) / edge.weight
        most_delta = ((delta_limit - summary.delta) / node.weight + edge.delta) * _ROUNDING
        place(s, edge.cell)
        edge.delta, edge.phi, edge.end = explore(s, stop, graph, most_delta, most_phi)
        lift(s)

"""The positions that the threat solver has opened, and the moves that it keeps for each.

Nodes are found by Zobrist key, so a position reached in two ways is worked on once. Nothing is
ever overwritten, so a proof stays whole.
"""

from typing import Any, NamedTuple

import numba
import numpy as np
from numpy.typing import NDArray

from core.games.omok.engine.layout import MAX_AREA
from core.workers.jit import helper, kernel

NODE = np.dtype(
    [
        ("key", "i8"),
        ("first_edge", "i4"),
        ("edges", "i2"),
        ("width", "i2"),  # The moves looked at. Those that failed at a glance got no edge.
        ("widening_phi", "f4"),  # For all the moves not yet looked at.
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


class Graph(NamedTuple):
    nodes: NDArray[Any]
    edges: NDArray[Any]
    used: NDArray[np.int64]
    """How many nodes, and how many edges."""


def empty_graph(slots: int) -> Graph:
    """`slots` is a power of two."""
    edges = np.zeros(_EDGES_PER_NODE * slots + MAX_AREA, EDGE)
    return Graph(np.zeros(slots, NODE), edges, np.zeros(2, np.int64))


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
    slot.key = key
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
    larger.used[:] = graph.used
    return larger

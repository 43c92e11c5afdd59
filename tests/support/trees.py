"""Random Omok records with variations, for property tests."""

from dataclasses import replace

from hypothesis import strategies as st

from core.games.omok.rules import Omok
from core.model.match import Match
from core.model.record import Record
from core.model.tree import Node

RULES = ["freestyle", "exact", "korean", "renju"]
WORDS = st.text("ab Z9:;()[]\\é雪한", min_size=1, max_size=8).map(str.strip).filter(bool)
PROPERTIES = st.dictionaries(
    st.sampled_from(["QPR", "TR", "N"]), st.lists(WORDS, min_size=1, max_size=2).map(tuple)
)


def played(tree, route, move):
    """The tree with `move` after `route`, unless it is there already, and the way to it."""
    node = tree.at(route)
    known = [child.move for child in node.children]
    if move in known:
        return tree, (*route, known.index(move))
    grown = replace(node, children=(*node.children, Node(move)))
    return tree.replaced(route, grown), (*route, len(known))


@st.composite
def studies(draw, rules=None, *, set_up=True, passes=True, properties=True, words=WORDS):
    rules = rules or Omok(draw(st.sampled_from([7, 15, 20])), draw(st.sampled_from(RULES)))
    points = [str(point) for point in rules.points()]
    stones = draw(st.lists(st.sampled_from(points), max_size=4, unique=True)) if set_up else []
    if stones and passes and draw(st.booleans()):
        stones.append("pass")
    start = Match.start(rules).set_up(stones)
    tree, route = Node(), ()
    for _ in range(draw(st.integers(0, 14))):
        route = route[: len(route) - min(len(route), draw(st.sampled_from([0, 0, 0, 1, 3])))]
        taken = {*stones, *(node.move for node in tree.along(route))}
        free = st.sampled_from([point for point in points if point not in taken])
        if len(taken) < 9:  # Too few for a five or a foul.
            tree, route = played(tree, route, draw(free | st.just("pass") if passes else free))
        if draw(st.integers(0, 2)) == 0:
            route = route[: draw(st.integers(0, len(route)))]
            node = tree.at(route)
            notes = (
                draw(st.lists(words, max_size=3).map("\n".join)),
                draw(st.dictionaries(free, words, max_size=2)) if properties else {},
                draw(PROPERTIES) if properties else {},
            )
            tree = tree.replaced(route, Node(node.move, *notes, node.children))
    return Record(start, rules.seats).with_tree(tree)

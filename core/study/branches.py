"""Finding a branch of a study by its moves, and adding one."""

from collections.abc import Iterable
from dataclasses import replace

from core.model.tree import Node, Route, check_size
from core.study.study import Study


def route_to(study: Study, moves: Iterable[str]) -> Route:
    """From the study's place, along as many of the moves as the tree has."""
    route, node = study.route, study.node
    for move in moves:
        known = [child.move for child in node.children]
        if move not in known:
            break
        route, node = (*route, known.index(move)), node.children[known.index(move)]
    return route


def grafted(study: Study, branch: Node) -> Study:
    """With `branch` joined to what follows the study's place. A step on follows its main line."""
    tree = study.tree.replaced(study.route, _joined(study.node, branch))
    check_size(tree.size, 0)
    grown = replace(study, tree=tree, line=study.route)
    return grown.at(route_to(grown, (node.move for node in branch.main_line()))).at(study.route)


def _joined(node: Node, other: Node) -> Node:
    new = {child.move: child for child in other.children}
    kept = [_joined(old, new.pop(old.move)) if old.move in new else old for old in node.children]
    comment = node.comment if other.comment in node.comment else f"{node.comment}\n{other.comment}"
    return replace(node, comment=comment.strip(), children=(*kept, *new.values()))

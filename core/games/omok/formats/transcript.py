"""An Omok game as other programs write it down: by color, and not yet checked by the rules."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from core.files.format import Warn
from core.games.omok.rules import Board, Choice
from core.games.omok.shapes import Stone
from core.model.game import PASS, BadRecord, Outcome
from core.model.grid import Point, read_pair
from core.model.record import Record
from core.model.text import folded, listed
from core.model.tree import Node

# What other programs call the rule sets. A lone digit is Gomocup's code.
_RULE_NAMES = {
    "renju": r"renju|\brif\b|soosyrv|taraguchi|yamaguchi|tarannikov|sakata|^4$",
    "korean": r"korean",
    "exact": r"exact|standard|^1$",
    "freestyle": r"free|fastgame|^0$",
}
_CARO = r"caro|^[89]$"


class Step(NamedTuple):
    """A node of the tree, without its children."""

    depth: int
    node: Node
    spelled: str = ""
    """The move as the file has it, for a message."""
    fault: str = ""
    """Why there is no move to be had here."""


@dataclass(frozen=True)
class Transcript:
    size: int
    steps: Sequence[Step]
    """In preorder, so the root comes first and then the main line."""
    rule: str | None = None
    players: tuple[str, str] = ("", "")
    """Black, then White."""
    result: Outcome | None = None
    """Its winner is a color."""
    date: str = ""
    warnings: tuple[str, ...] = ()
    given: Sequence[str] = ()

    @classmethod
    def of(cls, record: Record) -> Self:
        """Swap2's choices are left out, and the players go by the colors they ended up with."""
        match = record.match
        board, result = match.position, match.outcome
        if not isinstance(board, Board):
            raise BadRecord(f"Only JSON can hold a game of {match.rules.name.title()}.")
        black, white = (record.players[board.seat_of(color)] for color in Stone)
        if result and result.winner is not None:
            result = replace(result, winner=int(result.winner == board.seat_of(Stone.WHITE)))
        steps = _without_choices(record.tree)
        given = [move for move in match.moves[: match.given] if move not in tuple(Choice)]
        rules, date = board.rules, record.started[: len("2026-12-25")]
        return cls(rules.size, steps, rules.rule, (black, white), result, date, given=given)

    @property
    def main_line(self) -> Iterator[Step]:
        return (step for index, step in enumerate(self.steps) if 0 < step.depth == index)

    def plain_moves(self, format_name: str, warn: Warn) -> list[Point]:
        """For a format that holds one line of stones and nothing else."""
        moves = [*self.given, *(step.node.move for step in self.main_line)]
        if PASS in moves:
            raise BadRecord(f"{format_name} can't hold a pass. Use SGF or JSON.")
        nodes = [step.node for step in self.steps]
        held = {
            "variations": len(self.given) + len(nodes) - 1 > len(moves),
            "comments": any(node.comment for node in nodes),
            "labels": any(node.labels for node in nodes),
        }
        if lost := [what for what, is_held in held.items() if is_held]:
            warn(f"{format_name} can't hold {listed(lost, 'or')}, so they are left out.")
        if self.given:
            warn(f"{format_name} can't set stones up, so they become the first moves.")
        return list(map(point_of, moves))


def _without_choices(root: Node) -> list[Step]:
    steps: list[Step] = []
    owners: list[int] = []  # For each depth of the tree, the step that stands for its node.
    for depth, node in root.preorder():
        del owners[depth:]
        if node.move in tuple(Choice):
            owner = steps[owners[-1]]
            comment = f"{owner.node.comment}\n{node.comment}".strip()
            steps[owners[-1]] = owner._replace(node=replace(owner.node, comment=comment))
            owners.append(owners[-1])
        else:
            steps.append(Step(steps[owners[-1]].depth + 1 if owners else 0, node))
            owners.append(len(steps) - 1)
    return steps


def line_of(moves: Iterable[tuple[Point | str, str]]) -> list[Step]:
    """The steps of a game with no variations, from each move and its spelling."""
    steps = (Step(depth, Node(str(move)), text) for depth, (move, text) in enumerate(moves, 1))
    return [Step(0, Node()), *steps]


def point_of(move: str) -> Point:
    pair = read_pair(move)
    assert pair, move
    return Point(*pair)


def rule_named(text: str) -> str | None:
    name = folded(text)
    if re.search(_CARO, name):
        raise BadRecord("This is a game of Caro, a rule that Parlour doesn't play.")
    return next((rule for rule, words in _RULE_NAMES.items() if re.search(words, name)), None)

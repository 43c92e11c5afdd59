"""An Omok game as other programs write it down: by color, and not yet checked by the rules."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from typing import NamedTuple, Self

from core.files.format import Warn
from core.games.omok.rules import Board, Choice, Omok
from core.games.omok.shapes import Stone
from core.model.game import PASS, BadRecord, Outcome
from core.model.grid import Point, read_pair
from core.model.match import RECORDED
from core.model.record import Record
from core.model.text import folded, listed
from core.model.tree import Node, assembled

# What other programs call the rule sets. A lone digit is Gomocup's code.
_RULE_NAMES = {
    "renju": r"renju|\brif\b|soos.{1,2}rv|taraguchi|yamaguchi|tarannikov|sakata|[连連]珠|^4$"
    r"|有禁|рэндзю",
    "korean": r"korean",
    "exact": r"exact|standard|^1$",
    "freestyle": r"free|fastgame|[无無]禁|^0$",
}
_CARO = r"caro|^[89]$"

DASHES = r"\-\u2010-\u2015\u2212"
"""For a character class."""
_TO = rf" ?[:{DASHES}] ?"
_HALF = r"(?:0[.,]5|1[/\u2044]2)"
SCORE = rf"(?:1{_TO}0|0{_TO}1|{_HALF}{_TO}{_HALF})(?![0-9])"
"""A result in figures, in text that was `folded`."""
_DRAW = re.compile(rf"0$|=$|{_HALF}|draw|jigo|tie$|和|平局|引き?分|満局|무승부|ничья")
_COLOR_AND_VERB = re.compile(
    r"(?:(?P<black>black|黑|黒|흑)|white|白|백).{0,8}?"
    r"(?:(?P<won>win|won|胜|勝|승)|resign|los[et]|负|負|败|敗|输|輸|投了|패)"
)
_DATE = re.compile(r"([0-9]{4})\D{0,2}([0-9]{1,2})\D{0,2}([0-9]{1,2})")
_YEAR_AND_MONTH = re.compile(r"[0-9]{4}\D{0,2}[0-9]{2}(?:,.*|\D*)")

FORBIDDEN_BLOCK = "forbidden-block"
"""The reason for a win by a four whose only block is forbidden."""
ENDINGS = {
    "R": ("resigned", "by resignation"),
    "T": ("timeout", "on time"),
    "F": ("forfeit", "by forfeit"),
}
"""By their letters in SGF."""


class FlatNode(NamedTuple):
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
    steps: Sequence[FlatNode]
    """In preorder, so the root comes first and then the main line."""
    rule: str | None = None
    players: tuple[str, str] = ("", "")
    """Black, then White."""
    result: Outcome | None = None
    """Its winner is a color."""
    date: str = ""
    warnings: tuple[str, ...] = ()
    given: Sequence[str] = ()
    usual_rule: str = Omok.rule
    """What such a file is played under, if neither it nor the user says."""
    is_ruling: bool = False
    """Whether the moves alone don't show the result."""
    has_times: bool = False

    @classmethod
    def of(cls, record: Record, warn: Warn) -> Self:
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
        if rules.swap2:
            warn("Only JSON can hold Swap2's choices, so they are left out.")
        is_ruling = bool(match.ruling and match.ruling.reason != FORBIDDEN_BLOCK)
        game = cls(rules.size, steps, rules.rule, (black, white), result, date, given=given)
        return replace(game, is_ruling=is_ruling)

    @property
    def tree(self) -> Node:
        return assembled((step.depth, step.node) for step in self.steps)

    @property
    def main_line(self) -> Iterator[FlatNode]:
        return (step for index, step in enumerate(self.steps) if 0 < step.depth == index)

    def plain_moves(self, format_name: str) -> list[Point]:
        """For a format that holds one line of stones."""
        moves = [*self.given, *(step.node.move for step in self.main_line)]
        if PASS in moves:
            raise BadRecord(f"{format_name} can't hold a pass. Use SGF or JSON.")
        return list(map(point_of, moves))

    def warn_of_losses(
        self, format_name: str, warn: Warn, holds: Collection[str] = (), rule: str = Omok.rule
    ) -> None:
        """`holds` names the facts and SGF properties that the format has room for.

        `rule` is the one that the file will be read back under.
        """
        nodes = [step.node for step in self.steps]
        properties = sorted({name for node in nodes for name in node.properties} - {"CA", *holds})
        stated = {
            "the players": not set(self.players) <= {"", *Omok.seats},
            "the result": self.is_ruling,
            f"the rule ({self.rule})": self.rule != rule,
            "the date": self.date,
            "variations": len(nodes) - 1 > sum(1 for _ in self.main_line),
            "comments": any(node.comment for node in nodes),
            "labels": any(node.labels for node in nodes),
            f"other properties ({', '.join(properties[:8])})": properties,
        }
        if lost := [fact for fact, is_stated in stated.items() if is_stated and fact not in holds]:
            warn(f"{format_name} has no room for {listed(lost, 'or')}. SGF and JSON do.")
        if self.given:
            warn(f"{format_name} can't set stones up, so they become the first moves.")


def _without_choices(root: Node) -> list[FlatNode]:
    steps: list[FlatNode] = []
    owners: list[int] = []  # For each depth of the tree, the step that stands for its node.
    for depth, node in root.preorder():
        del owners[depth:]
        if node.move in tuple(Choice):
            owner = steps[owners[-1]]
            comment = f"{owner.node.comment}\n{node.comment}".strip()
            steps[owners[-1]] = owner._replace(node=replace(owner.node, comment=comment))
            owners.append(owners[-1])
        else:
            steps.append(FlatNode(steps[owners[-1]].depth + 1 if owners else 0, node))
            owners.append(len(steps) - 1)
    return steps


def line_of(moves: Iterable[tuple[Point | str, str]]) -> list[FlatNode]:
    """The steps of a game with no variations, from each move and its spelling."""
    steps = (FlatNode(depth, Node(str(move)), text) for depth, (move, text) in enumerate(moves, 1))
    return [FlatNode(0, Node()), *steps]


def point_of(move: str) -> Point:
    pair = read_pair(move)
    assert pair, move
    return Point(*pair)


def rule_named(text: str) -> str | None:
    letters = unicodedata.normalize("NFKD", folded(text))
    # Soosõrv is also spelled Soosyrv and Soosorv.
    name = "".join(letter for letter in letters if not unicodedata.combining(letter))
    if re.search(_CARO, name):
        raise BadRecord("This is a game of Caro, a rule that Parlour doesn't play.")
    return next((rule for rule, words in _RULE_NAMES.items() if re.search(words, name)), None)


def result_named(text: str) -> Outcome | None:
    """A result such as `B+R`, `1-0`, `draw` or `黑胜`. Its winner is a color."""
    words, ending = folded(text), ""
    if _DRAW.match(words):
        winner = None
    elif re.match(SCORE, words):
        winner = Stone.BLACK if words[0] == "1" else Stone.WHITE
    elif found := re.match(r"(b(?:lack)?|w(?:hite)?)\s*(?:\+\s*(.?)|$)", words):
        winner, ending = Stone.BLACK if words[0] == "b" else Stone.WHITE, found[2] or ""
    elif found := _COLOR_AND_VERB.match(words):
        winner = Stone.BLACK if bool(found["black"]) == bool(found["won"]) else Stone.WHITE
        ending = "r" if "resign" in words else ""
    else:
        return None
    return recorded(winner, ending.upper())


def date_named(text: str) -> str:
    """Year, month and day, whatever stands between them."""
    if (found := _DATE.match(text)) and not _YEAR_AND_MONTH.fullmatch(text):
        with suppress(ValueError):
            return date(*map(int, found.groups())).isoformat()
    return ""


def recorded(winner: Stone | None, ending: str = "") -> Outcome:
    seat = None if winner is None else int(winner)
    return Outcome(seat, *ENDINGS.get(ending, (RECORDED, "as recorded")))

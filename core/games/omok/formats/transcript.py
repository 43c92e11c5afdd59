"""An Omok game as other programs write it down, by color, and the way to and from a record.

A transcript is unchecked until `record_of` has played all of it through the rules.
"""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from functools import lru_cache
from itertools import starmap, takewhile
from typing import NamedTuple, Self

from core.files.format import Warn
from core.games.omok.geometry import FIVE
from core.games.omok.opening_rules import is_choice
from core.games.omok.rules import Board, Omok
from core.games.omok.shapes import Stone
from core.games.omok.threats import threats
from core.model.game import CALLED_OFF, PASS, BadOption, BadRecord, Outcome, Position, Refusal
from core.model.grid import Point, read_pair
from core.model.match import RECORDED, Match, replayed
from core.model.record import Record, packed_if_large, player_name
from core.model.remark import Coordinates
from core.model.text import counted, folded, listed
from core.model.tree import LARGE, UNCHECKED, Node, assembled, check_size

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
    legal_moves: int | None = None
    """How many of the given moves and the main line come before an illegal one."""
    is_library: bool = False
    """Whether its illegal moves are kept."""
    packed: Node | None = None
    """A tree that is too large for `steps`, which then has only the main line."""

    @classmethod
    def of_library(cls, size: int, root: Node, usual_rule: str, warnings: Sequence[str]) -> Self:
        packed = root if root.size >= LARGE else None
        nodes = enumerate([root, *root.main_line()]) if packed else root.preorder()
        game = cls(size, list(starmap(FlatNode, nodes)), is_library=True, packed=packed)
        return replace(game, usual_rule=usual_rule, warnings=tuple(warnings))

    @classmethod
    def of(cls, record: Record, warn: Warn) -> Self:
        """An opening's choices are left out, and the players go by their final colors."""
        match = record.match
        board, result = match.position, match.outcome
        if not isinstance(board, Board):
            raise BadRecord(f"Only JSON can hold a game of {match.rules.name.title()}.")
        black, white = (record.players[board.seat_of(color)] for color in Stone)
        if (white, black) == Omok.seats:  # Nobody was named, so there are no names to swap.
            black, white = Omok.seats
        if result and result.winner is not None:
            result = replace(result, winner=int(result.winner == board.seat_of(Stone.WHITE)))
        elif result and result.reason == CALLED_OFF:
            result = None
        tree = record.tree
        if tree.is_packed and not any(is_choice(node.move) for node in tree.samples()):
            steps, packed = list(starmap(FlatNode, enumerate([tree, *tree.main_line()]))), tree
        else:
            steps, packed = _without_choices(tree, board.rules), None
        given = [move for move in match.moves[: match.given] if not is_choice(move)]
        rules, date = board.rules, record.started[: len("2026-12-25")]
        if rules.swap2:
            warn("Only JSON can hold Swap2's choices, so they are left out.")
        elif rules.opening_rule:
            warn(f"Only JSON keeps the rule {rules.opening_rule.title}. This has just the stones.")
        is_ruling = bool(result and match.ruling and match.ruling.reason != FORBIDDEN_BLOCK)
        game = cls(rules.size, steps, rules.rule, (black, white), result, date, given=given)
        legal_moves = sum(not is_choice(move) for move in match.moves)
        return replace(game, is_ruling=is_ruling, legal_moves=legal_moves, packed=packed)

    @property
    def tree(self) -> Node:
        return self.packed or assembled((step.depth, step.node) for step in self.steps)

    @property
    def main_line(self) -> Iterator[FlatNode]:
        return (step for index, step in enumerate(self.steps) if 0 < step.depth == index)

    def plain_moves(self, format_name: str) -> list[Point]:
        """For a format that holds one line of stones."""
        moves = [*self.given, *(step.node.move for step in self.main_line)][: self.legal_moves]
        if PASS in moves:
            raise BadRecord(f"{format_name} can't hold a pass. Use SGF or JSON.")
        return list(map(point_of, moves))

    def warn_of_losses(
        self, format_name: str, warn: Warn, holds: Collection[str] = (), rule: str = Omok.rule
    ) -> None:
        """`holds` names the facts and SGF properties that the format has room for.

        `rule` is the one that the file will be read back under.
        """
        nodes = list(self.packed.samples()) if self.packed else [step.node for step in self.steps]
        names = {name for node in nodes for name in node.properties}
        properties = sorted(names - {"CA", UNCHECKED, *holds})
        stated = {
            "the players": not set(self.players) <= {"", *Omok.seats},
            "the result": self.is_ruling,
            f"the rule ({self.rule})": self.rule != rule,
            "the date": self.date,
            "variations": self.packed or len(nodes) - 1 > sum(1 for _ in self.main_line),
            "comments": any(node.comment for node in nodes),
            "labels": any(node.labels for node in nodes),
            f"other properties ({', '.join(properties[:8])})": properties,
        }
        if lost := [fact for fact, is_stated in stated.items() if is_stated and fact not in holds]:
            warn(f"{format_name} has no room for {listed(lost, 'or')}. SGF and JSON do.")
        if self.given:
            warn(f"{format_name} can't set stones up, so they become the first moves.")


def _without_choices(root: Node, rules: Omok) -> list[FlatNode]:
    """Other than in Swap2, a stone's comment names the choices that led up to it."""
    steps: list[FlatNode] = []
    owners: list[int] = []  # For each depth of the tree, the step that stands for its node.
    line: list[str] = []
    lettered = Coordinates(lettered_rows=rules.size)
    for depth, node in root.preorder():
        del owners[depth:], line[depth:]
        line.append(node.move)
        if is_choice(node.move):
            owner = steps[owners[-1]]
            comment = f"{owner.node.comment}\n{node.comment}".strip()
            steps[owners[-1]] = owner._replace(node=replace(owner.node, comment=comment))
            owners.append(owners[-1])
        else:
            choices = [*takewhile(is_choice, reversed(line[:-1]))] if rules.opening else []
            if choices:
                said = f"{rules.opening}: {' '.join(map(lettered.move, reversed(choices)))}"
                node = replace(node, comment=f"{said}\n{node.comment}".strip())
            steps.append(FlatNode(steps[owners[-1]].depth + 1 if owners else 0, node))
            owners.append(len(steps) - 1)
    return steps


def line_of(moves: Iterable[tuple[Point | str, str]]) -> list[FlatNode]:
    """The steps of a game with no variations, from each move and its spelling."""
    return [FlatNode(0, Node()), *(_step(depth, *move) for depth, move in enumerate(moves, 1))]


@lru_cache(maxsize=2**15)
def _step(depth: int, move: Point | str, spelled: str) -> FlatNode:
    """A large file has the same few thousand steps over and over."""
    return FlatNode(depth, Node(str(move)), spelled)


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


class _PlayAfterOverline(BadRecord):
    """The record goes on after six in a row, so that didn't win under its rule."""


class _PlayAfterFoul(BadRecord):
    """The record goes on after a forbidden move, so its rule allowed that move."""


def record_of(game: Transcript, assumed_rule: str | None, warn: Warn) -> Record:
    """Raises BadRecord for a fault in the main line. A variation is only cut short by one.

    A library keeps its illegal moves, wherever they are.
    """
    if UNCHECKED in game.steps[0].node.properties:
        game = replace(game, is_library=True)
    check_size(len(game.steps) - 1, len(game.given) + max(step.depth for step in game.steps))
    if game.rule and assumed_rule and game.rule != assumed_rule:
        warn(f"The file says that the rule is {game.rule}, so --rule is not used.")
    rule = game.rule or assumed_rule
    match = _main_line(game, rule) if rule else _under_a_rule_that_fits(game, warn)
    if game.result and not match.outcome:
        match = match.ended(game.result)
    elif game.result and match.outcome and game.result.winner != match.outcome.winner:
        warn("The result that the file gives is not the one on the board, which is kept.")
    elif not match.outcome and "RE" not in game.steps[0].node.properties:
        match = replace(match, ruling=_forbidden_block(match))
    names = zip(map(player_name, game.players), Omok.seats, strict=True)
    black, white = (name or seat for name, seat in names)
    record = Record(match, (black, white), started=game.date)
    if game.packed:
        return record.with_tree(game.packed)
    main_length = len(match.moves) - match.given + 1
    if len(game.steps) == main_length and not any(step.node.has_notes for step in game.steps):
        return record
    variations, has_illegal_moves = _variations(game, match, warn)
    tree = assembled((step.depth, step.node) for step in [*game.steps[:main_length], *variations])
    if has_illegal_moves:
        tree = replace(tree, properties={**tree.properties, UNCHECKED: ("1",)})
    return record.with_tree(packed_if_large(tree) if len(game.steps) > LARGE else tree)


def _under_a_rule_that_fits(game: Transcript, warn: Warn) -> Match:
    rule, why = game.usual_rule, ""
    while True:
        try:
            match = _main_line(game, rule, is_guess=True)
            break
        except _PlayAfterFoul:
            rule, why = "freestyle", "a move that Renju forbids"
        except _PlayAfterOverline:
            rule, why = "exact", "six in a row"
    if why:
        warn(f"Play goes on after {why}, so the rule is taken to be {rule}.")
    return match


def _forbidden_block(match: Match) -> Outcome | None:
    """A record usually stops at a four whose only block is forbidden, as that has won."""
    board = match.position
    assert isinstance(board, Board)
    if not board.has_bans or len(match.moves) == match.given:
        return None
    fours = [threat for threat in threats(board) if threat.is_four]
    if any(four.color == board.color for four in fours):
        return None
    for block in (gap for four in fours for gap in four.gaps):
        if not board.allows(block):
            detail = f"the only block, {block}, is forbidden to {board.color.label}"
            return Outcome(int(board.color.other), FORBIDDEN_BLOCK, detail)
    return None


def _main_line(game: Transcript, rule: str, *, is_guess: bool = False) -> Match:
    try:
        start = Match.start(Omok(game.size, rule)).set_up(game.given)
    except BadOption as refusal:
        raise BadRecord(str(refusal)) from refusal
    assert isinstance(start.position, Board)
    steps = list(game.main_line)
    line = ["" if step.fault else step.node.move for step in steps]
    quiet = list(start.position.run_through(line))
    positions, moves = [*start.positions, *quiet], [*start.moves, *line[: len(quiet)]]
    for step in steps[len(quiet) :]:
        try:
            positions.append(_after(positions[-1], step, start.given))
        except BadRecord as fault:
            tells_the_rule = is_guess and isinstance(fault, _PlayAfterFoul | _PlayAfterOverline)
            if step.fault or tells_the_rule or not game.is_library:
                raise
            break
        moves.append(step.node.move)
    return replace(start, positions=tuple(positions), moves=tuple(moves))


def _variations(game: Transcript, match: Match, warn: Warn) -> tuple[list[FlatNode], bool]:
    """Those that are kept, and whether an illegal move was found among them."""
    positions: list[Position | None] = list(match.positions[match.given :])
    if UNCHECKED in game.steps[0].node.properties:
        positions = [None] * len(positions)  # Nothing is replayed from None.
    steps, kept, faults, illegal = game.steps[len(positions) :], [], [], []
    for step in steps:
        if step.depth > len(positions):  # It follows a move that was left out.
            continue
        del positions[step.depth :]
        try:
            before = positions[-1] or (match.position if step.fault else None)
            positions.append(before and _after(before, step, match.given))
        except BadRecord as fault:
            if step.fault or not game.is_library:
                faults.append(fault)
                continue
            illegal.append(fault)
            positions.append(None)
        kept.append(step)
    if faults:
        lost = counted(len(steps) - len(kept), "move")
        warn(f"The variations lose {lost} that can't be played. {faults[0]}")
    if illegal:
        warn(f"It has {counted(len(illegal), 'illegal move')}, kept and marked. {illegal[0]}")
    return kept, bool(illegal)


def _after(position: Position, step: FlatNode, given: int) -> Position:
    if step.fault:
        raise BadRecord(step.fault, given + step.depth, step.spelled)
    try:
        return replayed(position, step.node.move)[1]
    except Refusal as refusal:
        fault = BadRecord
        if isinstance(position, Board) and position.foul:
            fault = _PlayAfterFoul
        elif isinstance(position, Board) and len(position.five) > FIVE:
            fault = _PlayAfterOverline
        raise fault(str(refusal), given + step.depth, step.spelled) from refusal

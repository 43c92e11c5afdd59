"""An Omok game as other programs write it down: by color, and not yet checked by the rules."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from core.games.omok.rules import Board, Omok
from core.games.omok.shapes import FIVE, Stone
from core.model.game import BadRecord, Outcome, Refusal
from core.model.grid import Point
from core.model.match import Match
from core.model.text import folded

# What other programs call the rule sets. A lone digit is Gomocup's code.
_RULE_NAMES = {
    "renju": r"renju|\brif\b|soosyrv|taraguchi|yamaguchi|tarannikov|sakata|^4$",
    "korean": r"korean",
    "exact": r"exact|standard|^1$",
    "freestyle": r"free|fastgame|^0$",
}


class Written(NamedTuple):
    point: Point
    text: str = ""
    """The move as the file spells it, for a message."""


@dataclass(frozen=True)
class Transcript:
    size: int
    moves: tuple[Written, ...]
    rule: str | None = None
    players: tuple[str, str] = ("", "")
    """Black, then White."""
    result: Outcome | None = None
    """Its winner is a color."""
    date: str = ""
    warnings: tuple[str, ...] = ()

    @classmethod
    def of(cls, match: Match, players: tuple[str, str], started: str) -> Self:
        """Swap2's choices are left out, and the players go by the colors they ended up with."""
        board, result = match.position, match.outcome
        if not isinstance(board, Board):
            raise BadRecord(f"Only JSON can hold a game of {match.rules.name.title()}.")
        black, white = (players[board.seat_of(color)] for color in Stone)
        if result and result.winner is not None:
            result = replace(result, winner=int(result.winner == board.seat_of(Stone.WHITE)))
        moves = tuple(map(Written, board.placed))
        date = re.match(r"[0-9]{4}-[0-9]{2}-[0-9]{2}|", started)
        rules = board.rules
        return cls(rules.size, moves, rules.rule, (black, white), result, date[0] if date else "")

    def to_match(self, warn: Callable[[str], None]) -> Match:
        """Replay the game through the rules, or raise BadRecord."""
        match = self._replay(self.rule, warn)
        if self.result and not match.outcome:
            match = match.ended(self.result)
        elif self.result and match.outcome and self.result.winner != match.outcome.winner:
            warn("The result that the file gives is not the one on the board, which is kept.")
        for warning in self.warnings:
            warn(warning)
        return match

    def _replay(self, rule: str | None, warn: Callable[[str], None]) -> Match:
        try:
            match = Match.start(Omok(self.size, rule or Omok.rule))
        except Refusal as refusal:
            raise BadRecord(str(refusal)) from refusal
        for number, move in enumerate(self.moves, 1):
            if rule is None and isinstance(board := match.position, Board) and board.five[FIVE:]:
                match = self._replay("exact", warn)
                warn("Play goes on after six in a row, so the rule is taken to be exact.")
                break
            try:
                match = match.play(str(move.point))
            except Refusal as refusal:
                raise BadRecord(str(refusal), number, move.text) from refusal
        return match


def rule_named(text: str) -> str | None:
    name = folded(text)
    return next((rule for rule, words in _RULE_NAMES.items() if re.search(words, name)), None)

"""Keeps each game as it ends, so that a run carries on and plays only what has changed."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import reduce
from pathlib import Path
from typing import Any

from core.arena.files import read_json, write_text
from core.arena.plan import points_for
from core.arena.referee import PlayedGame
from core.coaching.review import Review
from core.coaching.stored_reviews import review_json, verdicts_from
from core.marking.scheme import Bout
from core.model.agents import Forfeit
from core.model.game import Outcome, Refusal
from core.model.match import Match

_LINES_KEPT = 15
_PYTHON_FRAME = re.compile(r'^ *File "([^"<]+)", line (\d+)', re.MULTILINE)
_JAVA_FRAME = re.compile(r"^ +at [^/(]+\((.+):(\d+)\)", re.MULTILINE)
_DAMAGE = (KeyError, TypeError, ValueError, AttributeError, IndexError, Refusal)


@dataclass(frozen=True)
class Fault:
    """A forfeit, and what the program had printed."""

    reason: str
    detail: str
    trace: str
    printed: str = ""

    @classmethod
    def of(cls, lost: Forfeit, printed: str = "") -> "Fault":
        return cls(lost.reason, lost.detail, lost.trace, printed)

    @property
    def place(self) -> str:
        """The innermost line of the trace that is the student's: a library's path is absolute."""
        frames = [*reversed(_PYTHON_FRAME.findall(self.trace)), *_JAVA_FRAME.findall(self.trace)]
        own = (f"{file}, line {line}" for file, line in frames if not Path(file).is_absolute())
        return next(own, "")


@dataclass(frozen=True)
class Game:
    """A round robin has too many for each to hold its positions."""

    bout: Bout
    moves: tuple[str, ...]
    """After the opening or the secret."""
    outcome: Outcome
    faults: Mapping[int, Fault]
    """By seat."""

    def match(self) -> Match:
        match = reduce(Match.play, self.moves, self.bout.pairing.start)
        return match if match.outcome else match.ended(self.outcome)

    def points(self, seat: int) -> float:
        return points_for(seat, self.outcome.winner, self.outcome.reason)


class Ledger:
    """A game's file is a record, with what marking needs under one more key."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def path(self, bout: Bout) -> Path:
        return self._folder / bout.file

    def game(self, bout: Bout) -> Game | None:
        """None unless it was played by these very programs, and its file is whole."""
        with suppress(*_DAMAGE):
            data = read_json(self.path(bout)) or {}
            if data["marking"]["fingerprint"] == bout.fingerprint:
                game = _game(bout, data)
                game.match()
                return game
        return None

    def keep(self, bout: Bout, played: PlayedGame) -> Game:
        faults = {
            seat: asdict(Fault.of(lost, "\n".join(played.last_printed(seat, _LINES_KEPT))))
            for seat, lost in played.forfeits.items()
        }
        marking = {"fingerprint": bout.fingerprint, "faults": faults}
        data = played.record.to_json() | {"marking": marking}
        write_text(self.path(bout), json.dumps(data) + "\n")
        return _game(bout, data)

    def review(self, game: Game) -> Review:
        """With the verdicts that were kept, if any."""
        with suppress(*_DAMAGE):
            data = read_json(self.path(game.bout)) or {}
            return Review(game.match(), verdicts_from(data["marking"]["review"]))
        return Review(game.match())

    def keep_review(self, game: Game, review: Review) -> None:
        if data := read_json(path := self.path(game.bout)):
            data["marking"]["review"] = review_json(review)
            write_text(path, json.dumps(data) + "\n")


def _game(bout: Bout, data: dict[str, Any]) -> Game:
    moves = tuple(data["moves"][bout.pairing.start.given :])
    outcome = Outcome(data["winner"], data["reason"], data.get("detail", ""))
    faults = {int(seat): Fault(**fault) for seat, fault in data["marking"]["faults"].items()}
    return Game(bout, moves, outcome, faults)

"""A match with who played it and when, and its JSON form."""

import os
import time
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from random import Random
from typing import Any, TypeVar

from core.catalog import rules_for
from core.game import Outcome, Refusal, Rules
from core.match import Match
from core.players import Computer, Player
from core.text import printable

FORMAT = 1

Value = TypeVar("Value")


class BadRecord(Refusal):
    """A stored or imported game that can't be read."""


def new_id() -> str:
    return os.urandom(8).hex()


@dataclass(frozen=True)
class Record:
    match: Match
    players: tuple[str, str]
    """In seat order, in the PLAYER notation."""
    id: str = ""
    started: str = ""
    """An ISO 8601 time in UTC, where it is known."""
    assisted: bool = False
    """Whether a hint, an aid or undo was used."""
    table: Mapping[str, Any] = field(default_factory=dict)
    """What a live table needs to carry on: its room, its clocks and the like."""

    @classmethod
    def begin(
        cls, rules: Rules, players: tuple[Player, Player], seed: int | None = None
    ) -> "Record":
        """A new game. A computer that has a secret to set draws it from the seed, at once."""
        match = Match.start(rules, int.from_bytes(os.urandom(6)) if seed is None else seed)
        while match.position.in_setup and isinstance(players[match.position.turn], Computer):
            match = match.play(str(match.position.random_move(Random(f"setup {match.seed}"))))
        return cls(
            match,
            (str(players[0]), str(players[1])),
            started=time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
            table={} if seed is None else {"seeded": True},
        )

    @property
    def seeded(self) -> bool:
        """Whether someone chose the seed, and so expects the game to repeat."""
        return bool(self.table.get("seeded"))

    def to_json(self) -> dict[str, Any]:
        match, outcome = self.match, self.match.outcome
        optional = {
            "setup": list(match.moves[: match.setup_length]),
            "detail": match.ruling.detail if match.ruling else "",
            "id": self.id,
            "started": self.started,
            "table": dict(self.table),
        }
        return {
            "format": FORMAT,
            "game": match.rules.name,
            "options": asdict(match.rules),
            "players": list(self.players),
            "moves": list(match.moves[match.setup_length :]),
            "winner": outcome.winner if outcome else None,
            "reason": outcome.reason if outcome else None,
            "seed": match.seed,
            "assisted": self.assisted,
            **{key: value for key, value in optional.items() if value},
        }

    @classmethod
    def from_json(cls, data: object) -> "Record":
        """Replay a record through the rules, or raise BadRecord with the cause."""
        if not isinstance(data, dict):
            raise BadRecord("A game must be a JSON object.")
        if (version := _get(data, "format", FORMAT)) > FORMAT:
            raise BadRecord(f"Format {version} needs a newer Parlour; this one reads {FORMAT}.")
        players = [printable(name) for name in _texts(data, "players")]
        match = _replay(data)
        if len(players) not in (0, 2):
            raise BadRecord('"players" must name two players.')
        first, second = players or match.rules.seats
        return cls(
            _with_ruling(match, data),
            (first, second),
            id=printable(_get(data, "id", "")),
            started=printable(_get(data, "started", "")),
            assisted=_get(data, "assisted", False),
            table=_get(data, "table", {}),
        )


def _get(data: dict[str, Any], key: str, default: Value) -> Value:
    value = data.get(key)
    if value is None:
        return default
    if type(value) is not type(default):
        kinds = {int: "a whole number", str: "text", bool: "true or false", list: "a list"}
        raise BadRecord(f'"{key}" must be {kinds.get(type(default), "an object")}.')
    return value


def _texts(data: dict[str, Any], key: str) -> list[str]:
    items: list[str] = _get(data, key, [])
    if not all(isinstance(item, str) for item in items):
        raise BadRecord(f'"{key}" must be a list of strings.')
    return items


def _replay(data: dict[str, Any]) -> Match:
    try:
        rules = rules_for(_get(data, "game", "").lower(), _get(data, "options", {}))
        match = Match.start(rules, _get(data, "seed", 0), _texts(data, "setup"))
    except Refusal as refusal:
        raise BadRecord(str(refusal)) from refusal
    moves = _texts(data, "moves")
    if moves and match.position.in_setup:
        raise BadRecord('"setup" must give the secret that the moves were played against.')
    for number, move in enumerate(moves, 1):
        try:
            match = match.play(move)
        except Refusal as refusal:
            raise BadRecord(f"Move {number}: {refusal}") from refusal
    return match


def _with_ruling(match: Match, data: dict[str, Any]) -> Match:
    """The moves decide a game that they finish. Otherwise the record's word is taken."""
    winner, reason = data.get("winner"), printable(_get(data, "reason", ""))
    if winner is not None and (type(winner) is not int or winner not in (0, 1)):
        raise BadRecord('"winner" must be 0, 1 or null.')
    if match.outcome or (winner is None and not reason):
        return match
    return match.ended(Outcome(winner, reason or "recorded", printable(_get(data, "detail", ""))))

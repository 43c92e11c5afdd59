"""A match with who played it and when, and its JSON form."""

import os
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field, fields
from datetime import UTC, date, datetime
from random import Random
from typing import Any, Protocol, TypeVar

from core.model.game import BadOption, BadRecord, Outcome, Refusal, Rules
from core.model.match import RECORDED, Match
from core.model.players import Computer, Player, seated
from core.model.text import folded, printable, quoted

FORMAT = 1
MAX_MOVES = 2000
"""More than any board holds. Only corrections in Mastermind could go on for ever."""
MAX_NAME = 1000
"""Room for `bot:` and a long path."""

Value = TypeVar("Value")
SomeRules = TypeVar("SomeRules", bound=Rules)

_KINDS = {int: "a whole number", str: "text", bool: "true or false", list: "a list"}


class KnownGames(Protocol):
    def rules_for(self, game: str, options: Mapping[str, object]) -> Rules:
        """The rules that a record names, or raise BadOption."""


def new_id() -> str:
    return os.urandom(8).hex()


def player_name(text: str) -> str:
    return printable(text.strip()[:MAX_NAME]).strip()


@dataclass(frozen=True)
class Record:
    match: Match
    players: tuple[str, str]
    """In seat order, in the PLAYER notation."""
    id: str = ""
    started: str = ""
    """An ISO 8601 time in UTC, or a date, where it is known."""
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
    def seated_players(self) -> tuple[Player, Player]:
        return seated(self.players[0]), seated(self.players[1])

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
            "options": options_json(match.rules),
            "players": list(self.players),
            "moves": list(match.moves[match.setup_length :]),
            "winner": outcome.winner if outcome else None,
            "reason": outcome.reason if outcome else None,
            "seed": match.seed,
            "assisted": self.assisted,
            **{key: value for key, value in optional.items() if value},
        }

    @classmethod
    def from_json(cls, data: object, games: KnownGames) -> "Record":
        """Replay a record through the rules, or raise BadRecord with the cause."""
        if not isinstance(data, dict):
            raise BadRecord("A game must be a JSON object.")
        data = _lower_keys(data)
        if (version := _get(data, "format", FORMAT)) > FORMAT:
            raise BadRecord(f"Format {version} needs a newer Parlour; this one reads {FORMAT}.")
        if version < 1:
            raise BadRecord('"format" must be 1 or more.')
        players = [player_name(name) for name in _texts(data, "players")]
        match = _replay(data, games)
        if len(players) not in (0, 2):
            raise BadRecord('"players" must name two players.')
        first, second = players or match.rules.seats
        return cls(
            _with_ruling(match, data),
            (first, second),
            id=printable(_get(data, "id", "")),
            started=_in_utc(_get(data, "started", "")),
            assisted=_get(data, "assisted", False),
            table=_get(data, "table", {}),
        )


def options_json(rules: Rules) -> dict[str, Any]:
    """Every option but the extras, such as Swap2, that are off unless asked for."""
    extras = {option.name for option in fields(rules) if option.default is False}
    return {name: value for name, value in asdict(rules).items() if value or name not in extras}


def read_options(rules: type[SomeRules], options: Mapping[str, object]) -> SomeRules:
    """Rules from their JSON. Missing options take their defaults."""
    defaults = {option.name: option.default for option in fields(rules)}
    for option, value in options.items():
        if option not in defaults:
            raise BadOption(f"{rules.name.title()} has no option {quoted(option)}.")
        if type(value) is not (kind := type(defaults[option])):
            raise BadOption(f"The option {option} must be {_KINDS[kind]}.")
    return rules(**options)


def _in_utc(text: str) -> str:
    """A date stays a date. What is no time at all is dropped: the game is whole without it."""
    with suppress(ValueError):
        return date.fromisoformat(text).isoformat()
    with suppress(ValueError, OverflowError):
        moment = datetime.fromisoformat(text.strip().upper())
        moment = moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)
        return moment.isoformat().replace("+00:00", "Z")
    return ""


def _lower_keys(data: dict[str, Any]) -> dict[str, Any]:
    return {key.lower(): value for key, value in data.items()}


def _get(data: dict[str, Any], key: str, default: Value) -> Value:
    value = data.get(key)
    if value is None:
        return default
    if type(value) is not type(default):
        raise BadRecord(f'"{key}" must be {_KINDS.get(type(default), "an object")}.')
    return value


def _texts(data: dict[str, Any], key: str) -> list[str]:
    items: list[str] = _get(data, key, [])
    if not all(isinstance(item, str) for item in items):
        raise BadRecord(f'"{key}" must be a list of strings.')
    return items


def _replay(data: dict[str, Any], games: KnownGames) -> Match:
    setup, moves = _texts(data, "setup"), _texts(data, "moves")
    if len(setup) + len(moves) > MAX_MOVES:
        raise BadRecord(f"A game can have at most {MAX_MOVES:,} moves.")
    options = {
        name: folded(value) if isinstance(value, str) else value
        for name, value in _lower_keys(_get(data, "options", {})).items()
    }
    try:
        rules = games.rules_for(folded(_get(data, "game", "")), options)
        match = Match.start(rules, _get(data, "seed", 0), setup)
    except Refusal as refusal:
        raise BadRecord(str(refusal)) from refusal
    if match.setup_length < len(setup):
        raise BadRecord('"setup" holds a move that belongs in "moves".')
    if moves and match.position.in_setup:
        raise BadRecord('"setup" must give the secret that the moves were played against.')
    for number, move in enumerate(moves, 1):
        try:
            match = match.play(move)
        except Refusal as refusal:
            raise BadRecord(str(refusal), number) from refusal
    return match


def _with_ruling(match: Match, data: dict[str, Any]) -> Match:
    """The moves decide a game that they finish. Otherwise the record's word is taken."""
    winner, reason = data.get("winner"), printable(_get(data, "reason", "")).lower()
    if winner is not None and (type(winner) is not int or winner not in (0, 1)):
        raise BadRecord('"winner" must be 0, 1 or null.')
    if match.outcome or (winner is None and not reason):
        return match
    return match.ended(Outcome(winner, reason or RECORDED, printable(_get(data, "detail", ""))))

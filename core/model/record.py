"""A match with who played it and when, and its JSON form."""

import os
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field, fields, replace
from datetime import UTC, date, datetime
from functools import reduce
from random import Random
from typing import Any, Protocol, TypeVar

import msgspec

from core.model.fields import KINDS, lower_keys, texts_of, value_of
from core.model.game import PASS, BadOption, BadRecord, Outcome, Refusal, Rules
from core.model.match import MAX_MOVES, RECORDED, Match
from core.model.players import Computer, Player, seated
from core.model.table_state import TableState
from core.model.text import folded, printable, quoted
from core.model.tree import Node
from core.model.tree_json import read_tree, tree_json

FORMAT = 2
"""The newest. A record is written as format 1 unless it holds a pass."""
MAX_NAME = 1000
"""Room for `bot:` and a long path."""

SomeRules = TypeVar("SomeRules", bound=Rules)


class KnownGames(Protocol):
    def rules_for(self, game: str, options: Mapping[str, object]) -> Rules:
        """The rules that a record names, or raise BadOption."""


def new_id() -> str:
    return os.urandom(8).hex()


def new_seed() -> int:
    return int.from_bytes(os.urandom(6))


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
    table: TableState = field(default_factory=TableState)
    annotated: Node | None = None
    """The `tree`, if it is more than the match's moves."""
    title: str = ""
    """What to list it as, if its players have no names."""

    @classmethod
    def begin(
        cls, rules: Rules, players: tuple[Player, Player], seed: int | None = None
    ) -> "Record":
        """A new game. A computer that has a secret to set draws it from the seed, at once."""
        match = Match.start(rules, new_seed() if seed is None else seed)
        while match.position.in_setup and isinstance(players[match.position.turn], Computer):
            match = match.play(str(match.position.random_move(Random(f"setup {match.seed}"))))
        return cls(
            match,
            (str(players[0]), str(players[1])),
            started=time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
            table=TableState(seeded=seed is not None),
        )

    @property
    def seated_players(self) -> tuple[Player, Player]:
        return seated(self.players[0]), seated(self.players[1])

    @property
    def seeded(self) -> bool:
        return self.table.seeded

    @property
    def tree(self) -> Node:
        """Its root is the position after the given moves, and its main line is the match."""
        return self.annotated or Node.of_line(self.match.moves[self.match.played_from :])

    def with_tree(self, tree: Node) -> "Record":
        """The match follows the tree's main line. A ruling stands only while that is unchanged."""
        match, line = self.match, tuple(node.move for node in tree.main_line())
        if line != match.moves[match.played_from :]:
            match = reduce(Match.replay, line, match.rewound(match.played_from))
        return replace(self, match=match, annotated=None if tree.is_bare_line else tree)

    def to_json(self) -> dict[str, Any]:
        match, outcome = self.match, self.match.outcome
        tree = tree_json(self.annotated, match.given) if self.annotated else {}
        lines = [match.moves, *(each["moves"] for each in tree.get("variations", ()))]
        optional = {
            "setup": list(match.moves[: match.setup_length]),
            "given": match.given,
            "detail": str(match.ruling.detail) if match.ruling else "",
            "id": self.id,
            "started": self.started,
            "title": self.title,
            "table": msgspec.to_builtins(self.table),
            **tree,
        }
        return {
            "format": FORMAT if any(PASS in line for line in lines) else 1,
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
        data = lower_keys(data)
        if (version := value_of(data, "format", FORMAT)) > FORMAT:
            raise BadRecord(f"Format {version} needs a newer Parlour; this one reads {FORMAT}.")
        if version < 1:
            raise BadRecord('"format" must be 1 or more.')
        players = [player_name(name) for name in texts_of(data, "players")]
        match = _replay(data, games)
        if len(players) not in (0, 2):
            raise BadRecord('"players" must name two players.')
        first, second = players or match.rules.seats
        return cls(
            _with_ruling(match, data),
            (first, second),
            id=printable(value_of(data, "id", "")),
            started=_in_utc(value_of(data, "started", "")),
            assisted=value_of(data, "assisted", False),
            table=TableState.from_json(value_of(data, "table", {})),
            annotated=read_tree(data, match),
            title=player_name(value_of(data, "title", "")),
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
            raise BadOption(f"The option {option} must be {KINDS[kind]}.")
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


def _replay(data: dict[str, Any], games: KnownGames) -> Match:
    setup, moves = texts_of(data, "setup"), texts_of(data, "moves")
    if len(setup) + len(moves) > MAX_MOVES:
        raise BadRecord(f"A game can have at most {MAX_MOVES:,} moves.")
    options = {
        name: folded(value) if isinstance(value, str) else value
        for name, value in lower_keys(value_of(data, "options", {})).items()
    }
    try:
        rules = games.rules_for(folded(value_of(data, "game", "")), options)
        match = Match.start(rules, value_of(data, "seed", 0), setup)
    except Refusal as refusal:
        raise BadRecord(str(refusal)) from refusal
    if match.setup_length < len(setup):
        raise BadRecord('"setup" holds a move that belongs in "moves".')
    if moves and match.position.in_setup:
        raise BadRecord('"setup" must give the secret that the moves were played against.')
    if not 0 <= (given := value_of(data, "given", 0)) <= len(moves):
        raise BadRecord(f'"given" must be from 0 to {len(moves)}, the number of moves.')
    match = match.set_up(moves[:given])
    for number, move in enumerate(moves[given:], given + 1):
        try:
            match = match.replay(move)
        except Refusal as refusal:
            raise BadRecord(str(refusal), number) from refusal
    return match


def _with_ruling(match: Match, data: dict[str, Any]) -> Match:
    """The moves decide a game that they finish. Otherwise the record's word is taken."""
    winner, reason = data.get("winner"), printable(value_of(data, "reason", "")).lower()
    if winner is not None and (type(winner) is not int or winner not in (0, 1)):
        raise BadRecord('"winner" must be 0, 1 or null.')
    if match.outcome or (winner is None and not reason):
        return match
    return match.ended(Outcome(winner, reason or RECORDED, printable(value_of(data, "detail", ""))))

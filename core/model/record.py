"""A match with who played it and when, what a live game needs to carry on, and their JSON form."""

import os
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field, fields, replace
from datetime import UTC, date, datetime
from random import Random
from typing import Annotated, Any, Literal, Protocol, TypeVar

import msgspec
from msgspec import Meta, Struct

from core.model.game import PASS, BadOption, BadRecord, Outcome, Refusal, Rules
from core.model.match import MAX_MOVES, RECORDED, Match
from core.model.players import Computer, Player, seated
from core.model.text import folded, printable, quoted
from core.model.tree import LARGE, Node, NoteJson, VariationJson, read_tree, tree_json

# A whole number stays one in the JSON, which `float` alone would not allow.
Seconds = Annotated[int, Meta(ge=0, le=10**9)] | Annotated[float, Meta(ge=0, le=10**9)]
FORMAT = 2
"""The newest. A record is written as format 1 unless it holds a pass."""
MAX_NAME = 1000
"""Room for `bot:` and a long path."""
_KINDS = {int: "a whole number", str: "text", bool: "true or false"}

SomeRules = TypeVar("SomeRules", bound=Rules)


class StoredClock(Struct, frozen=True, omit_defaults=True):
    allowance: Seconds
    increment: Seconds
    banked: tuple[Seconds, Seconds]
    history: tuple[tuple[Seconds, Seconds], ...] = ()


class TableState(Struct, frozen=True, omit_defaults=True):
    seeded: bool = False
    """Whether someone chose the seed, and so expects the game to repeat."""
    room: str = ""
    """The table's name in a club. It is empty for a game against the computer."""
    tournament: str = ""
    """The name of the club's tournament that it is a game of."""
    rated: bool = False
    """Whether the players agreed to a rated game."""
    clock: StoredClock | None = None
    moved_at: float = 0
    """In a room: the Unix time of the latest move, or of the start."""
    earlier: Annotated[tuple[int | None, ...], Meta(max_length=1)] = ()
    """In a contest's second round: the guesses that the first took, or None if the code held."""
    continued: bool = False
    """In a contest's first round: whether the second has been stored as a game of its own."""
    pencil: tuple[str, ...] = ()
    """The player's own notes, in their game's notation."""
    daily: date | None = None
    """The day whose daily game this is."""
    off_ladder: bool = False
    """Whether it was begun on easier options than its opponent's own, so a win climbs no step."""


class KnownGames(Protocol):
    def rules_for(self, game: str, options: Mapping[str, object]) -> Rules:
        """The rules that a record names, or raise BadOption."""


class _RecordJson(msgspec.Struct):
    """A record as it is read, before the rules have checked it."""

    format: int = FORMAT
    game: str = ""
    options: dict[str, object] = {}
    players: tuple[str, ...] = ()
    setup: tuple[str, ...] = ()
    moves: tuple[str, ...] = ()
    given: int = 0
    variations: tuple[VariationJson, ...] = ()
    notes: tuple[NoteJson, ...] = ()
    winner: Literal[0, 1] | None = None
    reason: str = ""
    detail: str = ""
    seed: int = 0
    assisted: bool = False
    id: str = ""
    started: str = ""
    title: str = ""
    table: TableState = msgspec.field(default_factory=TableState)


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
    def tree(self) -> Node:
        """Its root is the position after the given moves, and its main line is the match."""
        return self.annotated or Node.of_line(self.match.moves[self.match.played_from :])

    def with_tree(self, tree: Node) -> "Record":
        """The match follows the tree's main line while that is legal. A change ends any ruling."""
        match, line = self.match, tuple(node.move for node in tree.main_line())
        if line != match.moves[match.played_from :]:
            replayed = match.rewound(match.played_from).as_far_as_legal(line)
            match = match if replayed.moves == match.moves else replayed
        return replace(self, match=match, annotated=None if tree.is_bare_line else tree)

    def to_json(self) -> dict[str, Any]:
        match, outcome = self.match, self.match.outcome
        played = len(match.moves) - match.played_from
        tree = tree_json(self.annotated, match.given, played) if self.annotated else {}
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
        stated = _typed(data)
        match = _replay(stated, games)
        if len(stated.players) not in (0, 2):
            raise BadRecord('"players" must name two players.')
        first, second = map(player_name, stated.players or match.rules.seats)
        tree = read_tree(stated.variations, stated.notes, match)
        return cls(
            _with_ruling(match, stated),
            (first, second),
            id=printable(stated.id),
            started=_in_utc(stated.started),
            assisted=stated.assisted,
            table=stated.table,
            annotated=tree and packed_if_large(tree),
            title=player_name(stated.title),
        )


def packed_if_large(tree: Node) -> Node:
    if tree.size <= LARGE:
        return tree
    from core.model.packed import PackedTree  # Only now is NumPy worth importing.

    return PackedTree.of(tree).root


def options_json(rules: Rules) -> dict[str, Any]:
    """Every option but the extras, such as Swap2, that are off unless asked for."""
    extras = {
        option.name for option in fields(rules) if option.default is False or option.default == ""
    }
    return {name: value for name, value in asdict(rules).items() if value or name not in extras}


def read_options(rules: type[SomeRules], options: Mapping[str, object]) -> SomeRules:
    """Rules from their JSON. Missing options take their defaults."""
    defaults = {option.name: option.default for option in fields(rules)}
    for option, value in options.items():
        if option not in defaults:
            raise BadOption(f"{rules.name.title()} has no option {quoted(option)}.")
        if type(value) is not (kind := type(defaults[option])):
            raise BadOption(f"The option {option} must be {_KINDS[kind]}.")
    made = rules(**options)
    for option, value in options.items():
        if value and (implied := getattr(made, option)) and implied != value:
            raise BadOption(f"With these options the {option} must be {implied}, not {value}.")
    return made


def _in_utc(text: str) -> str:
    """A date stays a date. What is no time at all is dropped: the game is whole without it."""
    with suppress(ValueError):
        return date.fromisoformat(text).isoformat()
    with suppress(ValueError, OverflowError):
        moment = datetime.fromisoformat(text.strip().upper())
        moment = moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)
        return moment.isoformat().replace("+00:00", "Z")
    return ""


def _typed(data: object) -> _RecordJson:
    if not isinstance(found := _tidied(data), dict):
        raise BadRecord("A game must be a JSON object.")
    # A newer format may differ in any way, so this comes before the other values are checked.
    if type(version := found.get("format")) is int and version > FORMAT:
        raise BadRecord(f"Format {version} needs a newer Parlour; this one reads {FORMAT}.")
    for key in ("variations", "notes"):
        if isinstance(found.get(key), list):
            found[key] = list(map(_tidied, found[key]))
    try:
        stated = msgspec.convert(found, _RecordJson)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise BadRecord(f"It holds a wrong value. {printable(str(error))}.") from error
    if stated.format < 1:
        raise BadRecord('"format" must be 1 or more.')
    return stated


def _tidied(data: object) -> object:
    """An object's keys may be in any letter case, and null stands for a missing value."""
    if not isinstance(data, dict):
        return data
    return {key.lower(): value for key, value in data.items() if value is not None}


def _replay(stated: _RecordJson, games: KnownGames) -> Match:
    setup, moves, given = stated.setup, stated.moves, stated.given
    if len(setup) + len(moves) > MAX_MOVES:
        raise BadRecord(f"A game can have at most {MAX_MOVES:,} moves.")
    options = {
        name.lower(): folded(value) if isinstance(value, str) else value
        for name, value in stated.options.items()
    }
    try:
        rules = games.rules_for(folded(stated.game), options)
        match = Match.start(rules, stated.seed, setup)
    except Refusal as refusal:
        raise BadRecord(str(refusal)) from refusal
    if match.setup_length < len(setup):
        raise BadRecord('"setup" holds a move that belongs in "moves".')
    if moves and match.position.in_setup:
        raise BadRecord('"setup" must give the secret that the moves were played against.')
    if not 0 <= given <= len(moves):
        raise BadRecord(f'"given" must be from 0 to {len(moves)}, the number of moves.')
    match = match.set_up(moves[:given])
    for number, move in enumerate(moves[given:], given + 1):
        try:
            match = match.replay(move)
        except Refusal as refusal:
            raise BadRecord(str(refusal), number) from refusal
    return match


def _with_ruling(match: Match, stated: _RecordJson) -> Match:
    """The moves decide a game that they finish. Otherwise the record's word is taken."""
    winner, reason = stated.winner, printable(stated.reason).lower()
    if match.outcome or (winner is None and not reason):
        return match
    return match.ended(Outcome(winner, reason or RECORDED, printable(stated.detail)))

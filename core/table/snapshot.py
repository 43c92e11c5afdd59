"""What someone at a table is shown."""

from enum import StrEnum
from typing import NamedTuple

from msgspec import Struct

from core.model.game import Outcome, Position, Rules
from core.model.players import Player
from core.table.clock import Clock
from core.workers.thinking import Progress


class Played(NamedTuple):
    seat: int
    move: str


class Ask(StrEnum):
    """What one person can offer another."""

    TAKEBACK = "takeback"
    DRAW = "draw"
    REMATCH = "rematch"


class Offer(NamedTuple):
    ask: Ask
    seat: int


class Presence(StrEnum):
    HERE = "here"
    AWAY = "away"
    VACANT = "vacant"


class Activity(NamedTuple):
    """What the program whose turn it is has been doing."""

    progress: Progress
    since: float
    """On the `time.monotonic` clock."""


class Snapshot(Struct, frozen=True):
    revision: int
    rules: Rules
    players: tuple[Player, Player]
    seats: frozenset[int]
    """The seats that this viewer plays: none for a watcher, both at a shared keyboard."""
    position: Position
    moves: tuple[Played, ...]
    """Without the secret ones."""
    outcome: Outcome | None
    assisted: bool
    presence: tuple[Presence, Presence]
    watchers: int
    by_agreement: bool
    """Whether the opponent is somewhere else, and must agree to a takeback."""
    room: str
    """The table's name at a hosted parlour."""
    tournament: str
    """The name of its tournament, if it has one. Then there is no takeback and no rematch."""
    offer: Offer | None
    clock: Clock | None
    contest: str
    """Where a contest of two rounds stands."""
    round_to_come: bool
    """Whether the next game is this contest's second round, not a rematch."""
    activity: Activity | None
    remark: str
    """The latest thing that the table or a program had to say."""
    log: tuple[str, ...]
    """What bots have printed."""
    unsaved: str
    """Why the game isn't reaching the disk."""

    @property
    def my_turn(self) -> bool:
        return self.outcome is None and self.position.turn in self.seats

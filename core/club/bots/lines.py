"""The lines between a host and a bot, one JSON object each. docs/connect.md describes them."""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from core.model.match import MAX_MOVES
from core.model.record import Seconds

PROTOCOL = 1
BOT_LINE_BYTES, HOST_LINE_BYTES = 1024, 64 * 1024
PING_SECONDS = 15

Word = Annotated[str, Meta(max_length=100)]
Sentence = Annotated[str, Meta(max_length=1000)]
Options = dict[Word, int | bool | Word]
Result = Literal["win", "loss", "draw"]
Fault = Literal["crash", "timeout", "illegal"]


class Line(Struct, frozen=True, tag_field="type", tag=str.lower):
    """Its "type" is its class's name, unless it has a tag."""

    def encoded(self) -> bytes:
        return msgspec.json.encode(self) + b"\n"


# From the host.


class BotWelcome(Line, frozen=True, tag="welcome"):
    protocol: int
    name: Word
    tag: Word
    game: Word
    options: Options
    """Those that it will most likely play under, to get ready with."""


class Start(Line, frozen=True):
    """The bot has sat down to a game, or has come back to it."""

    id: Word
    room: Word
    game: Word
    options: Options
    seed: int
    seat: Literal[0, 1]
    opponent: Word
    rated: bool
    clock: tuple[Seconds, Seconds] | None
    """Each player's seconds at the start, and those added for each move."""


class Turn(Line, frozen=True):
    turn: int
    moves: Annotated[tuple[Word, ...], Meta(max_length=MAX_MOVES)]
    position: dict[str, object]
    choices: tuple[Word, ...]
    """All the legal moves, where the rules ask for something out of the ordinary."""
    seconds: Seconds
    """The bot loses once these have passed."""


class End(Line, frozen=True):
    id: Word
    result: Result | None
    """None if the game never began."""
    reason: Word
    text: Sentence
    score: float | None = None
    """From 0 to 1, for the game or for the contest that it ends. None if nothing is decided."""


class Note(Line, frozen=True):
    text: Sentence


class Ping(Line, frozen=True):
    """Needs no answer. Without it, a bot couldn't tell a quiet host from a dead line."""


class Bye(Line, frozen=True):
    reason: Literal["done", "closing", "refused"]
    text: Sentence


# From the bot.


class Ready(Line, frozen=True):
    resume: Word = ""
    """The id of the game that it was playing when its line dropped."""


class BotMove(Line, frozen=True, tag="move"):
    turn: int
    move: Word


class Resign(Line, frozen=True):
    turn: int
    fault: Fault | None = None


FromHost = BotWelcome | Start | Turn | End | Note | Ping | Bye
FromBot = Ready | BotMove | Resign

FROM_HOST: msgspec.json.Decoder[FromHost] = msgspec.json.Decoder(FromHost)
FROM_BOT: msgspec.json.Decoder[FromBot] = msgspec.json.Decoder(FromBot)
UNREADABLE = (msgspec.DecodeError, UnicodeError, RecursionError)
"""All that decoding a line can raise."""

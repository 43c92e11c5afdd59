"""How a game is told, in JSON, to a bot that plays from another machine."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic

from core.bots.interface import PositionT
from core.model.match import Match


@dataclass(frozen=True)
class Relay(Generic[PositionT]):
    moves: Callable[[Match], Sequence[str]] = lambda match: match.moves[match.setup_length :]
    """Moves that lead from the start to what the player to move sees. None is a secret."""
    position: Callable[[PositionT], dict[str, object]] = lambda view: {}
    """Spares a bot the work of replaying them."""
    choices: Callable[[PositionT], Sequence[object]] = lambda view: ()
    """All the legal moves, where the rules ask for something out of the ordinary."""
    plain: Callable[[Match], Match] = lambda match: match
    """The same game without the rules that a program can't be told of, once no choices are left."""

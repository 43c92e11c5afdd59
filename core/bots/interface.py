"""How a game is put to a bot, and what a program's author is shown when it forfeits."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from core.model.agents import Forfeit
from core.model.game import Position, Refusal

PositionT = TypeVar("PositionT", bound=Position[Any])


@dataclass(frozen=True)
class BotInterface(Generic[PositionT]):
    arguments: Callable[[PositionT], list[object]]
    """What `get_next_move` is called with, as JSON values."""
    move_for_it: Callable[[PositionT], str | None]
    """The move to make in a position that bots know nothing of, and None in any other."""
    diagram: Callable[[PositionT], str]
    advice: str
    """For the author of a bot whose move is illegal."""

    def forfeit(self, reason: str, detail: str, position: PositionT, trace: str = "") -> Forfeit:
        # The traceback comes last, because a short log shows only its end.
        return Forfeit(reason, detail, f"{self.diagram(position)}\n{trace}".rstrip())

    def checked(self, name: str, text: str, position: PositionT, advice: str = "") -> str:
        """The move that `text` names, if the rules allow it."""
        try:
            move = position.parse(text)
            position.play(move)
        except Refusal as refusal:
            detail = f"{name} made an illegal move: {str(refusal).rstrip('.')}"
            raise self.forfeit("illegal", detail, position, advice) from refusal
        return str(move)

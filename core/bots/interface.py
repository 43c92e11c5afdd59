"""How a game is put to a bot, and what a program's author is shown when it forfeits."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Generic

from typing_extensions import TypeVar

from core.bots.child import ProgramFailed
from core.bots.language import Language
from core.model.game import Position, Refusal
from core.model.players import Forfeit

PositionT = TypeVar("PositionT", bound=Position, default=Position)


@dataclass(frozen=True)
class BotInterface(Generic[PositionT]):
    languages: tuple[Language, ...]
    """A file with an unknown suffix is taken to be in the first."""
    arguments: Callable[[PositionT], list[object]]
    """What the bot's function is called with: lists, tuples, strings and numbers."""
    diagram: Callable[[PositionT], str]
    example: str
    """A well-formed answer."""
    advice: str
    """Is shown to the author of a bot whose move is illegal."""
    handout: Path
    """A folder with the starters, and `game.html`: the game's part of the instructions."""
    move_for_it: Callable[[PositionT, Random], str | None] = lambda position, rng: None
    """The move that Parlour makes for a bot where the interface has no question; else None."""
    has_secret: bool = False
    """If so, a bot gets the same seed in every game, since the secret is drawn from the game's."""

    def language_of(self, path: Path) -> Language:
        fitting = (each for each in self.languages if each.suffix == path.suffix.lower())
        return next(fitting, self.languages[0])

    def starter(self, language: Language) -> list[Path]:
        """The files that a student begins with."""
        return sorted(self.handout.glob(f"*{language.suffix}"))

    @asynccontextmanager
    async def faults_forfeit(
        self, name: str, position: PositionT, stop: Callable[[], Awaitable[None]]
    ) -> AsyncIterator[None]:
        """Turn a program's failure into its forfeit."""
        try:
            yield
        except BaseException as error:
            # It may still be thinking, and its answer would be taken for the next one.
            await stop()
            if isinstance(error, ProgramFailed):
                diagram = self.diagram(position)
                raise Forfeit(error.reason, name, str(error), diagram, error.trace) from error
            raise

    def checked(self, name: str, text: str, position: PositionT, advice: str = "") -> str:
        """The move that `text` names, if the rules allow it."""
        try:
            move = position.parse(text)
            position.play(move)
        except Refusal as refusal:
            phrase = f"made an illegal move: {refusal.clause}"
            raise Forfeit("illegal", name, phrase, self.diagram(position), advice) from refusal
        return str(move)

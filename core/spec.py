"""How a game joins the shared code: one typed value, made in the game's own `spec.py`.

Most parts are given as small functions that import them, so that a launch pays for none of them,
and Numba never enters the screen's process. A module can stand for any of the protocols here.
"""

from __future__ import annotations

import datetime
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Any, Generic, Protocol

from msgspec import Struct
from typing_extensions import TypeVar

from core.model.game import BadOption, Position, Refusal, Rules
from core.model.match import Match
from core.model.record import Record, read_options
from core.model.text import folded, listed, quoted
from core.progress.ladder import Ladder
from core.progress.stats import Stats
from core.workers.compiled import Compiled
from core.workers.thinking import Control, Decision, Limit

if TYPE_CHECKING:
    from core.bots.seating import Programs
    from core.bots.syllabus import Syllabus
    from core.coaching.advice import Hint, Proof, Puzzle, Refutation, Verdict
    from core.coaching.task import Task
    from core.files.format import Assumed, Format
    from core.model.players import Brain
    from core.progress.daily_game import DailyGame
    from core.storage.library import IndexedMove
    from core.study.assessment import Analyst, Assessment, OtherEngine

PositionT = TypeVar("PositionT", bound=Position, default=Position)
Given = TypeVar("Given", bound=Position[Any], contravariant=True)
Made = TypeVar("Made", bound=Position[Any], covariant=True)


class RulesOf(Rules, Protocol[Made]):
    def start(self, seed: int) -> Made: ...


class Thinker(Protocol[Given]):
    def think(self, view: Given, limit: Limit, seed: int, control: Control, /) -> Decision:
        """A legal move for the player to move, from that player's view, even when stopped."""


class Engine(Thinker[Given], Protocol):
    def bench(self, control: Control, /) -> int:
        """Do fixed work, and return the nodes that it took."""


class Coach(Protocol[Given]):
    def hint(self, view: Given, control: Control, /) -> Hint: ...

    def judge(
        self, before: Given, move: str, control: Control, hindsight: Proof | None = None, /
    ) -> Verdict:
        """`before` is the whole position, secrets included.

        `hindsight` is what the rest of the game has proved of the position after the move.
        """

    def insight(self, view: Given, control: Control, /) -> object:
        """Whatever the aids on the game's own screen show."""


class PuzzleMaker(Struct, frozen=True):
    """Works without the compiled engine."""

    daily: Callable[[datetime.date, Control, str], Puzzle]
    """The text is a club's salt, which gives it puzzles of its own. It is empty at home."""
    pose: Callable[[Match, Task, Control], Puzzle]
    """Puts a task into words, given its match, and finds the solutions if it has none."""
    refute: Callable[[Puzzle, str, Control], Refutation]
    disguise: Callable[[Task, Random], Task]
    """The same task in another form, such as its mirror image."""
    sequel: Callable[[Puzzle, str, Control], Puzzle] | None = None
    """For puzzles of several turns: what is left after a right move and the best defense."""


class GameSpec(Struct, Generic[PositionT], frozen=True):
    rules: type[RulesOf[PositionT]]
    engine: Compiled[Engine[PositionT]]
    stand_in: Callable[[], Thinker[PositionT]]
    """Plays while the engine compiles."""
    coach: Callable[[], Coach[PositionT]] | None = None
    puzzles: Callable[[], PuzzleMaker] | None = None
    material: Path | None = None
    """The folder of its `lessons.toml`, `themes.toml` and `practice.tsv`."""
    daily_game: Callable[[], DailyGame] | None = None
    """A whole game that is the same for everyone on a day."""
    programs: Callable[[], Programs[PositionT]] | None = None
    """How other people's programs play it."""
    syllabus: Callable[[Rules], Syllabus] | None = None
    """What those programs are marked on."""
    formats: Callable[[Assumed], Sequence[Format]] | None = None
    """Its files other than JSON."""
    indexed_moves: Callable[[Record], Iterable[IndexedMove]] | None = None
    """What the library should index of an imported game."""
    analyst: Callable[[], Analyst[PositionT]] | None = None
    other_engine: Callable[[Brain, Rules], OtherEngine] | None = None
    """Puts someone else's program on the analysis board."""
    with_secret: Callable[[Match, Control], Match] | None = None
    """Draws a secret that fits an analysis, so that the computer can take it over."""
    stats: type[Stats] = Stats
    ladder: Ladder = Ladder()
    first_player_wins: bool = False
    """Whether programs can play it so well that who moves first decides a game between them."""
    move_noun: str = "move"
    move_number: Callable[[PositionT], int] | None = None
    """The number by which people know the next move, if it is not its number in the record."""

    @property
    def name(self) -> str:
        return self.rules.name

    @property
    def teaching(self) -> Path:
        if self.material is None:
            raise self.lacks("lessons or practice")
        return self.material

    def lacks(self, part: str) -> Refusal:
        return Refusal(f"{self.name.title()} has no {part} yet.")

    # These are slow, and each is a job for a worker once all but `control` is given.

    def think(self, view: PositionT, limit: Limit, seed: int, control: Control) -> Decision:
        return self.engine.load().think(view, limit, seed, control)

    def think_uncompiled(
        self, view: PositionT, limit: Limit, seed: int, control: Control
    ) -> Decision:
        return self.stand_in().think(view, limit, seed, control)

    def hint(self, view: PositionT, control: Control) -> Hint:
        return self._coach().hint(view, control)

    def judge(
        self, before: PositionT, move: str, control: Control, hindsight: Proof | None = None
    ) -> Verdict:
        return self._coach().judge(before, move, control, hindsight)

    def insight(self, view: PositionT, control: Control) -> object:
        return self._coach().insight(view, control)

    def assess(self, position: PositionT, limit: Limit, control: Control) -> Assessment:
        if self.analyst is None:
            raise self.lacks("analysis")
        self.engine.load()
        return self.analyst().assess(position, limit, control)

    def daily(self, date: datetime.date, control: Control, salt: str = "") -> Puzzle:
        return self.puzzle_maker().daily(date, control, salt)

    def match_of(self, task: Task) -> Match:
        return Match.start(read_options(self.rules, task.options), task.seed, task.moves)

    def pose(self, task: Task, control: Control) -> Puzzle:
        return self.puzzle_maker().pose(self.match_of(task), task, control)

    def refute(self, puzzle: Puzzle, move: str, control: Control) -> Refutation:
        return self.puzzle_maker().refute(puzzle, move, control)

    def sequel(self, puzzle: Puzzle, move: str, control: Control) -> Puzzle:
        if (sequel := self.puzzle_maker().sequel) is None:
            raise self.lacks("puzzles of several turns")
        return sequel(puzzle, move, control)

    def puzzle_maker(self) -> PuzzleMaker:
        if self.puzzles is None:
            raise self.lacks("puzzles")
        return self.puzzles()

    def _coach(self) -> Coach[PositionT]:
        if self.coach is None:
            raise self.lacks("coach")
        self.engine.load()
        return self.coach()


class Catalog(dict[str, GameSpec]):
    """The games by name, in the order that menus show them.

    Here a game's own types are forgotten: shared code knows only what `Position` promises.
    """

    @classmethod
    def of(cls, *specs: GameSpec[Any]) -> Catalog:
        return cls({spec.name: spec for spec in specs})

    def named(self, game: str) -> GameSpec:
        """For a name that someone typed or stored."""
        if game not in self:
            raise BadOption(f"The game must be {listed(self, 'or')}, not {quoted(game)}.")
        return self[game]

    def rules_for(self, game: str, options: Mapping[str, object]) -> Rules:
        return read_options(self.named(game).rules, options)

    def indexed_moves(self, record: Record) -> Iterable[IndexedMove]:
        find = self[record.match.rules.name].indexed_moves
        return find(record) if find else ()

    def formats(self, size: int | None = None, rule: str | None = None) -> list[Format]:
        """Every format of files, with the board's size and the rule for those that state none."""
        from core.files.format import Assumed
        from core.files.json_games import json_format

        assumed = Assumed(size, rule and folded(rule))
        own = (spec.formats(assumed) for spec in self.values() if spec.formats)
        return [json_format(self, assumed), *(form for forms in own for form in forms)]

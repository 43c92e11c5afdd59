"""What one person is using: their store, engines, terminal, keys and preferences."""

import datetime
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from msgspec import structs

from core.engines import Engines
from core.model.players import Computer, Person, seated
from core.model.record import Record
from core.progress.stats import Stats
from core.storage.database import StoreTrouble
from core.storage.store import HOME, Slot, Store
from core.table.place import Place
from core.table.seating import people_at, seat_programs
from core.table.table import Table
from core.workers.thinking import Limit
from tui.drawing.ascii import to_ascii
from tui.drawing.terminal import Graphics, Terminal
from tui.game_ui import GameUI
from tui.settings.keys import Keymap
from tui.settings.preferences import PREFERENCES, Preferences, Setup

if TYPE_CHECKING:
    from core.learning.learner import Learner
    from core.progress.daily_game import DailyReport
    from core.study.assessment import OtherEngine
    from tui.flags.common import NewGame

_ANALYSIS_SECONDS = 60


@dataclass
class Session:
    store: Store
    engines: Engines
    ui: Callable[[str], GameUI]
    """How the game of that name is shown."""
    terminal: Terminal
    preferences: Preferences = field(default_factory=Preferences)
    keymap: Keymap = field(default_factory=Keymap)
    owner: str = HOME
    warnings: list[str] = field(default_factory=list)
    """Things found at launch that the first screen should mention."""
    results: list[str] = field(default_factory=list)
    """To share. They are printed after the screen closes, where they can be copied."""
    graphics: Graphics | None = None
    """As given on the command line."""
    other_engine: "OtherEngine | None" = None
    """For the analysis board. Only this machine's own command line can name one."""

    def __post_init__(self) -> None:
        self.change_over(self.terminal)

    @property
    def is_at_home(self) -> bool:
        """Only then are this machine's files and its library offered."""
        return self.owner == HOME

    @property
    def usual_game(self) -> str:
        """The one last played, or else the first."""
        last, games = self.preferences.last_game, self.engines.games
        return last if last in games else next(iter(games))

    @property
    def analysis_limit(self) -> Limit:
        return Limit(seconds=_ANALYSIS_SECONDS)

    async def keep_analysis(self, slot: Slot, record: Record) -> str:
        """Returns why it wasn't saved, if it wasn't. Raises a Refusal if it is too large."""
        return await self.store.save_soon(slot, record)

    def change_over(self, terminal: Terminal) -> None:
        self.terminal, self.look = terminal, self.preferences.look(terminal, self.graphics)

    async def adopt(self, preferences: Preferences) -> None:
        if preferences.graphics != self.preferences.graphics:
            self.graphics = None  # The setting is now the later choice.
        self.preferences = preferences
        self.change_over(self.terminal)
        # The screens already say when nothing is being saved.
        with suppress(StoreTrouble):
            await self.store.soon(self.store.write_note, self.owner, PREFERENCES, preferences)

    async def stats(self, game: str) -> Stats:
        kind = self.engines.games[game].stats
        return await self.store.soon(self.store.totals, self.owner, game, kind)

    async def climb(self) -> None:
        """Bring the place on each ladder up to date with the stored games."""
        for game in self.engines.games:
            beaten = (await self.stats(game)).beaten
            if (climbed := self.preferences.having_beaten(game, beaten)) != self.preferences:
                await self.adopt(climbed)

    @property
    def learner(self) -> "Learner":
        from core.learning.learner import Learner  # A game's launch has no need of it.

        return Learner(self.store, self.owner, self.engines)

    def share(self, result: str) -> None:
        if result not in self.results:
            self.results.append(result)

    @property
    def farewell(self) -> list[str]:
        lines = [line for result in self.results for line in result.splitlines()]
        return lines if self.terminal.unicode else ["".join(map(to_ascii, each)) for each in lines]

    async def open_game(self, asked: "NewGame", name: str) -> tuple[Record, Slot | None]:
        """What a game's flags ask for. Only a day's game can have been saved already."""
        if asked.daily:
            return await self.daily_game(asked.rules.name, asked.daily, name)
        return asked.begin(name), None

    async def daily_game(
        self, game: str, date: datetime.date, name: str
    ) -> tuple[Record, Slot | None]:
        """As far as it has been played. It is set by the opponent who is next on the ladder."""
        daily = self.engines.games[game].daily_game
        assert daily
        await self.climb()
        players = Person(name), Computer(self.preferences.next_level(game))
        return await self.store.soon(daily().open, self.store, self.owner, date, players)

    async def conclude(self, record: Record) -> "DailyReport | None":
        """Keep the result of a day's game that is over."""
        daily = self.engines.games[record.match.rules.name].daily_game
        if daily is None or not record.table.daily:
            return None
        return await self.store.soon(daily().conclude, self.store, self.owner, record)

    def sit_down(
        self, record: Record, slot: Slot | None = None, *, paced: bool, sees_all: bool = False
    ) -> Place:
        """Open a table at which every person is at this keyboard. The caller closes it."""
        people = [n for n, name in enumerate(record.players) if isinstance(seated(name), Person)]
        if slot is None and not record.table.daily and Setup.of(record).is_off_ladder:
            record = replace(record, table=structs.replace(record.table, off_ladder=True))
        slot = slot or Slot({self.owner: people[0] if len(people) == 1 else None})
        if record.table.daily and (daily := self.engines.games[record.match.rules.name].daily_game):
            from core.table.daily import DailyTable  # Other games' launches have no need of it.

            table: Table = DailyTable(record, self.store, slot, daily(), self.owner)
        else:
            table = Table(record, self.store, slot)
        seat_programs(table, self.engines, pace=_pace(table) if paced else 0)
        return Place(table, people, sees_all=sees_all or not people)


def _pace(table: Table) -> float:
    """Long enough to see one move before the next, and longer when there is only watching."""
    only_programs_move = table.match.positions[0].in_setup or not people_at(table)
    return 0.6 if only_programs_move else 0.25

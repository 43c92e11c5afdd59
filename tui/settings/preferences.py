"""What a player has chosen on the options screen, and the options that they last played with."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from typing import NamedTuple

from msgspec import Struct

from core.catalog import GAMES
from core.model.game import Refusal, Rules
from core.model.players import Computer, Person, Player, parse_player
from core.model.record import Record
from core.model.remark import YOU
from core.progress.ladder import level_after
from core.storage.documents import Topic
from core.table.clock import TimeControl
from tui.drawing.terminal import Depth, Graphics, Stones, Terminal
from tui.drawing.theme import THEMES, Look

FRIEND = "Guest"
"""The name of a second person, until they give one."""
DEPTHS = {"true": Depth.TRUE, "256": Depth.INDEXED, "16": Depth.SIXTEEN, "none": Depth.NONE}


class Setup(NamedTuple):
    rules: Rules
    players: tuple[Player, Player]

    @classmethod
    def on_rung(cls, game: str, level: int, name: str) -> "Setup":
        """The ladder's game against that level."""
        rules = GAMES.rules_for(game, GAMES[game].ladder.options.get(level, {}))
        return cls(rules, (Person(name), Computer(level)))

    @classmethod
    def of(cls, record: Record) -> "Setup":
        return cls(record.match.rules, record.seated_players)

    @property
    def is_between_people(self) -> bool:
        return all(isinstance(player, Person) for player in self.players)

    @property
    def dare(self) -> str:
        """What it takes to beat the computer's level, in a game where that only sets the secret."""
        dare, start = GAMES[self.rules.name].ladder.dare, self.rules.start(0)
        sets_the_secret = start.in_setup and isinstance(self.players[start.turn], Computer)
        return dare(self.rules, self.level) if dare and self.level and sets_the_secret else ""

    @property
    def person_sets_the_secret(self) -> bool:
        """For the computer to find. That is a show to watch, and no contest."""
        return bool(self.level and self.rules.start(0).in_setup and not self.dare)

    @property
    def manner(self) -> str:
        """How the opponent plays, or what it asks of the player, in a line."""
        if self.dare:
            return f"Dares you to {self.dare}."
        return GAMES[self.rules.name].ladder.manners.get(self.level, "")

    def misses_dare(self, moves: Sequence[str]) -> bool:
        """Whether a win with these moves falls short of the dare, if there is one."""
        misses = GAMES[self.rules.name].ladder.misses_dare
        return bool(misses and self.dare and misses(self.rules, self.level, moves))

    @property
    def level(self) -> int:
        """The computer's, if it plays one person. Otherwise 0."""
        match self.players:
            case (Person(), Computer(level=level)) | (Computer(level=level), Person()):
                return level
        return 0

    @property
    def is_off_ladder(self) -> bool:
        """Whether the options are easier than those that the opponent is met on."""
        is_easier = GAMES[self.rules.name].ladder.is_easier
        if not (self.level and is_easier):
            return False
        own = Setup.on_rung(self.rules.name, self.level, "").rules
        return is_easier(self.rules, own, int(isinstance(self.players[1], Person)))

    def against(self, level: int) -> "Setup":
        """The same seats at another level. If the options were the ladder's, they move up too."""
        game, rival = self.rules.name, Computer(level)
        first, second = (rival if isinstance(each, Computer) else each for each in self.players)
        as_offered = self.rules == Setup.on_rung(game, self.level, "").rules
        return Setup(
            Setup.on_rung(game, level, "").rules if as_offered else self.rules, (first, second)
        )


def missed_a_dare(record: Record) -> bool:
    """Whether the game took more moves than its opponent dared the player to."""
    counts = not (record.assisted or record.table.daily)
    return counts and Setup.of(record).misses_dare(record.match.moves)


class _StoredSetup(Struct, frozen=True):
    options: dict[str, object]
    players: tuple[str, str]


@dataclass(frozen=True)
class Preferences:
    """A dataclass, because mypy then checks the names and values given to `replace`."""

    name: str = YOU
    theme: str = next(iter(THEMES))
    colors: str = "auto"
    graphics: Graphics = Graphics.AUTO
    stones: Stones = Stones.AUTO
    ascii: bool = False
    animations: bool = True
    numbers: bool = False
    letters: bool = False
    bell: bool = True
    clock: str = ""
    """As in 5+3, for games that start from the screens."""
    last_game: str = ""
    setups: dict[str, _StoredSetup] = field(default_factory=dict)
    beaten: dict[str, int] = field(default_factory=dict)
    """By game, the player's place on the ladder: the highest level that they have ever beaten."""
    friends: tuple[str, str] | None = None
    """The two people who last played each other at this keyboard."""

    @property
    def time_control(self) -> TimeControl | None:
        with suppress(Refusal):
            return TimeControl.read(self.clock)
        return None

    def timed(self, record: Record) -> Record:
        return self.time_control.timed(record) if self.time_control else record

    def look(self, terminal: Terminal, flag: Graphics | None = None) -> Look:
        """`flag` is what the command line asked for, which counts before the setting."""
        chosen = flag or self.graphics
        depth = DEPTHS.get(self.colors, terminal.depth)
        stones = terminal.stones if self.stones is Stones.AUTO else self.stones
        text = Terminal(depth, terminal.unicode and not self.ascii, stones=stones)
        if chosen in (Graphics.KITTY, Graphics.SIXEL):
            graphics = Graphics(chosen)
        elif chosen == Graphics.TEXT or DEPTHS.get(self.colors, Depth.TRUE) < Depth.TRUE:
            graphics = Graphics.TEXT
        else:
            graphics = terminal.graphics
        if graphics is Graphics.TEXT or text.is_plain or terminal.is_plain:
            return Look.of(self.theme, text)
        # A picture's margin has to match the screen, and its terminal has true color in practice.
        return Look.of(
            self.theme, replace(terminal, depth=Depth.TRUE, graphics=graphics, stones=stones)
        )

    def setup(self, game: str) -> Setup:
        """As the game was last played, or else the next on its ladder."""
        if kept := self.setups.get(game):
            with suppress(Refusal):
                first, second = map(parse_player, kept.players)
                return Setup(GAMES.rules_for(game, kept.options), (first, second))
        return self.next_on_ladder(game)

    def next_level(self, game: str) -> int:
        return level_after(self.beaten.get(game, 0))

    def next_on_ladder(self, game: str) -> Setup:
        return Setup.on_rung(game, self.next_level(game), self.name)

    def remembering(self, setup: Setup) -> "Preferences":
        kept = _StoredSetup(asdict(setup.rules), (str(setup.players[0]), str(setup.players[1])))
        game, friends = setup.rules.name, kept.players if setup.is_between_people else self.friends
        return replace(self, setups={**self.setups, game: kept}, last_game=game, friends=friends)

    def having_beaten(self, game: str, level: int) -> "Preferences":
        """A new best is a step up the ladder. A setup against that opponent moves up with it."""
        if level <= self.beaten.get(game, 0):
            return self
        noted, setup = replace(self, beaten={**self.beaten, game: level}), self.setup(game)
        if not 0 < setup.level <= level:
            return noted
        moved_on = noted.remembering(setup.against(level_after(level)))
        return replace(moved_on, last_game=self.last_game)


PREFERENCES = Topic("preferences", Preferences)

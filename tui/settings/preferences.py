"""What a player has chosen on the options screen, and the options that they last played with."""

from dataclasses import asdict, dataclass, field, fields, replace
from typing import Any, NamedTuple

from core.catalog import GAMES
from core.model.game import Refusal, Rules
from core.model.players import Computer, Person, Player, parse_player
from tui.drawing.terminal import Depth, Graphics, Terminal
from tui.drawing.theme import THEMES, Look

TOPIC = "preferences"
DEFAULT_NAME = "You"
DEPTHS = {"true": Depth.TRUE, "256": Depth.INDEXED, "16": Depth.SIXTEEN, "none": Depth.NONE}


class Setup(NamedTuple):
    rules: Rules
    players: tuple[Player, Player]


@dataclass(frozen=True)
class Preferences:
    name: str = DEFAULT_NAME
    theme: str = next(iter(THEMES))
    colors: str = "auto"
    graphics: str = Graphics.AUTO.value
    ascii: bool = False
    animations: bool = True
    aids: bool = False
    numbers: bool = False
    letters: bool = False
    last_game: str = ""
    setups: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Preferences":
        """Whatever doesn't make sense falls back to its default."""
        usual = cls()
        known = {each.name: getattr(usual, each.name) for each in fields(cls)}
        read = cls(**{k: v for k, v in data.items() if k in known and type(v) is type(known[k])})
        return read if read.theme in THEMES else replace(read, theme=usual.theme)

    def look(self, terminal: Terminal, flag: Graphics | None = None) -> Look:
        """`flag` is what the command line asked for, which counts before the setting."""
        chosen = flag or self.graphics
        depth = DEPTHS.get(self.colors, terminal.depth)
        text = Terminal(depth, terminal.unicode and not self.ascii)
        if chosen in (Graphics.KITTY, Graphics.SIXEL):
            graphics = Graphics(chosen)
        elif chosen == Graphics.TEXT or DEPTHS.get(self.colors, Depth.TRUE) < Depth.TRUE:
            graphics = Graphics.TEXT
        else:
            graphics = terminal.graphics
        if graphics is Graphics.TEXT or text.is_plain or terminal.is_plain:
            return Look.of(self.theme, text)
        # A picture's margin has to match the screen, and its terminal has true color in practice.
        return Look.of(self.theme, Terminal(Depth.TRUE, True, graphics, terminal.cell))

    def setup(self, game: str) -> Setup:
        try:
            kept = self.setups[game]
            first, second = map(parse_player, kept["players"])
            return Setup(GAMES.rules_for(game, kept["options"]), (first, second))
        except (Refusal, LookupError, TypeError, ValueError, AttributeError):
            return Setup(GAMES[game].rules(), (Person(self.name), Computer()))

    def remembering(self, setup: Setup) -> "Preferences":
        kept = {"options": asdict(setup.rules), "players": list(map(str, setup.players))}
        game = setup.rules.name
        return replace(self, setups={**self.setups, game: kept}, last_game=game)

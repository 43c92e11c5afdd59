"""The one table of games.

Beside its rules, a game's package holds modules that only worker processes import:

- `engine.think` and `stand_in.think`, as `core.workers.thinking.Thinker` describes;
- `coach` and `puzzles`, as `core.learning.coaching` describes.
"""

from collections.abc import Mapping
from dataclasses import fields

from core.games.chomp.rules import Chomp
from core.games.mastermind.rules import Mastermind
from core.games.omok.rules import Omok
from core.model.game import BadOption, Rules
from core.model.text import listed, quoted

GAMES: dict[str, type[Rules]] = {game.name: game for game in (Mastermind, Chomp, Omok)}

_KINDS: dict[type, str] = {bool: "true or false", int: "a whole number", str: "text"}


def package_of(game: str) -> str:
    return GAMES[game].__module__.rpartition(".")[0]


def rules_for(game: str, options: Mapping[str, object]) -> Rules:
    """A game's rules from stored options. Missing ones take their defaults."""
    if game not in GAMES:
        raise BadOption(f"The game must be {listed(GAMES, 'or')}, not {quoted(game)}.")
    defaults = {field.name: field.default for field in fields(GAMES[game])}
    for option, value in options.items():
        if option not in defaults:
            raise BadOption(f"{game.title()} has no option {quoted(option)}.")
        if type(value) is not (kind := type(defaults[option])):
            raise BadOption(f"The option {option} must be {_KINDS[kind]}.")
    return GAMES[game](**options)

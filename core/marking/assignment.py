"""An assignment's file: the settings that a teacher marks by, and that students check by."""

import difflib
import os
import re
import tomllib
from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct, structs

from core.arena.entrants import Entrant, entrant_from, label_for
from core.bots.own_files import is_general
from core.files.text import decoded, read_at_most
from core.marking.scheme import MOST_POSITIONS, Scheme, Weights, usual_scheme
from core.model.game import BadOption, Refusal
from core.model.players import Bot, Brain, Player, parse_player
from core.model.text import folded, listed, quoted
from core.spec import Catalog

FILE_NAME = "assignment.toml"
MOST_BYTES = 100_000

_FOLDERS_SEARCHED = 6
"""The bot's and those above it: enough for an IDE's src/main/java/org/example."""
_WANTED = {
    "game": 'a name in quotes, such as "omok"',
    "opponents": 'a list of one or more players, such as ["computer:1", "bot:model.py"]',
    "games": "a whole number from 1 to 1000",
    "positions": f"a whole number from 0 to {MOST_POSITIONS}",
    "time": "a number of seconds, above 0 and at most 3600",
    "memory": "a whole number of megabytes, from 64 to 1048576",
    "round_robin": "true or false",
    "options": "a heading, [options], with a line for each of them below it",
    "weights": "a heading, [weights], with plain numbers below it, as in games = 60",
}
_SYNTAX = (
    'Write a line as in time = 0.5, round_robin = true or game = "omok": no units, straight'
    " quotes around text, / in paths, and each name once under its heading."
)


class Assignment(Struct, frozen=True):
    """What is None is as `mark` has it for the game."""

    game: str
    opponents: Annotated[list[str], Meta(min_length=1)] | None = None
    games: Annotated[int, Meta(ge=1, le=1000)] | None = None
    positions: Annotated[int, Meta(ge=0, le=MOST_POSITIONS)] | None = None
    time: Annotated[float, Meta(gt=0, le=3600)] | None = None
    memory: Annotated[int, Meta(ge=64, le=1 << 20)] | None = None
    round_robin: bool | None = None
    options: dict[str, object] = {}
    weights: Weights = msgspec.field(default_factory=Weights)

    def scheme(self, games: Catalog, folder: Path = Path()) -> Scheme:
        """The opponents' paths start from `folder`."""
        spec = games.named(folded(self.game))
        if spec.programs is None:
            raise spec.lacks("bots")
        options = {name: _plain(value) for name, value in self.options.items()}
        rules = games.rules_for(spec.name, options)
        if beyond := spec.programs().cannot_play(rules):
            raise BadOption(f"A bot can't play {beyond}.")
        usual = usual_scheme(spec, rules)
        # In a round robin, the usual number would be played with every classmate too.
        usual_games = 2 if self.round_robin and not usual.is_solo else usual.games
        named = {label_for(each): each for each in self.opponents or ()}
        return replace(
            usual,
            against=tuple(_entrant(each, folder, usual) for each in named.values())
            or usual.against,
            round_robin=bool(self.round_robin),
            games=self.games or usual_games,
            positions=usual.positions if self.positions is None else self.positions,
            seconds=self.time or usual.seconds,
            megabytes=self.memory or usual.megabytes,
            weights=self.weights,
        )


def _plain(option: object) -> object:
    return folded(option) if isinstance(option, str) else option


def _entrant(opponent: str, folder: Path, scheme: Scheme) -> Entrant:
    """Its label picks its openings and names its games, so it is the same from any folder."""
    entrant = entrant_from(str(found_from(folder, opponent)), scheme.spec, scheme.rules)
    return replace(entrant, label=label_for(opponent))


def found_from(folder: Path, opponent: str) -> Player:
    match player := parse_player(opponent):
        case Bot(path=path):
            return replace(player, path=folder / path)
        case Brain(command=command) if folder != Path() and os.path.lexists(folder / command):
            return replace(player, command=str(folder / command))
    return player


def assignment_near(bot: Path) -> Path | None:
    """One in a folder such as Downloads may be another assignment's, unless the bot is there."""
    bot = Path(os.path.abspath(bot))  # noqa: PTH100 (A link must not be followed.)
    own, *above = [*filter(os.path.isdir, [bot]), *bot.parents][:_FOLDERS_SEARCHED]
    folders = [own, *(folder for folder in above if not is_general(folder))]
    return next(filter(os.path.isfile, (folder / FILE_NAME for folder in folders)), None)


def read_assignment(file: Path, games: Catalog) -> Assignment:
    """Checks all of it but for the opponents' files, which a student may not have."""
    try:
        text = decoded(read_at_most(file, MOST_BYTES))
    except OSError as error:
        raise Refusal(f"The assignment {file} can't be read: {error.strerror}.") from error
    try:
        assignment = _converted(_parsed(text))
        structs.replace(assignment, opponents=None).scheme(games)
        for opponent in assignment.opponents or ():
            if not opponent.isprintable():  # In "bot:bots\best.py", TOML reads \b as a backspace.
                raise Refusal(f"The opponent {quoted(opponent)} has a \\. Write / in its place.")
            if not isinstance(parse_player(opponent), Bot | Brain):
                structs.replace(assignment, opponents=[opponent]).scheme(games)
    except Refusal as refusal:
        raise Refusal(f"{file}: {refusal}") from refusal
    return assignment


def _parsed(text: str) -> dict[str, object]:
    try:
        return tomllib.loads(text.replace("\N{NO-BREAK SPACE}", " "))  # As pasted from a page.
    except (ValueError, RecursionError) as error:
        lines, place = text.rstrip().split("\n"), re.search(r"at line (\d+)", str(error))
        number = min(int(place[1]), len(lines)) if place else len(lines)
        line, why = quoted(lines[number - 1]), str(error).partition(" (at ")[0]
        raise Refusal(f"Line {number}, {line}, isn't TOML. {why}. {_SYNTAX}") from error


def _converted(table: dict[str, object]) -> Assignment:
    _require_known(table, _WANTED, "a setting")
    if isinstance(weights := table.get("weights"), dict):
        _require_known(weights, Weights.__struct_fields__, "a part of [weights]")
    if isinstance(options := table.get("options"), dict):
        _require_known(options, options.keys() - _WANTED.keys(), "an option")
    if "game" not in table:
        raise Refusal('It names no game. Begin it with a line such as game = "omok".')
    try:
        return msgspec.convert(table, Assignment, strict=False)
    except msgspec.ValidationError as error:
        name = re.findall(r"`\$\.(\w+)", str(error))[-1]
        raise Refusal(f"{name} must be {_WANTED[name]}.") from error


def _require_known(table: Mapping[str, object], known: Collection[str], kind: str) -> None:
    for name in (name for name in table if name not in known):
        if close := difflib.get_close_matches(name.lower(), known, n=1, cutoff=0.7):
            advice = f"Did you mean {close[0]}?"
        elif name in _WANTED:
            advice = "Move its line up, above the first [heading]."
        elif name == "seed":
            advice = "Students read this file, so give mark --seed instead."
        else:
            advice = f"They are {listed(known)}."
        raise Refusal(f"{quoted(name)} is not {kind}. {advice}")

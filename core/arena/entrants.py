"""The programs that take part, and the arguments that name them."""

import hashlib
import os
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path

from core.bots.child import Log
from core.bots.commands import find_command
from core.bots.own_files import is_bot, own_files
from core.bots.seating import Conditions, agent_for
from core.model.game import BadOption, Refusal, Rules
from core.model.players import Bot, Brain, Computer, Person, parse_player
from core.model.text import printable, quoted
from core.spec import GameSpec


@dataclass(frozen=True, eq=False)
class Entrant:
    """A program that takes part. They are compared by identity, so one can be entered twice."""

    label: str
    """The argument as it was given, or a student's name."""
    player: Computer | Bot | Brain
    digest: str
    """Changes when the program does."""
    hand_in: Path | None = None
    """The folder that holds a student's bot, and is all that it may read."""
    rivals: tuple[Path, ...] = ()
    """The files of the bots in the same run."""


def entrant_from(argument: str, spec: GameSpec, rules: Rules) -> Entrant:
    player = parse_player(argument)
    if isinstance(player, Person):
        raise BadOption(
            f"{quoted(argument)} is not a program. Name one as computer:LEVEL, bot:FILE or"
            " pbrain:PATH."
        )
    if not isinstance(player, Computer):
        # Starts nothing, but refuses a mistyped name now.
        agent_for(player, rules, spec.programs, Conditions(), Log(print))
    return Entrant(label_for(argument), player, digest_of(player, spec))


def entrants_from(
    arguments: Iterable[str], spec: GameSpec, rules: Rules, earlier: Collection[str] = ()
) -> tuple[list[Entrant], list[Entrant]]:
    """Each argument is a PLAYER, or a folder that stands for the bots in it.

    Returns the entrants and the newcomers. A run that is resumed gives its `earlier` labels, and a
    file that has appeared in a folder since, as when a bot has written it, is only a newcomer.
    """
    entrants, newcomers = [], []
    for argument in arguments:
        if (folder := folder_named(argument)) is None:
            entrants.append(entrant_from(argument, spec, rules))
            continue
        bots = _bots_in(folder, spec)
        known = [bot for bot in bots if bot.label in earlier] or bots
        entrants += known
        newcomers += [bot for bot in bots if bot not in known]
    rivals = tuple(each.player.path for each in entrants if isinstance(each.player, Bot))
    return [replace(each, rivals=rivals) for each in entrants], newcomers


def folder_named(argument: str) -> Path | None:
    is_folder = os.path.isdir  # Path.is_dir raises on a name that is too long.
    if is_folder(argument) and argument != "computer":
        return Path(argument)
    player = parse_player(argument)
    return player.path if isinstance(player, Bot) and is_folder(player.path) else None


def _bots_in(folder: Path, spec: GameSpec) -> list[Entrant]:
    languages = spec.programs().bots.languages if spec.programs else ()

    def is_entered(path: Path) -> bool:
        if path.name[0] in "._" or path.is_dir():
            return False
        # A Java helper is named after its class, so it can't be asked to start with "_".
        return path.suffix.lower() == ".py" or any(is_bot(path, each) for each in languages)

    try:
        paths = sorted(filter(is_entered, folder.iterdir()))
    except OSError as error:
        raise Refusal(f"{folder} can't be read: {error.strerror}.") from error
    if not paths:
        raise Refusal(f"There are no bots in {folder}: it has no .py files, and no Java bot.")
    for language in languages:
        if any(path.suffix.lower() == language.suffix for path in paths):
            language.require_tools()
    return [Entrant(label_for(str(bot)), bot, digest_of(bot, spec)) for bot in map(Bot, paths)]


def digest_of(player: Computer | Bot | Brain, spec: GameSpec) -> str:
    if isinstance(player, Computer):
        return version("parlour")
    if isinstance(player, Bot):
        assert spec.programs
        files = own_files(player.path, spec.programs().bots.language_of(player.path))
    else:
        files = list(map(Path, find_command(player.command).words))
    digest = hashlib.sha256()
    for path in filter(os.path.isfile, files):
        with suppress(OSError), path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def label_for(argument: str) -> str:
    """A zip file's names may not be UTF-8. Escaping their bytes keeps two of them apart."""
    return printable(os.fsencode(argument).decode(errors="backslashreplace")).strip()

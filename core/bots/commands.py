"""Finds the files that players name: a bot's source, or an engine's program and arguments."""

import os
import shutil
import sysconfig
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from core.model.game import BadOption, Refusal
from core.model.players import Bot, Brain, Player
from core.system import join_command, split_command


class EngineCommand(NamedTuple):
    words: list[str]
    folder: Path
    """Where it runs."""


def require_file(path: Path, kind: str) -> None:
    if os.path.isdir(path):  # noqa: PTH112 (Path's tests raise on a name that is too long)
        raise Refusal(f"{path} is a folder. Name the {kind}'s file.")
    if not os.path.isfile(path):  # noqa: PTH113
        raise Refusal(f"There is no {kind} at {path}.")
    if not os.access(path, os.R_OK):
        raise Refusal(f"{path} can't be read: permission denied.")


def find_command(text: str) -> EngineCommand:
    """A program alone runs in its own folder. With arguments, which may be paths, it runs here."""
    name, *arguments = _words(text)
    program = _find_program(name)
    return EngineCommand([str(program), *arguments], Path.cwd() if arguments else program.parent)


def located(player: Player) -> Player:
    """The player with absolute paths, so that a saved game finds it again from any folder."""
    if isinstance(player, Bot):
        return replace(player, path=player.path.absolute())
    if isinstance(player, Brain) and os.path.lexists(player.command):
        return replace(player, command=_absolute(player.command))
    if isinstance(player, Brain):
        return replace(player, command=join_command(list(map(_absolute, _words(player.command)))))
    return player


def _absolute(word: str) -> str:
    return str(Path(word).absolute()) if os.path.isfile(word) else word  # noqa: PTH113


def _words(text: str) -> list[str]:
    if os.path.lexists(text):
        return [text]
    try:
        return split_command(text)
    except ValueError:
        raise BadOption(f"There is no engine at {text}, and its quotes don't pair up.") from None


def _find_program(name: str) -> Path:
    """A bare name that isn't a file here is looked up on PATH, and beside Parlour's commands."""
    path = Path(name)
    if len(path.parts) == 1 and not os.path.isfile(path):  # noqa: PTH113
        folders = os.pathsep.join([*os.get_exec_path(), sysconfig.get_path("scripts")])
        path = Path(shutil.which(name, path=folders) or path)
    require_file(path, "engine")
    if not os.access(path, os.X_OK):
        raise Refusal(f"{path} is not executable. Try: chmod +x {path}")
    return path.absolute()

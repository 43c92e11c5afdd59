"""Turns a PLAYER that names someone else's program into an agent."""

import os
import shutil
import sysconfig
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic

from core.bots.bot_file import BotAgent
from core.bots.child import Log
from core.bots.interface import BotInterface, PositionT
from core.model.agents import Agent
from core.model.game import BadOption, Refusal, Rules
from core.model.players import Bot, Brain


@dataclass(frozen=True)
class Programs(Generic[PositionT]):
    """How other people's programs play one game."""

    bots: BotInterface[PositionT]
    brain_agent: Callable[[Brain, Rules, float | None, Log], Agent]


def agent_for(
    player: Bot | Brain,
    rules: Rules,
    programs: Callable[[], Programs[Any]] | None,
    *,
    seconds: float | None = None,
    log: Callable[[str], None],
) -> Agent:
    """An agent whose process starts at its first move. Refuses a program that can't play.

    `programs` is the game spec's. `seconds` limits a move. `log` gets each line that is printed.
    """
    if programs is None:
        raise BadOption(f"No bot or pbrain engine can play {rules.name.title()}.")
    if isinstance(player, Brain):
        return programs().brain_agent(player, rules, seconds, Log(log))
    _require_file(player.path, "bot")
    return BotAgent(player, programs().bots, seconds, Log(log))


def _require_file(path: Path, kind: str) -> None:
    if os.path.isdir(path):  # noqa: PTH112 (Path's tests raise on a name that is too long)
        raise Refusal(f"{path} is a folder. Name the {kind}'s file.")
    if not os.path.isfile(path):  # noqa: PTH113
        raise Refusal(f"There is no {kind} at {path}.")
    if not os.access(path, os.R_OK):
        raise Refusal(f"{path} can't be read: permission denied.")


def find_program(path: Path) -> Path:
    """A bare name that isn't a file here is looked up on PATH, and beside Parlour's commands."""
    if len(path.parts) == 1 and not os.path.lexists(path):
        folders = os.pathsep.join([*os.get_exec_path(), sysconfig.get_path("scripts")])
        path = Path(shutil.which(path, path=folders) or path)
    _require_file(path, "engine")
    if not os.access(path, os.X_OK):
        raise Refusal(f"{path} is not executable. Try: chmod +x {path}")
    return path.absolute()

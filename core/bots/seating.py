"""Turns a PLAYER that names someone else's program into an agent."""

import os
import shutil
import sysconfig
from collections.abc import Callable
from pathlib import Path

from core.bots.bot_file import BotAgent
from core.bots.child import Log
from core.games.omok.protocols.brain import BrainAgent
from core.games.omok.protocols.gomocup import RULE_CODES
from core.games.omok.rules import Omok
from core.model.agents import Agent
from core.model.game import BadOption, Refusal, Rules
from core.model.players import Bot, Brain


def agent_for(
    player: Bot | Brain, *, seconds: float | None = None, log: Callable[[str], None]
) -> Agent:
    """An agent whose process starts at its first move. Refuses a file that can't be run.

    `seconds` is the limit for a move. `log` gets each line that the program prints.
    """
    if isinstance(player, Bot):
        _require_file(player.path, "bot")
        return BotAgent(player, seconds, Log(log))
    return BrainAgent(player, _program(player.path), seconds, Log(log))


def require_playable(player: Bot | Brain, rules: Rules) -> None:
    if isinstance(player, Brain) and isinstance(rules, Omok) and rules.rule not in RULE_CODES:
        raise BadOption(f"{player} can't play {rules.rule}: the Gomocup protocol has no such rule.")


def _require_file(path: Path, kind: str) -> None:
    if os.path.isdir(path):  # noqa: PTH112 (Path's tests raise on a name that is too long)
        raise Refusal(f"{path} is a folder. Name the {kind}'s file.")
    if not os.path.isfile(path):  # noqa: PTH113
        raise Refusal(f"There is no {kind} at {path}.")
    if not os.access(path, os.R_OK):
        raise Refusal(f"{path} can't be read: permission denied.")


def _program(path: Path) -> Path:
    """A bare name that isn't a file here is looked up on PATH, and beside Parlour's commands."""
    if len(path.parts) == 1 and not os.path.lexists(path):
        folders = os.pathsep.join([*os.get_exec_path(), sysconfig.get_path("scripts")])
        path = Path(shutil.which(path, path=folders) or path)
    _require_file(path, "engine")
    if not os.access(path, os.X_OK):
        raise Refusal(f"{path} is not executable. Try: chmod +x {path}")
    return path.absolute()

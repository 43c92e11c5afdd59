"""Turns a PLAYER that names someone else's program into an agent."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import Generic

from core.bots.bot_file import BotAgent, Conditions
from core.bots.child import Log
from core.bots.commands import require_file
from core.bots.interface import BotInterface, PositionT
from core.model.game import BadOption, Rules
from core.model.match import Match, Opening
from core.model.players import Bot, Brain, Program


@dataclass(frozen=True)
class Programs(Generic[PositionT]):
    """How other people's programs play one game."""

    bots: BotInterface[PositionT]
    random_opening: Callable[[PositionT, Random], Opening]
    """Moves to play on from the start, to vary the games. A secret is such a move too."""
    svg: Callable[[PositionT, str, str], str]
    """Draws a position for a student's page, with any move played in it and any better one."""
    brain_agent: Callable[[Brain, Rules, float | None, Log], Program] | None = None


def agent_for(
    player: Bot | Brain,
    rules: Rules,
    programs: Callable[[], Programs] | None,
    conditions: Conditions,
    log: Log,
) -> Program:
    """An agent whose process has yet to start. Refuses a program that can't play.

    `programs` is the game spec's.
    """
    game = rules.name.title()
    if programs is None:
        raise BadOption(f"No bot or pbrain engine can play {game}.")
    if isinstance(player, Brain):
        if (brain_agent := programs().brain_agent) is None:
            raise BadOption(f"A pbrain engine can't play {game}. Name a bot, as in bot:FILE.py.")
        return brain_agent(player, rules, conditions.seconds, log)
    require_file(player.path, "bot")
    interface = programs().bots
    if player.path.suffix.lower() == ".java" and len(interface.languages) == 1:
        raise BadOption(f"A {game} bot must be written in {interface.languages[0].name}.")
    return BotAgent(player, interface, conditions, log)


def seed_for(match: Match, seat: int) -> int:
    """Each seat has its own seed, so a bot that meets a copy of itself doesn't mirror it."""
    return 2 * match.seed + seat

"""Writes the `parlour try` command that repeats a forfeit, and knows what its flags mean."""

import re
from dataclasses import fields
from pathlib import Path

from core.model.game import Position, Rules
from core.model.match import Match
from core.model.players import Player
from core.model.text import printable
from core.system import join_command


def flag_of(option: str, default: object) -> str:
    """An option that is on by default has a flag that turns it off."""
    return f"--no-{option}" if default is True else f"--{option}"


def earlier_turns(match: Match, since: int) -> list[Position]:
    """The views that the player to move has been asked about, from `moves[since]` on."""
    seat = match.position.turn
    return [each.seen_by(seat) for each in match.positions[since:-1] if each.turn == seat]


def try_command(
    player: Player,
    match: Match,
    reason: str = "",
    detail: str = "",
    seconds: float | None = None,
    megabytes: int | None = None,
    hand_in: Path | None = None,
) -> str:
    """The command that asks for a move where `match` stands, with the limit that was broken."""
    words = ["parlour", "try", str(player), *_rules_flags(match.rules)]
    if hand_in:
        words += ["--hand-in", str(hand_in)]
    if match.seed:
        words += ["--seed", str(match.seed)]
    if match.moves:
        words += ["--moves", " ".join(match.moves)]
    if earlier_turns(match, match.played_from):
        words += ["--replay-after", str(match.given)]
    if seconds and reason == "timeout":
        words += ["--time", f"{seconds:g}"]
    if megabytes and _is_about_a_limit(detail):
        words += ["--memory", str(megabytes)]
    return printable(" ".join(map(_quoted, words)))


def _quoted(word: str) -> str:
    """Prefer quotes that every shell reads, as the student may be on another system."""
    if not re.fullmatch(r"[\w ,./:-]+", word):
        return join_command([word])
    return f'"{word}"' if " " in word or "," in word else word


def _rules_flags(rules: Rules) -> list[str]:
    words = ["--game", rules.name]
    for option in fields(rules):
        if (value := vars(rules)[option.name]) != option.default:
            flag = flag_of(option.name, option.default)
            words += [flag] if isinstance(value, bool) else [flag, str(value)]
    return words


def _is_about_a_limit(detail: str) -> bool:
    return bool(re.search(r"memory|disk|\d processes|thread|too large|signal", detail.lower()))

"""Threats in words, short enough for a narrow panel."""

from collections.abc import Sequence

from core.games.omok.coach.effects import Stones
from core.games.omok.threats import Threat
from core.model.grid import Point

LONGEST = 110
_NAMES = {"three": "open three", "four": "four", "open four": "open four"}


def fitting(*sentences: str) -> str:
    """The first that is short enough, or else the last."""
    return next((text for text in sentences if len(text) <= LONGEST), sentences[-1])


def place(stones: Stones, unsaid: Point | None = None) -> str:
    """Where stones that share a line lie: "on row 7", "in column 3" or "from 5,5 to 7,7".

    `unsaid` is never named, so that a hint's reason doesn't spell out its move.
    """
    first, last = min(stones), max(stones)
    if first.row == last.row:
        return f"on row {first.row}"
    if first.col == last.col:
        return f"in column {first.col}"
    if unsaid in (first, last):
        others = sorted(set(stones) - {unsaid})
        return f"on the {others[0]}-{others[-1]} diagonal"
    return f"from {first} to {last}"


def kind(threat: Threat) -> str:
    return f"{'a' if threat.kind == 'four' else 'an'} {_NAMES[threat.kind]}"


def named(*threats: Threat, unsaid: Point | None = None) -> str:
    """The first two, as in "a four on row 7 and an open three in column 3"."""
    return " and ".join(f"{kind(threat)} {place(threat.stones, unsaid)}" for threat in threats[:2])


def owned(threat: Threat) -> str:
    return f"{threat.color.label}'s {_NAMES[threat.kind]} {place(threat.stones)}"


def kinds(threats: Sequence[Threat]) -> str:
    """The first two without their places, as in "two open threes"."""
    if len(threats) > 1 and threats[0].kind == threats[1].kind:
        return f"two {_NAMES[threats[0].kind]}s"
    return " and ".join(map(kind, threats[:2]))


def stones_in(*threats: Threat) -> Stones:
    return tuple(sorted({stone for threat in threats for stone in threat.stones}))

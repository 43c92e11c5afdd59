"""Threats and moves in words, short enough for a narrow panel."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from core.games.omok.coach.effects import Effects, Stones
from core.games.omok.threats import Threat
from core.model.grid import Point

Deed = tuple[str, str]
"""Something that a move does: in full, and in brief."""

LONGEST = 110
_NAMES = {"three": "open three", "four": "four", "open four": "open four"}
_OTHER_LINES = {2: "a second line", 3: "two other lines", 4: "three other lines"}
_COUNTS = {2: "pair", 3: "three stones", 4: "four stones"}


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


def telling(before: str, move: Effects, after: str = ".", own: str = "") -> str:
    """A sentence around what `move` does, with as much detail as fits."""
    return fitting(*(f"{before}{words}{after}" for words in doings(move, own)))


def doings(move: Effects, own: str = "") -> list[str]:
    """What a move does, in ever fewer words."""
    deeds = list(_sharp_deeds(move)) or _quiet_deeds(move, own)
    whole, brief = zip(*deeds[:2], strict=True)
    return [", and ".join(whole), whole[0], brief[0]]


def block_bonus(move: Effects, own: str = "") -> tuple[str, ...]:
    """What a move does besides stopping a threat, if anything, in ever fewer words."""
    if move.made:
        return (f"makes {kinds(move.made)}",)
    blocked = {stone for threat in move.stopped for stone in threat.stones}
    others = tuple(filter(blocked.isdisjoint, move.hinders))
    if not (move.joins or others):
        return ()
    return _quiet_deeds(replace(move, hinders=others), own)[0]


def _sharp_deeds(move: Effects) -> Iterator[Deed]:
    if move.five:
        yield f"makes five {place(move.five)}", "makes five"
        return
    if move.stopped:
        yield f"stops {owned(move.stopped[0])}", f"stops {kind(move.stopped[0])}"
    elif open_four := next((t for t in move.left if t.is_four and move.point in t.gaps), None):
        yield f"blocks one end of {owned(open_four)}", "blocks one end of an open four"
    if move.made:
        yield f"makes {named(*move.made, unsaid=move.point)}", f"makes {kinds(move.made)}"
    if move.forestalled:
        words = f"keeps {move.enemy} from making {kinds(move.forestalled)} at once"
        yield words, "prevents a double threat"


def _quiet_deeds(move: Effects, own: str = "") -> list[Deed]:
    """What a move does to the stones in line with it, the longer line first. Never empty."""
    own, deeds = own or f"{move.board.color.label}'s", []
    if move.joins:
        more = f" and {_OTHER_LINES[len(move.joins)]}" if move.joins[1:] else ""
        deeds.append((f"builds on {own} {_group(move.joins[0])}{more}", "builds a line"))
    if move.hinders:
        deed = f"hems in {move.enemy}'s {_group(move.hinders[0])}", f"hinders {move.enemy}"
        is_longer = not move.joins or len(move.hinders[0]) > len(move.joins[0])
        deeds.insert(0 if is_longer else 1, deed)
    if move.point == move.board.rules.center:
        deeds.append(("takes the center, where lines have the most room", "takes the center"))
    return deeds or [("shares no open line with any stone", "stands alone")]


def _group(stones: Stones) -> str:
    return f"{_COUNTS[len(stones)]} {place(stones)}" if stones[1:] else f"stone at {stones[0]}"

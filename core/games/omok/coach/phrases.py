"""Threats, and what a move does, as phrases to build sentences from: "makes a four on row 7".

Where a function takes `unsaid`, it never names that point, so that a hint doesn't give its move.
"""

from collections.abc import Iterator, Sequence

from core.coaching.advice import fitting
from core.games.omok.coach.effects import Effects, Stones
from core.games.omok.geometry import distance
from core.games.omok.threats import Threat, made_by
from core.model.grid import Point
from core.model.remark import SILENCE, BoardColumn, BoardRow, Mention, Remark, chained, say

_NAMES = {"three": "open three", "four": "four", "open four": "open four"}


def place(stones: Stones, unsaid: Point | None = None) -> Remark:
    """Where stones that share a line lie: "on row 7", "in column 3" or "from 5,5 to 7,7"."""
    first, last = min(stones), max(stones)
    if first.row == last.row:
        return say("on {}", BoardRow(first.row))
    if first.col == last.col:
        return say("in {}", BoardColumn(first.col))
    if unsaid in (first, last):
        others = sorted(set(stones) - {unsaid})
        return say("on the {}-{} diagonal", others[0], others[-1])
    return say("from {} to {}", first, last)


def kind(threat: Threat) -> str:
    return f"{'a' if threat.kind == 'four' else 'an'} {_NAMES[threat.kind]}"


def kinds(threats: Sequence[Threat]) -> str:
    """The first two without their places, as in "two open threes"."""
    if len(threats) > 1 and threats[0].kind == threats[1].kind:
        return f"two {_NAMES[threats[0].kind]}s"
    return " and ".join(map(kind, threats[:2]))


def named(*threats: Threat, unsaid: Point | None = None) -> Remark:
    """The first two, as in "a four on row 7 and an open three in column 3"."""
    phrases = (say("{} {}", kind(each), place(each.stones, unsaid)) for each in threats[:2])
    return chained(phrases, " and ").marking(stones_in(*threats[:2]))


def owned(threat: Threat) -> Remark:
    """As in "White's four on row 7"."""
    name, stones = _NAMES[threat.kind], threat.stones
    return say("{}'s {} {}", threat.color.label, name, place(stones), marks=stones)


def stones_in(*threats: Threat) -> Stones:
    return tuple(sorted({stone for threat in threats for stone in threat.stones}))


def sentence(subject: Mention, phrases: list[Remark]) -> Remark:
    """With all of `phrases` if they fit, or else the first. It is empty if there are none."""
    if not phrases:
        return SILENCE
    whole, short = (
        chained([subject, said], " ") for said in (chained(phrases, ", and "), phrases[0])
    )
    return fitting(say("{}.", whole), say("{}.", short)).capitalized()


def what_it_does(move: Effects, unsaid: Point | None = None) -> list[Remark]:
    """The threats that it stops, makes and sets up. Most quiet moves have none."""
    if move.five:
        return [say("makes five {}", place(move.five), marks=move.five)]
    return [*_defense(move, unsaid), *_attack(move, unsaid)]


def _defense(move: Effects, unsaid: Point | None) -> Iterator[Remark]:
    if move.stopped:
        yield say("stops {}", owned(move.stopped[0]))
    elif four := next((t for t in move.left if t.is_four and move.point in t.gaps), None):
        yield say("blocks one end of {}, but the other end is free", owned(four))
    elif fork := move.forestalled:
        feared = say("{}", kinds(fork.threats), marks=stones_in(*fork.threats))
        if fork.point == move.point:
            yield say("takes the point where {} would make {}", move.enemy, feared)
        elif unsaid:
            yield say("keeps {} from making {}", move.enemy, feared)
        else:
            yield say("keeps {} from making {} at {}", move.enemy, feared, fork.point)


def _attack(move: Effects, unsaid: Point | None) -> Iterator[Remark]:
    if move.made:
        yield say("makes {}", named(*move.made, unsaid=unsaid))
    elif fork := move.prepared:
        stones = stones_in(*fork.threats)
        yield say("sets up {}, which would make {}", fork.point, kinds(fork.threats), marks=stones)


def what_it_denies(move: Effects, unsaid: Point | None = None) -> list[Remark]:
    """Too slight to remark on, but a reason to prefer one quiet move to another."""
    enemy = move.board.color.other
    feared = made_by(move.board, move.point, enemy)
    if not feared or move.board.shapes(enemy).ban(move.point):
        return []
    threat = named(feared[0], unsaid=unsaid)
    return [say("takes the point where {} could make {}", move.enemy, threat)]


def hinted(subject: str, move: Effects) -> Remark:
    """A hint has to say something, even of a quiet move, and not where the move is."""
    unsaid = move.point
    phrases = what_it_does(move, unsaid) or what_it_denies(move, unsaid) or neighbors(move, "your")
    return sentence(subject, phrases)


def neighbors(move: Effects, whose: str) -> list[Remark]:
    """What can be said of any stone. `whose` is the mover: "your" or "Black's"."""

    def nearest(stones: Stones) -> Remark:
        stone = min(stones, key=lambda stone: distance(stone, move.point))
        return say("stone at {}", stone, marks=[stone])

    found = []
    if move.joins:
        found.append(say("lines up with {} {}", whose, nearest(move.joins[0])))
    if move.hinders:
        found.append(say("cuts a line through {}'s {}", move.enemy, nearest(move.hinders[0])))
    if move.point == move.board.rules.center and not found:
        return [say("takes the center, where lines have the most room")]
    return found or [say("starts a new line in open space")]

"""What a move does, as phrases to follow its name: "makes a four on row 7"."""

from collections.abc import Iterator

from core.coaching.advice import Remark
from core.games.omok.coach.effects import Effects, Stones, distance
from core.games.omok.coach.wording import fitting, kinds, named, owned, place, stones_in
from core.games.omok.threats import made_by
from core.model.grid import Point


def deeds(move: Effects, unsaid: Point | None = None) -> list[Remark]:
    """The threats that it stops, makes and sets up. Most quiet moves have none."""
    if move.five:
        return [Remark(f"makes five {place(move.five)}", move.five)]
    return [*_defense(move, unsaid), *_attack(move, unsaid)]


def _defense(move: Effects, unsaid: Point | None) -> Iterator[Remark]:
    if move.stopped:
        yield Remark(f"stops {owned(move.stopped[0])}", move.stopped[0].stones)
    elif four := next((t for t in move.left if t.is_four and move.point in t.gaps), None):
        yield Remark(f"blocks one end of {owned(four)}, but the other end is free", four.stones)
    elif fork := move.forestalled:
        if fork.point == move.point:
            words = f"takes the point where {move.enemy} would make {kinds(fork.threats)}"
        else:
            where = "" if unsaid else f" at {fork.point}"
            words = f"keeps {move.enemy} from making {kinds(fork.threats)}{where}"
        yield Remark(words, stones_in(*fork.threats))


def _attack(move: Effects, unsaid: Point | None) -> Iterator[Remark]:
    if move.made:
        yield Remark(f"makes {named(*move.made, unsaid=unsaid)}", stones_in(*move.made[:2]))
    elif fork := move.prepared:
        words = f"sets up {fork.point}, which would make {kinds(fork.threats)}"
        yield Remark(words, stones_in(*fork.threats))


def denial(move: Effects, unsaid: Point | None = None) -> list[Remark]:
    """Too slight to remark on, but a reason to prefer one quiet move to another."""
    enemy = move.board.color.other
    feared = made_by(move.board, move.point, enemy)
    if not feared or move.board.shapes(enemy).ban(move.point):
        return []
    words = f"takes the point where {move.enemy} could make {named(feared[0], unsaid=unsaid)}"
    return [Remark(words, feared[0].stones)]


def told(subject: str, phrases: list[Remark]) -> Remark:
    """A sentence of as many of `phrases` as fit. It is empty if they are."""
    if not phrases:
        return Remark()
    whole = f"{subject} {', and '.join(phrase.text for phrase in phrases)}.".lstrip()
    text = fitting(whole, f"{subject} {phrases[0].text}.".lstrip())
    said = phrases if text == whole else phrases[:1]
    return Remark(text[0].upper() + text[1:], tuple(p for phrase in said for p in phrase.points))


def hinted(subject: str, move: Effects) -> str:
    """A hint has to say something, even of a quiet move, and not where the move is."""
    return told(subject, _hinted(move)).text


def hinted_stones(move: Effects) -> Stones:
    return told("It", _hinted(move)).points


def _hinted(move: Effects) -> list[Remark]:
    return deeds(move, move.point) or denial(move, move.point) or _neighbors(move)


def _neighbors(move: Effects) -> list[Remark]:
    def nearest(stones: Stones) -> Point:
        return min(stones, key=lambda stone: distance(stone, move.point))

    found = []
    if move.joins:
        own = nearest(move.joins[0])
        found.append(Remark(f"lines up with your stone at {own}", (own,)))
    if move.hinders:
        other = nearest(move.hinders[0])
        found.append(Remark(f"cuts a line through {move.enemy}'s stone at {other}", (other,)))
    if move.point == move.board.rules.center and not found:
        return [Remark("takes the center, where lines have the most room")]
    return found or [Remark("starts a new line in open space")]

"""The nudge and the reason for a move, told to the player who is about to make it."""

from core.coaching.advice import fitting
from core.games.omok.coach.effects import Effects
from core.games.omok.coach.phrases import hinted, kind, kinds, named, owned, place, stones_in
from core.games.omok.geometry import distance
from core.games.omok.threats import Threat
from core.model.remark import Remark, say, spaced

Advice = tuple[Remark, Remark]
_LONGEST_COUNTED_WIN = 6


def advice(move: Effects, wins_within: int | None = None, lost: bool = False) -> Advice:
    """`wins_within` and `lost` are given only if they are proved."""
    nudge, reason = _advice(move, wins_within, lost)
    threatening = stones_in(*move.stopped, *move.left, *move.made)
    about = move.five or threatening or hinted("It", move).marks
    return nudge, reason.marking(point for point in about if point in move.board.stones)


def _advice(move: Effects, wins_within: int | None, lost: bool) -> Advice:
    dangers = sorted((*move.stopped, *move.left), key=lambda threat: not threat.is_four)
    if move.five:
        own = tuple(point for point in move.five if point != move.point)
        return (
            say("You can win with this move. Look for a line that lacks one stone."),
            say("Your stones {} need just one more to make five.", place(own)),
        )
    if dangers and dangers[0].is_four:
        nudge = say("{} threatens to make five with the next stone. Find where.", move.enemy)
        return nudge, _against_a_four(move, dangers)
    if wins_within:
        return _winning(move, wins_within)
    if dangers:
        nudge = say("{} has an open three. Find it before it becomes an open four.", move.enemy)
        threat = say("{} threatens an open four {}.", move.enemy, place(dangers[0].stones))
        return nudge, spaced(threat, _against_a_three(move, lost))
    if lost:
        nudge = say("{} can force a win, but may not see how. Make it hard.", move.enemy)
        return nudge, hinted("Your best try", move)
    return _building(move)


def _against_a_four(move: Effects, dangers: list[Threat]) -> Remark:
    enemy, fives = move.enemy, {gap for threat in dangers if threat.is_four for gap in threat.gaps}
    if len(fives) > 1:
        return say("{} has {} points that make five. You can block only one.", enemy, len(fives))
    if move.point not in fives:
        return say("{} wins: the point that blocks it is forbidden to you.", owned(dangers[0]))
    return say("{} has {}. Block it now, or you lose.", enemy, named(dangers[0]))


def _against_a_three(move: Effects, lost: bool) -> str:
    if move.made and move.made[0].is_four and not move.stopped:
        return f"First make a four, which {move.enemy} must answer."
    if lost:
        return f"Best play beats you now, but {move.enemy} may slip."
    if not move.stopped:
        return "No block looks good enough."
    if move.made:
        return f"Block where your stone also makes {kinds(move.made)}."
    return "Block where your stone lines up with your own." if move.joins else "Block it."


def _winning(move: Effects, moves: int) -> Advice:
    is_short = moves <= _LONGEST_COUNTED_WIN
    win = (
        f"You can force a win within {moves} moves." if is_short else "You have a long forced win."
    )
    made = named(*move.made, unsaid=move.point)
    match move.made:
        case (Threat(kind="open four") as four, *_):
            three = place(tuple(point for point in four.stones if point != move.point))
            look = "Look for your open three."
            reason = say("Make your three {} an open four. Only one end can be blocked.", three)
        case (_, _, *_):
            look = "Look for a point that makes two threats at once."
            reason = say("One stone makes {}.", made)
        case (threat,):
            look = f"Look for a way to make {kind(threat)}."
            reason = say("Start with {}, and keep making threats.", made)
        case _:
            look = "It starts with neither a three nor a four."
            reason = hinted("The winning move", move)
    return spaced(win, look), reason


def _building(move: Effects) -> Advice:
    if len(move.made) > 1:
        nudge = say("Look for a point that makes two threats at once.")
    elif move.forestalled:
        return _against_a_fork(move, move.forestalled.threats)
    elif move.made:
        nudge = say("You can attack: look for a way to make {}.", kind(move.made[0]))
    elif move.board.placed:
        near = min(reversed(move.board.placed), key=lambda stone: distance(stone, move.point))
        nudge = say("There is no open three or four to answer. Near {}, {}.", near, _aim(move))
    else:
        nudge = say("Start where your lines will have room to grow.")
    return nudge, hinted("The best move", move)


def _against_a_fork(move: Effects, threats: tuple[Threat, ...]) -> Advice:
    enemy = move.enemy
    nudge = say("{} is close to a double threat. Look for two lines that share a point.", enemy)
    whole, short = (
        say("With one stone {} could make {}.", enemy, feared)
        for feared in (named(*threats, unsaid=move.point), kinds(threats))
    )
    return nudge, fitting(spaced(whole, "Prevent it."), whole, spaced(short, "Prevent it."))


def _aim(move: Effects) -> str:
    """What to look for in a quiet position."""
    if move.prepared:
        return "one stone sets up a double threat"
    if move.joins and move.hinders:
        return "one stone can both attack and defend"
    if move.joins:
        return "one stone can join two lines" if move.joins[1:] else "line up with your own stones"
    return f"get in {move.enemy}'s way" if move.hinders else "find room to grow"

"""The nudge and the reason for a move, told to the player who is about to make it."""

from core.games.omok.coach.deeds import hinted, hinted_stones
from core.games.omok.coach.effects import Effects, Stones, distance
from core.games.omok.coach.wording import fitting, kind, kinds, named, owned, place, stones_in
from core.games.omok.threats import Threat

Advice = tuple[str, str]
_LONGEST_COUNTED_WIN = 6


def advice(move: Effects, wins_within: int | None = None, lost: bool = False) -> Advice:
    """`wins_within` and `lost` are given only where they are proved."""
    dangers = sorted((*move.stopped, *move.left), key=lambda threat: not threat.is_four)
    if move.five:
        own = tuple(point for point in move.five if point != move.point)
        return (
            "You can win with this move. Look for a line that lacks one stone.",
            f"Your stones {place(own)} need just one more to make five.",
        )
    if dangers and dangers[0].is_four:
        return _against_a_four(move, dangers)
    if wins_within:
        return _winning(move, wins_within)
    if dangers:
        return _against_a_three(move, dangers[0], lost)
    if lost:
        nudge = f"{move.enemy} can force a win, but may not see how. Make it hard."
        return nudge, hinted("Your best try", move)
    return _building(move)


def stones_to_mark(move: Effects) -> Stones:
    """Those that the advice is about."""
    about = move.five or stones_in(*move.stopped, *move.left, *move.made) or hinted_stones(move)
    return tuple(point for point in about if point in move.board.stones)


def _against_a_four(move: Effects, dangers: list[Threat]) -> Advice:
    nudge = f"{move.enemy} threatens to make five with the next stone. Find where."
    fives = {gap for threat in dangers if threat.is_four for gap in threat.gaps}
    if len(fives) > 1:
        return (
            nudge,
            f"{move.enemy} has {len(fives)} points that make five. You can block only one.",
        )
    if move.point not in fives:
        return nudge, f"{owned(dangers[0])} wins: the point that blocks it is forbidden to you."
    return nudge, f"{move.enemy} has {named(dangers[0])}. Block it now, or you lose."


def _against_a_three(move: Effects, three: Threat, lost: bool) -> Advice:
    nudge = f"{move.enemy} has an open three. Find it before it becomes an open four."
    threat = f"{move.enemy} threatens an open four {place(three.stones)}."
    if move.made and move.made[0].is_four and not move.stopped:
        return nudge, f"{threat} First make a four, which {move.enemy} must answer."
    if lost:
        return nudge, f"{threat} Best play beats you now, but {move.enemy} may slip."
    if not move.stopped:
        return nudge, f"{threat} No block looks good enough."
    if move.made:
        return nudge, f"{threat} Block where your stone also makes {kinds(move.made)}."
    if move.joins:
        return nudge, f"{threat} Block where your stone lines up with your own."
    return nudge, f"{threat} Block it."


def _winning(move: Effects, moves: int) -> Advice:
    is_short = moves <= _LONGEST_COUNTED_WIN
    nudge = (
        f"You can force a win within {moves} moves." if is_short else "You have a long forced win."
    )
    match move.made:
        case (Threat(kind="open four") as four, *_):
            three = tuple(point for point in four.stones if point != move.point)
            return (
                f"{nudge} Look for your open three.",
                f"Make your three {place(three)} an open four. Only one end can be blocked.",
            )
        case (_, _, *_):
            reason = f"One stone makes {named(*move.made, unsaid=move.point)}."
            return f"{nudge} Look for a point that makes two threats at once.", reason
        case (threat,):
            reason = f"Start with {named(threat, unsaid=move.point)}, and keep making threats."
            return f"{nudge} Look for a way to make {kind(threat)}.", reason
    nudge = f"{nudge} It starts with neither a three nor a four."
    return nudge, hinted("The winning move", move)


def _building(move: Effects) -> Advice:
    if len(move.made) > 1:
        nudge = "Look for a point that makes two threats at once."
    elif move.forestalled:
        threats = move.forestalled.threats
        feared = named(*threats, unsaid=move.point)
        return (
            f"{move.enemy} is close to a double threat. Look for two lines that share a point.",
            fitting(
                f"With one stone {move.enemy} could make {feared}. Prevent it.",
                f"With one stone {move.enemy} could make {feared}.",
                f"With one stone {move.enemy} could make {kinds(threats)}. Prevent it.",
            ),
        )
    elif move.made:
        nudge = f"You can attack: look for a way to make {kind(move.made[0])}."
    elif move.board.placed:
        near = min(reversed(move.board.placed), key=lambda stone: distance(stone, move.point))
        nudge = f"There is no open three or four to answer. Near {near}, {_aim(move)}."
    else:
        nudge = "Start where your lines will have room to grow."
    return nudge, hinted("The best move", move)


def _aim(move: Effects) -> str:
    """What to look for in a quiet position."""
    if move.prepared:
        return "one stone sets up a double threat"
    if move.joins and move.hinders:
        return "one stone can both attack and defend"
    if move.joins:
        return "one stone can join two lines" if move.joins[1:] else "line up with your own stones"
    return f"get in {move.enemy}'s way" if move.hinders else "find room to grow"

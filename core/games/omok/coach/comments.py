"""Says what a move did or what was wrong with it, and whether a person could have seen that.

A slip is findable if something on the board points to it: a threat left standing, a stone far from
the play, or a win that is only a few moves long.
"""

from typing import NamedTuple

from core.coaching.advice import Grade, Remark
from core.games.omok.coach.deeds import deeds, denial, told
from core.games.omok.coach.effects import Effects, distance
from core.games.omok.coach.verdicts import Prospect
from core.games.omok.coach.wording import fitting, kinds, named, owned, place, stones_in
from core.games.omok.threats import Threat
from core.workers.thinking import Value

FINDABLE_WIN = 4
"""In the winner's moves, the five included: one threat, a double threat, an open four, five."""
_COUNTED_WIN = 8
_EDGE, _IN_REACH = 3, 4


class Comment(NamedTuple):
    remark: Remark
    findable: bool = False
    advice: str = ""


def explain(move: Effects, played: Prospect, best: Prospect, verdict: Grade) -> Comment:
    """For a stone played once the colors are settled."""
    if verdict in (Grade.BEST, Grade.GOOD):
        return Comment(_account(move, played))
    better = Effects.of(move.board, best.stone(0))
    if better.five:
        comment = _missed_five(better, played)
    elif move.ignored and played.value is Value.LOSS:
        comment = _left_standing(move, move.ignored)
    elif played.value is Value.LOSS and not _is_short_win(best):
        comment = _losing(move, played)
    elif best.value is Value.WIN:
        comment = _missed_win(better, best, played)
    else:
        comment = _weaker(move, better, played)
    return comment._replace(advice=_advice(move, better))


def _advice(move: Effects, better: Effects) -> str:
    if better.stopped and better.stopped[0] in (move.ignored, *move.stopped):
        threat = "four" if better.stopped[0].is_four else "three"
        blocks = "is the stronger block" if move.stopped else f"blocks the {threat}"
        also = f", and makes {kinds(better.made)}" if better.made else ""
        return f"{better.point} {blocks}{also}."
    return told(str(better.point), deeds(better) or denial(better)).text


def _is_short_win(best: Prospect) -> bool:
    return best.value is Value.WIN and best.moves_to_five <= FINDABLE_WIN


def _account(move: Effects, played: Prospect) -> Remark:
    """Of a move that is not to blame."""
    board, four = move.board, next((threat for threat in move.left if threat.kind == "four"), None)
    if four and not move.five and (ban := board.forbidden.get(four.gaps[0])):
        only = f"{board.color.label}'s only block, {four.gaps[0]}, is forbidden: it makes {ban}."
        return Remark(f"{move.enemy} has a four. {only}", (*four.stones, *four.gaps))
    if block := move.barred_block:
        only = f"{move.enemy}'s only block, {block}, is forbidden."
        return Remark(f"Makes {named(move.made[0])}. {only}", (*move.made[0].stones, block))
    text, points = told("", deeds(move))
    if played.value is Value.WIN and move.made and not move.stopped:
        if move.made[0].kind == "open four":
            text = fitting(f"{text} {move.enemy} can block only one end.", text)
        elif len(move.made) > 1:
            text = fitting(f"{text} {move.enemy} can't stop both.", text)
    return Remark(text, points)


def _missed_five(better: Effects, played: Prospect) -> Comment:
    four = tuple(stone for stone in better.five if stone != better.point)
    still = " This still wins, but later." if played.value is Value.WIN else ""
    words = f"Misses a win on the spot: the four {place(four)} needed one more stone.{still}"
    return Comment(Remark(words, four), findable=True)


def _missed_win(better: Effects, best: Prospect, played: Prospect) -> Comment:
    own = tuple(stone for stone in stones_in(*better.made) if stone != better.point)
    if better.made and better.made[0].kind == "open four":
        three = place(tuple(stone for stone in better.made[0].stones if stone != better.point))
        words = f"Misses a win: the three {three} could have become an open four."
    elif len(better.made) > 1:
        words = f"Misses a win: one stone would have made {kinds(better.made)}."
    else:
        start = f", starting with {kinds(better.made)}" if better.made else ""
        words = f"Misses {_forced_win(best.moves_to_five)}{start}."
    if played.value is Value.LOSS:
        words += f" Now {better.enemy} can win."
    return Comment(Remark(words, own), findable=_is_short_win(best))


def _forced_win(moves: int) -> str:
    return f"a forced win in {moves} moves" if moves <= _COUNTED_WIN else "a long forced win"


def _left_standing(move: Effects, danger: Threat) -> Comment:
    then = "make five" if danger.is_four else "make an open four, which can't be stopped"
    words = f"Ignores {owned(danger)}. {move.enemy} can now {then}."
    return Comment(Remark(words, danger.stones), findable=True)


def _losing(move: Effects, played: Prospect) -> Comment:
    reply, moves = _reply(move, played), (played.plies or 0) // 2
    stray, findable = _stray(move), moves <= FINDABLE_WIN
    if reply is None:
        return Comment(Remark(stray), findable or bool(stray))
    points = (*stones_in(*reply.made[:2]), reply.point)
    if block := reply.barred_block:
        words = f"Allows a four at {reply.point} whose only block, {block}, is forbidden."
        return Comment(Remark(words, (*points, block)), findable=True)
    if len(reply.made) > 1 or any(threat.kind == "open four" for threat in reply.made):
        words = f"Allows {move.enemy} to make {kinds(reply.made)} at {reply.point}, and win."
        return Comment(Remark(words, points), findable=True)
    if any(threat.is_four for threat in move.made):
        words = f"{move.enemy} blocks this four at {reply.point}, and can then force a win."
        return Comment(Remark(words, (*move.made[0].stones, reply.point)), findable)
    start = f"with {kinds(reply.made)} at {reply.point}" if reply.made else f"at {reply.point}"
    words = f"{move.enemy} now has {_forced_win(moves)}, starting {start}."
    cause = "The wrong block." if move.stopped else stray
    return Comment(
        Remark(fitting(f"{cause} {words}".lstrip(), words), points), findable or bool(stray)
    )


def _weaker(move: Effects, better: Effects, played: Prospect) -> Comment:
    """Of a slip that is only estimated."""
    if stray := _stray(move):
        return Comment(Remark(stray, (move.point,)), findable=True)
    if [threat.kind for threat in move.made] == ["four"] and not move.stopped:
        four = move.made[0]
        words = (
            f"Makes {named(four)}, but gains nothing: {move.enemy} just blocks at {four.gaps[0]}."
        )
        return Comment(Remark(words, (*four.stones, *four.gaps)), findable=True)
    if move.stopped and move.stopped == better.stopped:
        words = f"Stops {owned(move.stopped[0])}, but not at the best point."
        findable = bool(better.made) and not move.made
        return Comment(Remark(words, move.stopped[0].stones), findable)
    reply = _reply(move, played)
    if reply and reply.made and not move.made:
        words = f"Allows {move.enemy} to make {kinds(reply.made)} at {reply.point}."
        return Comment(Remark(words, stones_in(*reply.made[:2])), findable=len(reply.made) > 1)
    return Comment(told("", deeds(move)))


def _stray(move: Effects) -> str:
    """What is wrong with a stone that takes no part in the game."""
    if move.board.placed and not (move.joins or move.hinders):
        return "This stone builds no line, and blocks none."
    theirs = [at for at, stone in move.board.stones.items() if stone is not move.board.color]
    if theirs and not move.made and min(distance(move.point, at) for at in theirs) > _IN_REACH:
        return "This stone is far from the fight."
    last = move.board.rules.size + 1
    if not move.board.placed and min(*move.point, last - max(move.point)) <= _EDGE:
        return "Too near the edge, where few rows of five fit."
    return ""


def _reply(move: Effects, played: Prospect) -> Effects | None:
    """The answer that the engine expects."""
    after = move.board.play(move.point)
    return Effects.of(after, played.stone(1)) if played.variation[1:] else None

"""Says what a move did or what was wrong with it, and whether a person could have seen that.

A slip is findable if something on the board points to it: a threat left standing, a stone far from
the play, or a win that is only a few moves long.
"""

from typing import NamedTuple

from core.coaching.advice import Grade, as_room_allows, fitting
from core.games.omok.coach.effects import Effects
from core.games.omok.coach.phrases import (
    kinds,
    named,
    neighbors,
    owned,
    place,
    sentence,
    stones_in,
    what_it_denies,
    what_it_does,
)
from core.games.omok.coach.prospects import Prospect
from core.games.omok.geometry import distance
from core.games.omok.threats import Threat
from core.model.remark import SILENCE, Remark, say, spaced
from core.workers.thinking import Value

FINDABLE_WIN = 4
"""In the winner's moves, the five included: one threat, a double threat, an open four, five."""
_COUNTED_WIN = 8
_EDGE, _IN_REACH = 3, 4
_ON_THE_EDGE = "Too near the edge, where few rows of five fit."


class Explanation(NamedTuple):
    comment: Remark
    lesson: str = ""
    findable: bool = False
    advice: Remark = SILENCE


def explain(move: Effects, played: Prospect, best: Prospect, verdict: Grade) -> Explanation:
    """For a stone played once the colors are settled."""
    if not verdict.is_slip:
        return Explanation(_account(move, played), _lesson_of(move))
    better = Effects.of(move.board, best.stone(0))
    if better.five:
        found = _missed_five(better, played)
    elif move.ignored and played.value is Value.LOSS:
        found = _left_standing(move, move.ignored)
    elif played.value is Value.LOSS and not _is_short_win(best):
        found = _losing(move, played)
    elif best.value is Value.WIN:
        found = _missed_win(better, best, played)
    else:
        found = _weaker(move, better, played)
    return found._replace(advice=_advice(move, better))


def _advice(move: Effects, better: Effects) -> Remark:
    if better.stopped and better.stopped[0] in (move.ignored, *move.stopped):
        threat = "four" if better.stopped[0].is_four else "three"
        blocks = "is the stronger block" if move.stopped else f"blocks the {threat}"
        also = f", and makes {kinds(better.made)}" if better.made else ""
        return say("{} {}{}.", better.point, blocks, also)
    phrases = what_it_does(better) or what_it_denies(better)
    return sentence(better.point, phrases or neighbors(better, f"{better.board.color.label}'s"))


def _lesson_of(attack: Effects, otherwise: str = "double-threats") -> str:
    """The lesson that teaches the threats that a stone makes."""
    if attack.barred_block:
        return "renju-traps"
    match sorted(threat.kind for threat in attack.made):
        case made if "open four" in made:
            return "open-four"
        case ["four", "three", *_]:
            return "four-three"
        case [_, _, *_]:
            return "double-threats"
        case ["four"]:
            return "vcf"
    return "five" if attack.five else otherwise


def _is_short_win(best: Prospect) -> bool:
    return best.value is Value.WIN and best.moves_to_five <= FINDABLE_WIN


def _account(move: Effects, played: Prospect) -> Remark:
    """The comment on a sound move."""
    board, four = move.board, next((threat for threat in move.left if threat.kind == "four"), None)
    if four and not move.five and (ban := board.forbidden.get(four.gaps[0])):
        mover = board.color.label
        only = say("{}'s only block, {}, is forbidden: it makes {}.", mover, four.gaps[0], ban)
        return say("{} has a four. {}", move.enemy, only, marks=(*four.stones, *four.gaps))
    if block := move.barred_block:
        only = say("{}'s only block, {}, is forbidden.", move.enemy, block, marks=[block])
        return say("Makes {}. {}", named(move.made[0]), only)
    account = sentence("", what_it_does(move))
    if played.value is Value.WIN and move.made and not move.stopped:
        if move.made[0].kind == "open four":
            return as_room_allows(account, f"{move.enemy} can block only one end.")
        if len(move.made) > 1:
            return as_room_allows(account, f"{move.enemy} can't stop both.")
    return account


def _missed_five(better: Effects, played: Prospect) -> Explanation:
    four = tuple(stone for stone in better.five if stone != better.point)
    missed = say("Misses a win on the spot: the four {} needed one more stone.", place(four))
    still = "This still wins, but later." if played.value is Value.WIN else ""
    return Explanation(spaced(missed, still).marking(four), "five", findable=True)


def _missed_win(better: Effects, best: Prospect, played: Prospect) -> Explanation:
    own = tuple(stone for stone in stones_in(*better.made) if stone != better.point)
    if better.made and better.made[0].kind == "open four":
        three = place(tuple(stone for stone in better.made[0].stones if stone != better.point))
        missed = say("Misses a win: the three {} could have become an open four.", three)
    elif len(better.made) > 1:
        missed = say("Misses a win: one stone would have made {}.", kinds(better.made))
    else:
        start = f", starting with {kinds(better.made)}" if better.made else ""
        missed = say("Misses {}{}.", _forced_win(best.moves_to_five), start)
    worse = f"Now {better.enemy} can win." if played.value is Value.LOSS else ""
    return Explanation(spaced(missed, worse).marking(own), _lesson_of(better), _is_short_win(best))


def _forced_win(moves: int) -> str:
    return f"a forced win in {moves} moves" if moves <= _COUNTED_WIN else "a long forced win"


def _left_standing(move: Effects, danger: Threat) -> Explanation:
    then = "make five" if danger.is_four else "make an open four, which can't be stopped"
    words = say("Ignores {}. {} can now {}.", owned(danger), move.enemy, then)
    return Explanation(words, "fours" if danger.is_four else "open-three", findable=True)


def _losing(move: Effects, played: Prospect) -> Explanation:
    reply, moves = _reply(move, played), (played.plies or 0) // 2
    stray = _stray(move)
    findable = moves <= FINDABLE_WIN or bool(stray)
    if reply is None:
        return Explanation(say("{}", stray), "defending", findable)
    lesson, stones = _lesson_of(reply, "defending"), stones_in(*reply.made[:2])
    at = say("at {}", reply.point, marks=(*stones, reply.point))
    if block := reply.barred_block:
        words = say("Allows a four {} whose only block, {}, is forbidden.", at, block)
        return Explanation(words.marking((*at.marks, block)), lesson, findable=True)
    if len(reply.made) > 1 or any(threat.kind == "open four" for threat in reply.made):
        words = say("Allows {} to make {} {}, and win.", move.enemy, kinds(reply.made), at)
        return Explanation(words, lesson, findable=True)
    if any(threat.is_four for threat in move.made):
        words = say("{} blocks this four {}, and can then force a win.", move.enemy, at)
        marks = (*move.made[0].stones, reply.point)
        return Explanation(words.marking(marks), "defending", findable=True)
    if findable:
        start = say("with {} {}", kinds(reply.made), at) if reply.made else at
    else:  # Finding the reply will be the task, so its point is not given away.
        own = (stone for stone in stones if stone != reply.point)
        start = say("with {}", kinds(reply.made) or "a quiet move", marks=own)
    words = say("{} now has {}, starting {}.", move.enemy, _forced_win(moves), start)
    cause = "The wrong block." if move.stopped else stray
    return Explanation(fitting(spaced(cause, words), words), lesson, findable)


def _weaker(move: Effects, better: Effects, played: Prospect) -> Explanation:
    """Explains a slip that is only estimated, and not proved to lose."""
    if stray := _stray(move):
        return Explanation(say("{}", stray, marks=[move.point]), "open-three", findable=True)
    if [threat.kind for threat in move.made] == ["four"] and not move.stopped:
        four = move.made[0]
        block = say("{} just blocks at {}", move.enemy, four.gaps[0], marks=four.gaps)
        words = say("Makes {}, but gains nothing: {}.", named(four), block)
        return Explanation(words, "vcf", findable=True)
    if move.stopped and move.stopped == better.stopped:
        words = say("Stops {}, but not at the best point.", owned(move.stopped[0]))
        return Explanation(words, "defending", findable=bool(better.made) and not move.made)
    reply = _reply(move, played)
    if reply and reply.made and not move.made:
        own = (stone for stone in stones_in(*reply.made[:2]) if stone != reply.point)
        words = say("Lets {} attack with {}.", move.enemy, kinds(reply.made), marks=own)
        return Explanation(words, _lesson_of(reply, "defending"), findable=len(reply.made) > 1)
    if not move.made and _line_from_edge(move) < min(_EDGE, _line_from_edge(better)):
        words = say("{}", _ON_THE_EDGE, marks=[move.point])
        return Explanation(words, "open-three", findable=True)
    did, lacks = sentence("", what_it_does(move)), _shortcoming(move, better, reply)
    return Explanation(fitting(spaced(did, lacks), lacks), "defending")


def _shortcoming(move: Effects, better: Effects, reply: Effects | None) -> Remark:
    """What the better move does that this one doesn't, without saying where."""
    if better.forestalled and not (move.forestalled or move.made):
        return say("Leaves {} a way to make {}.", move.enemy, kinds(better.forestalled.threats))
    if reply and reply.prepared:
        return say("Gives {} time to set up {}.", move.enemy, kinds(reply.prepared.threats))
    if better.made and not move.made:
        return say("Misses the chance to attack with {}.", kinds(better.made))
    if better.hinders and not move.hinders:
        return say("Leaves {}'s lines free to grow.", move.enemy)
    if better.joins and not move.joins:
        return say("Builds no line of its own, as a better stone would.")
    return say("There was a stronger move.")


def _stray(move: Effects) -> str:
    """What is wrong with a stone that takes no part in the game."""
    if move.board.placed and not (move.joins or move.hinders):
        return "This stone builds no line, and blocks none."
    theirs = [at for at, stone in move.board.stones.items() if stone is not move.board.color]
    if theirs and not move.made and min(distance(move.point, at) for at in theirs) > _IN_REACH:
        return "This stone is far from the fight."
    return _ON_THE_EDGE if not move.board.placed and _line_from_edge(move) <= _EDGE else ""


def _line_from_edge(move: Effects) -> int:
    """The edge itself is 1."""
    return min(*move.point, move.board.rules.size + 1 - max(move.point))


def _reply(move: Effects, played: Prospect) -> Effects | None:
    """The answer that the engine expects."""
    after = move.board.play(move.point)
    return Effects.of(after, played.stone(1)) if played.variation[1:] else None

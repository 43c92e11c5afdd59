"""Puts a position into words for the player to move: a nudge, a reason and a bite."""

from core.coaching.advice import Hint
from core.games.chomp.coach.motifs import (
    BARE_POISON,
    Motif,
    leads_to_motifs,
    motif_in,
    motif_within_reach,
)
from core.games.chomp.reasoning.knowledge import Knowledge
from core.games.chomp.reasoning.scoring import PER_POINT, Move, Scoring, State
from core.games.chomp.rules import POISON, Cookie
from core.model.grid import Point
from core.model.remark import BoardColumn, BoardRow, Remark, say, spaced
from core.model.text import counted

# The bites that would leave an L, two rows or two columns: what a beginner fears, or would try.
_TEMPTING = (Point(2, 2), Point(3, 1), Point(1, 3))


def for_win(cookie: Cookie, knowledge: Knowledge, move: Move) -> Hint:
    if motif := motif_in(knowledge.scoring, move.after):
        nudge, reason = say("You can win. {}", motif.nudge), say("{}", motif.why)
    elif move.bite == POISON:
        nudge = say("You can win at once. Add up what is left, with the poison.")
        worth = signed(cookie.worth_of(POISON))
        reason = say("Eating it all scores {}, and you still finish ahead.", worth)
    else:
        nudge = say("You can win. {}", where_to_look(cookie, move.bite))
        explain = _why_it_wins if knowledge.scoring.plain else _why_it_wins_on_points
        reason = explain(cookie, knowledge, move)
    return Hint(nudge, reason, str(move.bite), proved=True)


def where_to_look(cookie: Cookie, bite: Point) -> Remark:
    line = _row_or_column(cookie, bite)
    return say("Look {} {}.", "along" if isinstance(line, BoardRow) else "down", line)


def _row_or_column(cookie: Cookie, bite: Point) -> BoardRow | BoardColumn:
    """Whichever of the two gives less away."""
    height = sum(length >= bite.col for length in cookie.lengths)
    return BoardRow(bite.row) if cookie.lengths[bite.row - 1] >= height else BoardColumn(bite.col)


def _eat(cookie: Cookie, bite: Point) -> Remark:
    cells = counted(cookie.size_of(bite), "cell")
    return say("Eat {} by biting {}", cells, _row_or_column(cookie, bite))


def _why_it_wins(cookie: Cookie, knowledge: Knowledge, move: Move) -> Remark:
    return say("{}. {}", _eat(cookie, move.bite), why_lost(knowledge.scoring, move.after))


def why_lost(scoring: Scoring, state: State) -> Remark:
    """For a lost position that is no motif itself: how its bites lead to the motifs."""
    if leads_to_motifs(scoring, state):
        return say("Any reply then lets you leave equal arms, a step or only the poison.")
    reply, answer, motif = sample_defense(scoring, state)
    example = say("If it is {}, bite {} to leave {}.", reply, answer.bite, motif.name)
    return spaced("Every reply loses.", example)


def sample_defense(scoring: Scoring, state: State) -> tuple[Point, Move, Motif]:
    """A tempting bite in a lost position, the answer to it, and the motif that this leaves."""
    replies = {bite: after for bite, after in scoring.moves(state) if bite != POISON}
    return next(
        (reply, *found)
        for reply in (*_TEMPTING, *replies)
        if reply in replies and (found := motif_within_reach(scoring, replies[reply]))
    )


def final_margin(knowledge: Knowledge, win: Move) -> str:
    points = -(knowledge.final_lead(win.after) or 0) // PER_POINT
    return f"at least {counted(points, 'point')} ahead" if points else "in a narrow win"


def _why_it_wins_on_points(cookie: Cookie, knowledge: Knowledge, move: Move) -> Remark:
    worth, margin = signed(cookie.worth_of(move.bite)), final_margin(knowledge, move)
    return say("{}, scoring {}. Best play then ends {}.", _eat(cookie, move.bite), worth, margin)


def for_loss(cookie: Cookie, knowledge: Knowledge, move: Move) -> Hint:
    motif = motif_in(knowledge.scoring, State.of(cookie))
    if move.bite == POISON:
        nudge, reason = say("{}", BARE_POISON.trap), say("There is nothing else to eat.")
        return Hint(nudge, reason, str(POISON), proved=True)
    trouble = motif.trap if motif else "Your opponent has a winning answer to every bite."
    replies = [reply for reply in knowledge.scoring.moves(move.after) if reply.bite != POISON]
    wrong = sum(knowledge.wins(reply.after) is True for reply in replies)
    hope = f"Then {wrong} of the {len(replies)} safe replies would let you win."
    cells = counted(cookie.size_of(move.bite), "cell")
    reason = say("The best try eats {}. {}", cells, hope if wrong else "Any safe reply beats it.")
    nudge = say("{} Play on, and hope for a slip.", trouble)
    return Hint(nudge, reason, str(move.bite), proved=True)


def for_guess(cookie: Cookie, knowledge: Knowledge, move: Move) -> Hint:
    nudge = spaced(
        "No sure win is in sight on so large a cookie.", where_to_look(cookie, move.bite)
    )
    eat = _eat(cookie, move.bite)
    if not knowledge.scoring.plain:
        worth = signed(cookie.worth_of(move.bite))
        reply = signed(richest_reply(knowledge.scoring, move))
        reason = say("{}, scoring {}. The next bite then scores {} at most.", eat, worth, reply)
    elif any(knowledge.winning(move.after)):
        reason = say("{}. It can be beaten, but no safer bite was found.", eat)
    else:
        reason = say("{}. No winning reply to that is known.", eat)
    return Hint(nudge, reason, str(move.bite))


def richest_reply(scoring: Scoring, move: Move) -> int:
    """The most points that the next bite can score. The move must leave the poison."""
    replies = scoring.moves(State(move.after.shape))
    return max(-(after.lead // PER_POINT) for _, after in replies)


def signed(points: int) -> str:
    return f"{points:+}" if points else "0"

"""Puts a position into words for the player to move: a nudge, a reason and a bite."""

from core.coaching.advice import Hint
from core.games.chomp.coach.motifs import BARE_POISON, leads_to_motifs, motif_in, motif_within_reach
from core.games.chomp.reasoning.analysis import Analysis
from core.games.chomp.reasoning.scoring import PER_POINT, Move, Scoring, State
from core.games.chomp.rules import POISON, Cookie
from core.model.grid import Point
from core.model.text import counted

# The bites that would leave an L, two rows or two columns: what a beginner fears, or would try.
_TEMPTING = (Point(2, 2), Point(3, 1), Point(1, 3))


def for_win(cookie: Cookie, analysis: Analysis, move: Move) -> Hint:
    if motif := motif_in(analysis.scoring, move.after):
        nudge, reason = f"You can win. {motif.nudge}", motif.why
    elif move.bite == POISON:
        nudge = "You can win at once. Add up what is left, with the poison."
        worth = signed(cookie.worth_of(POISON))
        reason = f"Eating it all scores {worth}, and you still finish ahead."
    else:
        nudge = f"You can win. Look {where(cookie, move.bite)}."
        explain = _why_it_wins if analysis.scoring.plain else _why_it_wins_on_points
        reason = explain(cookie, analysis, move)
    return Hint(nudge, reason, str(move.bite), proved=True)


def where(cookie: Cookie, bite: Point) -> str:
    place = _row_or_column(cookie, bite)
    return f"{'along' if place.startswith('row') else 'down'} {place}"


def _row_or_column(cookie: Cookie, bite: Point) -> str:
    """Whichever of the two gives less away."""
    row, col = cookie.rules.label(bite).split(",")
    height = sum(length >= bite.col for length in cookie.lengths)
    return f"row {row}" if cookie.lengths[bite.row - 1] >= height else f"column {col}"


def _eat(cookie: Cookie, bite: Point) -> str:
    return f"Eat {counted(cookie.size_of(bite), 'cell')} by biting {_row_or_column(cookie, bite)}"


def _why_it_wins(cookie: Cookie, analysis: Analysis, move: Move) -> str:
    return f"{_eat(cookie, move.bite)}. {why_lost(cookie, analysis.scoring, move.after)}"


def why_lost(cookie: Cookie, scoring: Scoring, state: State) -> str:
    """For a lost position that is no motif itself: how its bites lead to the motifs."""
    if leads_to_motifs(scoring, state):
        return "Any reply then lets you leave equal arms, a step or only the poison."
    replies = {bite: after for bite, after in scoring.moves(state) if bite != POISON}
    label = cookie.rules.label
    answer, motif, reply = next(
        (*found, reply)
        for reply in (*_TEMPTING, *replies)
        if reply in replies and (found := motif_within_reach(scoring, replies[reply]))
    )
    example = f"Meet {label(reply)} with {label(answer.bite)}, say, to leave {motif.name}."
    return f"Every reply loses. {example}"


def _why_it_wins_on_points(cookie: Cookie, analysis: Analysis, move: Move) -> str:
    points = -(analysis.final_lead(move.after) or 0) // PER_POINT
    ending = f"finish at least {points} ahead" if points else "just win"
    worth = signed(cookie.worth_of(move.bite))
    return f"{_eat(cookie, move.bite)}, scoring {worth}. With best play you {ending}."


def for_loss(cookie: Cookie, analysis: Analysis, move: Move) -> Hint:
    motif = motif_in(analysis.scoring, State.of(cookie))
    if move.bite == POISON:
        return Hint(BARE_POISON.trap, "There is nothing else to eat.", str(POISON), proved=True)
    trouble = motif.trap if motif else "Every bite loses against perfect play."
    replies = [reply for reply in analysis.scoring.moves(move.after) if reply.bite != POISON]
    wrong = sum(analysis.wins(reply.after) is True for reply in replies)
    reason = f"The best try eats {counted(cookie.size_of(move.bite), 'cell')}. "
    if wrong:
        reason += f"Poison aside, {wrong} of the {len(replies)} replies to it would let you win."
    else:
        reason += "Poison aside, no reply to it would let you win."
    return Hint(f"{trouble} Play on, and hope for a slip.", reason, str(move.bite), proved=True)


def for_guess(cookie: Cookie, analysis: Analysis, move: Move) -> Hint:
    nudge = f"No sure win is in sight on so large a cookie. Look {where(cookie, move.bite)}."
    eat = _eat(cookie, move.bite)
    if not analysis.scoring.plain:
        worth, reply = cookie.worth_of(move.bite), richest_reply(analysis.scoring, move)
        reason = f"{eat}, scoring {signed(worth)}. The richest reply then scores {signed(reply)}."
    elif any(analysis.winning(move.after)):
        reason = f"{eat}. It can be beaten, but no safer bite was found."
    else:
        reason = f"{eat}. No winning reply to that is known."
    return Hint(nudge, reason, str(move.bite))


def richest_reply(scoring: Scoring, move: Move) -> int:
    """The most points that the next bite can score. The move must leave the poison."""
    replies = scoring.moves(State(move.after.shape))
    return max(-(after.lead // PER_POINT) for _, after in replies)


def signed(points: int) -> str:
    return f"{points:+}" if points else "0"

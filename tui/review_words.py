"""A review in words, for the screens and for `parlour review`."""

from core.catalog import GAMES
from core.learning.coaching import Grade, Verdict
from core.learning.review import Review

FORGIVEN = "A slip that is hard to see doesn't count against accuracy."


def name_of(review: Review, index: int) -> str:
    """As in "move 7" or "guess 3"."""
    match = review.match
    return GAMES[match.rules.name].move_name(match.positions[index], review.number(index))


def grade_of(verdict: Verdict) -> str:
    """A slip that isn't findable is named gently, and a move in a lost game gets no praise."""
    if not verdict.findable:
        return "hard to see"
    return "already lost" if verdict.was_lost and not verdict.is_slip else verdict.verdict


def better(verdict: Verdict, best: str) -> str:
    """What to play instead of a slip. `best` is the better move as the player sees it."""
    return f"Better: {verdict.advice or f'{best}.'}" if verdict.is_slip else ""


def why_it_mattered(review: Review, index: int) -> str:
    """For a key move. It doesn't give the better move away."""
    verdict = review.judged()[index]
    if verdict.comment:
        return verdict.comment
    if verdict.verdict is Grade.BLUNDER:
        return "The last chance to win slipped away here."
    return "This gave the other side the better game." if verdict.is_slip else "This took the lead."

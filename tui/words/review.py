"""A review in words, for the screens and for `parlour review`."""

from core.catalog import GAMES
from core.coaching.advice import Verdict
from core.coaching.review import Review

FORGIVEN = "Hard to see: there was a better move, but missing it doesn't count against accuracy."
HOPELESS = "Already lost: every move there loses, if the opponent makes no mistake."
_EXCUSE = "The better move was hard to see."
_PLAINLY_LOST = 8
"""In both sides' moves. A loss that is further off is no news that a person can use."""


def name_of(review: Review, index: int) -> str:
    """As in "move 7" or "guess 3"."""
    match = review.match
    return GAMES[match.rules.name].move_name(match.positions[index], review.number(index))


def grade_of(verdict: Verdict) -> str:
    """A slip that isn't findable is named gently, and a move in a lost game gets no praise."""
    if not verdict.findable:
        return "hard to see"
    return "already lost" if is_hopeless(verdict) else verdict.verdict


def is_hopeless(verdict: Verdict) -> bool:
    near = verdict.proof is not None and verdict.proof.plies <= _PLAINLY_LOST
    return verdict.was_lost and near and not verdict.is_slip


def better(verdict: Verdict, best: str) -> str:
    """What to play instead of a slip. `best` is the better move as the player sees it."""
    if not verdict.is_slip:
        return ""
    return f"Better: {verdict.advice}" if verdict.advice else f"The coach prefers {best}."


def why_it_mattered(review: Review, index: int) -> str:
    """For a key move. It doesn't give the better move away."""
    verdict, outcome = review.judged()[index], review.match.outcome
    if verdict.comment:
        needs_excuse = not verdict.findable and outcome and outcome.winner != review.mover(index)
        return f"{verdict.comment} {_EXCUSE}" if needs_excuse else verdict.comment
    if verdict.is_slip:
        gave = "the win away" if verdict.was_won else "the other side the better game"
        return f"It gave {gave}{'' if verdict.findable else ', but that was hard to see'}."
    return "From here on, the win was forced." if verdict.was_won else "It took the lead."

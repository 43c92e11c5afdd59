"""A review in words, for the screens and for `parlour review`."""

from core.catalog import GAMES
from core.coaching.advice import Verdict
from core.coaching.review import Review
from core.model.remark import SILENCE, Notated, Remark, Words, say, spaced

FORGIVEN = "Hard to see: there was a better move, but missing it doesn't count against accuracy."
HOPELESS = "Already lost: every move there loses, if the opponent makes no mistake."
_EXCUSE = "The better move was hard to see."
_PLAINLY_LOST = 8
"""A position is called "already lost" only if the end is within this many moves of both sides."""


def number_of(review: Review, index: int) -> int:
    """The one that people know the move by."""
    own = GAMES[review.match.rules.name].move_number
    return own(review.match.positions[index]) if own else review.number(index)


def name_of(review: Review, index: int, *, capital: bool = False) -> str:
    """As in "move 7" or "guess 3"."""
    noun = GAMES[review.match.rules.name].move_noun
    return f"{noun.title() if capital else noun} {number_of(review, index)}"


def grade_of(verdict: Verdict) -> str:
    """A slip that isn't findable is named gently, and a move in a lost game gets no praise."""
    if not verdict.findable:
        return "hard to see"
    return "already lost" if is_hopeless(verdict) else verdict.verdict


def is_hopeless(verdict: Verdict) -> bool:
    near = verdict.proof is not None and verdict.proof.plies <= _PLAINLY_LOST
    return verdict.was_lost and near and not verdict.is_slip


def better(verdict: Verdict) -> Remark:
    """What to play instead of a slip."""
    if not verdict.is_slip:
        return SILENCE
    if verdict.advice:
        return say("Better: {}", verdict.advice)
    return say("The coach prefers {}.", Notated(verdict.best))


def why_it_mattered(review: Review, index: int) -> Words:
    """For a key move. It doesn't give the better move away."""
    verdict, outcome = review.judged()[index], review.match.outcome
    if verdict.comment:
        needs_excuse = not verdict.findable and outcome and outcome.winner != review.mover(index)
        return spaced(verdict.comment, _EXCUSE if needs_excuse else "")
    if verdict.is_slip:
        gave = "the win away" if verdict.was_won else "the other side the better game"
        return f"It gave {gave}{'' if verdict.findable else ', but that was hard to see'}."
    return "From here on, the win was forced." if verdict.was_won else "It took the lead."

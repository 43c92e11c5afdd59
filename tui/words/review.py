"""A review in words, for the screens and for `parlour review`."""

from core.catalog import GAMES
from core.coaching.advice import Verdict
from core.coaching.review import DECISIVE, Review
from core.model.remark import SILENCE, Notated, Remark, Words, say, spaced

HOPELESS = "Already lost: no move there had a real chance, so it is left out of accuracy."


def number_of(review: Review, index: int) -> int:
    """The one that people know the move by. A move without one goes by the one before."""
    own = GAMES[review.match.rules.name].move_number
    return own(review.match.positions[index]) if own else review.match.number_at(index)


def name_of(review: Review, index: int, *, capital: bool = False) -> str:
    """As in "move 7", "guess 3" or "the choice after move 4"."""
    match = review.match
    name = f"{GAMES[match.rules.name].move_noun} {number_of(review, index)}"
    name = name if match.is_numbered(match.moves[index]) else f"the choice after {name}"
    return name.capitalize() if capital else name


def grade_of(verdict: Verdict) -> str:
    """A move in a lost game gets no praise."""
    return "already lost" if is_hopeless(verdict) else verdict.verdict


def is_hopeless(verdict: Verdict) -> bool:
    return verdict.cost is None and abs(verdict.standing) >= DECISIVE


def fault(verdict: Verdict) -> Remark:
    """The comment, which is softened if nobody could be expected to do better."""
    return spaced(verdict.comment, "" if verdict.findable else "The best move was hard to see.")


def better(verdict: Verdict) -> Remark:
    """What to play instead of a slip."""
    if not verdict.is_slip:
        return SILENCE
    if verdict.advice:
        return say("Better: {}", verdict.advice)
    return say("The coach prefers {}.", Notated(verdict.best))


def why_it_mattered(review: Review, index: int) -> Words:
    """For a key move. It doesn't give the better move away."""
    verdict = review.judged()[index]
    if verdict.comment:
        return fault(verdict)
    if verdict.is_slip:
        gave = "the win away" if verdict.was_won else "the other side the better game"
        return f"It gave {gave}{'' if verdict.findable else ', but that was hard to see'}."
    return "From here on, the win was forced." if verdict.was_won else "It took the lead."

"""Goes through the small cookies with one winning bite, and writes `practice.tsv`.

Run it as `python -m core.games.chomp.puzzles.collect`. It takes a few seconds.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from random import Random

from core.coaching.task import Task
from core.games.chomp.coach.motifs import motif_in, motif_within_reach
from core.games.chomp.puzzles.daily import LARGEST, shapes_within
from core.games.chomp.puzzles.posing import analysis_of, leading_to
from core.games.chomp.reasoning.knowledge import Knowledge
from core.games.chomp.reasoning.scoring import State
from core.games.chomp.reasoning.shapes import is_step, transposed
from core.learning.collection import RATINGS, Rated, RatingScale, shuffled, write_collection
from core.model.record import options_json

SCALE = RatingScale(least_work=4, least_rating=500, per_doubling=130)
_FEWEST_CELLS = 4
_MOST_OF_A_RATING = 20


def collect() -> Iterator[Rated]:
    knowledge = analysis_of(LARGEST.start(0))
    proof_size, taken = _proof_sizes(knowledge), Counter[int]()
    for shape in shuffled(shapes_within(LARGEST.rows, LARGEST.cols), Random(0)):
        wins = list(knowledge.winning(State(shape)))
        if len(wins) != 1 or sum(shape) < _FEWEST_CELLS or transposed(shape) > shape:
            continue
        left = State(wins[0].after.shape)
        rating = SCALE.rating(sum(shape) * proof_size(left))
        taken[rating] += 1
        if taken[rating] <= _MOST_OF_A_RATING and rating < RATINGS[-1]:
            match = leading_to(shape)
            yield Rated(
                Task(options_json(match.rules), match.moves, "win"), _theme(knowledge, left), rating
            )


def _proof_sizes(knowledge: Knowledge) -> Callable[[State], int]:
    @cache
    def size(lost: State) -> int:
        """The fewest positions that show it to be lost, to someone who knows the motifs."""
        if motif_in(knowledge.scoring, lost):
            return 1
        replies = (move.after.shape for move in knowledge.scoring.moves(lost) if move.after.shape)
        return 1 + sum(
            min(size(State(win.after.shape)) for win in knowledge.winning(State(reply)))
            for reply in replies
        )

    return size


def _theme(knowledge: Knowledge, left: State) -> str:
    scoring = knowledge.scoring
    if motif_in(scoring, left):
        # The smallest step is an L too, and the coach calls it that.
        return "step" if is_step(left.shape) and sum(left.shape) > 3 else "equal-arms"
    replies = (move.after for move in scoring.moves(left) if move.after.shape)
    return "two-ahead" if all(motif_within_reach(scoring, each) for each in replies) else "deep"


if __name__ == "__main__":
    write_collection(Path(__file__).parent, collect())

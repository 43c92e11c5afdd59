"""Motifs: the P-positions that a beginner can learn by sight, and the words for them."""

from collections.abc import Callable
from typing import NamedTuple

from core.games.chomp.reasoning.knowledge import Knowledge
from core.games.chomp.reasoning.scoring import Move, Scoring, State
from core.games.chomp.reasoning.shapes import (
    Shape,
    has_equal_arms,
    is_two_column_step,
    is_two_row_step,
)


class Motif(NamedTuple):
    fits: Callable[[Shape], bool]
    name: str
    """A phrase that can follow "leaves", such as "two equal arms"."""
    lesson: str
    nudge: str
    why: str
    """Why it wins, told to whoever can leave it."""
    trap: str
    """Why it loses, told to whoever is left with it."""
    method: str = ""
    """How it wins, told of either player."""


BARE_POISON = Motif(
    lambda shape: shape == (1,),
    "only the poison",
    "poison",
    "Which bite would leave your opponent no choice?",
    "Leave only the poison, and your opponent has to eat it.",
    "Only the poison is left.",
)
EQUAL_ARMS = Motif(
    has_equal_arms,
    "two equal arms",
    "the-l",
    "Compare the top row with the left column.",
    "Leave an L with two equal arms. Whatever your opponent bites off one, bite off the other.",
    "The two arms are equal, so your opponent can mirror each bite.",
    "Any bite off one arm can be copied on the other, down to the poison.",
)
TWO_ROWS = Motif(
    is_two_row_step,
    "a two-row step",
    "two-rows",
    "Compare the top two rows.",
    "Leave a step: two rows, the top a cell longer. Remake it each turn, down to the poison.",
    "This is a two-row step, and your opponent can remake it after each bite.",
    "The top row is one cell longer, and can be kept that way down to the poison.",
)
TWO_COLUMNS = Motif(
    is_two_column_step,
    "a two-column step",
    "two-columns",
    "Compare the first two columns.",
    "Leave a step: two columns, the left a cell longer. Remake it each turn, down to the poison.",
    "This is a two-column step, and your opponent can remake it after each bite.",
    "The left one is a cell longer, and can be kept that way down to the poison.",
)
MOTIFS = (BARE_POISON, EQUAL_ARMS, TWO_ROWS, TWO_COLUMNS)


def motif_in(scoring: Scoring, state: State) -> Motif | None:
    """With treats the score decides, and no shape is lost for certain."""
    return next((each for each in MOTIFS if scoring.plain and each.fits(state.shape)), None)


def motif_within_reach(scoring: Scoring, state: State) -> tuple[Move, Motif] | None:
    found = ((move, motif_in(scoring, move.after)) for move in scoring.moves(state))
    return next(((move, motif) for move, motif in found if motif), None)


def leads_to_motifs(scoring: Scoring, state: State) -> bool:
    """Whether every bite but the poison can be answered with a motif."""
    replies = (after for _, after in scoring.moves(state) if after.shape)
    return scoring.plain and all(motif_within_reach(scoring, after) for after in replies)


def clearest_win(knowledge: Knowledge, state: State) -> Move | None:
    """A winning bite: if there is a choice, one that a motif explains."""
    found = motif_within_reach(knowledge.scoring, state)
    return found[0] if found else knowledge.best_win(state)

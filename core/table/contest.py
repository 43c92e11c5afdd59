"""Two rounds make a contest, in a game where one seat sets a secret and seat 0 solves it.

The players swap seats after each round, and whoever solved theirs in fewer moves wins.
"""

import math

from core.model.match import Match
from core.model.record import Record
from core.model.text import counted

_WALKOVER = 0
"""The effort of a round that the maker resigned, left or lost on time. No breaker can beat it."""


def has_rounds(match: Match) -> bool:
    return match.positions[0].in_setup


def has_second_round_to_come(record: Record) -> bool:
    match = record.match
    return has_rounds(match) and not record.table.earlier and not _is_agreed_drawn(match)


def effort(match: Match) -> int | None:
    """The moves that seat 0 needed in a finished round, or None if the secret held."""
    if match.outcome is None or match.outcome.winner != 0:
        return None
    return _WALKOVER if match.ruling else len(match.moves) - match.setup_length


def final_score(record: Record) -> float | None:
    """Seat 0's, from 0 to 1: of the game, or of the contest that it ends. None while it goes on."""
    match = record.match
    if match.outcome is None or has_second_round_to_come(record):
        return None
    if not has_rounds(match) or _is_agreed_drawn(match):
        return 0.5 if match.outcome.winner is None else 1 - match.outcome.winner
    mine, theirs = (
        math.inf if each is None else each for each in (effort(match), *record.table.earlier)
    )
    return 0.5 if mine == theirs else float(mine < theirs)


def standing(match: Match, names: tuple[str, str], earlier: tuple[int | None, ...]) -> str:
    """`earlier` is empty in round 1. In round 2 it holds the effort of who is now in seat 1."""
    if _is_agreed_drawn(match):
        return "The contest is drawn."
    if not earlier:
        if match.outcome is None:
            return "Round 1 of 2"
        return f"Round 1: {names[0]} {_took(effort(match))}. Now swap roles."
    theirs, mine = earlier[0], effort(match)
    if match.outcome is None:
        return f"Round 2 of 2: {names[1]} {_took(theirs)}."
    if mine == theirs:
        return f"The contest is drawn: each {_took(mine)}."
    first_won = theirs is None or (mine is not None and mine < theirs)
    winner, won, lost = (0, mine, theirs) if first_won else (1, theirs, mine)
    return f"{names[winner]} wins the contest and {_took(won)}; {names[1 - winner]} {_took(lost)}."


def _is_agreed_drawn(match: Match) -> bool:
    """A draw is for the whole contest. As one round's result, it would be the breaker's loss."""
    return match.ruling is not None and match.ruling.winner is None


def _took(moves: int | None) -> str:
    if moves == _WALKOVER:
        return "had a walkover"
    return "didn't break it" if moves is None else f"took {counted(moves, 'guess', 'guesses')}"

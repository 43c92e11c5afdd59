"""Two rounds make a contest, in a game where one seat sets a secret and seat 0 solves it.

The players swap seats after each round, and whoever solved theirs in fewer moves wins.
"""

import math

from core.model.game import CALLED_OFF
from core.model.match import Match
from core.model.record import Record
from core.model.text import counted

ABSENT = "absent"
"""The reason when a tournament's player isn't there to move. It loses the whole contest."""
_WALKOVER = 0
"""The effort of a round that the maker resigned, left or lost on time. No breaker can beat it."""


def has_rounds(match: Match) -> bool:
    return match.positions[0].in_setup


def both_have_moved(record: Record) -> bool:
    """A second round always counts as begun by both. Setting a secret counts as a move."""
    movers = {position.turn for position in record.match.positions[:-1]}
    return len(movers) == 2 or bool(record.table.earlier)


def is_rated(record: Record) -> bool:
    """Whatever was agreed, a game isn't rated until both players have moved."""
    return record.table.rated and both_have_moved(record)


def is_aborted(record: Record) -> bool:
    """Whether a game that was to be rated ended too early for that."""
    return record.table.rated and record.match.outcome is not None and not is_rated(record)


def has_second_round_to_come(record: Record) -> bool:
    """Whether the next game at this record's table is the contest's second round."""
    return _is_first_of_two(record) and not record.table.continued


def _is_first_of_two(record: Record) -> bool:
    is_last = record.table.earlier or _settles_both_rounds(record.match) or is_aborted(record)
    return has_rounds(record.match) and not is_last


def effort(match: Match) -> int | None:
    """The moves that seat 0 needed in a finished round, or None if the secret held."""
    if match.outcome is None or match.outcome.winner != 0:
        return None
    return _WALKOVER if match.ruling else len(match.moves) - match.setup_length


def final_score(record: Record) -> float | None:
    """Seat 0's score, from 0 to 1, in the game or in the contest that it ends.

    It is None while that goes on, and if it was aborted.
    """
    match = record.match
    if match.outcome is None or _is_first_of_two(record) or is_aborted(record):
        return None
    if match.outcome.reason == CALLED_OFF:
        return None
    if not has_rounds(match) or _settles_both_rounds(match):
        return 0.5 if match.outcome.winner is None else 1 - match.outcome.winner
    mine, theirs = (
        math.inf if each is None else each for each in (effort(match), *record.table.earlier)
    )
    return 0.5 if mine == theirs else float(mine < theirs)


def standing(record: Record) -> str:
    match, names, earlier = record.match, record.players, record.table.earlier
    ruling = match.ruling
    # A tournament counts a game that ended too early to be rated.
    still_counts = is_aborted(record) and record.table.tournament
    if ruling and ruling.winner is not None and (ruling.reason == ABSENT or still_counts):
        return f"{names[ruling.winner]} wins the contest."
    if (is_aborted(record) and not still_counts) or (ruling and ruling.reason == CALLED_OFF):
        return "The contest is off."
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


def _settles_both_rounds(match: Match) -> bool:
    return _is_agreed_drawn(match) or (match.ruling is not None and match.ruling.reason == ABSENT)


def _is_agreed_drawn(match: Match) -> bool:
    """An agreed draw ends the whole contest. For one round alone it would mean a code unbroken."""
    return match.ruling is not None and match.ruling.winner is None


def _took(moves: int | None) -> str:
    if moves == _WALKOVER:
        return "had a walkover"
    return "didn't break it" if moves is None else f"took {counted(moves, 'guess', 'guesses')}"

"""The day's code, at the default size."""

import datetime
from random import Random

from core.games.mastermind.pegs import Code
from core.games.mastermind.rules import Mastermind, PegBoard
from core.model.match import Match
from core.progress.daily_game import DailyGame

_RULES = Mastermind()


def _match_on(date: datetime.date, salt: str) -> Match:
    # Python promises that `random` never changes, and promises nothing of `choices`.
    rng = Random(f"{salt}daily code {date}")
    secret = Code(int(rng.random() * _RULES.colors) for _ in range(_RULES.pegs))
    return Match.start(_RULES, moves=[str(secret)])


def _grid(match: Match) -> list[str]:
    """The key pegs alone: no color, and no slot."""
    assert isinstance(match.position, PegBoard)
    keys = ("●" * exact + "○" * misplaced for _, (exact, misplaced) in match.position.rows)
    return [each.ljust(_RULES.pegs, "·") for each in keys]


DAILY_CODE = DailyGame("code", _match_on, _grid)

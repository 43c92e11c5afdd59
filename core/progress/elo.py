"""The Elo scale, on which a lead of 400 points makes a win ten times as likely as a loss."""

import math

ELO_PER_LOGIT = 400 / math.log(10)


def expected_score(lead: float) -> float:
    return 1 / (1 + math.exp(-lead / ELO_PER_LOGIT))


def elo_after(rating: int, against: int, points: float, k_factor: int) -> int:
    """Elo's update, for a game in which the player scored 0, 0.5 or 1."""
    return round(rating + k_factor * (points - expected_score(rating - against)))

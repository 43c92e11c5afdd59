"""A finished game, with the coach's verdicts."""

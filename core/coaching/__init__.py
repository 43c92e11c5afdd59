"""What the games' coaches have in common: hints, verdicts, reviews and puzzles."""

"""What the games share in teaching: hints, verdicts, puzzles and ratings."""

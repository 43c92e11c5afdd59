"""The daily puzzle, the puzzles for practice and the lessons. See docs/engines/puzzles.md."""

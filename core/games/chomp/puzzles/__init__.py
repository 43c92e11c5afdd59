"""The daily puzzle, the puzzles for practice and the lessons. docs/learning.md explains them."""

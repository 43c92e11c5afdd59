"""Lessons, practice and daily puzzles, and one person's way through them."""

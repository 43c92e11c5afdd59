"""Lessons, practice and the dailies."""

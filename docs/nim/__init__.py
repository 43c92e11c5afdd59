"""Nim: a whole fourth game, to show what a new one needs."""

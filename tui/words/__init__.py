"""Puts games, results and reviews into words, for screens, plain play and commands."""

"""Mastermind: break a secret code of colored pegs."""

"""Colored cells, and how they reach a terminal. Nothing here knows about games."""

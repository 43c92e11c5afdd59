"""Omok (Gomoku): five in a row."""

"""Omok players that are other programs, the protocols that they speak, and the arena."""

"""Nim needs nothing compiled, so its stand-in is its engine."""

from tests.support.nim.stand_in import think

__all__ = ["think"]

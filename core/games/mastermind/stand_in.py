"""Breaks codes in plain Python while the engine compiles."""

from random import Random

from core.games.mastermind.reasoning.breaker import best_of, decide
from core.games.mastermind.reasoning.codeset import CodeSet
from core.games.mastermind.rules import PegBoard
from core.workers.thinking import Control, Decision, Limit

_GUESSES_COMPARED = 40


def think(position: PegBoard, limit: Limit, seed: int, control: Control) -> Decision:
    return decide(position, limit, seed, control, _expert)


def _expert(
    board: PegBoard, codes: CodeSet, limit: Limit, rng: Random, control: Control
) -> Decision:
    return Decision(str(best_of(_GUESSES_COMPARED, codes, rng, control)))

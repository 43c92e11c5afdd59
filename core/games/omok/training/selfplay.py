"""Games of the engine against itself, and the positions that they give to learn from."""

import math
from random import Random
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.games.omok.engine.gradient import SAMPLE
from core.games.omok.engine.layout import DECIDED, POINTS_PER_LOGIT
from core.games.omok.engine.searcher import Result, Searcher
from core.games.omok.engine.threats import MUST_BLOCK, UNSETTLED, settle
from core.games.omok.engine.weights import Weights
from core.games.omok.training.starts import TABLE_ENTRIES

_ROOT_WIDTH = 12
_LONGEST_GAME = 110
_HINDSIGHT = 0.7
"""How much of a position's target comes from the positions after it, not from its own search."""
_DETOUR_CHANCE, _DETOUR_MOVES = 0.25, 10


class Dataset(NamedTuple):
    samples: NDArray[Any]
    """Of type `gradient.SAMPLE`: each names a stretch of `cells`."""
    cells: NDArray[np.int16]
    sizes: NDArray[np.uint8]
    """The side of each sample's board."""

    @staticmethod
    def on_board(size: int, samples: NDArray[Any], cells: NDArray[np.int16]) -> "Dataset":
        return Dataset(samples, cells, np.full(len(samples), size, np.uint8))

    def picked(self, which: NDArray[Any]) -> "Dataset":
        return Dataset(self.samples[which], self.cells, self.sizes[which])


def joined(parts: list[Dataset]) -> Dataset:
    whole = Dataset(*map(np.concatenate, zip(*parts, strict=True)))
    offsets = np.cumsum([0] + [len(part.cells) for part in parts[:-1]])
    whole.samples["start"] += np.repeat(offsets, [len(part.samples) for part in parts])
    return whole


class SelfPlayGame(NamedTuple):
    cells: list[int]
    searches: dict[int, Result]
    """By the number of stones on the board."""
    black_score: float
    """1 for a win, 0 for a loss, and a half for a game that went on too long."""


def _chance(score: int) -> float:
    return 1 / (1 + math.exp(-max(-20, min(score / POINTS_PER_LOGIT, 20))))


def sparring_partner(size: int, rule: str, weights: Weights) -> Searcher:
    """A short search would spend most of its nodes on ruling out every move at the root."""
    searcher = Searcher(size, rule, weights)
    searcher.state["root_width"] = _ROOT_WIDTH
    return searcher


def play_game(black: Searcher, white: Searcher, opening: list[int], nodes: int) -> SelfPlayGame:
    cells, searches = list(opening), {}
    black.forget(TABLE_ENTRIES)
    white.forget(TABLE_ENTRIES)
    while len(cells) < _LONGEST_GAME:
        mover = (black, white)[len(cells) % 2]
        mover.go_to(cells)
        verdict = settle(mover.state)
        if verdict == MUST_BLOCK:
            cells.append(mover.hash_move())
            continue
        if verdict == UNSETTLED:
            result = searches[len(cells)] = mover.deepen(nodes)
            if result.cell:
                cells.append(result.cell)
                continue
            verdict = result.score
        if abs(verdict) > DECIDED:
            return SelfPlayGame(cells, searches, float((verdict > 0) == (len(cells) % 2 == 0)))
        break
    return SelfPlayGame(cells, searches, 0.5)


def samples_of(game: SelfPlayGame, searcher: Searcher, nodes: int, rng: Random) -> Dataset:
    """Each searched position, and some that a worse move leads to, as a search meets those too."""
    samples, detours = [], []
    outlook = game.black_score
    for stones, result in reversed(game.searches.items()):
        for_black = _chance(-result.score if stones % 2 else result.score)
        hindsight = 0 if abs(result.score) > DECIDED else _HINDSIGHT
        outlook = hindsight * outlook + (1 - hindsight) * for_black
        samples.append((0, stones, result.cell, 1 - outlook if stones % 2 else outlook))
        if rng.random() < _DETOUR_CHANCE and hindsight:
            detours += _detour(game.cells[:stones], searcher, nodes, rng)
    return joined([_dataset(searcher.size, samples, game.cells), *detours])


def _dataset(size: int, samples: list[tuple[int, int, int, float]], cells: list[int]) -> Dataset:
    return Dataset.on_board(size, np.array(samples, SAMPLE), np.array(cells, np.int16))


def _detour(cells: list[int], searcher: Searcher, nodes: int, rng: Random) -> list[Dataset]:
    searcher.go_to(cells)
    for _ in range(rng.randint(1, 2)):
        if not (moves := searcher.liked_moves(_DETOUR_MOVES)):
            return []
        searcher.play_with_blocks(rng.choice(moves))
        if searcher.is_forced():
            return []
    result = searcher.deepen(nodes)
    sample = (0, len(searcher.cells), result.cell, _chance(result.score))
    return [_dataset(searcher.size, [sample], searcher.cells)]

"""The files of a training run: its progress, each round's games, and the weights so far."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile

import msgspec
import numpy as np
from numpy.typing import NDArray

from core.games.omok.engine.layout import HEADS
from core.games.omok.engine.tuning import KNOBS
from core.games.omok.engine.weights import Weights, read, trainable
from core.games.omok.training.recipe import Recipe
from core.games.omok.training.selfplay import Dataset
from core.model.game import Refusal

_START_AGAIN = "Restore it, or train into a new folder."
_UNREADABLE = (ValueError, EOFError, TypeError, LookupError, BadZipFile, msgspec.DecodeError)


class Checkpoint(NamedTuple):
    round: int
    model: Weights
    knobs: NDArray[Any]
    """The margins after each of the recent rounds, a row each."""
    recipe: Recipe
    pretrained: bool = False
    """Whether the run began with another run's weights."""


def named(knobs: NDArray[Any]) -> Weights:
    return dict(zip(KNOBS, knobs, strict=True))


def _sound(model: Weights, saved: Weights) -> tuple[Weights, NDArray[Any]]:
    """The model and the saved margins. A NaN or an infinity among them is a ValueError."""
    checked = {name: np.asarray_chkfinite(model[name]) for name in (*HEADS, "features", "kinds")}
    return checked, np.asarray_chkfinite(np.column_stack([saved[name] for name in KNOBS]))


def read_trained(path: Path) -> tuple[Weights, NDArray[Any]]:
    """The model and the margins in a weights file."""
    with suppress(*_UNREADABLE):
        weights = read(path)
        return _sound(trainable(weights), weights)
    raise Refusal(f"{path} is damaged, or isn't a weights file that training wrote.")


@dataclass(frozen=True)
class RunFolder:
    path: Path

    @property
    def weights(self) -> Path:
        return self.path / "weights.npz"

    @property
    def _progress(self) -> Path:
        return self.path / "progress.npz"

    def checkpoint(self) -> Checkpoint | None:
        """Where the run has got to, or None if a new one can begin here."""
        if self.path.exists() and not self.path.is_dir():
            raise Refusal(f"Can't use {self.path}: it is not a folder.")
        if not self._progress.exists():
            if self.weights.exists():
                raise Refusal(
                    f"{self.weights} is not part of a run here, and training would replace it. "
                    "Train into another folder."
                )
            return None
        with suppress(*_UNREADABLE):
            saved = read(self._progress)
            recipe = msgspec.json.decode(str(saved["recipe"]), type=Recipe)
            done, pretrained = int(saved["round"]), bool(saved["pretrained"])
            return Checkpoint(done, *_sound(saved, saved), recipe, pretrained)
        raise _damaged(self._progress)

    def keep_checkpoint(self, checkpoint: Checkpoint) -> None:
        done, model, knobs, recipe, pretrained = checkpoint
        options = msgspec.json.encode(recipe).decode()
        extras = {"round": done, "recipe": options, "pretrained": pretrained}
        self._save(self._progress, model | named(knobs.T) | extras)

    def keep_weights(self, weights: Weights) -> None:
        self._save(self.weights, weights)

    def games(self, number: int) -> Dataset:
        path = self.path / f"games-{number}.npz"
        if not path.exists():
            raise Refusal(f"{path} is missing. {_START_AGAIN}")
        with suppress(*_UNREADABLE):
            saved = read(path)
            return Dataset.on_board(int(saved["size"]), saved["samples"], saved["cells"])
        raise _damaged(path)

    def keep_games(self, number: int, games: Dataset) -> None:
        arrays = {"samples": games.samples, "cells": games.cells, "size": games.sizes[0]}
        self._save(self.path / f"games-{number}.npz", arrays)

    def _save(self, path: Path, arrays: dict[str, Any]) -> None:
        partial = path.with_name("partial.npz")
        np.savez(partial, **arrays)
        partial.replace(path)


def _damaged(path: Path) -> Refusal:
    return Refusal(f"{path} is damaged, or wasn't written by training. {_START_AGAIN}")

"""The files of a training run: its progress, each round's games, and the weights so far."""

import json
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from core.games.omok.engine.tuning import KNOBS
from core.games.omok.engine.weights import Weights, read
from core.games.omok.training.learning import Lessons, widened
from core.games.omok.training.recipe import Recipe
from core.model.game import Refusal

_START_AGAIN = "Restore it, or train into a new folder."


class Standing(NamedTuple):
    round: int
    model: Weights
    knobs: NDArray[Any]
    """The margins after each of the recent rounds, a row each."""
    recipe: Recipe


def named(knobs: NDArray[Any]) -> Weights:
    return dict(zip(KNOBS, knobs, strict=True))


@dataclass(frozen=True)
class Folder:
    path: Path

    @property
    def weights(self) -> Path:
        return self.path / "weights.npz"

    @property
    def _progress(self) -> Path:
        return self.path / "progress.npz"

    def standing(self) -> Standing | None:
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
        saved = self._read(self._progress, "round", *KNOBS)
        with suppress(ValueError, TypeError, KeyError):
            knobs = np.column_stack([saved[name] for name in KNOBS])
            recipe = Recipe(**json.loads(str(saved.get("recipe", "{}"))))
            return Standing(int(saved["round"]), widened(saved), knobs, recipe)
        raise _damaged(self._progress)

    def keep_standing(self, standing: Standing) -> None:
        done, model, knobs, recipe = standing
        extras = {"round": done, "recipe": json.dumps(recipe._asdict())}
        self._save(self._progress, model | named(knobs.T) | extras)

    def keep_weights(self, weights: Weights) -> None:
        self._save(self.weights, weights)

    def lessons(self, number: int) -> Lessons:
        return Lessons(**self._read(self.path / f"games-{number}.npz", *Lessons._fields))

    def keep_lessons(self, number: int, lessons: Lessons) -> None:
        self._save(self.path / f"games-{number}.npz", lessons._asdict())

    def _read(self, path: Path, *names: str) -> Weights:
        if not path.exists():
            raise Refusal(f"{path} is missing. {_START_AGAIN}")
        with suppress(ValueError, EOFError, TypeError, BadZipFile):
            if set(names) <= (arrays := read(path)).keys():
                return arrays
        raise _damaged(path)

    def _save(self, path: Path, arrays: dict[str, Any]) -> None:
        partial = path.with_name("partial.npz")
        np.savez(partial, **arrays)
        partial.replace(path)


def _damaged(path: Path) -> Refusal:
    return Refusal(f"{path} is damaged, or wasn't written by training. {_START_AGAIN}")

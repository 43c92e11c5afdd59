"""Positions to learn from."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray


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

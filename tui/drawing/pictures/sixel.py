"""Encodes pixels as a sixel image, which paints bands of six lines, one color at a time."""

import math
import re

import numpy as np
from numpy.typing import NDArray

_BAND = 6
_RUN = re.compile(r"([?-~])\1{3,}")


def encode(pixels: NDArray[np.uint8], colors: NDArray[np.uint8]) -> str:
    """Each pixel is an index into `colors`. It is shortest if the commonest come first."""
    height, width = pixels.shape
    percents = np.rint(colors / 2.55).astype(int).tolist()
    palette = "".join(f"#{number};2;{r};{g};{b}" for number, (r, g, b) in enumerate(percents))
    bands = "-".join("$".join(passes) for passes in _bands(pixels, len(colors)))
    body = _RUN.sub(lambda run: f"!{len(run[0])}{run[1]}", bands)
    return f'\x1bP0;1q"1;1;{width};{height}{palette}{body}\x1b\\'


def _bands(pixels: NDArray[np.uint8], colors: int) -> list[list[str]]:
    """For each six lines of pixels, one pass from left to right for each color in them.

    A pass may also paint what a later pass covers. That makes for longer runs.
    """
    bits = _column_bits(pixels, colors)
    present = bits.any(axis=2)
    own, allowed = bits[present], bits[:, ::-1].cumsum(axis=1, dtype=np.uint8)[:, ::-1][present]
    width = pixels.shape[1]
    text = (_longest_runs(own.T.copy(), ~allowed.T.copy()).T + ord("?")).tobytes().decode()
    ends = (width - (own[:, ::-1] > 0).argmax(axis=1)).tolist()
    bands: list[list[str]] = [[] for _ in bits]
    for index, (band, color) in enumerate(np.argwhere(present).tolist()):
        bands[band].append(f"#{color}{text[index * width : index * width + ends[index]]}")
    return bands


def _longest_runs(needed: NDArray[np.uint8], barred: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """By column and pass: the bits to paint, changed as seldom as possible.

    A run goes on until the bits that its columns need clash with those that they bar. Both
    arrays are overwritten.
    """
    goes_on = np.zeros(needed.shape, bool)
    for x in range(1, len(needed)):
        need, bar = needed[x - 1] | needed[x], barred[x - 1] | barred[x]
        goes_on[x] = fits = (need & bar) == 0
        np.copyto(needed[x], need, where=fits)
        np.copyto(barred[x], bar, where=fits)
    # The last column of a run has gathered the bits of all of it.
    for x in range(len(needed) - 1, 0, -1):
        np.copyto(needed[x - 1], needed[x], where=goes_on[x])
    return needed


def _column_bits(pixels: NDArray[np.uint8], colors: int) -> NDArray[np.uint8]:
    """By band, color and column: a bit for each of the six pixels that has that color."""
    height, width = pixels.shape
    bits = np.zeros((math.ceil(height / _BAND), colors, width), np.uint8)
    for line in range(_BAND):
        lines = pixels[line::_BAND]
        bits[np.arange(len(lines))[:, None], lines, np.arange(width)] |= 1 << line
    return bits

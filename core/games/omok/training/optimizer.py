"""SOAP: Adam, run along the principal axes of each matrix's gradients and not along its entries.

Patterns come in groups that rise and fall together, as do the channels. Plain Adam takes every
weight by itself, and so needs several times the steps to tell the members of a group apart.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

_MOMENTUM, _SMOOTHING, _AXIS_SMOOTHING = 0.9, 0.99, 0.98
_STEPS_BETWEEN_AXES, _EARLY_STEPS = 40, (1, 3, 6, 11, 21)
_TINY = 1e-7


class Soap:
    """For one matrix of weights."""

    def __init__(self, rows: int, columns: int) -> None:
        self._steps = 0
        self._mean, self._square = np.zeros((2, rows, columns), np.float32)
        self._covariances = [np.zeros((side, side), np.float32) for side in (rows, columns)]
        self._axes = [np.eye(side, dtype=np.float32) for side in (rows, columns)]

    def direction(self, slope: NDArray[Any]) -> NDArray[Any]:
        """Which way is uphill, by at most one along each pair of axes."""
        self._steps += 1
        self._follow_axes(slope)
        left, right = self._axes
        self._mean += (1 - _MOMENTUM) * (slope - self._mean)
        self._square += (1 - _SMOOTHING) * ((left.T @ slope @ right) ** 2 - self._square)
        mean = left.T @ self._mean @ right / (1 - _MOMENTUM**self._steps)
        spread = np.sqrt(self._square / (1 - _SMOOTHING**self._steps))
        uphill: NDArray[Any] = left @ (mean / (spread + _TINY)).clip(-1, 1) @ right.T
        return uphill

    def _follow_axes(self, slope: NDArray[Any]) -> None:
        for covariance, side in zip(self._covariances, (slope, slope.T), strict=True):
            covariance += (1 - _AXIS_SMOOTHING) * (side @ side.T - covariance)
        if self._steps in _EARLY_STEPS or self._steps % _STEPS_BETWEEN_AXES == 0:
            self._axes = [np.linalg.eigh(each).eigenvectors for each in self._covariances]

"""Climbing a noisy gradient, with each layer whitened along its rows and its columns.

Features overlap heavily, and whitening (as in Shampoo) is what lets their differences be learned
in minutes. Call it with BLAS held to one thread: idle ones spin, and slow the other workers.
"""

from collections.abc import Mapping

import numpy as np

from loveletter.kernels.rows import WIDTH, Floats, aligned
from loveletter.sampled.game.cards import Ints

_DAMPING = 1e-3
_MEASURE_EVERY, _WHITEN_EVERY = 4, 200
_MEMORY = 0.8  # of the momentum
_PACE = {"reading": 3.0}  # by layer, where its weights have further to go


def count_moments(layers: Mapping[str, Ints]) -> int:
    """The length of the array that holds each layer's second moments, of rows and of columns."""
    return sum(len(rows) ** 2 + WIDTH**2 for rows in layers.values())


class Optimiser:
    """Changes `weights` and `moments` in place. `gradient` is for the caller to add to."""

    def __init__(self, weights: Floats, layers: Mapping[str, Ints], moments: Floats) -> None:
        self._weights, self.gradient = weights, aligned(np.zeros_like(weights))
        ends = np.cumsum([len(rows) ** 2 + WIDTH**2 for rows in layers.values()])
        parts = zip(layers.items(), np.split(moments, ends[:-1]), strict=True)
        self._layers = [_Layer(rows, part, _PACE.get(name, 1)) for (name, rows), part in parts]
        self._steps, self._is_new = 0, not moments.any()

    def step(self, size: float) -> None:
        """Moves the weights of each layer by `size`, in root mean square, and clears `gradient`."""
        is_early = self._is_new and self._steps < _WHITEN_EVERY
        for layer in self._layers:
            if is_early or self._steps % _MEASURE_EVERY == 0:
                layer.measure(self.gradient)
            if self._steps % _WHITEN_EVERY == 0 or (is_early and self._steps in (4, 16, 64)):
                layer.whiten()
            layer.step(self._weights, self.gradient, size)
        self.gradient.fill(0)
        self._steps += 1


class _Layer:
    def __init__(self, rows: Ints, moments: Floats, pace: float) -> None:
        self._rows, self._pace = rows, pace
        self._of_rows = moments[: len(rows) ** 2].reshape(len(rows), len(rows))
        self._of_columns = moments[len(rows) ** 2 :].reshape(WIDTH, WIDTH)

    def measure(self, gradient: Floats) -> None:
        part = gradient[self._rows]
        self._of_rows += part @ part.T
        self._of_columns += part.T @ part

    def whiten(self) -> None:
        """Rows that no gradient has reached stay where they are, and cost nothing."""
        used = np.flatnonzero(self._of_rows.diagonal() > 0)
        self._used, self._left = self._rows[used], _inverse_root(self._of_rows[np.ix_(used, used)])
        self._right = _inverse_root(self._of_columns)
        self._momentum = np.zeros((len(used), WIDTH), np.float32)
        for moments in (self._of_rows, self._of_columns):
            moments /= 2
            moments[np.abs(moments) < 1e-20] = 0  # Denormal numbers are very slow.

    def step(self, weights: Floats, gradient: Floats, size: float) -> None:
        if len(self._used):
            self._momentum = _MEMORY * self._momentum + gradient[self._used]
            change = self._left @ self._momentum @ self._right
            weights[self._used] += change * (
                self._pace * size / (np.sqrt(np.mean(change**2)) + 1e-20)
            )


def _inverse_root(moments: Floats) -> Floats:
    """Up to a factor."""
    if (largest := np.abs(moments).max(initial=0)) < 1e-20:
        return np.zeros_like(moments)
    sizes, axes = np.linalg.eigh(moments / max(moments.diagonal().mean(), largest / len(moments)))
    return np.asarray(axes / np.sqrt(np.abs(sizes) + _DAMPING) @ axes.T, np.float32)

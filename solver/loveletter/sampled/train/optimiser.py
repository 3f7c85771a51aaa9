"""Climbing a noisy gradient, with each layer whitened along its rows and its columns.

Features overlap heavily, and whitening (as in Shampoo) is what lets their differences be learned
in minutes. The products are kernels so that a step never wakes the threads of a BLAS library.
"""

import numpy as np
from threadpoolctl import threadpool_limits

from loveletter.kernels.compact import kernel
from loveletter.kernels.rows import WIDTH, Floats, aligned, load, splat, store, total
from loveletter.sampled.players.network import LAYERS

_SIDES = [side for layer in LAYERS for side in (layer.stop - layer.start, WIDTH)]
MOMENTS = sum(side**2 for side in _SIDES)
"""The length of the array that holds each layer's second moments, of rows and of columns."""

_DAMPING = 1e-3
_MEASURE_EVERY, _WHITEN_EVERY = 4, 200


class Optimiser:
    """Changes the three arrays in place. `gradient` is for the caller to add to."""

    def __init__(self, weights: Floats, momentum: Floats, moments: Floats) -> None:
        self._weights, self._momentum = weights, momentum
        self.gradient = aligned(np.zeros_like(weights))
        parts = np.split(moments, np.cumsum([side**2 for side in _SIDES[:-1]]))
        self._moments = [part.reshape(side, side) for part, side in zip(parts, _SIDES, strict=True)]
        self._whiteners: list[Floats] = []
        self._steps, self._is_new = 0, not moments.any()

    def step(self, size: float) -> None:
        """Moves the weights of each layer by `size`, in root mean square, and clears `gradient`."""
        is_early = self._is_new and self._steps < _WHITEN_EVERY
        if is_early or self._steps % _MEASURE_EVERY == 0:
            self._measure()
        if self._steps % _WHITEN_EVERY == 0 or (is_early and self._steps.bit_count() == 1):
            with threadpool_limits(1, "blas"):  # Idle threads spin, and slow the other workers.
                self._whiteners = [_inverse_root(moment) for moment in self._moments]
            for moment in self._moments:
                moment /= 2
        self._momentum += 0.1 * (self.gradient - self._momentum)
        for layer, rows, columns in zip(LAYERS, *_paired(self._whiteners), strict=True):
            change = _product(_product(rows, self._momentum[layer]), columns)
            self._weights[layer] += change * (size / (np.sqrt(np.mean(change**2)) + 1e-20))
        self.gradient.fill(0)
        self._steps += 1

    def _measure(self) -> None:
        for layer, rows, columns in zip(LAYERS, *_paired(self._moments), strict=True):
            gradient = self.gradient[layer]
            _add_row_products(gradient, rows)
            columns += _product(np.ascontiguousarray(gradient.T), gradient)


def _paired(matrices: list[Floats]) -> tuple[list[Floats], list[Floats]]:
    return matrices[0::2], matrices[1::2]


def _inverse_root(moment: Floats) -> Floats:
    """Up to a factor. Rows that no gradient has reached stay where they are."""
    root, used = np.zeros_like(moment), np.flatnonzero(moment.diagonal() > 0)
    if len(used):
        block = moment[np.ix_(used, used)].astype(np.float64)
        sizes, axes = np.linalg.eigh(block / block.diagonal().mean())
        root[np.ix_(used, used)] = axes / np.sqrt(np.abs(sizes) + _DAMPING) @ axes.T
    return root


def _product(left: Floats, right: Floats) -> Floats:
    result = np.empty((len(left), WIDTH), np.float32)
    _multiply(left, right, result)
    return result


@kernel
def _multiply(left: Floats, right: Floats, result: Floats) -> None:
    for row in range(len(left)):
        combined = splat(0)
        for other in range(len(right)):
            if left[row, other] != 0:
                combined += load(right[other]) * left[row, other]
        store(result[row], combined)


@kernel
def _add_row_products(matrix: Floats, products: Floats) -> None:
    """Fills in the lower triangle, which is all that `eigh` reads."""
    for row in range(len(matrix)):
        for other in range(row + 1):
            products[row, other] += total(load(matrix[row]) * load(matrix[other]))

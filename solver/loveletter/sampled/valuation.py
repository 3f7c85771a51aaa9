"""Beliefs and the worth of each move, from weighted states that fit a view."""

import time
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from loveletter.rules import View
from loveletter.sampled.compiled import kernel
from loveletter.sampled.inference import Inference, Sample
from loveletter.sampled.llvm import copy_record
from loveletter.sampled.moves import list_moves
from loveletter.sampled.players import Lineup
from loveletter.sampled.rollouts import Workspace, forget_misses, roll_out
from loveletter.sampled.state import KINDS, Ints

Numbers = NDArray[np.float64]

_FIRST_BATCH, _LARGEST_BATCH = 64, 256
_LEAST_COUNT = 1500  # of states, in effect, so that beliefs are good to about 1 pp
# Sampling stops at the first error if the effort, in moves played, is spent, or at the second.
_GOOD_ERROR, _EFFORT = 0.0098, 100_000
_FINE_ERROR = 0.003
_MOST_EFFORT = 2_000_000


@dataclass(frozen=True)
class Valuation:
    """The first three follow `view.legal_moves`. `error` is the standard error of `payoff`."""

    win: Numbers
    payoff: Numbers
    error: Numbers
    beliefs: Numbers
    """By seat and card."""
    off_path: bool


def value_moves(view: View, lineup: Lineup, seed: int, seconds: float | None) -> Valuation:
    """The same view and seed give the same result, unless the time runs out."""
    deadline = time.monotonic() + (np.inf if seconds is None else seconds)
    inference = Inference(view, lineup, seed)
    work, options = inference.work, inference.decide()
    work.shares_misses = work.state.alive > 2
    likeliest_first = np.argsort(-work.decision.policy[: len(options)], kind="stable")
    inference.lean_to_likely_deals()

    rng, means, batch = np.random.default_rng(abs(seed)), _WeightedMeans(), _FIRST_BATCH
    beliefs = np.zeros((view.game.players, KINDS))
    while True:
        started, sample = time.monotonic(), inference.sample(batch)
        for seat, row in enumerate(beliefs):
            row += np.bincount(sample.states["hand"][:, seat], sample.weights, KINDS)
        states, weights = _thinned(sample, rng)
        results = np.empty((len(states), 2, len(options)))
        _roll_out_all(lineup, work, states, likeliest_first, results)
        means.add(weights, results)
        now, batch = time.monotonic(), min(2 * batch, _LARGEST_BATCH)
        if _is_enough(means, work.moves) or now + 2 * (now - started) > deadline:
            break
    win, payoff = means.means()[:, options]
    beliefs /= beliefs.sum(1, keepdims=True)
    return Valuation(win, payoff, means.errors()[1, options], beliefs, inference.off_path)


def _thinned(sample: Sample, rng: np.random.Generator) -> tuple[NDArray[Any], Numbers]:
    """A light state is seldom worth its rollouts. One that is kept stands for the others."""
    weights = np.maximum(sample.weights, sample.weights.mean())
    kept = rng.random(len(weights)) * weights <= sample.weights
    return sample.states[kept], weights[kept]


def _is_enough(means: "_WeightedMeans", effort: int) -> bool:
    wanted = _GOOD_ERROR if effort >= _EFFORT else _FINE_ERROR
    is_precise = means.effective_count >= _LEAST_COUNT and means.errors()[1].max() <= wanted
    return bool(is_precise or effort > _MOST_EFFORT)


class _WeightedMeans:
    """Self-normalised importance sampling, with its usual estimate of the standard error."""

    def __init__(self) -> None:
        self._weight = self._square = 0.0
        self._sums: Any = 0.0  # of w x, w² x and w² x²

    def add(self, weights: Numbers, values: Numbers) -> None:
        squares = weights**2
        self._weight += weights.sum()
        self._square += squares.sum()
        terms = ((weights, values), (squares, values), (squares, values**2))
        self._sums += np.array([np.einsum("i,i...", *term) for term in terms])

    @property
    def effective_count(self) -> float:
        return self._weight**2 / self._square

    def means(self) -> Numbers:
        return np.asarray(self._sums[0] / self._weight)

    def errors(self) -> Numbers:
        if self.effective_count < 10:  # too few to show their own spread
            return np.full_like(self.means(), 0.5 / self.effective_count**0.5)
        mean = self.means()
        spread = self._sums[2] - 2 * mean * self._sums[1] + mean**2 * self._square
        return np.asarray(np.sqrt(np.maximum(spread, 0)) / self._weight)


@kernel
def _roll_out_all(
    lineup: Lineup, work: Workspace, states: NDArray[Any], options: Ints, results: Numbers
) -> None:
    for index in range(len(states)):
        copy_record(work.state, states[index])
        list_moves(work.state, work.decision)
        forget_misses(work)
        for option in options:
            roll_out(lineup, work, option)
            results[index, 0, option] = work.win[option]
            results[index, 1, option] = work.payoff[option]

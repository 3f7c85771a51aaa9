"""The ladder of efforts: what a job does on each rung, and what to expect of it."""

from typing import NamedTuple

from loveletter.exact import BARON, MAX_UNSEEN, PRINCESS, Deck

MAX_EFFORT = 34
ERROR_PER_RUNG = 0.81
COST_PER_RUNG = 1.35

_FIRST_THRESHOLD, _THRESHOLD_PER_RUNG = 6e-5, 0.6
_QUICK_RUNGS = 2
_NO_SPLIT = 2.0  # no flow is above 1


class Stage(NamedTuple):
    threshold: float
    iterations: int
    warmth: float = 0.0
    """A stage hardens if it has any: the more, the more slowly it moves the stored policy."""


class Schedule(NamedTuple):
    stages: list[Stage]
    tremble: float
    grain: float


def schedule(effort: int, start_effort: int | None) -> Schedule:
    """From a table of `start_effort`, or from nothing.

    The graph can hardly shrink, so the lowest rungs save on iterations and on the rival. Above
    them a finer rival pays better than more iterations, until the graph holds most of the game.
    """
    growth = max(0, effort - _QUICK_RUNGS)
    threshold = _FIRST_THRESHOLD * _THRESHOLD_PER_RUNG**growth
    iterations = round(min(8 + 2 * effort, 12) * 1.04**growth * 1.12 ** max(0, growth - 12))
    stages = [Stage(_NO_SPLIT, min(6 + effort, 10))] if start_effort is None else []
    # Each graph is placed by the policy before it, so a long climb takes several steps.
    steps = (effort - max(start_effort or 0, _QUICK_RUNGS)) // 2
    stages += [Stage(threshold * 3**step, 12) for step in range(steps, 0, -1)]
    stages.append(Stage(threshold, iterations))
    if effort >= _QUICK_RUNGS:  # long, cheap steps first
        stages.append(Stage(threshold * 10, iterations * 2 // 3, warmth=2))
    rival_threshold = threshold / min(2**effort, 10 + effort, 24)
    stages.append(Stage(rival_threshold, iterations, warmth=min(1.5 + effort, 6)))
    tremble = 0.002 * 0.7 ** min(effort, _QUICK_RUNGS) * 0.7 ** max(0, growth - 8)
    return Schedule(stages, tremble, grain=threshold / min(15 * 2.5**effort, 200))


def expected_error_pp(deck: Deck) -> float:
    """A guess for the lowest rung. Rounds run longer without the Princess, or with fewer Barons."""
    hardness = (1 if deck[PRINCESS] else 1.8) * (1 if deck[BARON] > 1 else 1.8)
    return max(0.4, 1.05 * hardness * 0.45 ** (MAX_UNSEEN - sum(deck)))

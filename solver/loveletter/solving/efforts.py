"""The ladder of efforts: what a job does on each rung, and what to expect of it."""

import functools
from typing import NamedTuple

from loveletter.exact import COMPARE
from loveletter.tables.set_ups import SetUp, table_rules

MAX_EFFORT = 34
ERROR_PER_RUNG = 0.81
COST_PER_RUNG = 1.35

_FIRST_THRESHOLD, _THRESHOLD_PER_RUNG = 4e-5, 0.65
_RUNGS_A_STEP = 3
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

    A finer rival pays better than more iterations, until the graph holds most of the game.
    """
    threshold = _FIRST_THRESHOLD * _THRESHOLD_PER_RUNG**effort
    iterations = round(min(8 + effort, 10) * 1.03**effort * 1.13 ** max(0, effort - 14))
    stages = [Stage(_NO_SPLIT, min(6 + effort, 8))] if start_effort is None else []
    # Each graph is placed by the policy before it, so a long climb takes several steps.
    steps = (effort - (start_effort or 0)) // _RUNGS_A_STEP
    coarser = _THRESHOLD_PER_RUNG**-_RUNGS_A_STEP
    stages += [Stage(threshold * coarser**step, 8) for step in range(steps, 0, -1)]
    stages.append(Stage(threshold, iterations))
    warmth = 2.5 * 1.12 ** max(0, effort - 6)  # The better the policy, the less it should move.
    stages.append(Stage(threshold / min(2 + effort, 16), iterations, warmth))
    tremble = 0.002 * 0.7 ** min(effort, 2) * 0.7 ** max(0, effort - 10)
    return Schedule(stages, tremble, grain=threshold / min(50 * 2**effort, 200))


@functools.lru_cache(maxsize=1024)
def expected_error_pp(set_up: SetUp) -> float:
    """A guess for the lowest rung. It grows with the stakes, and where fewer cards end a round."""
    rules, deck = table_rules(set_up.game), set_up.deck
    fatal = sum(copies for lane, copies in enumerate(deck) if rules.fatal >> lane & 1)
    comparing = int(deck @ (rules.lanes["effect"] == COMPARE))
    hardness = (1 if fatal else 1.8) * (1 if comparing > 1 else 1.8)
    hardness *= (0.6 if rules.lanes["busts_with"].any() else 1) * (1.7 if rules.paying else 1)
    more_cards = sum(deck) - 13
    return max(0.4, 1.05 * hardness * (1.75 if more_cards > 0 else 2.2) ** more_cards)

"""Deciding how much effort each set-up gets: most where probability times error is greatest."""

import math
import statistics
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from loveletter.solving.efforts import COST_PER_RUNG, ERROR_PER_RUNG, MAX_EFFORT, expected_error_pp
from loveletter.tables.set_ups import SetUp

WORST_OVER_TARGET = 3
"""No set-up is left more exploitable than this many times the target."""

_MAX_CLIMB = 12
_DOUBT = 0.25  # the share by which a set-up's error may turn out above the forecast


class Standing(NamedTuple):
    effort: int
    """The highest rung tried."""
    error_pp: float
    can_climb: bool = True


def is_met(standings: Mapping[SetUp, Standing | None], target_pp: float) -> bool:
    errors = {s: math.inf if now is None else now.error_pp for s, now in standings.items()}
    worst = max(errors.values())
    return _mean(errors) <= target_pp and worst <= WORST_OVER_TARGET * target_pp


def plan(
    standings: Mapping[SetUp, Standing | None], target_pp: float, *, hurried: bool
) -> dict[SetUp, int]:
    """The next effort of each set-up that needs a job, the most urgent first.

    If `hurried`, every set-up gets a quick table first, and then climbs in small steps.
    """
    if is_met(standings, target_pp):
        return {}
    optimism = _optimism(standings)
    starts = {
        set_up: now or Standing(-1, expected_error_pp(set_up) * optimism / ERROR_PER_RUNG)
        for set_up, now in standings.items()
    }
    efforts = {set_up: max(start.effort, 0) for set_up, start in starts.items()}

    def error(set_up: SetUp, effort: int) -> float:
        return starts[set_up].error_pp * ERROR_PER_RUNG ** (effort - starts[set_up].effort)

    def cost(set_up: SetUp, effort: int) -> float:
        return 0 if effort == starts[set_up].effort else COST_PER_RUNG**effort

    def margin(set_up: SetUp) -> float:
        return 1 if efforts[set_up] == starts[set_up].effort else ERROR_PER_RUNG**0.5

    def worth(step: tuple[SetUp, int]) -> float:
        set_up, effort = step
        gain = errors[set_up] - error(set_up, effort)
        return set_up.probability * gain / (cost(set_up, effort) - cost(set_up, efforts[set_up]))

    errors = {set_up: error(set_up, effort) for set_up, effort in efforts.items()}
    limit, aim = WORST_OVER_TARGET * target_pp, target_pp * (1 - _doubt_in_the_mean(standings))
    while True:
        climbers = [s for s in starts if starts[s].can_climb and efforts[s] < MAX_EFFORT]
        if too_weak := [s for s in climbers if errors[s] > limit * margin(s)]:
            climbers = too_weak
        elif _mean(errors) <= aim:
            break
        steps = [(s, min(efforts[s] + rungs, MAX_EFFORT)) for s in climbers for rungs in (1, 3)]
        if not steps:
            break
        set_up, effort = max(steps, key=worth)
        efforts[set_up], errors[set_up] = effort, error(set_up, effort)

    needed = [set_up for set_up in starts if efforts[set_up] > starts[set_up].effort]
    needed.sort(key=lambda s: (standings[s] is not None, -s.probability * starts[s].error_pp))
    if hurried:
        return {s: min(efforts[s], starts[s].effort + 3) if standings[s] else 0 for s in needed}
    return {s: min(efforts[s], starts[s].effort + _MAX_CLIMB) for s in needed}


def _doubt_in_the_mean(set_ups: Iterable[SetUp]) -> float:
    """A near miss costs a whole second job, so plans aim low: most where the set-ups are few."""
    chances = [set_up.probability for set_up in set_ups]
    return _DOUBT * math.hypot(*chances) / sum(chances)


def _optimism(standings: Mapping[SetUp, Standing | None]) -> float:
    """How the errors found so far compare with the guesses for them."""
    logs = [
        math.log(now.error_pp / expected_error_pp(set_up) / ERROR_PER_RUNG**now.effort)
        for set_up, now in standings.items()
        if now is not None and now.error_pp > 0
    ]
    return math.exp(sum(logs) / (len(logs) + 1))


def _mean(errors: Mapping[SetUp, float]) -> float:
    return statistics.fmean(errors.values(), [set_up.probability for set_up in errors])

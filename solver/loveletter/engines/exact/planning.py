"""The plan of a solve: a ladder of efforts, and how far up it each set-up should go."""

import functools
import math
import statistics
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from loveletter.engines.exact.core.rules import COMPARE
from loveletter.engines.exact.set_ups import SetUp, table_rules

# --- The ladder of efforts: what a job does on each rung, and what to expect of it.

MAX_EFFORT = 34
ERROR_PER_RUNG = 0.81
COST_PER_RUNG = 1.35

_FIRST_THRESHOLD, _THRESHOLD_PER_RUNG = 1.2e-4, 0.65
_RUNGS_A_STEP = 3
_NO_SPLIT = 2.0  # no flow is above 1


class Stage(NamedTuple):
    threshold: float
    iterations: int
    inertia: float = 0.0
    """A stage hardens if it has any: the more, the more slowly it moves the stored policy."""


class Schedule(NamedTuple):
    stages: list[Stage]
    tremble: float
    grain: float


def schedule(effort: int, start_effort: int | None) -> Schedule:
    """From a table of `start_effort`, or from nothing.

    A finer rival pays better than more iterations, until the graph holds most of the game. It also
    pays better than a finer graph, and unlike that it adds nothing to the table's size.
    """
    threshold = _FIRST_THRESHOLD * _THRESHOLD_PER_RUNG**effort
    iterations = round(min(8 + effort, 10) * 1.03**effort * 1.13 ** max(0, effort - 14))
    stages = [Stage(_NO_SPLIT, min(6 + effort, 8))] if start_effort is None else []
    # Each graph is placed by the policy before it, so a long climb takes several steps.
    steps = (effort - (2 if start_effort is None else start_effort)) // _RUNGS_A_STEP
    coarser = _THRESHOLD_PER_RUNG**-_RUNGS_A_STEP
    stages += [Stage(threshold * coarser**step, 8) for step in range(steps, 0, -1)]
    stages.append(Stage(threshold, iterations))
    inertia = 2.5 * 1.12 ** max(0, effort - 6)  # The better the policy, the less it should move.
    stages.append(Stage(threshold / min(6 + 3 * effort, 48), round(1.55 * iterations), inertia))
    tremble = 0.002 * 0.7 ** min(effort, 2) * 0.7 ** max(0, effort - 10)
    return Schedule(stages, tremble, grain=threshold / 450)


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


# --- Deciding how much effort each set-up gets: most where probability times error is greatest.

WORST_OVER_TARGET = 3
"""No set-up is left more exploitable than this many times the target."""

_MAX_CLIMB = 12
_DOUBT = 0.25  # the share by which a set-up's error may turn out above the forecast


class Attained(NamedTuple):
    effort: int
    """The highest rung tried."""
    error_pp: float
    can_climb: bool = True


def is_met(standings: Mapping[SetUp, Attained | None], target_pp: float) -> bool:
    errors = {s: math.inf if now is None else now.error_pp for s, now in standings.items()}
    worst = max(errors.values())
    return _mean(errors) <= target_pp and worst <= WORST_OVER_TARGET * target_pp


def plan(
    standings: Mapping[SetUp, Attained | None], target_pp: float, *, hurried: bool
) -> dict[SetUp, int]:
    """The next effort of each set-up that needs a job, the most urgent first.

    If `hurried`, every set-up gets a quick table first, and then climbs in small steps.
    """
    if is_met(standings, target_pp):
        return {}
    optimism = _optimism(standings)
    starts = {
        set_up: now or Attained(-1, expected_error_pp(set_up) * optimism / ERROR_PER_RUNG)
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
    needed.sort(key=lambda s: -s.probability * starts[s].error_pp)
    # What must be done in any case comes first, since it may make the rest needless.
    needed.sort(key=lambda s: (True, starts[s].error_pp <= limit) if standings[s] else (False,))
    if hurried:
        return {s: min(efforts[s], starts[s].effort + 3) if standings[s] else 0 for s in needed}
    return {s: min(efforts[s], starts[s].effort + _MAX_CLIMB) for s in needed}


def _doubt_in_the_mean(set_ups: Iterable[SetUp]) -> float:
    """A near miss costs a whole second job, so plans aim low: most where the set-ups are few."""
    chances = [set_up.probability for set_up in set_ups]
    return _DOUBT * math.hypot(*chances) / sum(chances)


def _optimism(standings: Mapping[SetUp, Attained | None]) -> float:
    """How the errors found so far compare with the guesses for them."""
    logs = [
        math.log(now.error_pp / expected_error_pp(set_up) / ERROR_PER_RUNG**now.effort)
        for set_up, now in standings.items()
        if now is not None and now.error_pp > 0
    ]
    return math.exp(sum(logs) / (len(logs) + 1))


def _mean(errors: Mapping[SetUp, float]) -> float:
    return statistics.fmean(errors.values(), [set_up.probability for set_up in errors])

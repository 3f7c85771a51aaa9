"""Exact best responses to any fixed policy, in games small enough to walk."""

import functools
import itertools
import math
from collections.abc import Callable, Sequence

from loveletter.evaluation.position_graph import TWO_ANSWERS
from loveletter.evaluation.tree import Walk, after_set_up, estimate_histories
from loveletter.policies.protocols import Policy, PolicyError, ask
from loveletter.rules import Move, View
from loveletter.tables.set_ups import SetUp

MAX_HISTORIES = 1_000_000


def best_returns(
    policy: Policy, set_ups: Sequence[SetUp], progress: Callable[[float], None]
) -> list[list[float]] | None:
    """By set-up, each seat's best return among rivals who play `policy`. None if too large."""
    starts = [after_set_up(set_up.game, set_up.face_up) for set_up in set_ups]
    if (histories := estimate_histories(starts)) > MAX_HISTORIES:
        return None
    seats, steps = range(starts[0].game.players), itertools.count()

    def on_history() -> None:
        progress(min(0.99, next(steps) / histories / len(seats)))

    returns = []
    for start in starts:
        rivals = functools.cache(functools.partial(_fixed_mix, policy))
        returns.append([Walk(s, rivals, on_history).best_return([(start, 1.0)]) for s in seats])
    return returns


def _fixed_mix(policy: Policy, view: View) -> dict[Move, float]:
    mix, again = ask(policy, view), ask(policy, view)
    if not all(math.isclose(mix.get(m, 0), again.get(m, 0), abs_tol=1e-6) for m in mix | again):
        raise PolicyError(f"{TWO_ANSWERS}, from what the player knows alone").at(view)
    return mix

"""Where a policy gives most away: what one changed move would gain against a rival who exploits it.

That rival is trained on the policy's own graph, so it is weaker than the exact best response. The
gains rank the leaks, and are no part of the certificate.
"""

import numpy as np

from loveletter.engines.exact.core.cfr import Sweeper, idle_parts
from loveletter.engines.exact.core.graph import Graph, cards_of, list_options, room_for_options
from loveletter.engines.exact.core.moves import SELF
from loveletter.engines.exact.core.packing import SHOWDOWN, Array, Record, is_protected, signed
from loveletter.engines.exact.core.response import Stop
from loveletter.engines.exact.core.training import Played, alternating, at_rest
from loveletter.kernels.decorators import inline, kernel
from loveletter.kernels.simd import size

OTHERWISE, LAST_TURN, RIVAL_PROTECTED, RIVAL_KNOWN, OWN_KNOWN = range(5)
ON_SELF = 8
"""Among kinds of move. Any other kind is its card."""

LEAK = np.dtype(
    [
        ("gain", "f8"),  # expected return, as a mean over the seats
        ("largest", "f8"),  # the gain in the example
        ("key", "i8"),  # the example's position
        ("played_guess", "i1"),
        ("better_guess", "i1"),
    ],
    align=True,
)
_ITERATIONS = 12
_TREMBLE = 0.001


def find_leaks(source: Played, stop: Stop) -> Array:
    """LEAK, by situation, lower card, higher card, kind of move played, and better kind."""
    graph, leaks = source.graph, np.zeros((5, 8, 8, 9, 9), LEAK)
    for seat in (0, 1):
        training, rival = at_rest(source), 1 - seat
        sweeper, exploiting = Sweeper(graph, training), alternating(np.ones(1), _TREMBLE)[[rival]]
        exploiting["keep_loss"] = exploiting["weight"] = 0
        for _ in range(_ITERATIONS):
            stop.check()
            sweeper.run(exploiting)
        weighing = idle_parts(1)
        weighing["learns"][0, seat] = True
        # As rows that are shared but that no task owns, the seat's add up gains and never learn.
        sweeper.training = training._replace(sharing_seat=seat, gains=training.average)
        sweeper.run(weighing)
        _gather(graph, seat, source.policy.reshape(-1), training.average.reshape(-1), leaks)
    return leaks


@kernel
def _gather(graph: Graph, seat: int, policy: Array, regret: Array, leaks: Array) -> None:
    positions, options = graph.positions, room_for_options()
    for node in graph.nodes:
        at, start = positions.at[node.position], 8 * signed(node.first_row)
        for hand in range(
            list_options(positions, node.position, options) if at.seat == seat else 0
        ):
            best = worst = options[hand, 1]
            for option in options[hand, 1 : 1 + options[hand, 0]]:
                if regret[start + option] > regret[start + best]:
                    best = option
            cost = 0.0
            for option in options[hand, 1 : 1 + options[hand, 0]]:
                its_cost = policy[start + option] * (regret[start + best] - regret[start + option])
                if its_cost > cost:
                    worst, cost = option, its_cost
            played = positions.moves[at.first_move + worst // 8]
            better = positions.moves[at.first_move + best // 8]
            low, high = cards_of(positions, node.position, best)
            situation = _situation(at, positions.keys[node.position])
            leak = leaks[situation, low, high, _kind(played), _kind(better)]
            leak.gain += regret[start + best] / 2 if cost > 0 else 0
            if cost > leak.largest:
                leak.largest, leak.key = cost, positions.keys[node.position]
                leak.played_guess, leak.better_guess = played.guess, better.guess


@inline
def _situation(at: Record, key: int) -> int:
    if is_protected(key):
        return RIVAL_PROTECTED
    if size(at.theirs) == 1:
        return RIVAL_KNOWN
    if size(at.mine) == 1:
        return OWN_KNOWN
    return LAST_TURN if at.total == SHOWDOWN + 1 else OTHERWISE


@inline
def _kind(move: Record) -> int:
    return ON_SELF if move.target == SELF else signed(move.card)

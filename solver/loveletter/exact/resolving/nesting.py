"""Re-solving at each of a player's turns, each time from the result of the last.

The chain depends only on what is public, so it can be built again from the history alone.
"""

from collections.abc import Callable, Hashable
from functools import partial
from typing import NamedTuple, TypeAlias

from loveletter.exact.game.cards import Array
from loveletter.exact.game.keys import unpack
from loveletter.exact.query.answers import spot_after
from loveletter.exact.query.served import Served
from loveletter.exact.resolving.subgame import Resolved, resolve
from loveletter.kernels.simd import Floats

TOLERANCE_PP = 0.05
"""The most that all of a round's re-solves together may add to the certificate."""
MOST_UNSEEN = 9
"""With more unseen cards than this, a re-solve would take too long."""

_SHARE_OF_TOLERANCE = 0.7

Remember: TypeAlias = Callable[[Hashable, Callable[[], Resolved | None]], Resolved | None]
"""A cache. Its key names one re-solve among those that start from the same table."""


class Searched(NamedTuple):
    served: Served
    steps: Array
    """Those since the root of `served`."""
    rises_pp: Floats
    """Of the re-solve that made `served`."""


def search(table: Served, steps: Array, remember: Remember) -> Searched | None:
    """The strategy that is in charge after `steps`, or `None` if that is still the table.

    A rival gains at most the sum, along one round, of each re-solve's largest rise. So each
    re-solve is allowed a share of what the earlier ones have left of the tolerance.
    """
    served, start, left_pp = table, 0, TOLERANCE_PP
    found: Searched | None = None
    chain: tuple[Hashable, ...] = ()
    for turn in range(len(steps) % 2, len(steps) + 1, 2):
        spot = spot_after(served, steps[start:turn])
        if sum(unpack(spot.key)[0]) > MOST_UNSEEN:
            continue
        key = (*chain, spot.node, spot.lead, spot.ranges.tobytes())
        solve = partial(resolve, served, spot, _SHARE_OF_TOLERANCE * left_pp)
        if resolved := remember(key, solve):
            served, start, chain = resolved.served, turn, key
            left_pp -= max(0.0, float(resolved.rises_pp.max()))
            found = Searched(served, steps[start:], resolved.rises_pp)
    return found

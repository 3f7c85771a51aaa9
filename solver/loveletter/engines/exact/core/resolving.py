"""Safe re-solving: at each of a player's turns, a new strategy on which no rival can gain more."""

from collections.abc import Callable, Hashable, Iterator
from functools import partial
from typing import NamedTuple, TypeAlias

import numpy as np

from loveletter._cancelling import check_cancelled
from loveletter.engines.exact.core.answers import Spot, spot_after
from loveletter.engines.exact.core.cfr import Sweeper, entered, entry_of, with_bounds
from loveletter.engines.exact.core.packing import Array, lanes_of, unpack
from loveletter.engines.exact.core.refine import Root, Splitting, refine
from loveletter.engines.exact.core.response import best_worth
from loveletter.engines.exact.core.served import (
    MINE,
    MINE_STRICT,
    THEIRS,
    THEIRS_STRICT,
    Served,
    below,
    serve,
)
from loveletter.engines.exact.core.strategy import Strategy, policy_of
from loveletter.engines.exact.core.training import (
    Played,
    alternating,
    copied,
    rounded,
    settled,
    warm,
)
from loveletter.kernels.simd import Floats

# --- One safe re-solve: a new strategy from the mover's turn on, on which no rival card gains.
# A best response to the old strategy gives each card that the rival can hold a bound. The new one
# is trained against a rival who may take that bound instead of playing, and is kept only if a best
# response to it confirms the bounds. Nothing here depends on the mover's hand.

_ORDINARY = 0.05  # the share of the rival's range that is the ordinary belief, and has no choice
_STRAY = 1e-5  # the share of the mover's range that allows for their own slips
_TREMBLE, _GRAIN = 3e-5, 1e-9
_COARSE = Splitting(1e-3, 1e-3)
_FINE = Splitting(2e-5, 0.0, slips=(0.03, 0.03), levels=8.0, growth=0.0)
_COARSE_ITERATIONS = 30
_CHECKS = 60, 120, 240, 600, 2000
"""The iterations on the fine graph after which the bounds are checked."""
_MAX_NODES = 1_000_000  # far above any that is met
# Work is counted in nodes times iterations, never in seconds, so that the result can be repeated.
_MOST_WORK, _WORK_BETWEEN_LOOKS = 800_000, 20_000


class Resolved(NamedTuple):
    served: Served
    """Its root is the mover's turn, and its prior has the rival's range that it was trained for."""
    rises_pp: Floats
    """By the rival's card, how far its best result has risen. Most are below zero."""


def resolve(old: Served, spot: Spot, tolerance_pp: float) -> Resolved | None:
    """`None` if no new strategy was found within the tolerance."""
    subgame = _Subgame(below(old, spot.key, spot.node), spot)
    for played in subgame.candidates():
        theirs = _scaled(entered(subgame.entry))
        new = rounded(played, _GRAIN, entry_of(subgame.mine, theirs))
        if (rises_pp := subgame.rises_pp(new)).max() <= tolerance_pp:
            prior = np.empty_like(spot.ranges)
            prior[[THEIRS, THEIRS_STRICT]] = theirs
            prior[[MINE, MINE_STRICT]] = subgame.mine, subgame.strict
            return Resolved(serve(new, tuple(old.measures.tolist()), prior), rises_pp)
    return None


class _Subgame:
    """The rest of a round, and what the old strategy concedes in it."""

    def __init__(self, old: Strategy, spot: Spot) -> None:
        at = old.graph.positions.at[old.graph.nodes["position"][0]]
        self._old, self._lead = Played(old.graph, policy_of(old)), spot.lead
        self._rival = 1 - int(at["seat"])
        mine, theirs = lanes_of(at["mine"]), lanes_of(at["theirs"])
        ways = old.graph.positions.rules.deals[at["deck"]] * np.outer(mine, theirs)

        # The certificate is about a mover who never slips. One who plainly has done so has none
        # left, and then the bounds are for the range that allows for slips.
        loose, strict = spot.ranges[MINE] * mine, spot.ranges[MINE_STRICT] * mine
        self.strict = _scaled(strict if strict.any() else loose)
        self.mine = self.strict + _STRAY * _scaled(loose)
        self._chances = self.strict @ ways
        self._bounds = best_worth(*self._old, self._rival, self.strict, self._lead) * theirs

        # Each card that chooses has the same flow, so that a rare one can enforce its bound too.
        flows, believed = self.mine @ ways, _scaled(spot.ranges[THEIRS] * theirs)
        believed /= believed @ flows
        choosing = (self._chances > 0) / np.maximum(flows, flows.max() / 100)
        choosing /= choosing @ flows
        self._broad = (believed + choosing) / 2
        always = entry_of(self.mine, _ORDINARY * believed)
        self.entry = with_bounds(always, (1 - _ORDINARY) * choosing, self._bounds)

    def candidates(self) -> Iterator[Played]:
        """Ever better policies, until the work allowed is done."""
        (coarse,) = self._trained(self._old, _COARSE, self._broad, (_COARSE_ITERATIONS,))
        theirs = (self._broad + entered(self.entry)) / 2
        return self._trained(coarse, _FINE, theirs, _CHECKS)

    def rises_pp(self, new: Strategy) -> Floats:
        worth = best_worth(new.graph, policy_of(new), self._rival, self.strict, self._lead)
        rises, possible = np.zeros(8, np.float32), self._chances > 0
        np.divide(50 * (worth - self._bounds), self._chances, out=rises, where=possible)
        return rises

    def _trained(
        self, source: Played, split: Splitting, theirs: Floats, stops: tuple[int, ...]
    ) -> Iterator[Played]:
        root = Root(0, self._lead, np.outer(self.mine, theirs))
        graph, origins = refine(*source, split, _MAX_NODES, root)
        self.entry.forget_who_entered()
        sweeper = Sweeper(graph, copied(graph, source, origins), entry=self.entry)
        warm(sweeper)
        done, at_once = 0, 2 * max(1, _WORK_BETWEEN_LOOKS // len(graph.nodes))
        for stop in stops:
            if done and stop * len(graph.nodes) > _MOST_WORK:
                return
            parts, done = alternating(np.arange(done, stop) + 1, _TREMBLE), stop
            for start in range(0, len(parts), at_once):
                check_cancelled()
                sweeper.run(parts[start : start + at_once])
            yield settled(graph, sweeper.training, _TREMBLE)


def _scaled(cards: Floats) -> Floats:
    scaled: Floats = cards / cards.max()
    return scaled


# --- Re-solving at each of a player's turns, each time from the result of the last.
# The chain depends only on what is public, so it can be built again from the history alone.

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

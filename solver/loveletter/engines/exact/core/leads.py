"""The mover's lead in discard sum, which settles a showdown between equal cards.

Most differences in lead cannot matter, so each lead is reduced to the one nearest zero that
settles every tie that can still happen in the same way.
"""

import numpy as np

from loveletter.engines.exact.core.packing import ANY_CARD, SHOWDOWN, Array
from loveletter.kernels.decorators import inline, kernel
from loveletter.kernels.simd import each

FORGOTTEN = -128
"""The lead of a node whose histories differ in it. There a tie counts as half a win."""
MAX_LEAD = 112
"""Beyond the sum of all that a round can discard."""


@inline
def tie_result(lead: int, gain: int) -> int:
    """What a tie is worth to a mover whose last move adds `gain` to their lead."""
    return 0 if lead == FORGOTTEN else (lead + gain > 0) - (lead + gain < 0)


@kernel
def reduced_leads(decks: Array, strides: Array, sums: Array, redraws: Array, fatal: int) -> Array:
    """`[deck, lead + MAX_LEAD]`. The other arguments describe the cards, as in `Rules`."""
    width = 2 * MAX_LEAD + 1
    level = np.zeros((len(decks), width), np.bool_)  # leads that can end in a tie with equal sums
    reduced = np.zeros((len(decks), width), np.int8)
    for deck, unseen in enumerate(decks):
        if unseen.sum() <= SHOWDOWN:
            level[deck, MAX_LEAD] = unseen.max() > 1
        for card in each(ANY_CARD & ~fatal if unseen.sum() > SHOWDOWN else 0):
            if unseen[card] == 0:
                continue
            rest = deck - strides[card]
            _precede(level[deck], level[rest], sums[card])
            for lost in each(ANY_CARD & ~fatal if redraws[card] else 0):
                if decks[rest, lost]:
                    later = level[rest - strides[lost]]
                    _precede(level[deck], later, sums[card] + sums[lost])
                    _precede(level[deck], later, sums[card] - sums[lost])
        for step in (-1, 1):
            for here in range(MAX_LEAD + step, MAX_LEAD + step * (MAX_LEAD + 1), step):
                differs = level[deck, here] or level[deck, here - step]
                reduced[deck, here] = here - MAX_LEAD if differs else reduced[deck, here - step]
    return reduced


@inline
def _precede(now: Array, later: Array, gain: int) -> None:
    """Marks each lead that a move of this `gain` turns into a marked lead of the next mover."""
    for lead in range(-MAX_LEAD, MAX_LEAD + 1):
        if abs(lead + gain) <= MAX_LEAD and later[MAX_LEAD - lead - gain]:
            now[MAX_LEAD + lead] = True

"""How play enters a graph: the reach of its root.

In re-solving the rival has a say in that. Each of their cards may stay out and take its bound, and
learns by regret matching whether to. So a card that could beat its bound enters more and more,
until the mover's policy holds it down.
"""

from typing import NamedTuple

from loveletter.exact.game.cards import Record
from loveletter.kernels.simd import (
    Floats,
    Matrix,
    entries,
    if_positive,
    in_lanes,
    sum_rows,
    vectors,
    vmax,
    vsum,
    zero_rows,
)
from loveletter.kernels.unsigned import inline

_MINE = 0  # the mover's range
_ALWAYS, _CHOOSING = 1, 2  # the two parts of the rival's
_BOUND = 3  # the rival's worth of staying out
_GOING_IN, _STAYING_OUT, _ENTERS = 4, 5, 6  # their regrets, and their policy
_ENTERED, _WEIGHT = 7, 8  # a weighted sum of their ranges in each sweep
_ROWS = 9


class Entry(NamedTuple):
    rows: Floats  # each by card

    def forget_who_entered(self) -> None:
        self.rows[[_ENTERED, _WEIGHT]] = 0


def entry_of(mine: Floats | float, theirs: Floats | float) -> Entry:
    """The rival has no choice."""
    rows = zero_rows(_ROWS)
    rows[_MINE], rows[_ALWAYS] = mine, theirs
    return Entry(rows)


def with_bounds(entry: Entry, choosing: Floats, bounds: Floats) -> Entry:
    rows = entry.rows.copy()
    rows[_CHOOSING], rows[_BOUND], rows[_ENTERS] = choosing, bounds, 0.5
    return Entry(rows)


def entered(entry: Entry) -> Floats:
    """The rival's range, averaged as their policy is."""
    theirs: Floats = entry.rows[_ENTERED] / entry.rows[_WEIGHT]
    return theirs


@inline
def enter(entry: Entry, at: Record, ways: Matrix, weight: float) -> Matrix:
    """The root's cell, with a flow of one in all."""
    rows = vectors(entry.rows)
    theirs, mine = rows[_ALWAYS] + rows[_CHOOSING] * rows[_ENTERS], in_lanes(rows[_MINE])
    theirs /= vsum(sum_rows(entries(mine * ways, at.hands)) * theirs)
    rows[_ENTERED] += theirs * weight
    rows[_WEIGHT] += weight
    return mine * theirs


@inline
def reconsider(entry: Entry, root: Matrix) -> None:
    """One step of regret matching on whether to enter, from the worth of the root's cell."""
    rows = vectors(entry.rows)
    gain = sum_rows(root * in_lanes(rows[_MINE])) - rows[_BOUND]
    rows[_GOING_IN] = vmax(rows[_GOING_IN] + gain - gain * rows[_ENTERS], 0)
    rows[_STAYING_OUT] = vmax(rows[_STAYING_OUT] - gain * rows[_ENTERS], 0)
    total = rows[_GOING_IN] + rows[_STAYING_OUT]
    rows[_ENTERS] = if_positive(total, rows[_GOING_IN] / total, rows[_ENTERS])

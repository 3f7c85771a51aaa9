"""How probability flows down a graph.

The reach of a pair of hands leaves out the number of ways to deal them, so their probability is
reach times deals. Rows are the rival's card and lanes the mover's. A node's cell keeps its parents'
point of view, so there the rows are its own mover's card.
"""

from loveletter.exact.game.cards import NO_CARD, Record, in_lane
from loveletter.kernels.decorators import inline
from loveletter.kernels.simd import (
    Floats,
    Matrix,
    Vec,
    entries,
    in_lanes,
    in_rows,
    matrices,
    only,
    sum_lanes,
    sum_rows,
    transposed,
    vectors,
)


@inline
def at_root(at: Record) -> Matrix:
    return in_rows(1 / (at.total * (at.total - 1)))


@inline
def after_draw(cell: Matrix, move: Record) -> Matrix:
    """Reach once the mover holds `move.card` and the lane's card, whichever was drawn."""
    drew_it = entries(transposed(cell), ~in_lane(move.card))
    chance: float = move.chance
    return (drew_it + in_lanes(cell[move.card])) * chance


@inline
def holding(cards: Vec, move: Record) -> Vec:
    """`after_draw` for the mover's range alone."""
    return only(cards, ~(1 << move.card)) + cards[move.card]


@inline
def across(edge: Record, amounts: Matrix) -> Matrix:
    """Spreads amounts over every card of a player who gives theirs up, in either direction."""
    if edge.rival_loses != NO_CARD:
        amounts = in_rows(sum_rows(amounts))
    if edge.mover_loses != NO_CARD:
        amounts = in_lanes(sum_lanes(amounts))
    chance: float = edge.chance
    return amounts * chance


@inline
def carry(cards: Vec, loses: int, holds: int) -> Vec:
    """One player's range across an edge: narrowed, or begun afresh if they gave up their card."""
    if loses == NO_CARD:
        return only(cards, holds)
    return only(cards[loses], holds)


@inline
def push(edge: Record, played: Matrix, cells: Floats, child: int) -> None:
    """Adds to a child's reach. Only the entries in its position's `hands` mean anything."""
    if edge.rival_shown == NO_CARD:
        matrices(cells)[child] += across(edge, entries(played, edge.taken_by))
    else:  # the same sum, touching one row and not eight
        before = played[edge.rival_shown if edge.rival_loses == NO_CARD else edge.rival_loses]
        after = carry(before, edge.mover_loses, edge.mover_holds) * edge.chance
        vectors(cells)[8 * child + edge.rival_shown] += after

"""How probability flows down a graph.

The reach of a pair of hands leaves out the number of ways to deal them, so their probability is
reach times deals. Rows are the rival's card and lanes the mover's. A node's cell keeps its parents'
point of view, so there the rows are its own mover's card.
"""

from loveletter.exact.game.cards import NO_CARD, Record
from loveletter.exact.game.moves import BY_RIVALS_CARD, MOVER_REDRAWS, RIVAL_REDRAWS, WHOLE
from loveletter.exact.graph.nodes import Graph
from loveletter.kernels.simd import (
    Floats,
    Matrix,
    Vec,
    Vecs,
    entries,
    in_lanes,
    in_rows,
    matrices,
    only,
    scratch,
    sum_lanes,
    sum_rows,
    transposed,
    vectors,
)
from loveletter.kernels.unsigned import inline


@inline
def arrive(cell: Matrix, at: Record, arrived: Vecs) -> None:
    """Fills 16 rows with a node's reach: by the mover's card, and then by the rival's."""
    matrices(arrived)[0] = by_mover = entries(cell, at.hands)
    matrices(arrived)[1] = transposed(by_mover)


@inline
def after_draw(arrived: Vecs, move: Record) -> Matrix:
    """Reach once the mover holds `move.card` and the lane's card, whichever was drawn."""
    drew_it = matrices(arrived)[1] * only(move.chance, ~(1 << move.card))
    return drew_it + in_lanes(arrived[move.card] * move.chance)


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
def push(graph: Graph, move: Record, played: Matrix, first_child: int, cells: Floats) -> None:
    """Adds to the reach of a move's children. Only the entries in their `hands` mean anything.

    This is `across` for each edge, touching no more rows than it must.
    """
    if move.route == WHOLE:
        matrices(cells)[graph.children[first_child]] += played
        return
    rows = scratch(8)
    matrices(rows)[0] = transposed(played) if move.route == MOVER_REDRAWS else played
    for j in range(move.edges):
        edge, child = graph.positions.edges[move.first_edge + j], graph.children[first_child + j]
        if move.route == BY_RIVALS_CARD:
            vectors(cells)[8 * child + edge.rival_shown] += rows[edge.rival_shown]
        elif move.route == MOVER_REDRAWS:
            matrices(cells)[child] += in_lanes(rows[edge.mover_loses] * edge.chance)
        elif move.route == RIVAL_REDRAWS:
            matrices(cells)[child] += rows[edge.rival_loses] * edge.chance
        else:
            traded = rows[edge.rival_loses][edge.mover_loses]
            vectors(cells)[8 * child + edge.rival_shown] += traded

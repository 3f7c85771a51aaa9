"""How value flows up a graph: each formula mirrors one of `reach`.

The worth of a pair of hands is the mover's expected return, from -1 to 1, times the number of ways
to deal them. So reach times worth is expected return. Rows are the rival's card and lanes the
mover's. A node's cell keeps its parents' point of view: worth to the player who has just moved.
"""

from loveletter.exact.game.cards import (
    LANE_EQUAL,
    LANE_HIGHER,
    LANE_LOWER,
    NO_CARD,
    Record,
    in_lane,
)
from loveletter.exact.game.leads import tie_result
from loveletter.exact.game.positions import Positions, deals
from loveletter.exact.graph.nodes import Graph
from loveletter.exact.graph.reach import across
from loveletter.kernels.decorators import inline
from loveletter.kernels.simd import (
    Floats,
    Matrix,
    Vec,
    Vecs,
    entries,
    greater,
    in_lanes,
    in_rows,
    matrices,
    only,
    sum_lanes,
    transposed,
    vectors,
    vsum,
)


@inline
def at_once(positions: Positions, move: Record, lead: int) -> Matrix:
    """A move's worth where it ends the round, and zero elsewhere."""
    ways = deals(positions, move.deck)
    worth = entries(ways, move.wins) - entries(ways, move.losses)
    for j in range(move.edges if move.final else 0):
        edge = positions.edges[move.first_edge + j]
        showdown = _showdown(positions, positions.at[edge.target], tie_result(lead, edge.gain))
        worth += entries(across(edge, showdown), edge.taken_by)
    return worth


@inline
def _showdown(positions: Positions, at: Record, tie: int) -> Matrix:
    ways = entries(deals(positions, at.deck), at.hands)
    return entries(ways, LANE_HIGHER) - entries(ways, LANE_LOWER) + entries(ways, LANE_EQUAL) * tie


@inline
def carry_back(worth: Vec, loses: int, holds: int) -> Vec:
    """One player's worth before an edge, from their worth after it."""
    if loses == NO_CARD:
        return only(worth, holds)
    return only(vsum(only(worth, holds)), 1 << loses)


@inline
def _pull(edge: Record, cells: Floats, child: int) -> Matrix:
    if edge.rival_shown == NO_CARD:
        return entries(across(edge, matrices(cells)[child]), edge.taken_by)
    after = vectors(cells)[8 * child + edge.rival_shown]  # the same, reading one row and not eight
    before = carry_back(after, edge.mover_loses, edge.mover_holds) * edge.chance
    return entries(in_rows(before), edge.taken_by)


@inline
def of_move(graph: Graph, move: Record, lead: int, first_child: int, cells: Floats) -> Matrix:
    """Lanes are the card kept. The move's children start at `graph.children[first_child]`."""
    worth = at_once(graph.positions, move, lead)
    for j in range(0 if move.final else move.edges):
        edge = graph.positions.edges[move.first_edge + j]
        worth += _pull(edge, cells, graph.children[first_child + j])
    return worth


@inline
def before_draw(worth: Matrix, move: Record) -> Matrix:
    """Worth by the card held before drawing, from the worth of playing `move.card`."""
    held_it = entries(in_lanes(sum_lanes(worth)), in_lane(move.card))
    chance: float = move.chance
    return (entries(worth, ~in_lane(move.card)) + held_it) * chance


@inline
def to_parent(worth: Matrix, at: Record) -> Matrix:
    return entries(transposed(worth) * -1, at.hands)


@inline
def of_node(graph: Graph, node: Record, policy: Vecs, row: int, cells: Floats) -> Matrix:
    """A node's cell, from its children's."""
    at, child = graph.positions.at[node.position], node.first_child
    of_card = total = in_rows(0)
    for i in range(at.moves):
        move = graph.positions.moves[at.first_move + i]
        if greater(policy[row + i], 0):
            of_card += of_move(graph, move, node.lead, child, cells) * policy[row + i]
        if move.closes:
            total, of_card = total + before_draw(of_card, move), in_rows(0)
        child += move.edges
    return to_parent(total, at)

"""How value flows up a graph: each formula mirrors one of `reach`.

The worth of a pair of hands is the mover's expected return, in tokens, times the number of ways to
deal them. So reach times worth is expected return. Rows are the rival's card and lanes the mover's.
A node's cell keeps its parents' point of view: worth to the player who has just moved.
"""

from loveletter.exact.game.cards import (
    LANE_EQUAL,
    LANE_HIGHER,
    LANE_LOWER,
    NO_CARD,
    Record,
    in_any_row,
    in_row,
)
from loveletter.exact.game.leads import tie_result
from loveletter.exact.game.moves import (
    BY_RIVALS_CARD,
    MAX_MOVES,
    MOVER_REDRAWS,
    RIVAL_REDRAWS,
    WHOLE,
)
from loveletter.exact.game.positions import Positions, deals
from loveletter.exact.graph.nodes import Graph
from loveletter.exact.graph.reach import across
from loveletter.kernels.simd import (
    Floats,
    Matrix,
    Vec,
    Vecs,
    entries,
    greater,
    in_rows,
    matrices,
    only,
    scratch,
    sum_lanes,
    sum_rows,
    transposed,
    vectors,
    vsum,
)
from loveletter.kernels.unsigned import inline

MOVES_ROWS = 8 * MAX_MOVES
"""Room for a matrix for each move."""


@inline
def at_once(positions: Positions, move: Record, lead: int) -> Matrix:
    """A move's worth where it ends the round, and zero elsewhere."""
    ways = deals(positions, move.deck)
    worth = entries(ways, move.wins) - entries(ways, move.losses)
    if move.is_paid:
        worth += second_tokens(positions, move)
    if move.ties:
        worth += entries(ways, LANE_EQUAL & in_any_row(move.ties)) * tie_result(lead, move.gain)
    for j in range(move.edges if move.final and move.route >= RIVAL_REDRAWS else 0):
        edge = positions.edges[move.first_edge + j]
        showdown = _showdown(positions, positions.at[edge.target], tie_result(lead, edge.gain))
        worth += entries(across(edge, showdown), edge.taken_by)
    return worth


@inline
def second_tokens(positions: Positions, move: Record) -> Matrix:
    """The deals in which a guess hits."""
    return entries(deals(positions, move.deck), move.wins & in_row(move.guess))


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
def of_move(graph: Graph, move: Record, lead: int, first_child: int, cells: Floats) -> Matrix:
    """Lanes are the card kept. The move's children start at `graph.children[first_child]`."""
    if move.final:
        return at_once(graph.positions, move, lead)
    worth = pull(graph, move, first_child, cells)
    if move.wins:
        worth += entries(deals(graph.positions, move.deck), move.wins) * (1 + move.is_paid)
    if move.losses:
        worth -= entries(deals(graph.positions, move.deck), move.losses)
    return worth


@inline
def pull(graph: Graph, move: Record, first_child: int, cells: Floats) -> Matrix:
    """The mirror of `push`. A cell is zero outside its position's `hands`."""
    if move.route == WHOLE:
        return matrices(cells)[graph.children[first_child]]
    rows = scratch(8)
    matrices(rows)[0] = in_rows(0)
    for j in range(move.edges):
        edge, child = graph.positions.edges[move.first_edge + j], graph.children[first_child + j]
        if move.route == BY_RIVALS_CARD:
            rows[edge.rival_shown] = vectors(cells)[8 * child + edge.rival_shown]
        elif move.route == MOVER_REDRAWS:
            rows[edge.mover_loses] = sum_lanes(matrices(cells)[child]) * edge.chance
        elif move.route == RIVAL_REDRAWS:
            rows[edge.rival_loses] = sum_rows(matrices(cells)[child]) * edge.chance
        else:
            traded = cells[child, edge.rival_shown, edge.rival_loses]
            rows[edge.rival_loses] += only(traded, 1 << edge.mover_loses)
    return transposed(matrices(rows)[0]) if move.route == MOVER_REDRAWS else matrices(rows)[0]


@inline
def of_moves(positions: Positions, at: Record, worths: Vecs, policy: Vecs, row: int) -> Matrix:
    """A node's cell, from a matrix in `worths` for each move that is played."""
    held_it = scratch(8)
    matrices(held_it)[0] = drew_it = of_card = in_rows(0)
    played = False
    for i in range(at.moves):
        move = positions.moves[at.first_move + i]
        if greater(policy[row + i], 0):
            of_card += matrices(worths)[i] * policy[row + i]
            played = True
        if move.closes and played:
            drew_it += of_card * only(move.chance, ~(1 << move.card))
            held_it[move.card] = sum_lanes(of_card) * move.chance
            of_card, played = in_rows(0), False
    return entries((transposed(drew_it) + matrices(held_it)[0]) * -1, at.hands)

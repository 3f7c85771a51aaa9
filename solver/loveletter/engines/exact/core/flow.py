"""How probability flows down a graph, and value up it."""

from loveletter.engines.exact.core.graph import Graph, normalise
from loveletter.engines.exact.core.leads import MAX_LEAD, tie_result
from loveletter.engines.exact.core.moves import (
    BY_RIVALS_CARD,
    MAX_MOVES,
    MOVER_REDRAWS,
    RIVAL_REDRAWS,
    WHOLE,
)
from loveletter.engines.exact.core.packing import (
    ANY_CARD,
    LANE_EQUAL,
    LANE_HIGHER,
    LANE_LOWER,
    NO_CARD,
    Record,
    in_any_row,
    in_row,
    pairs,
)
from loveletter.engines.exact.core.positions import Positions, deals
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
    scratch,
    splat,
    sum_lanes,
    sum_rows,
    transposed,
    vectors,
    vsum,
)
from loveletter.kernels.unsigned import hot_kernel, inline

# --- How probability flows down a graph.
# The reach of a pair of hands leaves out the number of ways to deal them, so their probability is
# reach times deals. Rows are the rival's card and lanes the mover's. A node's cell keeps its
# parents' point of view, so there the rows are its own mover's card.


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


# --- How value flows up a graph: each formula mirrors one of `reach`.
# The worth of a pair of hands is the mover's expected return, in tokens, times the number of ways
# to deal them. So reach times worth is expected return. Rows are the rival's card and lanes the
# mover's. A node's cell keeps its parents' point of view: worth to the player who has just moved.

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


# --- No table passes up a certain win, or takes a certain loss when another move might not lose.
# A result is certain if the move ends the round that way whatever the hidden cards are. While two
# tokens are at stake, only a win of both counts: one may be worth passing up, or giving away.


@inline
def _certain(positions: Positions, at: Record, move: Record, lead: int) -> tuple[int, int]:
    """The kept cards with which a move is sure to win, and those with which it is sure to lose."""
    worth = sum_rows(at_once(positions, move, lead))
    ways = sum_rows(entries(deals(positions, move.deck), pairs(move.theirs, move.kept)))
    # Anything short of certain misses by half a deal at least.
    wins = greater(worth, ways + only(ways, move.raised) - 0.1)
    losses = ANY_CARD if move.is_spare else greater(splat(0.1) - ways, worth) & ~move.raised
    return wins & move.kept, losses & move.kept


@inline
def _prefer(positions: Positions, at: Record, better: Vecs, policy: Vecs, row: int) -> None:
    """Restricts each hand to its `better` moves, if it has any."""
    played = scratch(MAX_MOVES)
    for i in range(at.moves):
        played[i] = policy[row + i] * better[i]
    normalise(positions, at, better, policy, row)
    normalise(positions, at, played, policy, row)


@inline
def take_certainties(positions: Positions, at: Record, lead: int, policy: Vecs, row: int) -> None:
    winning, safe = scratch(MAX_MOVES), scratch(MAX_MOVES)
    for i in range(at.moves):
        move = positions.moves[at.first_move + i]
        wins, losses = _certain(positions, at, move, lead)
        winning[i], safe[i] = only(1, wins), only(1, move.kept & ~losses)
    _prefer(positions, at, safe, policy, row)
    _prefer(positions, at, winning, policy, row)


@hot_kernel
def take_all_certainties(graph: Graph, policy: Floats) -> None:
    """As far as each node knows. One that forgot the lead is mended when it is played."""
    for node in graph.nodes:
        at = graph.positions.at[node.position]
        take_certainties(graph.positions, at, node.lead, vectors(policy), node.first_row)


@inline
def hangs_on_the_lead(positions: Positions, at: Record) -> bool:
    """Whether the lead can make a result certain."""
    for i in range(at.moves):
        move = positions.moves[at.first_move + i]
        if _certain(positions, at, move, MAX_LEAD) != _certain(positions, at, move, -MAX_LEAD):
            return True
    return False

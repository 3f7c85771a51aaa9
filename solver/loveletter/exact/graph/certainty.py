"""No table passes up a certain win, or takes a certain loss when another move might not lose.

A result is certain if the move ends the round that way whatever the hidden cards are. While two
tokens are at stake, only a win of both counts: one may be worth passing up, or giving away.
"""

from loveletter.exact.game.cards import ANY_CARD, Record, pairs
from loveletter.exact.game.leads import MAX_LEAD
from loveletter.exact.game.moves import MAX_MOVES
from loveletter.exact.game.positions import Positions, deals
from loveletter.exact.graph.mixing import normalise
from loveletter.exact.graph.nodes import Graph
from loveletter.exact.graph.worth import at_once
from loveletter.kernels.simd import (
    Floats,
    Vecs,
    entries,
    greater,
    only,
    scratch,
    splat,
    sum_rows,
    vectors,
)
from loveletter.kernels.unsigned import hot_kernel, inline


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

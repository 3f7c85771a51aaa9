"""What can be expected of a round, and the worth of a move by each of those measures.

A measure other than `TOKENS` is a chance. It flows up the graph as a return does, counted for seat
0 and against seat 1.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from loveletter.exact.game.cards import LANE_EQUAL, Record, in_any_row
from loveletter.exact.game.moves import RIVAL_REDRAWS
from loveletter.exact.game.positions import Positions, deals
from loveletter.exact.graph import worth
from loveletter.exact.graph.nodes import Graph
from loveletter.exact.graph.reach import across
from loveletter.kernels.decorators import helper, inline
from loveletter.kernels.simd import Floats, Matrix, entries, greater, in_rows, matrices, vectors

MEASURES = 4
TOKENS, DEAD_TIE, STARTERS_SECOND, OTHERS_SECOND = range(MEASURES)


class Outlook(NamedTuple):
    """For one player. What was not measured is zero."""

    tokens: float
    """Those that they can expect, less the rival's."""
    dead_tie: float = 0.0
    """The chance of a showdown that nothing settles."""
    second_token: float = 0.0
    """The chance of winning with a second token."""
    rivals_second_token: float = 0.0

    @property
    def won(self) -> float:
        """The chance of winning alone. A dead tie that was not measured counts as half."""
        margin = self.tokens - self.second_token + self.rivals_second_token
        return min(1.0, max(0.0, (1 - self.dead_tie + margin) / 2))

    @property
    def rivals(self) -> "Outlook":
        return Outlook(-self.tokens, self.dead_tie, self.rivals_second_token, self.second_token)

    @staticmethod
    def mean(outlooks: Sequence["Outlook"], weights: Sequence[float]) -> "Outlook":
        return Outlook(*np.average(outlooks, 0, weights).tolist())

    @staticmethod
    def of(seat: int, by_measure: list[float]) -> "Outlook":
        """From what each measure is worth to `seat`."""
        tokens, dead_tie, starters, others = by_measure
        seconds = (abs(others), abs(starters)) if seat else (abs(starters), abs(others))
        return Outlook(tokens, abs(dead_tie), *seconds)


@helper
def fill_worths(
    graph: Graph, node: Record, measure: int, played: Floats, cells: Floats, out: Floats
) -> None:
    """A matrix in `out` for each move that has anything in its row of `played`."""
    positions, child = graph.positions, node.first_child
    at = positions.at[node.position]
    for i in range(at.moves):
        move = positions.moves[at.first_move + i]
        if greater(vectors(played)[i], 0):
            if measure == TOKENS:
                matrices(out)[i] = worth.of_move(graph, move, node.lead, child, cells)
            else:
                matrices(out)[i] = _now(positions, at, move, node.lead, measure) * (1 - 2 * at.seat)
                if not move.final:
                    matrices(out)[i] += worth.pull(graph, move, child, cells)
        child += move.edges


@helper
def fill_cell(
    graph: Graph, index: int, measure: int, policy: Floats, cells: Floats, room: Floats
) -> None:
    """From its children's cells. `room` has a matrix for each move."""
    node = graph.nodes[index]
    fill_worths(graph, node, measure, policy, cells, room)
    at = graph.positions.at[node.position]
    matrices(cells)[index] = worth.of_moves(graph.positions, at, vectors(room), vectors(policy), 0)


@inline
def _now(positions: Positions, at: Record, move: Record, lead: int, measure: int) -> Matrix:
    """The deals in which the move itself ends the round in the way that is measured."""
    if measure != DEAD_TIE:
        is_counted = move.is_paid and at.seat == measure - STARTERS_SECOND
        return worth.second_tokens(positions, move) if is_counted else in_rows(0)
    ties = move.ties if lead + move.gain == 0 else 0
    dead = entries(deals(positions, move.deck), LANE_EQUAL & in_any_row(ties))
    for j in range(move.edges if move.final and move.route >= RIVAL_REDRAWS else 0):
        edge = positions.edges[move.first_edge + j]
        if lead + edge.gain == 0:
            end = positions.at[edge.target]
            level = entries(deals(positions, end.deck), end.hands & LANE_EQUAL)
            dead += entries(across(edge, level), edge.taken_by)
    return dead

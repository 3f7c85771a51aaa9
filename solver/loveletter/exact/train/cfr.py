"""Counterfactual regret minimisation on a span of a graph's nodes: the way down, and the way up."""

from typing import NamedTuple

import numpy as np

from loveletter.exact.game.cards import NO_CARD, SHOWDOWN, Array, Record, has
from loveletter.exact.game.moves import MAX_MOVES
from loveletter.exact.game.positions import Positions, deals
from loveletter.exact.graph import reach, worth
from loveletter.exact.graph.mixing import by_hand, normalise
from loveletter.exact.graph.nodes import Graph
from loveletter.exact.graph.worth import MOVES_ROWS
from loveletter.kernels.simd import (
    Floats,
    Matrix,
    Vecs,
    greater,
    if_positive,
    in_rows,
    matrices,
    only,
    prefetch,
    scratch,
    splat,
    sum_rows,
    vectors,
    vmax,
)
from loveletter.kernels.unsigned import inline

_AHEAD = 2

PART = np.dtype(
    [
        # On the way down:
        ("guided", "?"),  # the seat's moves count by the guide, and not by its policy
        ("slip", "f4"),  # added to each move's probability, so that what follows is trained too
        ("weight", "f4"),  # with which its play is added to its average
        # On the way up:
        ("learns", "?"),  # what each move would have gained is added to its regret
        ("keep_gain", "f4"),  # the share that is then kept of a regret above zero
        ("keep_loss", "f4"),
    ],
    align=True,
)
"""What one seat does in one sweep of the graph."""


class Training(NamedTuple):
    """Nodes that have the same row share their regrets, policy and average."""

    rows: Array  # each node's first row in `regret`, `policy` and `average`
    regret: Floats
    policy: Floats
    average: Floats
    guide_rows: Array  # each node's first row in `guide`
    guide: Floats
    cells: Floats  # reach on the way down, and worth on the way up
    shared: Array  # the (position, first row) of the rows that nodes share, in order
    sharing_seat: int
    gains: Floats  # of the shared rows, summed over their nodes


@inline
def descend(graph: Graph, training: Training, parts: Array, first: int, end: int) -> None:
    """Passes these nodes' reach on to their children."""
    positions, cells = graph.positions, training.cells
    average, arrived = vectors(training.average), scratch(16)
    for index in range(first, end):
        node = graph.nodes[index]
        at = positions.at[node.position]
        part = parts[at.seat]
        if at.total == SHOWDOWN + 1 and part.weight == 0:
            continue
        if index + _AHEAD < end:
            _look_ahead(graph, training, index + _AHEAD, parts, True)
        policy = vectors(training.guide if part.guided else training.policy)
        row = training.guide_rows[index] if part.guided else training.rows[index]
        reach.arrive(matrices(cells)[index], at, arrived)
        flow, held, child = in_rows(0), splat(0), node.first_child
        for i in range(at.moves):
            move = positions.moves[at.first_move + i]
            if move.opens:
                flow = reach.after_draw(arrived, move)
            if part.weight > 0:
                if move.opens:
                    held = sum_rows(flow * deals(positions, move.deck)) * part.weight
                average[row + i] += policy[row + i] * held
            share = policy[row + i] + only(part.slip, move.kept)
            if not move.final and greater(share, 0):
                reach.push(graph, move, flow * share, child, cells)
            child += move.edges


@inline
def ascend(graph: Graph, training: Training, parts: Array, first: int, end: int) -> None:
    """Turns these nodes' reach into worth. A node learns at once, and is worth what it now plays.

    Shared rows only add up their gains, and are left for the caller to `learn`.
    """
    positions, cells, policy = graph.positions, training.cells, vectors(training.policy)
    worths, gains = scratch(MOVES_ROWS), scratch(MAX_MOVES)
    last, settled = graph.nodes[end - 1], 0  # the final moves whose worth is still in `worths`
    for index in range(end - 1, first - 1, -1):
        if index - _AHEAD >= first:
            _look_ahead(graph, training, index - _AHEAD, parts, False)
        node, row = graph.nodes[index], training.rows[index]
        at, child = positions.at[node.position], node.first_child
        part = parts[at.seat]
        if node.position != last.position or node.lead != last.lead:
            last, settled = node, 0
        for i in range(at.moves):
            move = positions.moves[at.first_move + i]
            if not has(settled, i) and (part.learns or greater(policy[row + i], 0)):
                matrices(worths)[i] = worth.of_move(graph, move, node.lead, child, cells)
                settled |= move.final << i
            child += move.edges
        if part.learns:
            _weigh_moves(positions, at, matrices(cells)[index], worths, policy, row, gains)
            if at.seat == training.sharing_seat:
                for i in range(at.moves):
                    vectors(training.gains)[row + i] += gains[i]
            else:
                learn(positions, at, training, row, gains, 0, part)
        matrices(cells)[index] = worth.of_moves(positions, at, worths, policy, row)


@inline
def _weigh_moves(
    positions: Positions, at: Record, cell: Matrix, worths: Vecs, policy: Vecs, row: int, out: Vecs
) -> None:
    """Finds what each move would have gained over the policy."""
    arrived, expected = scratch(16), scratch(8)
    reach.arrive(cell, at, arrived)
    matrices(expected)[0] = flow = in_rows(0)
    for i in range(at.moves):
        move = positions.moves[at.first_move + i]
        if move.opens:
            flow = reach.after_draw(arrived, move)
        out[i] = sum_rows(flow * matrices(worths)[i])
        expected[move.card] += policy[row + i] * out[i]
    matrices(expected)[0] = by_hand(matrices(expected)[0])
    for i in range(at.moves):
        move = positions.moves[at.first_move + i]
        out[i] = only(out[i] - expected[move.card], move.kept)


@inline
def learn(
    positions: Positions,
    at: Record,
    training: Training,
    row: int,
    gains: Vecs,
    first_gain: int,
    part: Record,
) -> None:
    """Adds a node's gains to its regrets, and plays in proportion to those above zero."""
    regret, weights = vectors(training.regret), scratch(MAX_MOVES)
    for i in range(at.moves):
        total = regret[row + i] + gains[first_gain + i]
        regret[row + i] = total = total * if_positive(total, part.keep_gain, part.keep_loss)
        weights[i] = vmax(total, 0)
    normalise(positions, at, weights, vectors(training.policy), row)


@inline
def _look_ahead(graph: Graph, training: Training, index: int, parts: Array, down: bool) -> None:
    """Starts to load what a node will need. Waiting for memory is otherwise most of the time."""
    positions, node, cells = graph.positions, graph.nodes[index], training.cells
    at, row = positions.at[node.position], training.rows[index]
    part = parts[at.seat]
    prefetch(matrices(cells), index, 4)
    if down and part.guided:
        prefetch(vectors(training.guide), training.guide_rows[index], 4)
    else:
        prefetch(vectors(training.policy), row, 4)
    if part.weight > 0 if down else part.learns:
        prefetch(vectors(training.average if down else training.regret), row, 4)
    if node.position != graph.nodes[index - 1 if down else index + 1].position:
        prefetch(positions.moves, at.first_move, 4)
        prefetch(positions.edges, at.first_edge, 6)
    for j in range(at.edges if at.total > SHOWDOWN + 1 else 0):
        child = graph.children[node.first_child + j]
        shown = positions.edges[at.first_edge + j].rival_shown
        if shown == NO_CARD:
            prefetch(matrices(cells), child, 4)
        else:
            prefetch(vectors(cells), 8 * child + shown, 1)

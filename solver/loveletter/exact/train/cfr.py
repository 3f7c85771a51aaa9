"""Discounted counterfactual regret minimisation on a graph: a pass down, and a pass up."""

from typing import NamedTuple

from loveletter.exact.game.cards import SHOWDOWN, Array, Record, in_row
from loveletter.exact.game.moves import MAX_MOVES
from loveletter.exact.game.positions import Positions, deals
from loveletter.exact.graph import reach, worth
from loveletter.exact.graph.mixing import by_hand, normalise
from loveletter.exact.graph.nodes import Graph
from loveletter.kernels.decorators import hot_kernel, inline
from loveletter.kernels.simd import (
    Floats,
    Matrix,
    entries,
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

NO_SEAT = -1
_AHEAD = 2


class Training(NamedTuple):
    """Nodes that have the same row share their regrets, policy and average."""

    rows: Array  # each node's first row in `regret`, `policy` and `average`
    regret: Floats
    policy: Floats
    average: Floats
    guide_rows: Array  # each node's first row in `guide`
    guide: Floats
    cells: Floats  # reach after `descend`, and worth after `ascend`


@hot_kernel
def descend(
    graph: Graph, training: Training, learner: int, smoothing: float, tremble: float, weight: float
) -> None:
    """Computes reach, and adds `weight` times the other seat's play to its average.

    The learner's own moves count by the guide, so that the histories that share a node weigh as
    much as they are really played. `smoothing` and `tremble` are added to the probability of each
    move of the learner and of the other seat, so that what follows a mistake is trained too.
    """
    positions, cells = graph.positions, training.cells
    average = vectors(training.average)
    matrices(cells)[0] = reach.at_root(positions.at[graph.nodes[0].position])
    for index in range(1, len(graph.nodes)):
        matrices(cells)[index] = in_rows(0)
    for index, node in enumerate(graph.nodes):
        at = positions.at[node.position]
        _look_ahead(graph, training, index + _AHEAD, learner, True)
        if at.seat == learner:
            policy, row, slip = vectors(training.guide), training.guide_rows[index], smoothing
        else:
            policy, row, slip = vectors(training.policy), training.rows[index], tremble
        averaging = at.seat != learner and weight > 0
        if at.total == SHOWDOWN + 1 and not averaging:
            continue
        arrived = entries(matrices(cells)[index], at.hands)
        flow, held, child = in_rows(0), splat(0), node.first_child
        for i in range(at.moves):
            move = positions.moves[at.first_move + i]
            if move.opens:
                flow = reach.after_draw(arrived, move)
                held = sum_rows(flow * deals(positions, move.deck)) * weight
            if averaging:
                average[row + i] += policy[row + i] * held
            if not move.final:
                played = flow * (policy[row + i] + only(slip, move.kept))
                for j in range(move.edges):
                    edge = positions.edges[move.first_edge + j]
                    reach.push(edge, played, cells, graph.children[child + j])
            child += move.edges


@hot_kernel
def ascend(graph: Graph, training: Training, learner: int) -> None:
    """Computes worth, and adds to the learner's regrets."""
    for index in range(len(graph.nodes) - 1, -1, -1):
        node, row = graph.nodes[index], training.rows[index]
        _look_ahead(graph, training, index - _AHEAD, learner, False)
        if graph.positions.at[node.position].seat == learner:
            found = _learn(graph, training, node, row, matrices(training.cells)[index])
        else:
            found = worth.of_node(graph, node, vectors(training.policy), row, training.cells)
        matrices(training.cells)[index] = found


@inline
def _look_ahead(graph: Graph, training: Training, index: int, learner: int, down: bool) -> None:
    """Starts to load what a node will need. Waiting for memory is otherwise most of the time."""
    if not _AHEAD <= index < len(graph.nodes) - _AHEAD:
        return
    positions, node, cells = graph.positions, graph.nodes[index], matrices(training.cells)
    at, row = positions.at[node.position], training.rows[index]
    prefetch(cells, index, 4)
    prefetch(positions.moves, at.first_move, 4)
    prefetch(positions.edges, at.first_edge, 6)
    if down and at.seat == learner:
        prefetch(vectors(training.guide), training.guide_rows[index], 4)
    else:
        prefetch(vectors(training.policy), row, 4)
    if down != (at.seat == learner):
        prefetch(vectors(training.average if down else training.regret), row, 4)
    for edge in range(at.edges):
        prefetch(cells, graph.children[node.first_child + edge], 4)


@inline
def _learn(graph: Graph, training: Training, node: Record, row: int, arrived: Matrix) -> Matrix:
    """Like `worth.of_node`, and adds what each move would have gained to its regret."""
    positions, at = graph.positions, graph.positions.at[node.position]
    policy, regret, gains = vectors(training.policy), vectors(training.regret), scratch(MAX_MOVES)
    arrived, child = entries(arrived, at.hands), node.first_child
    flow = of_card = total = expected = in_rows(0)
    for i in range(at.moves):
        move = positions.moves[at.first_move + i]
        if move.opens:
            flow, of_card = reach.after_draw(arrived, move), in_rows(0)
        of_move = worth.of_move(graph, move, node.lead, child, training.cells)
        of_card += of_move * policy[row + i]
        gains[i] = sum_rows(flow * of_move)
        expected += entries(in_rows(policy[row + i] * gains[i]), in_row(move.card))
        if move.closes:
            total += worth.before_draw(of_card, move)
        child += move.edges
    expected = by_hand(expected)
    for i in range(at.moves):
        move = positions.moves[at.first_move + i]
        regret[row + i] += only(gains[i] - expected[move.card], move.kept)
    return worth.to_parent(total, at)


@hot_kernel
def match(
    positions: Positions,
    owners: Array,
    regrets: Floats,
    policy: Floats,
    keep_gain: float,
    keep_loss: float,
) -> None:
    """Discounts the regrets of each (position, first row) in `owners`, and plays in proportion."""
    regret, weights = vectors(regrets), scratch(MAX_MOVES)
    for index in range(len(owners)):
        at, row = positions.at[owners[index, 0]], owners[index, 1]
        for i in range(at.moves):
            regret[row + i] *= if_positive(regret[row + i], keep_gain, keep_loss)
            weights[i] = vmax(regret[row + i], 0)
        normalise(positions, at, weights, vectors(policy), row)

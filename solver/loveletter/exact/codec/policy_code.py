"""The bits of a merged strategy's policy.

For each hand that has a choice: which options it plays, and if several, the power of two to which
their weights add up, and the weights. The best guide is the same hand in the nodes before.
"""

from typing import NamedTuple

import numpy as np

from loveletter.exact.codec.coder import (
    ODDS,
    Coder,
    code_bit,
    code_number,
    has_overrun,
    remembering,
)
from loveletter.exact.game.cards import Array, Record, signed
from loveletter.exact.game.moves import MAX_MOVES
from loveletter.exact.graph.mixing import MAX_HANDS, list_options
from loveletter.exact.graph.nodes import Graph
from loveletter.exact.graph.strategy import (
    MAX_FINENESS,
    Strategy,
    read_weights,
    room_for,
    write_weights,
)
from loveletter.kernels.decorators import hot_kernel, inline


class _Model(NamedTuple):
    options: Array
    weights: Array  # of the current hand
    habits: Array  # by hand and option, whether the position's last nodes played it
    shares: Array  # and a running mean of its share
    played_first: Array  # ODDS, like the rest
    played: Array
    finer: Array
    weight: Array


def write_policy(coder: Coder, strategy: Strategy) -> None:
    _code_policy(coder, strategy, _model())


def read_policy(coder: Coder, graph: Graph) -> Strategy:
    """Any bits at all give every hand a policy."""
    graph, choices, first_choice = strategy = room_for(graph)
    _code_policy(coder, strategy, _model())
    return Strategy(graph, choices[: first_choice[-1]].copy(), first_choice)


def _model() -> _Model:
    finenesses = MAX_FINENESS + 1
    return _Model(
        np.zeros((MAX_HANDS, 1 + MAX_MOVES), np.int64),
        np.zeros(MAX_MOVES, np.int64),
        np.zeros((MAX_HANDS, MAX_MOVES), np.int64),
        np.zeros((MAX_HANDS, MAX_MOVES), np.int64),
        played_first=np.zeros((8, 8, 9, 3, 4, 4), ODDS),
        played=np.zeros((16, 3, 3, 4, 4, 3), ODDS),
        finer=np.zeros((finenesses, finenesses, 3, finenesses), ODDS),
        weight=np.zeros((2, 9, 9, 16), ODDS),
    )


@hot_kernel
def _code_policy(coder: Coder, strategy: Strategy, model: _Model) -> None:
    graph, hands, listed, end = strategy.graph, 0, -1, 0
    for index, node in enumerate(graph.nodes):
        if node.position != listed:
            listed = node.position
            hands = list_options(graph.positions, listed, model.options)
            for hand in range(hands):
                for option in range(model.options[hand, 0]):
                    model.habits[hand, option], model.shares[hand, option] = 1, 0
        finest = fineness = 0
        for hand in range(hands):
            count = model.options[hand, 0]
            if count == 1:
                continue
            if coder.writing:
                read_weights(strategy.choices, end, model.weights, count)
            played = _code_played(coder, graph, node, model, hand, min(finest, 3))
            if played > 1:
                fineness = _code_fineness(coder, model, count, played, finest, fineness)
                finest = max(finest, fineness)
            _code_weights(coder, model, hand, played, fineness if played > 1 else 0)
            end = write_weights(model.weights, count, strategy.choices, end)
        strategy.first_choice[index + 1] = end
        if has_overrun(coder):
            return


@inline
def _code_played(
    coder: Coder, graph: Graph, node: Record, model: _Model, hand: int, finest: int
) -> int:
    """Leaves a weight above zero on each option played, and gives their number."""
    at, count, habits = graph.positions.at[node.position], model.options[hand, 0], model.habits
    played = expected = 0  # `expected` counts the later options that the node before played
    for option in range(count):
        expected += habits[hand, option] & 1
    for option in range(count):
        habit, left = habits[hand, option], min(count - 1 - option, 3)
        expected -= habit & 1
        move = graph.positions.moves[at.first_move + model.options[hand, 1 + option] // 8]
        if habit == 1:
            kept = model.options[hand, 1 + option] & 7
            odds = model.played_first[move.card, kept, move.guess + 1, min(played, 2), left, finest]
        else:
            future = _future(graph, node, move)
            odds = model.played[habit, min(played, 2), min(expected, 2), left, finest, future]
        plays = left + played == 0 or code_bit(coder, odds, model.weights[option] > 0)
        model.weights[option] = max(model.weights[option], 1) * plays
        habits[hand, option], played = remembering(habit, plays), played + plays
    return played


@inline
def _future(graph: Graph, node: Record, move: Record) -> int:
    """A move that is played tends to lead to a node other than its position's usual one."""
    if move.final or move.edges == 0:
        return 2
    edge = move.first_edge - graph.positions.at[node.position].first_edge
    child = signed(graph.children[node.first_child + edge])
    return int(graph.nodes[child].position == graph.nodes[child - 1].position)


@inline
def _code_fineness(
    coder: Coder, model: _Model, count: int, played: int, finest: int, last: int
) -> int:
    total, fineness = 0, 1
    for option in range(count):
        total += model.weights[option]
    while 1 << fineness < played:
        fineness += 1
    odds = model.finer[finest, last, min(played - 2, 2)]
    while fineness < MAX_FINENESS and code_bit(coder, odds[fineness], total > 1 << fineness):
        fineness += 1
    return fineness


@inline
def _code_weights(coder: Coder, model: _Model, hand: int, played: int, fineness: int) -> None:
    """The last weight is what the others leave."""
    count, weights, shares = model.options[hand, 0], model.weights, model.shares
    left, shares_left = 1 << fineness, 0
    for option in range(count):
        shares_left += shares[hand, option] * (weights[option] > 0)
    for option in range(count):
        if weights[option]:
            played -= 1
            if played:
                usual = 1 + 8 * shares[hand, option] // (shares_left + 1) if shares_left else 0
                odds = model.weight[min(played - 1, 1), usual, min(left - played - 1, 8)]
                weights[option] = code_number(coder, odds, weights[option], 1, left - played)
            else:
                weights[option] = left
            left, shares_left = left - weights[option], shares_left - shares[hand, option]
        share = weights[option] << MAX_FINENESS - fineness
        shares[hand, option] = (shares[hand, option] >> 1) + share

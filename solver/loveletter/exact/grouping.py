"""The order in which a file keeps a strategy's choices, which xz shrinks by a fifth more.

First comes each hand's own byte and then each mix's weights, both grouped by the hand's number of
options, its lower card and its higher card, and within a group in the order of the nodes.
"""

import numpy as np

from loveletter._compiled import kernel
from loveletter.exact.cards import Array
from loveletter.exact.graph import Graph
from loveletter.exact.mixing import cards_of, list_options, room_for_options
from loveletter.exact.moves import MAX_MOVES
from loveletter.exact.strategy import weight_width

_HANDS = 64
_GROUPS = _HANDS * (MAX_MOVES + 1)


def grouped(graph: Graph, choices: Array) -> Array:
    in_order: Array = choices[np.argsort(_labels(_groups(graph), choices), kind="stable")]
    return in_order


def ungrouped(graph: Graph, stored: Array) -> Array | None:
    """`None` if the bytes are too few or too many."""
    choices = np.zeros_like(stored)
    return choices if _ungroup(_groups(graph), stored, choices) else None


@kernel
def _groups(graph: Graph) -> Array:
    """The group of each hand that has a choice, node by node."""
    groups, options = np.empty(4 * graph.rows, np.int16), room_for_options()
    start = end = 0
    for index, node in enumerate(graph.nodes):
        if index and node.position == graph.nodes[index - 1].position:
            for i in range(start, end):
                groups[i + end - start] = groups[i]
            start, end = end, 2 * end - start
            continue
        start = end
        for hand in range(list_options(graph.positions, node.position, options)):
            if options[hand, 0] > 1:
                low, high = cards_of(graph.positions, node.position, options[hand, 1])
                groups[end] = _HANDS * options[hand, 0] + 8 * low + high
                end += 1
    return groups[:end]


@kernel
def _labels(groups: Array, choices: Array) -> Array:
    labels, start = np.zeros(len(choices), np.int16), 0
    for group in groups:
        end = start + 1 + group // _HANDS * weight_width(choices[start])
        labels[start], labels[start + 1 : end] = group, _GROUPS + group
        start = end
    return labels


@kernel
def _ungroup(groups: Array, stored: Array, choices: Array) -> bool:
    if len(groups) > len(stored):
        return False
    sizes = np.zeros(_GROUPS, np.int64)
    for group in groups:
        sizes[group] += 1
    next_choice, next_weight = np.zeros_like(sizes), np.zeros_like(sizes)
    start, end = 0, len(groups)
    for group in range(_GROUPS):
        count = sizes[group]
        next_choice[group], next_weight[group] = start, end
        for i in range(start, start + count):
            end += group // _HANDS * weight_width(stored[i])
        start += count
    if end != len(stored):
        return False
    end = 0
    for group in groups:
        choice = choices[end] = stored[next_choice[group]]
        length = group // _HANDS * weight_width(choice)
        for i in range(length):
            choices[end + 1 + i] = stored[next_weight[group] + i]
        next_choice[group] += 1
        next_weight[group] += length
        end += 1 + length
    return True

"""How a served strategy plays at a node, and what each move is worth there.

The last turns are valued afresh for each query, with the true lead, so that ties count as they
really fall even where a node has forgotten the lead.
"""

import numpy as np

from loveletter.exact.game.cards import SHOWDOWN, Array, Record, has, signed
from loveletter.exact.game.leads import FORGOTTEN
from loveletter.exact.game.locating import Sketch, opened
from loveletter.exact.game.moves import MAX_MOVES
from loveletter.exact.game.positions import Positions, lead_after
from loveletter.exact.graph.certainty import take_certainties
from loveletter.exact.graph.mixing import list_options, room_for_options
from loveletter.exact.graph.nodes import NODE, Graph
from loveletter.exact.graph.strategy import unpack
from loveletter.exact.query.outlook import fill_cell, fill_worths
from loveletter.exact.query.served import AFRESH, Served, child_of, fill_kept_cell
from loveletter.kernels.decorators import helper
from loveletter.kernels.simd import Floats, greater, in_lanes, matrices, splat, sum_rows, vectors


@helper
def policy_at(
    served: Served, positions: Positions, position: int, node: int, lead: int, options: Array
) -> Floats:
    """Given the true lead. `options` is room."""
    at, policy = positions.at[position], np.zeros((MAX_MOVES, 8), np.float32)
    hands = list_options(positions, position, options)
    unpack(options, hands, served.choices, signed(served.first_choice[node]), policy.reshape(-1))
    if served.leads[node] == FORGOTTEN and at.total <= SHOWDOWN + 2:
        take_certainties(positions, at, lead, vectors(policy), signed(0))
    return policy


@helper
def move_worths(
    served: Served, sketch: Sketch, position: int, node: int, lead: int, hand: int, rival: Floats
) -> Floats:
    """By measure, the rows of the moves of the cards in `hand`, against the `rival` range."""
    graph, origins, policies = _unfold(served, sketch, position, node, lead, hand)
    positions, totals = graph.positions, np.zeros(len(origins), np.int64)
    cells, room = (
        np.zeros((len(origins), 8, 8), np.float32),
        np.zeros((MAX_MOVES, 8, 8), np.float32),
    )
    out = np.zeros((len(served.measures) * MAX_MOVES, 8), np.float32)
    for here in range(len(origins)):
        totals[here] = positions.at[graph.nodes[here].position].total
    for row, measure in enumerate(served.measures):
        for total in range(SHOWDOWN + 1, totals[0]):
            for here in range(1, len(origins)):
                if totals[here] == total and total <= AFRESH:
                    fill_cell(graph, here, measure, policies[here], cells, room)
                elif totals[here] == total:
                    place = graph.nodes[here].position
                    key, at = positions.keys[place], positions.at[place]
                    fill_kept_cell(served, row, origins[here], key, at, cells[here])
        fill_worths(graph, graph.nodes[0], measure, policies[0], cells, room)
        for i in range(MAX_MOVES):
            against = matrices(room)[i] * in_lanes(vectors(rival)[0])
            vectors(out)[row * MAX_MOVES + i] = sum_rows(against)
    return out


@helper
def _unfold(
    served: Served, sketch: Sketch, position: int, node: int, lead: int, hand: int
) -> tuple[Graph, list[int], list[Floats]]:
    """The graph below an opened position, with true leads, as far as the nodes that are kept."""
    options, asked = room_for_options(), np.zeros((MAX_MOVES, 8), np.float32)
    at = sketch.positions.at[position]
    for i in range(at.moves):
        vectors(asked)[i] = splat(has(hand, sketch.positions.moves[at.first_move + i].card))
    origins, places, leads, first_child = [node], [position], [lead], [0]
    policies, children, numbers = [asked], [np.uint32(0)], {-1: 0}
    for here, origin in enumerate(origins):
        place = places[here]
        if here:
            if sketch.positions.at[place].total > AFRESH:
                continue
            sketch = opened(sketch, place)
            policies[here] = policy_at(
                served, sketch.positions, place, origin, leads[here], options
            )
        positions, first_child[here] = sketch.positions, len(children)
        at = positions.at[place]
        for i in range(at.moves):
            move = positions.moves[at.first_move + i]
            for index in range(signed(move.first_edge), signed(move.first_edge + move.edges)):
                number, edge = 0, positions.edges[index]
                if greater(vectors(policies[here])[i], 0) and not move.final:
                    key = positions.keys[edge.target]
                    child = child_of(served, origin, index - signed(at.first_edge), key)
                    its_lead = signed(lead_after(positions, edge, leads[here]))
                    number = numbers.setdefault(child << 8 | its_lead & 0xFF, len(origins))
                    if number == len(origins):
                        origins.append(child)
                        places.append(signed(edge.target))
                        leads.append(its_lead)
                        first_child.append(0)
                        policies.append(asked)
                children.append(np.uint32(number))
    nodes: Record = np.zeros(len(origins), NODE)
    for here, each in enumerate(nodes):
        each.position, each.lead, each.first_child = places[here], leads[here], first_child[here]
    return Graph(sketch.positions, nodes, np.array(children), signed(0)), origins, policies

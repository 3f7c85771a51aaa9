"""Answering a query: the policy, the beliefs and each move's value after a real history."""

from typing import NamedTuple

import numpy as np

from loveletter.engines.exact.core.flow import carry, holding, take_certainties
from loveletter.engines.exact.core.graph import NODE, Graph, list_options, room_for_options
from loveletter.engines.exact.core.leads import FORGOTTEN
from loveletter.engines.exact.core.moves import MAX_MOVES, RIVAL
from loveletter.engines.exact.core.packing import NO_CARD, SHOWDOWN, Array, Record, has, signed
from loveletter.engines.exact.core.positions import (
    CARD,
    GUESS,
    KEPT,
    NOT_FOUND,
    RIVAL_CARD,
    TARGET,
    Positions,
    Sketch,
    deals,
    find_edge,
    find_move,
    lead_after,
    opened,
    sketch_from,
)
from loveletter.engines.exact.core.served import (
    AFRESH,
    MEASURES,
    MINE,
    RANGES,
    THEIRS,
    THEIRS_STRICT,
    TOKENS,
    Outlook,
    Served,
    child_of,
    fill_cell,
    fill_kept_cell,
    fill_worths,
)
from loveletter.engines.exact.core.strategy import unpack
from loveletter.kernels.decorators import helper, inline, kernel
from loveletter.kernels.simd import (
    Floats,
    Vec,
    each,
    greater,
    in_lanes,
    matrices,
    only,
    splat,
    sum_rows,
    vectors,
    vsum,
)

# --- How a served strategy plays at a node, and what each move is worth there.
# The last turns are valued afresh for each query, with the true lead, so that ties count as they
# really fall even where a node has forgotten the lead.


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
    for here, node in enumerate(nodes):
        node.position, node.lead, node.first_child = places[here], leads[here], first_child[here]
    return Graph(sketch.positions, nodes, np.array(children), signed(0)), origins, policies


# --- Following a real history.

SLIP = 0.001
"""The chance, in beliefs, of each move that the solution would not make."""

_PLAYED = MEASURES  # the column after a move's measures


class Lookup(NamedTuple):
    probabilities: list[float]  # of each move asked about
    outlooks: list[Outlook]  # likewise, if they were asked for
    belief: list[float]  # by card
    counting_odds: list[float]
    off_path: bool


class Spot(NamedTuple):
    """All that is public at the start of a turn. The ranges are named from the viewer's side."""

    key: int
    node: int
    lead: int
    ranges: Floats


def spot_after(served: Served, steps: Array, *, viewer_moves: bool = True) -> Spot:
    """`steps` start at the root, as everywhere here, and must fit some deal."""
    ranges, viewer = np.empty((RANGES, 8), np.float32), (len(steps) + (not viewer_moves)) % 2
    return Spot(*_spot_after(served, steps, viewer, ranges), ranges)


def answer(served: Served, steps: Array, moves: Array, *, with_outlooks: bool) -> Lookup | None:
    """`moves` are the legal ones, as steps. `None` if no deal fits the history."""
    by_move, by_card = np.zeros((len(moves), MEASURES + 1)), np.zeros((RANGES, 8), np.float32)
    seat, off_path = _answer(served, steps, moves, with_outlooks, by_move, by_card)
    if seat == NOT_FOUND:
        return None
    belief, counting_odds = by_card[:2].tolist()
    rows = by_move[:, :_PLAYED].tolist() if with_outlooks else []
    outlooks = [Outlook.of(seat, row) for row in rows]
    return Lookup(by_move[:, _PLAYED].tolist(), outlooks, belief, counting_odds, off_path)


def likely_guesses(served: Served, steps: Array, viewer: int) -> list[int]:
    """The cards that the last step may have named, likeliest first."""
    chances = _guess_chances(served, steps, viewer)
    return [int(card) for card in np.argsort(-chances, kind="stable") if chances[card] > 0]


class _Reached(NamedTuple):
    sketch: Sketch
    position: int  # opened, or NOT_FOUND
    node: int
    lead: int
    policy: Floats
    strayed: bool  # the viewer did


@helper
def _follow(served: Served, steps: Array, viewer: int, ranges: Floats) -> _Reached:
    """Fills `ranges`. The viewer is 0 if the first step is theirs, and otherwise 1."""
    sketch, options = sketch_from(served.rules, -served.falling_keys[0]), room_for_options()
    position, node, turn, strayed = signed(0), signed(0), 0, bool(np.False_)
    lead = signed(0 if served.leads[0] == FORGOTTEN else served.leads[0])
    for kind in range(RANGES):
        vectors(ranges)[kind] = vectors(served.prior)[kind]
    while True:
        sketch = opened(sketch, position)
        positions = sketch.positions
        at, policy = (
            positions.at[position],
            policy_at(served, positions, position, node, lead, options),
        )
        if turn == len(steps):
            return _Reached(sketch, position, node, lead, policy, strayed)
        step = steps[turn]
        i = find_move(positions, at, step[CARD], step[TARGET], step[GUESS])
        move = positions.moves[at.first_move + max(i, 0)]
        index = find_edge(positions, move, step)
        if i == NOT_FOUND or index == NOT_FOUND or move.final:
            return _Reached(sketch, signed(NOT_FOUND), node, lead, policy, strayed)
        edge, is_mine = positions.edges[index], turn % 2 == viewer
        if is_mine:
            strayed |= policy[i, step[KEPT]] == 0
        _update(ranges, MINE if is_mine else THEIRS, move, edge, policy, i)
        position, turn = signed(edge.target), turn + 1
        node = child_of(served, node, index - signed(at.first_edge), positions.keys[position])
        lead = signed(lead_after(positions, edge, lead))


@inline
def _update(ranges: Floats, mover: int, move: Record, edge: Record, policy: Floats, i: int) -> None:
    """Bayes' rule. `mover` is the first of the mover's two ranges."""
    cards, played, other = vectors(ranges), vectors(policy)[i], MINE + THEIRS - mover
    for strict, likelihood in enumerate((played + SLIP, played)):
        kept = holding(cards[mover + strict], move) * likelihood
        cards[mover + strict] = carry(kept, edge.mover_loses, edge.mover_holds)
        cards[other + strict] = carry(cards[other + strict], edge.rival_loses, edge.rival_holds)


@kernel
def _spot_after(served: Served, steps: Array, viewer: int, ranges: Floats) -> tuple[int, int, int]:
    now = _follow(served, steps, viewer, ranges)
    return now.sketch.positions.keys[now.position], now.node, now.lead


@kernel
def _answer(
    served: Served, steps: Array, moves: Array, with_outlooks: bool, by_move: Array, ranges: Floats
) -> tuple[int, bool]:
    """The seat if any deal fits, and whether anyone strayed. Belief and odds go in `ranges`."""
    sketch, position, node, lead, policy, strayed = _follow(served, steps, len(steps) % 2, ranges)
    if position == NOT_FOUND:
        return NOT_FOUND, False
    positions, worths = sketch.positions, np.zeros((0, 8), np.float32)
    at, theirs = positions.at[position], vectors(ranges)[THEIRS]
    ways = _ways(positions, at, moves[0])
    if vsum(theirs * ways) == 0:
        return NOT_FOUND, False
    if with_outlooks:
        hand = 1 << moves[0, CARD] | 1 << moves[0, KEPT]
        worths = move_worths(served, sketch, position, node, lead, hand, ranges[THEIRS:])
    most = 2 if served.rules.paying else 1
    for row, step in enumerate(moves):
        i = find_move(positions, at, step[CARD], step[TARGET], step[GUESS])
        if i == NOT_FOUND or not has(positions.moves[at.first_move + i].kept, step[KEPT]):
            by_move[row, TOKENS] = -1  # a fatal card
            continue
        move = positions.moves[at.first_move + i]
        if move.named == step[GUESS]:
            by_move[row, _PLAYED] = policy[i, step[KEPT]]
        weight = vsum(theirs * _ways(positions, at, step))
        for kept in range(len(worths) // MAX_MOVES):
            expected = worths[kept * MAX_MOVES + i, step[KEPT]] / weight
            by_move[row, served.measures[kept]] = min(most, max(-most, expected))
    strayed |= vsum(vectors(ranges)[THEIRS_STRICT] * ways) == 0
    vectors(ranges)[0] = theirs * ways / vsum(theirs * ways)
    vectors(ranges)[1] = ways / vsum(ways)
    return signed(sketch.positions.at[position].seat), strayed


@inline
def _ways(positions: Positions, at: Record, step: Array) -> Vec:
    """To deal the rival each card and the mover the card kept, once `step`'s card is played."""
    for i in range(at.moves):
        move = positions.moves[at.first_move + i]
        if move.card == step[CARD] and has(move.kept, step[KEPT]):
            return only(deals(positions, move.deck)[step[KEPT]], move.theirs)
    return only(0, 0)


@kernel
def _guess_chances(served: Served, steps: Array, viewer: int) -> Array:
    ranges, chances = np.empty((RANGES, 8), np.float32), np.zeros(8)
    now, step = _follow(served, steps[:-1], viewer, ranges), steps[-1]
    for guess in each(0 if now.position == NOT_FOUND else served.rules.nameable):
        positions = now.sketch.positions
        at = positions.at[now.position]
        i = find_move(positions, at, step[CARD], RIVAL, guess)
        if i != NOT_FOUND and guess != step[RIVAL_CARD]:
            move = positions.moves[at.first_move + i]
            if move.named == guess:
                chances[guess] = _likelihood(positions, move, step, ranges, now.policy, i)
    return chances


@inline
def _likelihood(
    positions: Positions, move: Record, step: Array, ranges: Floats, policy: Floats, i: int
) -> float:
    played = vectors(policy)[i] + only(SLIP, move.kept)
    if step[KEPT] != NO_CARD:
        return played[step[KEPT]]
    ways = deals(positions, move.deck)[step[RIVAL_CARD]]
    return vsum(holding(vectors(ranges)[THEIRS], move) * played * ways)

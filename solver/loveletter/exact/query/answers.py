"""Answering a query: the policy, the beliefs and each move's value after a real history."""

from typing import NamedTuple

import numpy as np

from loveletter.exact.game.cards import GUARD, NO_CARD, PRINCESS, Array, Record, has, signed
from loveletter.exact.game.leads import FORGOTTEN
from loveletter.exact.game.locating import (
    CARD,
    GUESS,
    KEPT,
    NOT_FOUND,
    RIVAL_CARD,
    TARGET,
    find_edge,
    find_move,
)
from loveletter.exact.game.moves import MAX_MOVES, RIVAL
from loveletter.exact.game.positions import Positions, deals, lead_after
from loveletter.exact.graph.mixing import room_for_options
from loveletter.exact.graph.reach import carry, holding
from loveletter.exact.query.values import (
    MINE,
    RANGES,
    THEIRS,
    THEIRS_STRICT,
    Values,
    move_worths,
    policy_at,
)
from loveletter.kernels.decorators import inline, kernel
from loveletter.kernels.simd import Floats, Vec, only, vectors, vsum

SLIP = 0.001
"""The chance, in beliefs, of each move that the solution would not make."""


class Answer(NamedTuple):
    probabilities: list[float]  # of each move asked about
    returns: list[float]
    belief: list[float]  # by card
    counting_odds: list[float]
    off_path: bool


class Spot(NamedTuple):
    """All that is public at the start of a turn. The ranges are named from the viewer's side."""

    node: int
    lead: int
    ranges: Floats


def spot_after(values: Values, steps: Array, *, viewer_moves: bool = True) -> Spot:
    """`steps` start at the root, as everywhere here, and must fit some deal."""
    ranges = np.empty((RANGES, 8), np.float32)
    node, lead, _ = _follow(values, steps, (len(steps) + (not viewer_moves)) % 2, ranges)
    return Spot(node, lead, ranges)


def answer(values: Values, steps: Array, moves: Array, *, with_returns: bool) -> Answer | None:
    """`moves` are the legal ones, as steps. `None` if no deal fits the history."""
    by_move, by_card = np.zeros((2, len(moves))), np.zeros((RANGES, 8), np.float32)
    fits, off_path = _answer(values, steps, moves, with_returns, by_move, by_card)
    belief, counting_odds = by_card[:2].tolist()
    probabilities, returns = by_move.tolist()
    return Answer(probabilities, returns, belief, counting_odds, off_path) if fits else None


def likely_guesses(values: Values, steps: Array, viewer: int) -> list[int]:
    """The cards that the Guard of the last step may have named, likeliest first."""
    chances = _guess_chances(values, steps, viewer)
    return [int(card) for card in np.argsort(-chances, kind="stable") if chances[card] > 0]


@kernel
def _follow(values: Values, steps: Array, viewer: int, ranges: Floats) -> tuple[int, int, bool]:
    """Fills `ranges`. Gives the node, the lead, and whether the viewer strayed.

    The viewer is 0 if the first step is theirs, and otherwise 1.
    """
    graph, positions = values.strategy.graph, values.strategy.graph.positions
    options, policy = room_for_options(), np.empty((MAX_MOVES, 8), np.float32)
    index, lead, strayed = 0, signed(graph.nodes[0].lead), False
    lead = 0 if lead == FORGOTTEN else lead
    for kind in range(RANGES):
        vectors(ranges)[kind] = vectors(values.prior)[kind]
    for turn, step in enumerate(steps):
        node = graph.nodes[index]
        at = positions.at[node.position]
        i = find_move(positions, at, step[CARD], step[TARGET], step[GUESS])
        if i == NOT_FOUND:
            return NOT_FOUND, 0, False
        move = positions.moves[at.first_move + i]
        edge = find_edge(positions, move, step)
        if edge == NOT_FOUND or move.final:
            return NOT_FOUND, 0, False
        policy_at(values.strategy, index, lead, options, policy)
        is_mine = turn % 2 == viewer
        if is_mine:
            strayed |= policy[i, step[KEPT]] == 0
        _update(ranges, MINE if is_mine else THEIRS, move, positions.edges[edge], policy, i)
        index = graph.children[node.first_child + edge - at.first_edge]
        lead = lead_after(positions, positions.edges[edge], lead)
    return index, lead, strayed


@inline
def _update(ranges: Floats, mover: int, move: Record, edge: Record, policy: Floats, i: int) -> None:
    """Bayes' rule. `mover` is the first of the mover's two ranges."""
    cards, played, other = vectors(ranges), vectors(policy)[i], MINE + THEIRS - mover
    for strict, likelihood in enumerate((played + SLIP, played)):
        kept = holding(cards[mover + strict], move) * likelihood
        cards[mover + strict] = carry(kept, edge.mover_loses, edge.mover_holds)
        cards[other + strict] = carry(cards[other + strict], edge.rival_loses, edge.rival_holds)


@kernel
def _answer(
    values: Values, steps: Array, moves: Array, with_returns: bool, by_move: Array, ranges: Floats
) -> tuple[bool, bool]:
    """Says whether any deal fits and whether anyone strayed. Leaves belief and odds in `ranges`."""
    index, lead, strayed = _follow(values, steps, len(steps) % 2, ranges)
    if index == NOT_FOUND:
        return False, False
    positions = values.strategy.graph.positions
    at = positions.at[values.strategy.graph.nodes[index].position]
    policy, worths = np.empty((MAX_MOVES, 8), np.float32), np.zeros((MAX_MOVES, 8), np.float32)
    policy_at(values.strategy, index, lead, room_for_options(), policy)

    hand = 1 << moves[0, CARD] | 1 << moves[0, KEPT]
    if with_returns:
        move_worths(values, index, lead, hand, vectors(ranges)[THEIRS], worths)
    ways = _ways(positions, at, moves[0])
    total = vsum(vectors(ranges)[THEIRS] * ways)
    if total == 0:
        return False, False
    for row, step in enumerate(moves):
        i = find_move(positions, at, step[CARD], step[TARGET], step[GUESS])
        if i == NOT_FOUND or not has(positions.moves[at.first_move + i].kept, step[KEPT]):
            by_move[1, row] = -1  # the Princess
            continue
        if _names_it(positions.moves[at.first_move + i], step[GUESS]):
            by_move[0, row] = policy[i, step[KEPT]]
        weight = vsum(vectors(ranges)[THEIRS] * _ways(positions, at, step))
        by_move[1, row] = min(1, max(-1, worths[i, step[KEPT]] / weight))
    strayed |= vsum(vectors(ranges)[THEIRS_STRICT] * ways) == 0
    vectors(ranges)[0] = vectors(ranges)[THEIRS] * ways / total
    vectors(ranges)[1] = ways / vsum(ways)
    return True, strayed


@inline
def _ways(positions: Positions, at: Record, step: Array) -> Vec:
    """To deal the rival each card and the mover the card kept, once `step`'s card is played."""
    for i in range(at.moves):
        move = positions.moves[at.first_move + i]
        if move.card == step[CARD] and has(move.kept, step[KEPT]):
            return only(deals(positions, move.deck)[step[KEPT]], move.theirs)
    return only(0, 0)


@inline
def _names_it(move: Record, guess: int) -> bool:
    """Of the guesses that cannot hit, the highest is named. Any other rule could leak the hand."""
    if move.card != GUARD or move.target != RIVAL or move.guess != NO_CARD:
        return True
    highest = PRINCESS
    while has(move.theirs, highest):
        highest -= 1
    return guess == highest


@kernel
def _guess_chances(values: Values, steps: Array, viewer: int) -> Array:
    ranges, chances = np.empty((RANGES, 8), np.float32), np.zeros(8)
    index, lead, _ = _follow(values, steps[:-1], viewer, ranges)
    if index == NOT_FOUND:
        return chances
    positions, step = values.strategy.graph.positions, steps[-1]
    at = positions.at[values.strategy.graph.nodes[index].position]
    policy = np.empty((MAX_MOVES, 8), np.float32)
    policy_at(values.strategy, index, lead, room_for_options(), policy)
    for guess in range(GUARD + 1, 8):
        i = find_move(positions, at, GUARD, RIVAL, guess)
        if i != NOT_FOUND and guess != step[RIVAL_CARD]:
            move = positions.moves[at.first_move + i]
            if _names_it(move, guess):
                chances[guess] = _likelihood(positions, move, step, ranges, policy, i)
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

"""The policy that a table holds: a small network that treats all rivals alike.

    first[r]  = relu(features of the mover + features of rival r)
    first[me] = mean over r of first[r]
    second[s] = relu(bias + POOLED · first[me] + SINGLE · first[s]), the last term for rivals only
    logit     = features of the move · second[its target, or the mover], and a term for a second

All weights are the rows of one matrix, `WIDTH` wide.
"""

import math

import numpy as np

from loveletter.engines.sampled.core.cards import NONE, has
from loveletter.engines.sampled.core.casual import chance_of, chance_to_hit
from loveletter.engines.sampled.core.features import (
    describe,
    describe_guess,
    describe_move,
    describe_way,
    focus_of,
    names_own_card,
    other_focus_of,
)
from loveletter.engines.sampled.core.layout import (
    AT_TWO,
    BIAS,
    PLAIN,
    POOLED,
    READER,
    ROWS,
    SEES_COPIES,
    SINGLE,
    add_to,
    back_through,
    back_to_features,
    back_to_seat,
    has_reader,
    relu,
    sum_features,
    sum_seat,
    times,
)
from loveletter.engines.sampled.core.moves import (
    Worksheet,
    card_of,
    is_guess,
    is_wasted,
    kept_after,
    target_of,
    way_of,
)
from loveletter.engines.sampled.core.state import State, is_rival
from loveletter.kernels.compact import inline
from loveletter.kernels.linking import shared
from loveletter.kernels.rows import WIDTH, Floats, load, splat, store, total, where_positive

LEAST_PROBABILITY = 0.02  # a rarer move is what is left of exploring, and is not played
NEVER = np.float32(-1e30)  # the logit of a move that is not considered


def initial_weights(seed: int) -> Floats:
    """Random layers under zero rows for the moves, so that play starts out uniform."""
    weights = np.random.default_rng(seed).standard_normal((ROWS, WIDTH), np.float32)
    weights[:POOLED] *= 0.1
    weights[POOLED:BIAS] *= WIDTH**-0.5
    weights[BIAS:READER] = weights[SEES_COPIES:] = 0
    weights[READER:SEES_COPIES] *= 0.2
    weights[READER] = 1
    return weights


def with_reader(weights: Floats, other: Floats) -> Floats:
    return np.concatenate([weights[:READER], other[READER:PLAIN], weights[PLAIN:]])


def trainable(weights: Floats) -> Floats:
    """A stored network, with a reader to start from if it has none."""
    return weights if weights[READER, 0] else with_reader(weights, initial_weights(0))


def sharpened(weights: Floats, factor: float) -> Floats:
    """The network whose logits are this many times as large."""
    return np.concatenate([weights[:PLAIN], weights[PLAIN:] * np.float32(factor)])


@shared
def follow_network(weights: Floats, state: State, decision: Worksheet) -> None:
    """Fills in the policy over the decision's moves."""
    describe(weights, state, decision)
    _first_layer(weights, state, decision)
    _second_layer(weights, state, decision)
    best, candidates, way, of_way = NEVER, 0, -1, 0.0
    for option in range(decision.count):
        move, logit = decision.moves[option], NEVER
        is_last_hope = option == decision.count - 1 and not candidates
        if is_last_hope or _is_sensible(weights, state, decision, move):
            if way != way_of(move):
                way, of_way = way_of(move), _logit_of_way(weights, state, decision, move)
            logit, start = np.float32(of_way), decision.features
            if is_guess(move):
                describe_guess(weights, state, decision, move)
                logit += np.float32(_weighed(weights, decision, start, target_of(move)))
            candidates += 1
        decision.logit[option] = logit
        best = max(best, logit)
    _soften(decision, best)


@shared
def add_gradient(weights: Floats, state: State, decision: Worksheet, gradient: Floats) -> None:
    """Adds the gradient of Σ `score` × logit, just after `follow_network`. Spoils the layers.

    The odds are taken as given, so it does not reach the rows that read them.
    """
    seat, players = state.mover, state.rules.players
    at_pooled = splat(0)
    for focus in range(players):
        if not state.out[focus]:
            _back_through_moves(weights, state, decision, focus, gradient)
            at_pooled += load(decision.second_layer[focus])
    add_to(gradient[BIAS], at_pooled)
    store(decision.second_layer[seat], at_pooled)

    back_through(weights, POOLED, decision, seat, gradient)
    each, at_mover = load(decision.second_layer[seat]) * (1 / (state.alive - 1)), splat(0)
    for rival in range(players):
        if is_rival(state, rival):
            back_through(weights, SINGLE, decision, rival, gradient)
            at_first = load(decision.second_layer[rival]) + each
            at_first = where_positive(load(decision.first_layer[rival]), at_first)
            back_to_seat(decision, rival, at_first, gradient)
            at_mover += at_first
    back_to_seat(decision, seat, at_mover, gradient)


@inline
def _back_through_moves(
    weights: Floats, state: State, decision: Worksheet, focus: int, gradient: Floats
) -> None:
    """Replaces one seat's second layer by the slope at its inputs."""
    second, slope, start = load(decision.second_layer[focus]), splat(0), decision.features
    for option in range(decision.count):
        move, pull = decision.moves[option], decision.score[option]
        if pull != 0 and focus_of(state, move) == focus:
            describe_move(weights, state, decision, move)
            slope += sum_features(weights, decision, start, decision.features) * pull
            back_to_features(decision, start, decision.features, second * pull, gradient)
            decision.features = start
        elif pull != 0 and other_focus_of(state, move) == focus:
            slope += load(weights[_second_row(move)]) * pull
            add_to(gradient[_second_row(move)], second * pull)
    store(decision.second_layer[focus], where_positive(second, slope))


@inline
def _first_layer(weights: Floats, state: State, decision: Worksheet) -> None:
    own, pooled = sum_seat(weights, decision, state.mover), splat(0)
    for rival in range(state.rules.players):
        if is_rival(state, rival):
            first = relu(own + sum_seat(weights, decision, rival))
            store(decision.first_layer[rival], first)
            pooled += first
    store(decision.first_layer[state.mover], pooled * (1 / (state.alive - 1)))


@inline
def _second_layer(weights: Floats, state: State, decision: Worksheet) -> None:
    """A rival that no move aims at needs no term of its own."""
    pooled = load(weights[BIAS]) + times(weights, POOLED, decision.first_layer[state.mover])
    targets = 0
    for option in range(decision.count):
        move = decision.moves[option]
        targets |= 1 << focus_of(state, move) | 1 << other_focus_of(state, move)
    for seat in range(state.rules.players):
        second = pooled
        if seat != state.mover and has(targets, seat):
            second += times(weights, SINGLE, decision.first_layer[seat])
        store(decision.second_layer[seat], relu(second))


@inline
def _logit_of_way(weights: Floats, state: State, decision: Worksheet, move: int) -> float:
    start, other = decision.features, other_focus_of(state, move)
    describe_way(state, decision, move)
    logit = _weighed(weights, decision, start, focus_of(state, move))
    if other != NONE:
        logit += total(load(weights[_second_row(move)]) * load(decision.second_layer[other]))
    return logit


@inline
def _weighed(weights: Floats, decision: Worksheet, start: int, focus: int) -> float:
    """The features from this one on, which it then takes off the list."""
    terms, decision.features = sum_features(weights, decision, start, decision.features), start
    return total(terms * load(decision.second_layer[focus]))


@inline
def _second_row(move: int) -> int:
    return AT_TWO + 2 * card_of(move) + 1


@inline
def _soften(decision: Worksheet, best: np.float32) -> None:
    everything = played = np.float32(0)
    for option in range(decision.count):
        gap = decision.logit[option] - best
        decision.softmax[option] = math.exp(gap) if gap > -16 else 0
        everything += decision.softmax[option]
    least = min(1, LEAST_PROBABILITY * everything)
    for option in range(decision.count):
        weight = decision.softmax[option]
        decision.policy[option] = weight if weight >= least else 0
        played += decision.policy[option]
    for option in range(decision.count):
        decision.softmax[option] /= everything
        decision.policy[option] /= played


@inline
def _is_sensible(weights: Floats, state: State, decision: Worksheet, move: int) -> bool:
    """Playing the Princess is not, nor is a guess that cannot hit, unless none can.

    Naming the card kept is an exception. Without that bluff, to name a card proves its absence.
    """
    rules = state.rules
    if is_guess(move):
        if names_own_card(state, move) or chance_to_hit(state, decision, move) > 0:
            return True
        can_be_hit = rules.nameable & ~rules.ambushed_by[card_of(move)]
        return chance_of(decision, target_of(move), can_be_hit, 0) == 0
    if is_wasted(state, move):
        return has_reader(weights)  # One without was not trained on the choice.
    if rules.may_choose_protected and target_of(move) == state.mover:
        return not has(rules.fatal, kept_after(state, move))  # It never has to be discarded.
    return state.returning or state.answering or not has(rules.fatal, card_of(move))

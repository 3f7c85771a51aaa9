"""The policy that a table holds: a small network that treats all rivals alike.

    first[r]  = relu(features of the mover + features of rival r)
    first[me] = mean over r of first[r]
    second[s] = relu(bias + POOLED · first[me] + SINGLE · first[s]), the last term for rivals only
    logit     = the move's row · second[its target, or the mover]

All weights are the rows of one matrix, `WIDTH` wide.
"""

import math

import numpy as np

from loveletter.kernels.compact import inline
from loveletter.kernels.linking import shared
from loveletter.kernels.rows import WIDTH, Floats, Vector, load, splat, store, total, where_positive
from loveletter.sampled.game.cards import NONE, has
from loveletter.sampled.game.decision import Decision
from loveletter.sampled.game.moves import card_of, named_of, target_of
from loveletter.sampled.game.state import State, is_rival
from loveletter.sampled.players.features import FEATURES, KINDS, SEATS, describe

_POOLED = FEATURES
_SINGLE = _POOLED + WIDTH
_BIAS = _SINGLE + WIDTH
_PLAIN = _BIAS + 1
_TARGETED = _PLAIN + KINDS
_GUESS = _TARGETED + KINDS
_RETURN = _GUESS + KINDS
ROWS = _RETURN + KINDS**2
LAYERS = (slice(0, _POOLED), slice(_POOLED, _PLAIN), slice(_PLAIN, ROWS))

LEAST_PROBABILITY = 0.02  # a rarer move is what is left of exploring, and is not played
NEVER = np.float32(-1e30)  # the logit of a move that is not considered


def initial_weights(seed: int) -> Floats:
    """Random layers under zero rows for the moves, so that play starts out uniform."""
    weights = np.random.default_rng(seed).standard_normal((ROWS, WIDTH), np.float32)
    weights[:FEATURES] *= 0.1
    weights[_POOLED:_BIAS] *= WIDTH**-0.5
    weights[_BIAS:] = 0
    return weights


def sharpened(weights: Floats, factor: float) -> Floats:
    """The network whose logits are this many times as large."""
    return np.concatenate([weights[:_PLAIN], weights[_PLAIN:] * np.float32(factor)])


@shared
def follow_network(weights: Floats, state: State, decision: Decision) -> None:
    """Fills in the policy over the decision's moves."""
    if state.rules.kinds > KINDS or state.rules.players > SEATS:
        raise ValueError("this network has no room for so many cards or players")
    describe(state, decision)
    _first_layer(weights, state, decision)
    _second_layer(weights, state, decision)
    best, candidates = NEVER, 0
    for option in range(decision.count):
        move, logit = decision.moves[option], NEVER
        if _is_sensible(state, decision, move) or (option == decision.count - 1 and not candidates):
            second = decision.second_layer[_focus(state, move)]
            logit = total(load(weights[_row(state, move)]) * load(second))
            candidates += 1
        decision.logit[option] = logit
        best = max(best, logit)
    _soften(decision, best)


@inline
def add_gradient(
    weights: Floats, state: State, decision: Decision, pull: Floats, gradient: Floats
) -> None:
    """Adds the gradient of Σ pull × logit, just after `follow_network`. Spoils the layers."""
    seat, players = state.mover, state.rules.players
    at_pooled = splat(0)
    for focus in range(players):
        if state.out[focus]:
            continue
        second, at_second = load(decision.second_layer[focus]), splat(0)
        for option in range(decision.count):
            move = decision.moves[option]
            if pull[option] != 0 and _focus(state, move) == focus:
                at_second += load(weights[_row(state, move)]) * pull[option]
                _add_to(gradient[_row(state, move)], second * pull[option])
        at_second = where_positive(second, at_second)
        store(decision.second_layer[focus], at_second)
        at_pooled += at_second
    _add_to(gradient[_BIAS], at_pooled)
    store(decision.second_layer[seat], at_pooled)

    _back_through(weights, _POOLED, decision, seat, gradient)
    shared, at_mover = load(decision.second_layer[seat]) * (1 / (state.alive - 1)), splat(0)
    for rival in range(players):
        if is_rival(state, rival):
            _back_through(weights, _SINGLE, decision, rival, gradient)
            at_first = load(decision.second_layer[rival]) + shared
            at_first = where_positive(load(decision.first_layer[rival]), at_first)
            _back_to_features(decision, rival, at_first, gradient)
            at_mover += at_first
    _back_to_features(decision, seat, at_mover, gradient)


@inline
def _first_layer(weights: Floats, state: State, decision: Decision) -> None:
    own, pooled = _sum_features(weights, decision, state.mover), splat(0)
    for rival in range(state.rules.players):
        if is_rival(state, rival):
            first = _relu(own + _sum_features(weights, decision, rival))
            store(decision.first_layer[rival], first)
            pooled += first
    store(decision.first_layer[state.mover], pooled * (1 / (state.alive - 1)))


@inline
def _second_layer(weights: Floats, state: State, decision: Decision) -> None:
    pooled = load(weights[_BIAS]) + _times(weights, _POOLED, decision.first_layer[state.mover])
    for seat in range(state.rules.players):
        second = pooled
        if is_rival(state, seat) and not state.protected[seat]:
            second += _times(weights, _SINGLE, decision.first_layer[seat])
        store(decision.second_layer[seat], _relu(second))


@inline
def _soften(decision: Decision, best: np.float32) -> None:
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
def _is_sensible(state: State, decision: Decision, move: int) -> bool:
    """Playing the Princess is not, nor is a guess that cannot hit, unless none can."""
    target = target_of(move)
    if has(state.rules.names, card_of(move)) and target != NONE:
        odds = decision.odds[target]
        return bool(odds[named_of(move)] > 0 or odds[card_of(move)] == 1)
    return state.returning or not has(state.rules.fatal, card_of(move))


@inline
def _focus(state: State, move: int) -> int:
    return state.mover if target_of(move) == NONE else target_of(move)


@inline
def _row(state: State, move: int) -> int:
    if state.returning:
        return _RETURN + card_of(move) * KINDS + named_of(move)
    if named_of(move) != NONE:
        return _GUESS + named_of(move)
    return (_PLAIN if target_of(move) == NONE else _TARGETED) + card_of(move)


@inline
def _relu(vector: Vector) -> Vector:
    return where_positive(vector, vector)


@inline
def _add_to(row: Floats, vector: Vector) -> None:
    store(row, load(row) + vector)


@inline
def _sum_features(weights: Floats, decision: Decision, seat: int) -> Vector:
    result = splat(0)
    for feature in range(decision.feature_span[seat, 0], decision.feature_span[seat, 1]):
        result += load(weights[decision.feature_row[feature]]) * decision.feature_size[feature]
    return result


@inline
def _back_to_features(decision: Decision, seat: int, slope: Vector, gradient: Floats) -> None:
    for feature in range(decision.feature_span[seat, 0], decision.feature_span[seat, 1]):
        _add_to(gradient[decision.feature_row[feature]], slope * decision.feature_size[feature])


@inline
def _times(weights: Floats, matrix: int, inputs: Floats) -> Vector:
    """The matrix that starts at this row × inputs, in two sums that the processor overlaps."""
    even = splat(0)
    odd = splat(0)
    for lane in range(0, WIDTH, 2):
        even += load(weights[matrix + lane]) * inputs[lane]
        odd += load(weights[matrix + lane + 1]) * inputs[lane + 1]
    return even + odd


@inline
def _back_through(
    weights: Floats, matrix: int, decision: Decision, seat: int, gradient: Floats
) -> None:
    """Replaces the slope at the matrix's outputs, in `second_layer`, by that at its inputs."""
    slope, inputs = load(decision.second_layer[seat]), decision.first_layer[seat]
    for lane in range(WIDTH):
        _add_to(gradient[matrix + lane], slope * inputs[lane])
        decision.second_layer[seat, lane] = total(load(weights[matrix + lane]) * slope)

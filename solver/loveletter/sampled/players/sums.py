"""Sums of rows of weights, and their gradients, from which both networks are built.

A feature is a row of weights and a size. A decision keeps a list of them.
"""

from loveletter.kernels.compact import inline
from loveletter.kernels.rows import WIDTH, Floats, Vector, load, splat, store, total, where_positive
from loveletter.sampled.game.decision import Decision


@inline
def add(decision: Decision, row: int, size: float) -> None:
    """Written without a branch: a feature of no size is overwritten by the next."""
    decision.feature_row[decision.features] = row
    decision.feature_size[decision.features] = size
    decision.features += size != 0


@inline
def sum_features(weights: Floats, decision: Decision, start: int, end: int) -> Vector:
    result = splat(0)
    for feature in range(start, end):
        result += load(weights[decision.feature_row[feature]]) * decision.feature_size[feature]
    return result


@inline
def back_to_features(
    decision: Decision, start: int, end: int, slope: Vector, gradient: Floats
) -> None:
    for feature in range(start, end):
        add_to(gradient[decision.feature_row[feature]], slope * decision.feature_size[feature])


@inline
def sum_seat(weights: Floats, decision: Decision, seat: int) -> Vector:
    span = decision.feature_span
    return sum_features(weights, decision, span[seat, 0], span[seat, 1])


@inline
def back_to_seat(decision: Decision, seat: int, slope: Vector, gradient: Floats) -> None:
    span = decision.feature_span
    back_to_features(decision, span[seat, 0], span[seat, 1], slope, gradient)


@inline
def times(weights: Floats, matrix: int, inputs: Floats) -> Vector:
    """The matrix that starts at this row × inputs, in two sums that the processor overlaps."""
    even = splat(0)
    odd = splat(0)
    for lane in range(0, WIDTH, 2):
        even += load(weights[matrix + lane]) * inputs[lane]
        odd += load(weights[matrix + lane + 1]) * inputs[lane + 1]
    return even + odd


@inline
def back_through(
    weights: Floats, matrix: int, decision: Decision, seat: int, gradient: Floats
) -> None:
    """Replaces the slope at the matrix's outputs, in `second_layer`, by that at its inputs."""
    slope, inputs = load(decision.second_layer[seat]), decision.first_layer[seat]
    for lane in range(WIDTH):
        add_to(gradient[matrix + lane], slope * inputs[lane])
        decision.second_layer[seat, lane] = total(load(weights[matrix + lane]) * slope)


@inline
def relu(vector: Vector) -> Vector:
    return where_positive(vector, vector)


@inline
def add_to(row: Floats, vector: Vector) -> None:
    store(row, load(row) + vector)

"""Following the turns of a real round through the positions."""

from typing import NamedTuple

from loveletter.exact.game.cards import NO_CARD, Array, Record, has, signed
from loveletter.exact.game.positions import Positions, lead_after
from loveletter.kernels.decorators import hot_kernel, inline

NOT_FOUND = -1


class Step(NamedTuple):
    """One turn. Kernels take a history as an int8 array with these columns."""

    card: int
    target: int
    guess: int
    kept: int  # the mover's other card, or NO_CARD if the viewer does not know it
    rival: int  # the rival's card before the move, likewise


CARD, TARGET, GUESS, KEPT, RIVAL_CARD = range(5)


@inline
def find_move(positions: Positions, at: Record, card: int, target: int, guess: int) -> int:
    """The move's place among those of `at`."""
    found = NOT_FOUND
    for i in range(signed(at.moves)):
        move = positions.moves[at.first_move + i]
        if move.card == card and move.target == target:
            if move.guess == guess:
                return i
            if move.guess == NO_CARD:
                found = i
    return found


@inline
def find_edge(positions: Positions, move: Record, step: Array) -> int:
    """A move branches only on cards that both players see, so at most one edge fits."""
    for index in range(signed(move.first_edge), signed(move.first_edge + move.edges)):
        edge = positions.edges[index]
        if _fits(step[KEPT], edge.mover_loses, edge.mover_holds) and _fits(
            step[RIVAL_CARD], edge.rival_loses, edge.rival_holds
        ):
            return index
    return NOT_FOUND


@inline
def _fits(card: int, loses: int, holds: int) -> bool:
    return card == NO_CARD or (has(holds, card) if loses == NO_CARD else card == loses)


@hot_kernel
def locate(positions: Positions, position: int, steps: Array) -> tuple[int, int]:
    """The position and the lead after `steps`."""
    lead = 0
    for step in steps:
        at = positions.at[position]
        i = find_move(positions, at, step[CARD], step[TARGET], step[GUESS])
        if i == NOT_FOUND:
            return NOT_FOUND, 0
        index = find_edge(positions, positions.moves[at.first_move + i], step)
        if index == NOT_FOUND:
            return NOT_FOUND, 0
        position = signed(positions.edges[index].target)
        lead = lead_after(positions, positions.edges[index], lead)
    return position, lead

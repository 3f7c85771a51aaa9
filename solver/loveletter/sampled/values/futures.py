"""How a round ends after each of the viewer's moves: played out in a deal, or listed in full.

An *outcome* is one number: the set of winners, who gets the Spy's token, and whether the viewer
was knocked out before their next turn.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from loveletter.kernels.compact import inline, kernel
from loveletter.kernels.structs import copy_struct
from loveletter.sampled.beliefs.rivals import Numbers
from loveletter.sampled.game.chance import below, reseed
from loveletter.sampled.game.decision import Decision, draw_move
from loveletter.sampled.game.moves import card_of, list_moves, move_of, named_of, target_of
from loveletter.sampled.game.simulator import play, spy_winner, winners
from loveletter.sampled.game.state import NONE, SEATS, Ints, State
from loveletter.sampled.play.rollouts import Workspace, forget_misses
from loveletter.sampled.players.lineup import Lineup, decide, weigh_moves

NO_SPY = 7
_SPY_SHIFT, _OUT_SOON_SHIFT = SEATS, SEATS + 3
OUTCOMES = 2 << _OUT_SOON_SHIFT
WINNERS = (np.arange(OUTCOMES)[:, None] >> np.arange(SEATS) & 1).astype(bool)
"""By outcome and seat."""
SPY_WINNER = np.arange(OUTCOMES) >> _SPY_SHIFT & 7
IS_OUT_SOON = np.arange(OUTCOMES) >> _OUT_SOON_SHIFT

_DEPTH = 3  # the viewer's move, their Chancellor's return, and the last turn


class Draws(NamedTuple):
    """The rounds in which every move is tried."""

    states: NDArray[Any]
    deal: Ints
    """By draw, its place in `states`."""
    players: Ints
    """By draw and seat, as in a lineup."""
    seed: int
    stand_ins: Ints
    """By target, two guesses. The first that misses is played for all that do, unless `NONE`."""


@kernel
def play_out(
    lineup: Lineup,
    work: Workspace,
    draws: Draws,
    moves: Ints,
    starts: Ints,
    stop: int,
    outcomes: NDArray[np.int16],
) -> None:
    """Fills in `outcomes`, by move and draw, from each move's start. All meet the same luck."""
    state, first = work.state, stop
    for start in starts:
        first = min(first, start)
    for draw in range(first, stop):
        copy_struct(state, draws.states[draws.deal[draw]])
        reseed(state, draws.seed, draw)
        _shuffle_unknown(state)
        for seat in range(state.rules.players):
            lineup.players[seat] = draws.players[draw, seat]
        forget_misses(work)
        for option in range(len(moves)):
            if starts[option] <= draw:
                outcomes[option, draw] = _outcome_after(lineup, work, draws, moves[option])


@inline
def _outcome_after(lineup: Lineup, work: Workspace, draws: Draws, move: int) -> int:
    state, target, named = work.state, target_of(move), named_of(move)
    is_guess = target != NONE and named != NONE
    shared = is_guess and named != state.hand[target] and draws.stand_ins[target, 0] != NONE
    if shared:
        if work.missed[target] >= 0:
            return int(work.missed[target])
        stand_in = draws.stand_ins[target, int(draws.stand_ins[target, 0] == state.hand[target])]
        move = move_of(card_of(move), target, stand_in)
    future, viewer, has_waited, out_soon = work.future, state.mover, False, False
    copy_struct(future, state)
    while True:
        play(future, move)
        work.moves += 1
        out_soon |= future.out[viewer] != 0 and not has_waited
        if future.over:
            break
        has_waited |= future.mover == viewer and not future.returning
        decide(lineup, future, work.future_decision)
        move = draw_move(future, work.future_decision)
    if shared:
        work.missed[target] = _outcome(future, out_soon)
    return _outcome(future, out_soon)


@inline
def _shuffle_unknown(state: State) -> None:
    """Nobody has seen these cards, so any order of them fits the view as well."""
    for slot in range(state.top, state.bottom):
        if state.deck_known_to[slot] != NONE:
            return
        other = state.top - 1 + below(state, slot - state.top + 2)
        if other < state.top:
            state.deck[slot], state.face_down = state.face_down, state.deck[slot]
        else:
            state.deck[slot], state.deck[other] = state.deck[other], state.deck[slot]


@inline
def _outcome(state: State, out_soon: bool) -> int:
    spy = min(spy_winner(state), NO_SPY)
    return winners(state) | spy << _SPY_SHIFT | out_soon << _OUT_SOON_SHIFT


class Stack(NamedTuple):
    """Room for a walk through the last turns, by depth."""

    states: NDArray[Any]
    decisions: NDArray[Any]
    reach: Numbers
    """By depth and option."""

    @staticmethod
    def new() -> "Stack":
        decisions = np.zeros(_DEPTH, Decision.dtype())
        reach = np.zeros(decisions["policy"].shape)
        return Stack(np.zeros(_DEPTH + 1, State.dtype()), decisions, reach)


@kernel
def list_outcomes(
    lineup: Lineup,
    states: NDArray[Any],
    weights: Numbers,
    types: Numbers,
    moves: Ints,
    stack: Stack,
    chances: Numbers,
) -> None:
    """Adds to `chances`, by move and outcome, where at most one card is left to draw.

    `types` is by deal, seat and player of the lineup. A rival has one decision left at most, so
    their types' policies can simply be averaged.
    """
    for deal in range(len(states)):
        viewer = states[deal].mover
        copy_struct(stack.states[0], states[deal])
        for option in range(len(moves)):
            depth, stack.decisions[0].count = 0, 1
            stack.decisions[0].moves[0], stack.reach[0, 0] = moves[option], weights[deal]
            while depth >= 0:
                decision, after = stack.decisions[depth], stack.states[depth + 1]
                if decision.count == 0:
                    depth -= 1
                    continue
                decision.count -= 1
                reach = stack.reach[depth, decision.count]
                if reach > 0:
                    copy_struct(after, stack.states[depth])
                    play(after, decision.moves[decision.count])
                    if after.over:
                        chances[option, _outcome(after, after.out[viewer] != 0)] += reach
                    else:
                        depth += 1
                        _spread(lineup, types[deal, after.mover], stack, depth, reach)


@inline
def _spread(lineup: Lineup, types: Numbers, stack: Stack, depth: int, reach: float) -> None:
    state, decision = stack.states[depth], stack.decisions[depth]
    list_moves(state, decision)
    for option in range(decision.count):
        stack.reach[depth, option] = 0
    for player in range(len(types)):
        if types[player] > 0:
            weigh_moves(lineup, player, state, decision)
            for option in range(decision.count):
                stack.reach[depth, option] += reach * types[player] * decision.policy[option]

"""How a round ends after each of the viewer's moves: played out in a deal, or listed in full."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from loveletter.engines.sampled.core.cards import NONE, SEATS, Ints, Numbers
from loveletter.engines.sampled.core.lineup import Lineup, advance, decide, weigh_moves
from loveletter.engines.sampled.core.moves import Worksheet, draw_move, is_hit, list_moves
from loveletter.engines.sampled.core.playout import Workspace, earlier_alike, forget_misses, miss_of
from loveletter.engines.sampled.core.reader import read_move
from loveletter.engines.sampled.core.simulator import play
from loveletter.engines.sampled.core.state import State, below, reseed
from loveletter.kernels.compact import inline, kernel
from loveletter.kernels.structs import copy_struct

# --- How a round ends for the viewer, as one number in kernels and as arrays outside them.

_TOKEN_BITS = 6
_OUT_SOON = SEATS
_TOKENS = _OUT_SOON + 1


class Endings(NamedTuple):
    won: NDArray[np.bool_]
    """By ending and seat."""
    tokens: Ints
    """By ending and seat: all that the round has paid."""
    is_out_soon: NDArray[np.bool_]
    """Whether the viewer was knocked out before their next turn."""

    @staticmethod
    def of(codes: Ints, players: int) -> "Endings":
        seats, column = np.arange(players), codes[:, None]
        tokens = column >> (_TOKENS + _TOKEN_BITS * seats) & (1 << _TOKEN_BITS) - 1
        return Endings(column >> seats & 1 == 1, tokens, codes >> _OUT_SOON & 1 == 1)


Worth = Callable[[Endings], Numbers]
"""By measure and ending. The first measure is the one to play for."""


@inline
def ending_of(state: State, out_soon: bool) -> int:
    code = state.winners | out_soon << _OUT_SOON
    for seat in range(state.rules.players):
        code |= state.tokens[seat] << (_TOKENS + _TOKEN_BITS * seat)
    return code


# --- The futures of a move.

LISTED_ENDINGS = 1021  # a prime, since it is the size of a hash table
_DEPTH = 4  # the viewer's move and the last turn, each with a return or an answer


class Draws(NamedTuple):
    """The rounds in which every move is tried."""

    states: NDArray[Any]
    deal: Ints
    """By draw, its place in `states`."""
    players: Ints
    """By draw and seat, as in a lineup."""
    seed: int
    stand_ins: Ints
    """By move, two guesses like it. The first that misses is played for all that do."""


@kernel
def play_out(
    lineup: Lineup,
    work: Workspace,
    draws: Draws,
    moves: Ints,
    starts: Ints,
    stop: int,
    endings: Ints,
) -> None:
    """Fills in `endings`, by move and draw, from each move's start. All meet the same luck."""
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
            if starts[option] > draw:
                continue
            move = moves[option]
            alike = earlier_alike(work, move, option)
            if alike != option:
                endings[option, draw] = endings[alike, draw]
                continue
            if work.shares_misses and miss_of(state, move) >= 0:
                move = draws.stand_ins[option, int(is_hit(state, draws.stand_ins[option, 0]))]
            endings[option, draw] = _ending_after(lineup, work, move)


@inline
def _ending_after(lineup: Lineup, work: Workspace, move: int) -> int:
    state = work.state
    future, viewer, has_waited, out_soon = work.future, state.mover, False, False
    copy_struct(future, state)
    while True:
        advance(lineup, future, work.future_decision, move)
        work.moves += 1
        out_soon |= future.out[viewer] != 0 and not has_waited
        if future.over:
            break
        has_waited |= future.mover == viewer and not (future.returning or future.answering)
        decide(lineup, future, work.future_decision)
        move = draw_move(future, work.future_decision)
    return ending_of(future, out_soon)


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


class Stack(NamedTuple):
    """Room for a walk through the last turns, by depth."""

    states: NDArray[Any]
    decisions: NDArray[Any]
    reach: Numbers
    """By depth and option."""

    @staticmethod
    def new() -> "Stack":
        decisions = np.zeros(_DEPTH, Worksheet.dtype())
        reach = np.zeros(decisions["policy"].shape)
        return Stack(np.zeros(_DEPTH + 1, State.dtype()), decisions, reach)


@kernel
def list_endings(
    lineup: Lineup,
    states: NDArray[Any],
    weights: Numbers,
    types: Numbers,
    moves: Ints,
    stack: Stack,
    endings: Ints,
    chances: Numbers,
) -> bool:
    """Adds to `chances`, by move and place in `endings`, where at most one card is left to draw.

    `endings` starts as all -1. Says whether they fitted in it.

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
                    read_move(lineup.networks[0], after, decision, decision.moves[decision.count])
                    play(after, decision.moves[decision.count])
                    if after.over:
                        slot = _slot_for(endings, ending_of(after, after.out[viewer] != 0))
                        if slot < 0:
                            return False
                        chances[option, slot] += reach
                    else:
                        depth += 1
                        _spread(lineup, types[deal, after.mover], stack, depth, reach)
    return True


@inline
def _slot_for(endings: Ints, ending: int) -> int:
    for probe in range(LISTED_ENDINGS):
        slot = (ending + probe) % LISTED_ENDINGS
        if endings[slot] in (ending, -1):
            endings[slot] = ending
            return slot
    return -1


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

"""The worth of a move in one deal, found by playing the round out."""

from collections.abc import Sequence

import numpy as np

from loveletter.kernels.compact import inline
from loveletter.kernels.linking import link
from loveletter.kernels.rows import Floats
from loveletter.kernels.structs import Struct, array, copy_struct
from loveletter.rules import Card, Game
from loveletter.sampled.game.chance import roll
from loveletter.sampled.game.decision import MOST_MOVES, Decision, draw_move
from loveletter.sampled.game.moves import named_of, target_of
from loveletter.sampled.game.simulator import play, result
from loveletter.sampled.game.state import NONE, SEATS, SPY, Ints, State
from loveletter.sampled.game.translation import describe
from loveletter.sampled.players.lineup import Lineup, decide

_FOLLOWED = 0.2  # the share of rounds that are played on once the mover is out


class Workspace(Struct):
    state: State
    decision: Decision
    future: State
    future_decision: Decision
    win: Floats = array(np.float32, MOST_MOVES)
    payoff: Floats = array(np.float32, MOST_MOVES)
    pull: Floats = array(np.float32, MOST_MOVES)
    missed: Ints = array(np.int64, SEATS)  # by target, where to find the result of a missed guess
    shares_misses: bool
    moves: int  # played so far, in all


def workspace(game: Game, face_up: Sequence[Card] = ()) -> Workspace:
    """A workspace for rounds of this game. `face_up` fixes the set-up."""
    link()
    work = Workspace.zeros()
    describe(work.state.rules, game, face_up)
    return work


@inline
def forget_misses(work: Workspace) -> None:
    for seat in range(SEATS):
        work.missed[seat] = -1


@inline
def roll_out(lineup: Lineup, work: Workspace, option: int) -> None:
    """Fills in the option's `win` and `payoff`. All options meet the same cards and rolls."""
    state, future, move = work.state, work.future, work.decision.moves[option]
    target, named = target_of(move), named_of(move)
    misses = work.shares_misses and target != NONE and named != NONE and named != state.hand[target]
    if misses and work.missed[target] >= 0:
        work.win[option] = work.win[work.missed[target]]
        work.payoff[option] = work.payoff[work.missed[target]]
        return
    copy_struct(future, state)
    play(future, move)
    work.win[option], work.payoff[option] = _finish(lineup, work, state.mover)
    if misses:
        work.missed[target] = option


@inline
def _finish(lineup: Lineup, work: Workspace, seat: int) -> tuple[float, float]:
    """Unbiased estimates of the seat's result.

    To a player who is out, it matters only how many tokens the others get. That is guessed, and
    the few rounds that are played on correct the guess for the rest.
    """
    state, rules, follows = work.future, work.future.rules, roll(work.future) < _FOLLOWED
    cut_short = False
    work.moves += 1
    while not state.over:
        cut_short = state.out[seat] != 0
        if cut_short and not follows:
            break
        decide(lineup, state, work.future_decision)
        play(state, draw_move(state, work.future_decision))
        work.moves += 1
    win, payoff = result(state, seat)
    if not cut_short:
        return win, payoff
    guess = -(1.6 if rules.effect[0] == SPY and rules.copies[0] else 1.0) / rules.players
    return 0.0, guess + follows * (payoff - guess) / _FOLLOWED

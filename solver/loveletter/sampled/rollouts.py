"""The worth of a move in one deal, found by playing the round out."""

import numpy as np

from loveletter.sampled.compiled import inline
from loveletter.sampled.decision import MOST_MOVES, Decision
from loveletter.sampled.llvm import Floats, copy_record
from loveletter.sampled.moves import named_of, target_of
from loveletter.sampled.players import Lineup, play_out
from loveletter.sampled.record import Record, array
from loveletter.sampled.simulator import play, result
from loveletter.sampled.state import NONE, SEATS, Ints, State


class Workspace(Record):
    state: State
    decision: Decision
    future: State
    future_decision: Decision
    win: Floats = array(np.float32, MOST_MOVES)
    payoff: Floats = array(np.float32, MOST_MOVES)
    pull: Floats = array(np.float32, MOST_MOVES)
    missed: Ints = array(np.int64, SEATS)  # by target, an option whose missed guess was rolled out
    shares_misses: bool
    moves: int  # played so far, in all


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
    copy_record(future, state)
    play(future, move)
    work.moves += 1 + play_out(lineup, future, work.future_decision)
    work.win[option], work.payoff[option] = result(future, state.mover)
    if misses:
        work.missed[target] = option

"""The worth of a move in one deal, found by playing the round out."""

from collections.abc import Sequence

import numpy as np

from loveletter.kernels.compact import inline
from loveletter.kernels.linking import link
from loveletter.kernels.rows import Floats
from loveletter.kernels.structs import Struct, array, copy_struct
from loveletter.rules import Card, Game
from loveletter.sampled.game.cards import SEATS, Ints
from loveletter.sampled.game.chance import roll
from loveletter.sampled.game.decision import MOST_MOVES, Decision, draw_move
from loveletter.sampled.game.moves import card_of, is_guess, is_hit, target_of
from loveletter.sampled.game.simulator import play, result
from loveletter.sampled.game.state import State
from loveletter.sampled.game.translation import rules_of
from loveletter.sampled.players.lineup import Lineup, decide

_FOLLOWED = 0.2  # the share of rounds that are played on once the mover is out
_SPY_TOKENS = 0.6  # about how often a Spy pays, in a deck that has one
MISSES = 2 * SEATS


class Workspace(Struct):
    state: State
    decision: Decision
    future: State
    future_decision: Decision
    payoff: Floats = array(np.float32, MOST_MOVES)
    missed: Ints = array(np.int64, MISSES)  # by `miss_of`, the option that was played out for it
    shares_misses: bool
    moves: int  # played so far, in all


def workspace(game: Game, face_up: Sequence[Card] = (), tokens: Sequence[int] = ()) -> Workspace:
    """A workspace for rounds of this game. `face_up` fixes the set-up, and `tokens` the score."""
    link()
    work = Workspace.zeros()
    work.state.rules = rules_of(game)
    for card in face_up:
        work.state.rules.fixed_face_up[game.index[card]] += 1
    work.state.rules.needs[: len(tokens)] -= np.array(tokens, np.int8)
    return work


@inline
def forget_misses(work: Workspace) -> None:
    for miss in range(MISSES):
        work.missed[miss] = -1


@inline
def miss_of(state: State, move: int) -> int:
    """A number for all the guesses that miss with one card at one target, or -1 for another move.

    They differ only in what the table learns, so that one can be played out for all.
    """
    if not is_guess(move) or is_hit(state, move):
        return -1
    is_higher = 2 * card_of(move) > state.hand[state.mover] + state.drawn[0]
    return int(2 * target_of(move) + is_higher)


@inline
def earlier_alike(work: Workspace, move: int, option: int) -> int:
    """The first option, since `forget_misses`, that is the same miss as this. It may be itself."""
    miss = miss_of(work.state, move) if work.shares_misses else -1
    if miss < 0:
        return option
    if work.missed[miss] < 0:
        work.missed[miss] = option
    return int(work.missed[miss])


@inline
def roll_out(lineup: Lineup, work: Workspace, move: int, seat: int) -> float:
    """An unbiased estimate of the seat's payoff. Every move meets the same cards and rolls.

    To a player who is out, little is left but the tokens that the others get. That is guessed, and
    the few rounds that are played on correct the guess for the rest.
    """
    copy_struct(work.future, work.state)
    play(work.future, move)
    state, rules, follows = work.future, work.future.rules, roll(work.future) < _FOLLOWED
    cut_short, guess = False, 0.0
    work.moves += 1
    while not state.over:
        if state.out[seat] and not cut_short:
            to_come = 1 + _SPY_TOKENS * (rules.sole_bonus != 0)
            cut_short, guess = True, result(state, seat)[1] - to_come / rules.players
            if not follows:
                return guess
        decide(lineup, state, work.future_decision)
        play(state, draw_move(state, work.future_decision))
        work.moves += 1
    payoff = result(state, seat)[1]
    return guess + (payoff - guess) / _FOLLOWED if cut_short else payoff

"""Sampled regrets: at each decision of a round, moves are tried against the same hidden cards."""

import math
from typing import Any, NamedTuple

from numpy.typing import NDArray

from loveletter.kernels.compact import inline, kernel
from loveletter.kernels.rows import Floats
from loveletter.kernels.structs import copy_struct
from loveletter.sampled.game.chance import below, reseed, roll
from loveletter.sampled.game.decision import draw_move
from loveletter.sampled.game.moves import card_of, count_ways
from loveletter.sampled.game.simulator import deal, play, result
from loveletter.sampled.game.state import deck_size
from loveletter.sampled.play.rollouts import Workspace
from loveletter.sampled.players.lineup import Lineup, decide
from loveletter.sampled.players.network import add_gradient
from loveletter.sampled.players.tells import add_reading_gradient
from loveletter.sampled.train.critic import add_critics_gradient, foretell

_EXPLORATION = 0.02  # the learner's share of uniform moves, so that it learns to follow mistakes
_KEENNESS = 2.0  # a move is tried with probability _KEENNESS × √(its probability), up to 1
_TRACE = 0.6  # the share of the critic's target that is handed back from one turn to the last
_ENDGAME = 3  # with so few cards to draw, playing the round out tells more than the critic
_JUDGED_SEATS = 3  # in each round, the most from whose payoffs the critic learns


class Lesson(NamedTuple):
    """What a batch of rounds needs beside its players, and where its gradients go."""

    temperature: float
    horizon: int
    """The turns for which a rollout goes on before the critic is asked."""
    critic: Floats
    gradient: Floats
    critics_gradient: Floats
    trail: NDArray[Any]
    """Room for the state before each turn."""


@kernel
def sample_regrets(lineup: Lineup, work: Workspace, seed: int, rounds: int, lesson: Lesson) -> None:
    """Adds the gradient of payoff + temperature × entropy, for the seats that network 0 plays."""
    state, decision, players = work.state, work.decision, work.state.rules.players
    for index in range(rounds):
        reseed(state, seed, index)
        deal(state, below(state, players))
        turns = 0
        while not state.over:
            if not (state.returning or state.answering):
                copy_struct(lesson.trail[turns], state)
                turns += 1
            decide(lineup, state, decision)
            move = draw_move(state, decision)
            if lineup.players[state.mover] == 0 and decision.count > 1:
                if _weigh_regrets(lineup, work, lesson):
                    add_gradient(lineup.networks[0], state, decision, lesson.gradient)
                add_reading_gradient(state, decision, lesson.gradient)
                if roll(state) < _EXPLORATION:
                    move = decision.moves[below(state, decision.count)]
            play(state, move)
            work.moves += 1
        for seat in range(min(players, _JUDGED_SEATS)):
            if lineup.players[seat] == 0:
                _teach_critic(work, lesson, seat, turns)


@inline
def _weigh_regrets(lineup: Lineup, work: Workspace, lesson: Lesson) -> bool:
    """score = probability × regret. An unlikely move is tried seldom, and then counts for more."""
    decision, weight, payoff = work.decision, work.decision.score, work.payoff
    bar, tried = roll(work.state), 0
    for option in range(decision.count):
        chance = min(1.0, _KEENNESS * math.sqrt(decision.softmax[option]))
        weight[option] = decision.softmax[option] / chance if chance > bar else 0
        tried += chance > bar
    if tried < 2:
        return False

    count_ways(work.state, decision)
    mean = total = 0.0
    for option in range(decision.count):
        if weight[option] > 0:
            move = decision.moves[option]
            # Plain entropy would favour a card for the mere number of ways to play it.
            crowding = decision.logit[option] + 0.5 * math.log(decision.ways[card_of(move)])
            payoff[option] = _try(lineup, work, lesson, move) - lesson.temperature * crowding
            mean += weight[option] * payoff[option]
            total += weight[option]
    for option in range(decision.count):
        if weight[option] > 0:
            weight[option] *= payoff[option] - mean / total
    return True


@inline
def _try(lineup: Lineup, work: Workspace, lesson: Lesson, move: int) -> float:
    """The mover's payoff. Every move meets the same cards and rolls."""
    state, decision, seat, turns = work.future, work.future_decision, work.state.mover, 0
    copy_struct(state, work.state)
    is_endgame = deck_size(state) <= _ENDGAME
    while True:
        play(state, move)
        work.moves += 1
        is_mid_turn = state.returning or state.answering
        turns += not is_mid_turn
        is_far = turns > lesson.horizon and not is_endgame
        if state.over or (not is_mid_turn and (is_far or state.out[seat])):
            return foretell(lesson.critic, state, decision, seat)
        decide(lineup, state, decision)
        move = draw_move(state, decision)


@inline
def _teach_critic(work: Workspace, lesson: Lesson, seat: int, turns: int) -> None:
    """From the end of the round back, by TD(λ)."""
    critic, decision, target = lesson.critic, work.decision, result(work.state, seat)[1]
    for back in range(turns):
        state = lesson.trail[turns - 1 - back]
        value = foretell(critic, state, decision, seat)
        add_critics_gradient(critic, state, decision, seat, target - value, lesson.critics_gradient)
        target = value + _TRACE * (target - value)

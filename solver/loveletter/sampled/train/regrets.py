"""Sampled regrets: at each decision of a round, moves are tried against the same hidden cards."""

import math

from loveletter.kernels.compact import inline, kernel
from loveletter.kernels.rows import Floats
from loveletter.sampled.game.chance import below, reseed, roll
from loveletter.sampled.game.decision import draw_move
from loveletter.sampled.game.simulator import deal, play
from loveletter.sampled.play.rollouts import Workspace, forget_misses, roll_out
from loveletter.sampled.players.lineup import Lineup, decide
from loveletter.sampled.players.network import add_gradient

_EXPLORATION = 0.02  # the learner's share of uniform moves, so that it learns to follow mistakes
_KEENNESS = 2.0  # a move is tried with probability _KEENNESS × √(its probability), up to 1


@kernel
def sample_regrets(
    lineup: Lineup, work: Workspace, seed: int, rounds: int, temperature: float, gradient: Floats
) -> None:
    """Adds the gradient of payoff + temperature × entropy, for the seats that network 0 plays."""
    state, decision = work.state, work.decision
    for index in range(rounds):
        reseed(state, seed, index)
        deal(state, index % state.rules.players)
        while not state.over:
            decide(lineup, state, decision)
            move = draw_move(state, decision)
            if lineup.players[state.mover] == 0 and decision.count > 1:
                if _weigh_regrets(lineup, work, temperature):
                    add_gradient(lineup.networks[0], state, decision, work.pull, gradient)
                if roll(state) < _EXPLORATION:
                    move = decision.moves[below(state, decision.count)]
            play(state, move)
            work.moves += 1


@inline
def _weigh_regrets(lineup: Lineup, work: Workspace, temperature: float) -> bool:
    """pull = probability × regret. An unlikely move is tried seldom, and then counts for more."""
    decision, weight, payoff = work.decision, work.pull, work.payoff
    bar, tried = roll(work.state), 0
    for option in range(decision.count):
        chance = min(1.0, _KEENNESS * math.sqrt(decision.softmax[option]))
        weight[option] = decision.softmax[option] / chance if chance > bar else 0
        tried += chance > bar
    if tried < 2:
        return False

    forget_misses(work)
    mean = total = 0.0
    for option in range(decision.count):
        if weight[option] > 0:
            roll_out(lineup, work, option)
            mean += weight[option] * (payoff[option] - temperature * decision.logit[option])
            total += weight[option]
    for option in range(decision.count):
        weight[option] *= payoff[option] - temperature * decision.logit[option] - mean / total
    return True

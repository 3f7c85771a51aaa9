import numpy as np
import pytest

from loveletter.kernels.compact import kernel
from loveletter.rules import Game
from loveletter.sampled.beliefs.inference import Inference
from loveletter.sampled.players.lineup import Bot, line_up
from loveletter.sampled.players.network import NEVER, add_gradient, follow_network
from tests.sampled.games import GAMES, erratic, name_of, random_rounds


@kernel
def gradient_of(weights, state, decision, pull, gradient):
    add_gradient(weights, state, decision, pull, gradient)


@pytest.mark.parametrize("game", GAMES, ids=name_of)
@pytest.mark.parametrize("is_bot", [False, True], ids=["network", "counting"])
def test_no_choice_depends_on_a_hidden_card(game, is_bot):
    lineup = line_up([Bot.COUNTING if is_bot else erratic(game).table.weights] * game.players)
    for round in random_rounds(game, 25):
        policies = set()
        for seed in range(5):
            inference = Inference(round.view(round.to_move), lineup, seed)
            options = inference.decide()
            policies.add(inference.work.decision.policy[options].tobytes())
        assert len(policies) == 1


def test_the_gradient_is_the_slope_of_the_logits():
    game, rng = Game("2019", 4), np.random.default_rng(0)
    weights = erratic(game).table.weights
    misses = []
    for round in random_rounds(game, 6):
        inference = Inference(round.view(round.to_move), line_up([weights] * 4), 0)
        count = len(inference.decide())
        state, decision = inference.work.state, inference.work.decision
        follow_network(weights, state, decision)
        pull = np.float32(rng.normal(size=count) * (decision.logit[:count] > NEVER))
        gradient = np.zeros_like(weights)
        gradient_of(weights, state, decision, pull, gradient)

        step, heights = np.float32(rng.normal(0, 1e-4, weights.shape)), []
        for nudged in (weights + step, weights - step):
            follow_network(nudged, state, decision)
            heights.append(pull @ decision.logit[:count])
        slope = (gradient * step).sum()
        misses.append(abs((heights[0] - heights[1]) / 2 - slope) / abs(slope))
    assert np.quantile(misses, 0.8) < 0.02  # A few steps cross the corner of a relu.

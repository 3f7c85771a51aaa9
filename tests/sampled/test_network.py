from dataclasses import replace

import numpy as np
import pytest

from loveletter.engines.sampled.core import layout
from loveletter.engines.sampled.core.inference import Inference
from loveletter.engines.sampled.core.lineup import Bot, line_up
from loveletter.engines.sampled.core.network import NEVER, add_gradient, follow_network
from loveletter.engines.sampled.solution import SampledSolution
from loveletter.records import read_record
from loveletter.rules import Game
from tests.sampled.games import CROWDED, GAMES, erratic, name_of, random_rounds


@pytest.mark.parametrize("game", GAMES + CROWDED, ids=name_of)
@pytest.mark.parametrize("is_bot", [False, True], ids=["network", "counting"])
def test_no_choice_depends_on_a_hidden_card(game, is_bot):
    lineup = line_up([Bot.COUNTING if is_bot else erratic(game).table.weights] * game.players)
    for round in random_rounds(game, 15):
        policies = set()
        for seed in range(5):
            inference = Inference(round.view(round.to_move), lineup, seed)
            options = inference.decide()
            policies.add(inference.work.decision.policy[options].tobytes())
        assert len(policies) == 1


@pytest.mark.parametrize("game", [Game("2019", 4), CROWDED[0]], ids=name_of)
def test_the_gradient_is_the_slope_of_the_logits(game):
    weights, rng, misses = erratic(game).table.weights, np.random.default_rng(0), []
    for round in random_rounds(game, 6):
        inference = Inference(round.view(round.to_move), line_up([weights] * 4), 0)
        count = len(inference.decide())
        state, decision = inference.work.state, inference.work.decision
        follow_network(weights, state, decision)
        pull = np.float32(rng.normal(size=count) * (decision.logit[:count] > NEVER))
        decision.score[:count], gradient = pull, np.zeros_like(weights)
        add_gradient(weights, state, decision, gradient)

        step, heights = np.float32(rng.normal(0, 1e-4, weights.shape)), []
        step[layout.NETWORK.layers(game)["reading", 0]] = 0  # They learn from the cards.
        for nudged in (weights + step, weights - step):
            follow_network(nudged, state, decision)
            heights.append(pull @ decision.logit[:count])
        slope = (gradient * step).sum()
        misses.append(abs((heights[0] - heights[1]) / 2 - slope) / abs(slope))
    assert np.quantile(misses, 0.8) < 0.02  # A few steps cross the corner of a relu.


def test_a_network_can_name_the_princess_that_it_holds():
    view = read_record("players: Ann, Bo, Cy\nAnn holds Princess\nAnn draws Guard").view("Ann")
    table, weights = erratic(view.game).table, np.zeros((layout.ROWS, 48), np.float32)
    mix = SampledSolution(replace(table, weights=weights)).choose(view)
    assert any(move.guess == "Princess" for move in mix)

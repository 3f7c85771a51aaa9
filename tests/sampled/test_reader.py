import random

import numpy as np
import pytest

from loveletter.engines.sampled.core import layout
from loveletter.engines.sampled.core.deviations import Rollouts, Search
from loveletter.engines.sampled.core.inference import Inference
from loveletter.engines.sampled.core.lineup import line_up
from loveletter.engines.sampled.core.moves import Worksheet
from loveletter.engines.sampled.core.network import follow_network, initial_weights, with_reader
from loveletter.engines.sampled.core.playout import Shadow, play_rounds
from loveletter.engines.sampled.core.reader import add_readers_gradient, read_move
from loveletter.engines.sampled.core.state import DRAWN, HELD, RETURNED_RANGES
from loveletter.engines.sampled.solution import SampledSolution
from loveletter.records import read_record
from loveletter.rules import Game, Return, Round
from tests.sampled.games import CROWDED, erratic, name_of


def self_play(game, weights, rounds):
    """A shadow at each decision, with the move that is then made."""
    rng, lineup = random.Random(0), line_up([weights])
    for _ in range(rounds):
        shadow = Shadow(Round.shuffled(game, rng), lineup)
        while not shadow.round.is_over:
            mix = shadow.mix_of()
            (move,) = rng.choices(list(mix), list(mix.values()))
            yield shadow, move
            shadow.apply(move)


def odds_in(weights, shadow):
    decision = Worksheet.zeros()
    follow_network(weights, shadow.state()[0], decision)
    return decision.odds


@pytest.mark.parametrize("game", [Game("2019", 3), Game("kanai", 3), CROWDED[0]], ids=name_of)
def test_the_ranges_are_the_same_for_every_player_in_every_deal(game):
    weights = erratic(game).table.weights
    for shadow, _ in self_play(game, weights, 4):
        alive = list(shadow.round.view(0).board.survivors)
        true = shadow.state()["ranges"]["hands"][0, alive]
        for seat in [shadow.round.to_move] if shadow.state()["returning"] else alive:
            dealt = Inference(shadow.round.view(seat), line_up([weights]), seat).sample(2).states
            assert np.allclose(dealt["ranges"]["hands"][:, alive], true, atol=1e-5)


def log_likelihood(weights, shadow, move, gradient=None):
    """Of the mover's true cards, by the ranges after the move."""
    state, decision, game = shadow.state()[0], Worksheet.zeros(), shadow.round.game
    read_move(weights, state, decision, code := shadow.code_of(move))
    if gradient is not None:
        add_readers_gradient(weights, state, decision, code, gradient)
    hand, free = state.ranges.hands[state.mover].astype(float), decision.free.astype(float)
    if isinstance(move, Return):
        slots = (state.bottom + np.arange(len(move.cards))) % RETURNED_RANGES
        odds = np.array([hand[DRAWN], *state.ranges.returned[slots]]) * free
        cards = [code & 31, *(game.index[card] for card in move.cards)]
        return np.log(odds[range(len(cards)), cards] / odds.sum(1)).sum()
    played, held = game.index[move.card], state.hand[state.mover]
    kept = held + state.drawn[0] - played
    odds = hand * free * (~state.rules.barred_by[played] >> np.arange(len(free)) & 1)
    origins = [HELD, DRAWN] if kept == played else HELD if kept == held else DRAWN
    return np.log(odds[origins, kept] / odds.sum()).mean()


def test_the_readers_gradient_is_the_slope_of_the_chance_of_the_true_cards():
    game, rng, misses = Game("2019", 3), np.random.default_rng(0), {True: [], False: []}
    weights = erratic(game).table.weights.copy()
    weights[layout.READS_PLAY : layout.PLAIN] *= 0.1  # where the quick exponential is nearly true
    for shadow, move in self_play(game, weights, 12):
        gradient, step = np.zeros_like(weights), np.float32(rng.normal(0, 1e-3, weights.shape))
        log_likelihood(weights, shadow, move, gradient)
        up, down = (log_likelihood(weights + way * step, shadow, move) for way in (1, -1))
        slope = (gradient * step).sum()
        misses[isinstance(move, Return)].append(abs((up - down) / 2 / slope - 1))
    assert all(np.median(each) < 0.03 for each in misses.values())


def test_a_move_teaches_only_the_readers_weights_for_its_own_deed():
    game, taught = Game("2019", 3), set()
    weights, layers = erratic(game).table.weights, layout.NETWORK.layers(game)
    for shadow, move in self_play(game, weights, 12):
        log_likelihood(weights, shadow, move, gradient := np.zeros_like(weights))
        deed = 0 if isinstance(move, Return) else 1 + game.index[move.card]
        reached = np.flatnonzero(gradient[: layout.READS_PLAY].any(1))
        assert np.isin(reached, layers["reader", deed]).all()
        taught |= {deed} if len(reached) else set()
    assert len(taught) == len(game.cards)  # Nobody plays the Princess.


def test_a_bundled_table_reads_a_rival_most_of_the_way_from_counting_to_bayes_rule():
    game = Game("2019", 2)
    weights = SampledSolution.load(game).table.weights
    rollouts, kinds, read, counted = Rollouts(game, weights, 0), len(game.cards), 0, 0
    for shadow, _ in self_play(game, weights, 25):
        view = shadow.round.view(shadow.round.to_move)
        deals, rival = Search(view, rollouts).deal(), 1 - view.seat
        cards = deals.states["hand"][:, rival]
        true = np.bincount(cards, deals.weights, kinds) / deals.weights.sum()
        possible = [card in view.possible_cards(rival) for card in game.cards]
        copies = np.multiply(view.unseen, possible)
        read += ((odds_in(weights, shadow)[rival, :kinds] - true) ** 2).sum()
        counted += ((copies / copies.sum() - true) ** 2).sum()
    assert read < 0.5 * counted


def test_a_card_that_one_hand_likely_holds_is_less_likely_in_another():
    view = read_record("""
        players: Ann, Bo, Cy, Di
        Ann holds Guard
        Bo plays Baron on Cy
        Cy is out with King
        Di plays Handmaid
        Ann draws Guard
    """).view("Ann")

    def odds_of_di(has_reader):
        weights = initial_weights(0)
        weights[layout.READER] = has_reader
        inference = Inference(view, line_up([weights] * 4), 0)
        inference.decide()
        return inference.work.decision.odds[3, view.game.index["Princess"]]

    # Bo has the Countess or the Princess, which about halves Di's chance of each.
    assert odds_of_di(True) / odds_of_di(False) == pytest.approx(0.55, abs=0.05)


def test_each_network_in_an_arena_reads_by_its_own_reader():
    game, seeds = Game("2019", 2), np.arange(300)
    one = SampledSolution.load(game).table.weights
    other = with_reader(one, erratic(game).table.weights)

    def tokens(*players):
        return play_rounds(game, players, seeds, seeds % 2)[1]

    assert (tokens(one, one.copy()) == tokens(one, one)).all()
    assert (tokens(other, one) != tokens(other, other)).any()

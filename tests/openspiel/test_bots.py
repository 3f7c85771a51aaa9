import random

import numpy as np
import pyspiel
import pytest
from open_spiel.python import policy as openspiel_policy
from open_spiel.python.algorithms import exploitability
from open_spiel.python.bots.uniform_random import UniformRandomBot

from loveletter.bots.built_in import counting, uniform
from loveletter.bots.protocols import ask
from loveletter.errors import LoveLetterError
from loveletter.evaluation import arena
from loveletter.openspiel import load
from loveletter.openspiel.bots import from_openspiel, ismcts, to_openspiel_bot, to_openspiel_policy
from loveletter.records import read_record
from loveletter.rules import Card, Game, Play, Round
from tests.sampled.games import erratic, random_rounds


def test_openspiel_finds_the_known_exploitability_of_our_uniform_bot():
    game = load(Game(deck=(1, 0, 2, 2, 1, 0, 0, 0), face_up=0))
    found = exploitability.exploitability(game, to_openspiel_policy(uniform, game))
    assert 50 * found == pytest.approx(19.1296939)  # from tests/cases/small-decks.tsv


def test_a_policy_is_unchanged_by_a_trip_through_openspiel_whoever_starts():
    game = Game("2019", 3)
    returned = from_openspiel(to_openspiel_policy(erratic(game), load(game)), seed=0)
    for round in random_rounds(game, 6):
        view = round.view(round.to_move)
        assert ask(returned, view) == pytest.approx(erratic(game).choose(view), abs=1e-4)


def test_a_tabular_policy_plays_from_either_seat():
    game = Game(deck=(1, 0, 2, 2, 1, 0, 0, 0), face_up=0)
    tabular = from_openspiel(openspiel_policy.TabularPolicy(load(game)), seed=0)
    assert arena.play(game, [tabular, counting], 200, seed=0).scores[0].win < 0.45


def test_our_bots_play_in_openspiels_own_loop():
    game = load(Game("classic", 3))
    bots = [to_openspiel_bot(policy, seed=0) for policy in (counting, uniform, uniform)]
    returns = [pyspiel.evaluate_bots(game.new_initial_state(), bots, seed) for seed in range(80)]
    assert np.mean(returns, axis=0).argmax() == 0


def test_ismcts_takes_a_sure_win_and_repeats_from_a_seed():
    view = read_record("""
        players: Ann, Bo
        face up: Guard, Guard, Prince
        Ann holds Priest
        Bo plays Baron on Ann: tie
        Ann draws Guard
    """).view("Ann")
    assert ismcts(300, seed=0).choose(view) == {Play(Card.GUARD, 1, Card.PRIEST): 1}
    assert len({next(iter(ismcts(3, seed=1).choose(view))) for _ in range(4)}) == 1


def test_something_else_is_not_adapted():
    with pytest.raises(LoveLetterError, match="neither"):
        from_openspiel(random.Random())


@pytest.mark.parametrize(
    "player",
    [
        pyspiel.make_uniform_random_bot(0, 1),
        pyspiel.make_uniform_random_bot(2, 1),
        UniformRandomBot(1, np.random.RandomState(0)),
        lambda game, seat: pyspiel.make_uniform_random_bot(seat, 1),
    ],
    ids=["native", "native in the last seat", "python", "by seat"],
)
def test_a_bot_that_belongs_to_one_seat_plays_in_all(player):
    adapted = from_openspiel(player, seed=0)
    for seat in range(3):
        round = Round.undealt(Game("classic", 3), starter=(seat + 2) % 3)
        for card in (Card.HANDMAID, Card.PRINCE, Card.GUARD, Card.GUARD):
            round = round.deal(card)
        view = round.apply(Play(Card.HANDMAID)).deal(Card.PRIEST).view(seat)
        assert {move for _ in range(30) for move in ask(adapted, view)} == set(view.legal_moves)


class Stubborn:
    def step(self, state):
        return pyspiel.INVALID_ACTION


@pytest.mark.parametrize(
    ("player", "message"),
    [
        (Stubborn(), "(?s)chose action -1.*as a record"),
        (UniformRandomBot(2, np.random), "no such seat"),
        (pyspiel.make_uniform_random_bot(2, 1), "none of the game's seats"),
        (lambda game, seat: pyspiel.make_uniform_random_bot(0, 1), "made a bot for seat 0"),
        (lambda game, seat: None, "no bot"),
    ],
)
def test_a_bot_that_cannot_play_its_seat_is_refused(player, message):
    with pytest.raises(LoveLetterError, match=message):
        arena.play(Game(), [from_openspiel(player), uniform], 20, seed=0)

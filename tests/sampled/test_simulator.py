import random
from collections import Counter

import numpy as np
import pytest

from loveletter.kernels.compact import kernel
from loveletter.rules import Card, Game, Round
from loveletter.sampled.game import simulator
from loveletter.sampled.game.moves import list_moves
from loveletter.sampled.game.translation import encode_move
from loveletter.sampled.play.rollouts import workspace
from tests.sampled.games import GAMES, name_of


@kernel
def result(state, seat):
    return simulator.result(state, seat)


def begun(game, cards, starter):
    work = workspace(game)
    *deck, work.state.face_down = [game.index[card] for card in cards[game.face_up :]]
    work.state.deck[: len(deck)] = deck
    work.state.bottom = len(deck)
    simulator.begin(work.state, starter)
    return work.state, work.decision


@pytest.mark.parametrize("game", GAMES, ids=name_of)
def test_the_simulator_follows_the_rules_move_for_move(game):
    rng = random.Random(0)
    for _ in range(150):
        cards, starter = rng.sample(game.all_cards, sum(game.deck)), rng.randrange(game.players)
        round = Round.stacked(game, cards, starter=starter)
        state, decision = begun(game, cards, starter)
        while not round.is_over:
            hand = round.hands[round.to_move]
            codes = {move: encode_move(game, move, hand) for move in round.legal_moves}
            list_moves(state, decision)
            assert not state.over
            assert state.mover == round.to_move
            assert sorted(decision.moves[: decision.count]) == sorted(codes.values())
            for seat in set(range(game.players)) - round.out - {round.to_move}:
                held = game.index[round.hands[seat][0]]
                assert state.hand[seat] == held
                assert (np.delete(state.can_be[seat], seat) >> held & 1).all()
            move = rng.choice(round.legal_moves)
            round = round.apply(move)
            simulator.play(state, codes[move])
        assert state.over
        scale = (game.players - 1) / game.players
        for seat in range(game.players):
            expected = round.win_shares[seat], round.returns[seat] * scale
            assert result(state, seat) == pytest.approx(expected)


def test_every_card_is_equally_likely_in_every_place_and_a_set_up_can_be_fixed():
    game = Game()
    state = workspace(game, (Card.GUARD, Card.BARON, Card.PRINCESS)).state
    places = Counter()
    for _ in range(3900):
        simulator.deal(state, 0)
        places.update(enumerate([*state.hand[:2], state.drawn[0], state.deck[11], state.face_down]))
    for card, copies in enumerate((4, 2, 1, 2, 2, 1, 1, 0)):
        for place in range(5):
            assert places[place, card] == pytest.approx(300 * copies, abs=70 * copies**0.5)

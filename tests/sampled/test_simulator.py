import random
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
import pytest

from loveletter.engines.sampled.core import simulator
from loveletter.engines.sampled.core.moves import list_moves
from loveletter.engines.sampled.core.playout import workspace
from loveletter.engines.sampled.core.translation import encode_move
from loveletter.rules import Card, Edition, Game, Round
from loveletter.rules.steps import Action
from tests.rules.play import GAMES, label, positions
from tests.sampled.games import CROWDED

HOUSE_GAMES = [
    Game("classic", 3, (4, 4, 0, 4, 0, 0, 0, 0), ties="nobody"),
    Game("classic", 3, (4, 4, 0, 4, 0, 0, 0, 0), ties="all"),
    Game("2019", 3, (4, 4, 0, 0, 4, 0, 0, 0, 0, 0), ties="discards"),
]


def begun(game, cards, starter, tokens):
    work = workspace(game, tokens=tokens)
    *deck, work.state.face_down = [game.index[card] for card in cards[game.face_up :]]
    work.state.deck[: len(deck)] = deck
    work.state.bottom = len(deck)
    simulator.take_up(work.state, starter)
    return work.state, work.decision


def members(flags):
    return {seat for seat, flag in enumerate(flags) if flag}


@pytest.mark.parametrize("game", [*GAMES, *CROWDED, *HOUSE_GAMES], ids=label)
def test_the_simulator_follows_the_rules_move_for_move(game):
    rng, seats = random.Random(0), range(game.players)
    for _ in range(60):
        cards, starter = rng.sample(game.all_cards, sum(game.deck)), rng.choice(seats)
        tokens = [rng.choice((0, 0, game.goal - 1)) for _ in seats]
        rounds = list(positions(Round.stacked(game, cards, starter=starter, tokens=tokens), rng))
        state, decision = begun(game, cards, starter, tokens)
        for round, move in zip(rounds, rounds[-1].moves, strict=False):
            hand = round.hands[round.to_move]
            codes = {move: encode_move(game, move, hand) for move in round.legal_moves}
            list_moves(state, decision)
            assert not state.over
            assert state.mover == round.to_move
            assert (members(state.out), state.tokens.sum()) == (round.out, len(round.awards))
            assert sorted(decision.moves[: decision.count]) == sorted(codes.values())
            for seat in set(seats) - round.out - {round.to_move}:
                held = game.index[round.hands[seat][0]]
                assert state.hand[seat] == held
                assert (np.delete(state.can_be[seat], seat) >> held & 1).all()
            simulator.play(state, codes[move])
        assert state.over
        assert state.winners == sum(1 << seat for seat in rounds[-1].winners)
        assert tuple(state.tokens[: game.players]) == rounds[-1].tokens_won


@pytest.mark.parametrize("game", CROWDED, ids=label)
def test_a_player_is_never_taken_to_know_more_than_their_view_proves(game):
    rng = random.Random(1)
    for _ in range(12):
        cards = rng.sample(game.all_cards, sum(game.deck))
        rounds = list(positions(Round.stacked(game, cards), rng))
        state, _ = begun(game, cards, 0, ())
        for round, move in zip(rounds, rounds[-1].moves, strict=False):
            view = round.view(round.to_move)
            for seat in set(range(game.players)) - round.out - {view.seat}:
                for card in view.possible_cards(seat):
                    assert state.can_be[seat, view.seat] >> game.index[card] & 1
            simulator.play(state, encode_move(game, move, view.hand))


@dataclass(frozen=True)
class Unheard:
    pass


@pytest.mark.parametrize("change", [{"action": Action(None, (Unheard(),))}, {"trait": Unheard()}])
def test_an_unknown_step_or_trait_is_an_error(change):
    classic = Edition.named("classic")
    table = (*classic.table[:-1], classic.table[-1]._replace(**change))
    with pytest.raises(AssertionError, match="Unheard"):
        workspace(Game(replace(classic, name="new", table=table)))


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

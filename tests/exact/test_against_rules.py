"""The positions, played against `rules` on random games of the real deck and of odd ones."""

import functools
import itertools
import random

import numpy as np
import pytest

from loveletter.bots.protocols import Position
from loveletter.engines.exact.core.moves import BUST, NOBODY, RIVAL, SELF
from loveletter.engines.exact.core.packing import first_key
from loveletter.engines.exact.core.positions import _layer, locate, positions_from
from loveletter.engines.exact.core.rules import lane_cards, rules_of
from loveletter.engines.exact.set_ups import SetUp
from loveletter.engines.exact.views import fields_at, history_of
from loveletter.rules import Game, Play, Round
from loveletter.rules.moves import busting
from tests.rules.play import label, random_rounds

GAMES = [
    Game(),
    Game(deck=(1, 1, 2, 1, 2, 2, 2, 2), face_up=0),
    Game(deck=(2, 2, 2, 8, 1, 0, 1, 0), face_up=0),
    Game(deck=(3, 0, 0, 4, 2, 0, 0, 0), face_up=1),
    Game("batman"),
    Game("kanai", face_up=6),
    Game("kanai", deck=(2, 1, 1, 3, 3, 1, 2, 1), face_up=1, ties="discards"),
    Game("2019", deck=(0, 5, 2, 2, 2, 2, 0, 1, 1, 1)),
]


def long_rounds(game, count):
    """Nobody is put out if any move avoids it, since random play seldom reaches a showdown."""
    rng = random.Random(0)
    for _ in range(count):
        rounds = [Round.shuffled(game, rng)]
        while not rounds[-1].is_over:
            afters = [rounds[-1].apply(move) for move in rounds[-1].legal_moves]
            rounds.append(rng.choice([after for after in afters if not after.out] or afters))
        yield rounds


@functools.cache
def decisions(game):
    """Each with its position's moves and edges."""
    rules, found = rules_of(game), []
    for rounds in [*random_rounds(game, 150), *long_rounds(game, 80)]:
        root = first_key(SetUp(game, rounds[0].face_up).deck)
        for round in rounds[:-1]:
            view = round.view(round.to_move)
            key, lead = locate(rules, root, history_of(view))
            _, moves, edges, _ = _layer(rules, np.array([key]), True)
            found.append((round, view, key, lead, moves.copy(), edges.copy()))
    return found


def moves_with(view, moves):
    """Each of `moves` that the view's hand can make, with the card kept."""
    cards, seats = (
        lane_cards(view.game.edition),
        {NOBODY: None, SELF: view.seat, RIVAL: 1 - view.seat},
    )
    spare = [card for card in view.game.cards if card not in cards]
    for move in moves:
        for played, kept in set(itertools.permutations(map(cards.index, view.hand))):
            if move["card"] == played and int(move["kept"]) >> kept & 1:
                names = [cards[move["guess"]]] if move["guess"] >= 0 else [None]
                for name in spare if move["is_spare"] else names:
                    yield Play(cards[played], seats[move["target"]], name), move, kept


@pytest.mark.parametrize("game", GAMES, ids=label)
def test_a_position_has_the_legal_moves_and_the_possible_cards(game):
    for _, view, key, lead, moves, _ in decisions(game):
        plays = [play for play, _, _ in moves_with(view, moves)]
        assert sorted(map(repr, plays)) == sorted(map(repr, view.legal_moves))
        position = Position(*fields_at(game, key, lead))
        assert {position.move_in(view, move) for move in position.legal_moves(view.hand)} == {
            *plays
        }
        assert tuple(position.odds(view.hand)) == view.possible_cards(1 - view.seat)
        assert position.deck_size == view.deck_size
        assert position.started == (view.seat == view.starter)


@pytest.mark.parametrize("game", GAMES, ids=label)
def test_every_move_ends_the_round_and_pays_as_the_rules_do(game):
    cards, showdowns, ties = lane_cards(game.edition), 0, 0
    for round, view, _, lead, moves, edges in decisions(game):
        me, rival = view.seat, cards.index(round.hands[1 - view.seat][0])
        for play, move, kept in moves_with(view, moves):
            after, pair = round.apply(play), 8 * rival + kept
            wins, loses = (int(move[field]) >> pair & 1 for field in ("wins", "losses"))
            if wins or loses:
                second = move["is_paid"] and move["guess"] == rival
                assert after.is_over
                assert after.returns[me] == wins - loses + second
                showdowns += not after.out
                continue
            own = edges[move["first_edge"] :][: move["edges"]]
            (edge,) = (edge for edge in own if int(edge["taken_by"]) >> pair & 1)
            if after.turns[-1].is_bust:  # the rival's, on their next draw
                continue
            mine, theirs = (cards.index(after.hands[seat][0]) for seat in (me, 1 - me))
            assert after.is_over == move["final"]
            assert int(edge["mover_holds"]) >> mine & 1
            if after.is_over:
                margin = mine - theirs or lead + edge["gain"]
                assert after.returns[me] == (margin > 0) * 1 - (margin < 0) * 1
                ties += mine == theirs
    assert showdowns > 10
    assert ties > 0


def test_a_hand_that_busts_has_one_move_and_it_loses():
    game = Game("kanai", deck=(1, 1, 1, 1, 1, 1, 2, 1), face_up=0)
    positions, cards = positions_from(rules_of(game), [first_key(game.deck)]), game.cards
    first = positions.moves[: positions.at[0]["moves"]]
    for low, high in [*itertools.combinations(range(8), 2), (6, 6)]:
        hand = {(low, high), (high, low)}
        own = [m for m in first for a, b in hand if m["card"] == a and int(m["kept"]) >> b & 1]
        is_lost = [(move["target"], move["edges"]) for move in own] == [(BUST, 0)]
        assert is_lost == bool(busting(game, (cards[low], cards[high])))

from collections import Counter
from itertools import islice

import pytest

from loveletter.rules import (
    Answer,
    Card,
    Discards,
    Draws,
    Game,
    Holds,
    Keeps,
    Play,
    Plays,
    Returns,
    Round,
    RoundLog,
    sample_rounds,
)
from loveletter.rules.facts import Discarded, Saw
from tests.rules.play import GAMES, empty_log, label, played, random_rounds


@pytest.mark.parametrize("game", GAMES, ids=label)
def test_a_view_has_one_form_wherever_it_comes_from(game):
    for positions in random_rounds(game, 12 // game.players):
        for round in positions:
            events = round.events()
            answers = [
                Discards(seat, next(f.card for f in turn.facts if isinstance(f, Discarded)))
                if move.discards
                else Keeps(seat)
                for turn in round.turns
                for seat, move in turn.moves
                if isinstance(move, Answer)
            ]
            needed = [
                e for e in events if isinstance(e, Holds | Draws | Plays | Returns) or e in answers
            ]
            full, terse = empty_log(round).then(*events), empty_log(round).then(*needed)
            assert (terse.to_move, terse.legal_moves) == (round.to_move, round.legal_moves)
            for seat in range(game.players):
                view = round.view(seat)
                assert {view} == {full.view(seat), terse.view(seat), RoundLog.of(view).view(seat)}


@pytest.mark.parametrize("game", GAMES, ids=label)
def test_a_view_agrees_with_its_round(game):
    for positions in random_rounds(game, 8):
        for round in positions:
            for seat in range(game.players):
                view = round.view(seat)
                hidden = [card for s, hand in enumerate(round.hands) if s != seat for card in hand]
                unseen = Counter([*hidden, *round.undrawn])
                assert view.hand == game.sorted(round.hands[seat])
                assert view.unseen == tuple(unseen[card] for card in game.cards)
                assert view.legal_moves == (round.legal_moves if seat == round.to_move else ())
                if view.legal_moves:
                    assert view.deck_size == len(round.undrawn) - 1


@pytest.mark.parametrize("game", GAMES, ids=label)
def test_rounds_that_look_alike_to_a_player_give_the_same_view(game):
    differed = 0
    for positions in random_rounds(game, 6):
        for round in positions[:-1]:
            view = round.view(round.to_move)
            for other in islice(sample_rounds(view, 0), 2):
                assert other.view(view.seat) == view
                assert repr(other.view(view.seat)) == repr(view)
                differed += other.hands != round.hands
    assert differed


def test_nothing_that_a_player_is_shown_names_a_hidden_card():
    deal = (Card.GUARD, Card.PRINCESS, Card.COUNTESS)
    bo_looks = (Card.HANDMAID, Play(Card.HANDMAID), Card.PRIEST, Play(Card.PRIEST, 2))
    cy_trades = (Card.BARON, Play(Card.COUNTESS), Card.GUARD)
    view = played(Game(players=3), *deal, *bo_looks, *cy_trades).view(0)
    shown = f"{view!r} {view.events()} {view.hand}".upper()
    assert "PRINCESS" not in shown
    assert "BARON" not in shown
    assert view.turns[1].facts == (Saw(1, 2, None),)


def test_a_card_seen_by_a_priest_stays_known_until_that_hand_can_have_changed():
    look = (Card.PRIEST, Card.HANDMAID, Card.GUARD, Play(Card.PRIEST, 1))
    round = played(Game(face_up=0), *look)
    assert round.view(0).possible_cards(1) == (Card.HANDMAID,)
    kept = round.deal(Card.COUNTESS).apply(Play(Card.COUNTESS))
    assert kept.view(0).possible_cards(1) == (Card.HANDMAID,)
    changed = round.deal(Card.COUNTESS).apply(Play(Card.HANDMAID))
    assert changed.view(0).possible_cards(1) == round.game.cards


def test_a_known_card_is_followed_when_two_others_trade():
    deal = (Card.PRIEST, Card.KING, Card.PRINCESS)
    look, trade = (Card.GUARD, Play(Card.PRIEST, 2)), (Card.BARON, Play(Card.KING, 2))
    view = played(Game(players=3), *deal, *look, *trade).view(0)
    assert view.possible_cards(1) == (Card.PRINCESS,)
    # Bo could not have played the King beside the Countess.
    assert {Card.PRINCESS, Card.KING, Card.COUNTESS}.isdisjoint(view.possible_cards(2))


def test_a_tie_between_others_leaves_only_cards_with_two_unseen_copies():
    round = Round.undealt(Game(players=3), starter=1)
    for card in (Card.BARON, Card.PRINCE, Card.PRIEST, Card.PRINCE):
        round = round.deal(card)
    view = round.apply(Play(Card.BARON, 2)).view(0)
    assert view.possible_cards(1) == (Card.GUARD, Card.HANDMAID, Card.PRINCE)

import random
from collections import Counter
from dataclasses import replace
from itertools import islice

import pytest

from loveletter.rules import (
    Card,
    Draws,
    Game,
    Holds,
    RoundLog,
    RuleError,
    Snapshot,
    sample_rounds,
)
from tests.rules.play import GAMES, label, positions, random_rounds

C = Card
PILES = ((C.PRIEST, C.GUARD), (C.HANDMAID, C.GUARD), (C.BARON, C.GUARD))
TABLE = Snapshot(PILES, out={2})
MY_TURN = Holds(0, C.COUNTESS), Draws(0, (C.BARON,))


def snapshot_of(round):
    bets = tuple((bet.seat, bet.other) for bet in round.bets)
    return Snapshot(round.discards, round.out, round.protected, round.marked, bets)


@pytest.mark.parametrize("game", GAMES, ids=label)
def test_any_turn_can_be_taken_up_from_its_table_and_played_to_the_end(game):
    (history,) = random_rounds(game, 1)
    for round in [round for round in history[:-1] if not round.choice][::3]:
        seat, real = round.to_move, round.view(round.to_move)
        held, drawn = round.hands[seat]
        log = RoundLog(game, face_up=round.face_up, snapshot=snapshot_of(round))
        view = log.then(Holds(seat, held), Draws(seat, (drawn,))).view(seat)
        for name in ("hand", "legal_moves", "unseen", "deck_size", "protected", "bets"):
            assert getattr(view, name) == getattr(real, name)
        *_, end = positions(next(sample_rounds(view, 0)), random.Random(0))
        assert RoundLog.of(end.view(seat)).view(seat) == end.view(seat)


def test_a_rival_holds_each_unseen_card_as_often_as_it_has_copies():
    view = RoundLog(Game(players=3), snapshot=TABLE).then(*MY_TURN).view(0)
    held = Counter(round.hands[1][0] for round in islice(sample_rounds(view, 0), 400))
    unseen = dict(zip(view.game.cards, view.unseen, strict=True))
    assert set(held) == set(view.possible_cards(1)) == {card for card in unseen if unseen[card]}
    assert all(abs(held[card] / 400 - unseen[card] / 8) < 0.07 for card in held)


def test_a_known_card_is_the_viewers_knowledge_and_nobody_elses():
    view = RoundLog(Game(players=3), snapshot=TABLE).then(Holds(1, C.KING), *MY_TURN).view(0)
    round = next(sample_rounds(view, 0))
    assert view.possible_cards(1) == round.hands[1] == (C.KING,)
    assert round.view(0) == view
    assert round.view(1).known_at_start == ((1, C.KING),)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"piles": PILES[:2]}, "as many piles"),
        ({"piles": (*PILES[:2], (C.KING, C.KING))}, "2 of the King, and the deck has 1"),
        ({"piles": (*PILES[:2], ())}, "Cy is out, so Cy's pile needs"),
        ({"piles": ((C.PRINCESS,), *PILES[1:])}, "has a Princess, so Ann is out"),
        ({"piles": (Game().all_cards[:9], (C.HANDMAID,) * 2, (C.PRINCE,) * 2)}, "no card to draw"),
        ({"out": {1, 2}}, "fewer than two"),
        ({"out": {5}}, "no seat 5"),
        ({"protected": {0}}, "Ann cannot be protected"),
        ({"protected": {2}}, "Cy is out"),
        ({"marked": 1}, "nobody can be marked"),
        ({"bets": ((0, 1),)}, "Ann cannot have that bet"),
    ],
)
def test_an_impossible_table_is_refused_with_its_cause(change, cause):
    with pytest.raises(RuleError, match=cause):
        RoundLog(Game(players=3), snapshot=replace(TABLE, **change))

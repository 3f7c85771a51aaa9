import pickle
import random
from collections import Counter

import pytest

from loveletter.rules import Card, Game, Match, Play, Return, Round, RuleError
from tests.rules.play import GAMES, label, positions, random_rounds


def dealt(game, *cards):
    round = Round.undealt(game)
    for card in cards:
        round = round.deal(card)
    return round


@pytest.mark.parametrize("game", GAMES, ids=label)
def test_cards_are_conserved(game):
    for rounds in random_rounds(game, 40):
        for round in rounds:
            piles = (round.face_up, round.undrawn, *round.hands, *round.discards)
            assert Counter(card for pile in piles for card in pile) == Counter(game.all_cards)


@pytest.mark.parametrize("game", GAMES, ids=label)
def test_returns_sum_to_zero_and_shares_to_one(game):
    for *_, round in random_rounds(game, 40):
        assert sum(round.returns) == pytest.approx(0)
        assert sum(round.win_shares) == pytest.approx(1)
        assert not round.out & set(round.winners)


@pytest.mark.parametrize("game", GAMES, ids=label)
def test_dealing_card_by_card_gives_the_round_that_was_shuffled(game):
    for *_, round in random_rounds(game, 20):
        cards, moves = iter(round.deal_order), iter(round.moves)
        twin = Round.undealt(game, starter=round.starter)
        while not twin.is_over:
            twin = twin.deal(next(cards)) if twin.chances else twin.apply(next(moves))
        assert twin.events() == round.events()


def test_a_seed_fixes_the_deal_and_a_round_survives_pickling():
    round = Round.shuffled(Game(), 7)
    assert round == Round.shuffled(Game(), 7) == pickle.loads(pickle.dumps(round))
    assert round != Round.shuffled(Game(), 8)


def test_chance_weighs_each_card_by_its_unseen_copies():
    round = dealt(Game(deck=(3, 1, 0, 0, 0, 0, 0, 1), face_up=0), Card.GUARD, Card.PRIEST)
    assert round.chances == {Card.GUARD: 2, Card.PRINCESS: 1}
    with pytest.raises(RuleError, match="no Priest is left"):
        round.deal(Card.PRIEST)


def test_a_spy_counts_in_the_return_but_not_in_the_share():
    game = Game("2019", 2, (1, 0, 1, 0, 0, 0, 0, 1, 0, 1), 0)
    round = dealt(game, Card.SPY, Card.KING, Card.PRIEST).apply(Play(Card.SPY))
    assert (round.tokens_won, round.returns, round.win_shares) == ((1, 1), (0, 0), (0, 1))


def test_a_handmaid_still_protects_while_the_player_before_returns_cards():
    round = dealt(Game("2019", face_up=0), Card.HANDMAID, Card.CHANCELLOR, Card.GUARD)
    round = round.apply(Play(Card.HANDMAID)).deal(Card.SPY).apply(Play(Card.CHANCELLOR))
    round = round.deal(Card.KING).deal(Card.BARON)
    assert round.protected == round.view(1).protected == {0}
    assert not round.apply(Return((Card.KING, Card.SPY))).protected


@pytest.mark.parametrize(
    ("hand", "move", "cause"),
    [
        ((Card.GUARD, Card.BARON), Play(Card.PRIEST, 1), "does not hold a Priest"),
        ((Card.GUARD, Card.BARON), Play(Card.BARON, 0), "its own player"),
        ((Card.GUARD, Card.BARON), Play(Card.BARON), "needs a target"),
        ((Card.GUARD, Card.BARON), Play(Card.BARON, 9), "no seat 9"),
        ((Card.GUARD, Card.BARON), Play(Card.GUARD, 1), "a card to name"),
        ((Card.GUARD, Card.BARON), Play(Card.GUARD, 1, Card.GUARD), "cannot name Guard"),
        ((Card.GUARD, Card.BARON), Play(Card.GUARD, 1, Card.SPY), "has no Spy"),
        ((Card.GUARD, Card.BARON), Return((Card.GUARD,)), "only after a Chancellor"),
        ((Card.KING, Card.COUNTESS), Play(Card.KING, 1), "Countess must be played"),
    ],
)
def test_an_illegal_move_is_refused_without_telling_the_rivals_card(hand, move, cause):
    round = dealt(Game(face_up=0), hand[0], Card.PRINCESS, hand[1])
    with pytest.raises(RuleError, match=cause) as refusal:
        round.apply(move)
    assert "Princess" not in str(refusal.value)


@pytest.mark.parametrize("game", GAMES[:8], ids=label)
def test_a_match_runs_to_its_goal_and_winners_start_the_next_round(game):
    rng, match = random.Random(0), Match.start(game)
    while not match.is_over:
        *_, round = positions(match.deal(rng), rng)
        assert not match.rounds or round.starter in match.rounds[-1].winners
        match = match.after(round)
    assert all(match.tokens[seat] >= game.goal for seat in match.winners)
    assert sum(match.tokens) == sum(sum(round.tokens_won) for round in match.rounds)
    with pytest.raises(RuleError, match="match is over"):
        match.deal(rng)


def test_a_match_takes_only_its_own_finished_rounds():
    rng, match = random.Random(0), Match.start(Game())
    first, *_, last = positions(match.deal(rng), rng)
    with pytest.raises(RuleError, match="not over"):
        match.after(first)
    with pytest.raises(RuleError, match="another score"):
        match.after(last).after(last)

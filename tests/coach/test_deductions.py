import pytest

from loveletter.coach.play.rulebook import rule_of
from loveletter.engines.deductions import is_fatal, mended
from loveletter.rules import EDITIONS, Answer, Card, Game, Play
from tests.coach.games import EDITION_GAMES, dealt, decisions
from tests.rules.play import label

PREMIUM = Game("premium", 2)


@pytest.mark.parametrize("game", EDITION_GAMES, ids=label)
def test_a_fatal_move_puts_its_player_out_and_a_mended_mix_is_legal(game):
    for round in decisions(game, 8 // game.players):
        view = round.view(round.to_move)
        for move in view.legal_moves:
            assert not is_fatal(view, move) or view.seat in round.apply(move).out
        mix = mended(view, dict.fromkeys(view.legal_moves, 1 / len(view.legal_moves)))
        assert set(mix) <= set(view.legal_moves)
        assert sum(mix.values()) == pytest.approx(1)


def having_seen(game, mine, theirs, drawn, look="Priest", idle="Countess", tokens=None):
    """The first player's second turn, after a look at a rival who has kept their card."""
    round = dealt(game, mine, theirs, look, idle, drawn, tokens=tokens)
    return round.apply(Play(Card(look), 1)).apply(Play(Card(idle))).view(0)


def test_a_guard_on_a_known_assassin_is_fatal():
    view = having_seen(PREMIUM, "Guard", "Assassin", "King")
    assert is_fatal(view, Play(Card.GUARD, 1, number=5))


def test_a_dowager_queen_wins_with_the_lower_card():
    view = having_seen(PREMIUM, "Dowager Queen", "Bishop", "Handmaid")
    assert mended(view, {Play(Card.HANDMAID): 1}) == {Play(Card.DOWAGER_QUEEN, 1): 1}


def test_a_bishops_sure_hit_is_taken_only_if_it_wins_the_match():
    wait, hit = {Play(Card.HANDMAID): 1}, {Play(Card.BISHOP, 1, number=8): 1}
    for tokens, mix in ((3, 0), hit), ((2, 0), wait):
        view = having_seen(PREMIUM, "Bishop", "Princess", "Handmaid", tokens=tokens)
        assert mended(view, wait) == mix


def test_a_knock_out_that_pays_a_constable_is_not_forced():
    view = having_seen(PREMIUM, "Guard", "Princess", "Handmaid", idle="Constable")
    miss = {Play(Card.GUARD, 1, number=2): 1}
    assert mended(view, miss) == miss


def test_of_two_sure_wins_batman_takes_the_one_with_a_token():
    game = Game("batman", 2, face_up=0)
    round = dealt(game, "Batman", "Joker", "Catwoman", "Harley Quinn", "Poison Ivy")
    view = round.apply(Play(Card.CATWOMAN, 1)).apply(Play(Card.HARLEY_QUINN)).view(0)
    assert mended(view, {Play(Card.POISON_IVY, 1): 1}) == {Play(Card.BATMAN, 1, Card.JOKER): 1}


def test_giving_up_the_princess_to_a_bishop_is_fatal():
    view = (
        dealt(PREMIUM, "Bishop", "Princess", "King").apply(Play(Card.BISHOP, 1, number=8)).view(1)
    )
    assert (is_fatal(view, Answer(True)), is_fatal(view, Answer(False))) == (True, False)


@pytest.mark.parametrize("edition", EDITIONS)
def test_cards_of_one_edition_have_rules_of_their_own(edition):
    game = Game(edition)
    assert len({rule_of(game, card) for card in game.cards}) == len(game.cards)

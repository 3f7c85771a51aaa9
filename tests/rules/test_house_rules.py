import pickle
from dataclasses import replace

import pytest

from loveletter.rules import CLASSIC, Card, Game, Match, Play, RoundLog, RuleError
from tests.rules.play import played


@pytest.mark.parametrize(
    ("ties", "unequal_discards", "equal_discards"),
    [("discards", (0,), (0, 1)), ("all", (0, 1), (0, 1)), ("nobody", (0,), ())],
)
def test_ties_go_as_the_house_rule_says(ties, unequal_discards, equal_discards):
    deck = {"Priest": 2, "Handmaid": 2, "Countess": 1}
    game = Game("classic", 2, deck, 0, ties=ties)
    for anns_play, winners in (Card.COUNTESS, unequal_discards), (Card.HANDMAID, equal_discards):
        round = played(game, Card.PRIEST, Card.PRIEST, anns_play, Play(anns_play))
        round = round.deal(Card.HANDMAID).apply(Play(Card.HANDMAID))
        log = RoundLog.of(round.view(0))
        assert (round.is_over, round.winners, log.winners) == (True, winners, winners)
        assert log.tokens_after == round.tokens_won
        starters = winners or (0, 1)
        assert log.next_round().starters == Match.start(game).after(round).starters == starters


def test_the_goal_ends_the_match():
    game = Game(face_up=0, goal=1)
    round = played(game, Card.GUARD, Card.KING, Card.BARON, Play(Card.GUARD, 1, Card.KING))
    assert Match.start(game).after(round).winners == (0,)


@pytest.mark.parametrize(
    "game",
    [
        Game(ties="nobody", goal=3),
        Game("premium", 8),
        Game(replace(CLASSIC, table=CLASSIC.table[:-1])),
    ],
)
def test_a_game_comes_back_from_a_pickle_with_its_own_rules(game):
    back = pickle.loads(pickle.dumps(game))
    assert (back, back.cards, back.house_rules) == (game, game.cards, game.house_rules)
    assert back != Game()


def test_the_editions_own_rule_is_no_house_rule():
    assert Game(ties="discards", goal=7) == Game()
    assert Game("2019", ties="discards").house_rules == {"ties": "discards"}


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ({"ties": "me"}, "ties go to discards, all or nobody, not 'me'"),
        ({"goal": 0}, "from 1 to 20 tokens"),
        ({"deck": {"Bishop": 1}}, "classic edition has no 'Bishop'"),
    ],
)
def test_a_bad_house_rule_is_refused(rule, cause):
    with pytest.raises(RuleError, match=cause):
        Game(**rule)

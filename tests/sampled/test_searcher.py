import pytest

from loveletter import exploitability
from loveletter.evaluation.searcher import regret, searchers_gain
from loveletter.rules import Game, Round
from loveletter.sampled import Bot, best_deviation

SMALL = Game(deck=(2, 1, 1, 0, 1, 0, 0, 1), face_up=0)


def test_the_searcher_finds_most_of_an_exact_exploitability_and_no_more():
    exact, shares = exploitability("uniform", SMALL, leaks=0).exploitability_pp, []
    found = searchers_gain(SMALL, Bot.UNIFORM, effort=0.03, seed=0, progress=shares.append)
    noise = 3 * found.standard_error_pp
    assert noise < exact / 4
    assert 0.85 * exact - noise < found.gain_pp < exact + noise
    assert shares == sorted(shares)
    assert shares[-1] == 1


def test_regret_is_zero_where_no_choice_matters():
    handmaids = Game(deck=(0, 0, 0, 6, 0, 0, 0, 0), face_up=0)
    assert regret(handmaids, Bot.UNIFORM, effort=1e-4, seed=0)[:2] == (0, 0)


def test_the_last_move_of_a_round_gains_what_it_can_be_seen_to():
    """Keeping the Princess wins and playing her loses, and `uniform` tosses a coin."""
    game = Game(deck=(0, 0, 0, 1, 0, 0, 2, 1), face_up=0)
    views = (Round.shuffled(game, seed).view(0) for seed in range(99))
    view = next(view for view in views if view.hand == ("Handmaid", "Princess"))
    move, gain, _ = best_deviation(view, Bot.UNIFORM, 0)
    assert move.card == "Handmaid"
    assert gain == pytest.approx(0.5)

"""The odds of a match, where rounds can have no winner or the scores are too many to list."""

import itertools

import numpy as np
import pytest

from loveletter.engines import match_odds as module
from loveletter.engines.match_odds import Ending, match_odds
from loveletter.rules import Game

MIXED = {
    Ending((0,), (1, 0, 0)): 0.3,
    Ending((1,), (0, 1, 1)): 0.15,
    Ending((1, 2), (0, 1, 1)): 0.1,
    Ending((2,), (0, 0, 2)): 0.05,
    Ending((), (1, 0, 0)): 0.1,
    Ending((), (0, 0, 0)): 0.3,
}


def odds_of(game, endings, batches=1):
    return match_odds(game, {ending: np.full(batches, p) for ending, p in endings.items()})


def test_after_a_round_that_nobody_wins_either_player_starts():
    endings = {Ending((0,), (1, 0)): 0.6, Ending((), (0, 0)): 0.4}
    assert odds_of(Game(goal=1), endings).shares[0, 0] == pytest.approx((0.8, 0.2))


def test_each_share_is_the_mean_of_those_after_the_next_round():
    odds = odds_of(Game(players=3, goal=3), MIXED)
    for score, seat in itertools.product(odds.shares, range(3)):
        after = (
            chance * odds.of(seat, tuple(np.add(score, tokens)), winners or range(3))
            for (winners, tokens), chance in MIXED.items()
        )
        assert odds.shares[score][seat] == pytest.approx(sum(after))
        assert sum(odds.shares[score]) == pytest.approx(1)


@pytest.mark.parametrize("batches", [1, 10])
def test_matches_played_in_advance_agree_with_the_exact_odds(monkeypatch, batches):
    game = Game(players=3, goal=3)
    exact = odds_of(game, MIXED)
    monkeypatch.setattr(module, "_MOST_WORK", 0)
    sampled = odds_of(game, MIXED, batches)
    assert 0.003 < sampled.standard_error < 0.01
    for score, shares in exact.shares.items():
        assert sampled.shares[score] == pytest.approx(shares, abs=3 * sampled.standard_error)


def test_the_longest_match_has_odds_at_any_score():
    seats = range(8)
    endings = {Ending((s,), tuple(int(s == each) for each in seats)): 1 / 8 for s in seats}
    odds = odds_of(Game("premium", 8, goal=20), endings)
    assert len(odds.shares) == 400
    assert odds.of(3, (0, 1, 0, 19, 0, 19, 2, 0), [1]) == pytest.approx(0.5, abs=0.02)


def test_a_match_that_never_ends_is_shared():
    assert odds_of(Game(), {Ending((), (0, 0)): 1}).shares[3, 0] == (0.5, 0.5)

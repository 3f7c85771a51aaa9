import itertools

import pytest

from loveletter.coach.play.ladder import bots_of, ladder
from loveletter.engines.solutions import default_solutions
from loveletter.rules import EDITIONS, Game


@pytest.mark.parametrize("edition", EDITIONS)
def test_the_ladder_rises_at_every_measured_step(edition):
    for players in EDITIONS[edition].tokens_to_win:
        rungs = ladder(game := Game(edition, players), default_solutions())
        wins = [rung.win for rung in rungs if rung.win is not None]
        assert len(wins) >= 3
        assert all(above - below >= 0.01 for below, above in itertools.pairwise(wins))
        assert (rungs[0].bot, rungs[-1].bot) == ("uniform", bots_of(game, default_solutions())[-1])


def test_a_step_that_does_not_rise_is_left_out_under_house_rules_too():
    for game in (Game("2019", 4), Game("2019", 4, goal=2)):
        rungs = ladder(game, default_solutions())
        assert [rung.bot for rung in rungs] == ["uniform", "casual", "table", "advisor"]
        assert (rungs[0].win is None) == bool(game.house_rules)

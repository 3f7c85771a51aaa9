import itertools
import json
import random
from types import SimpleNamespace

import numpy as np
import pytest

from loveletter import exploitability, read_record
from loveletter.bots.built_in import casual, uniform
from loveletter.engines.exact.set_ups import select
from loveletter.engines.sampled.core.deviations import Rollouts, Search
from loveletter.engines.sampled.core.lineup import Bot, line_up
from loveletter.engines.sampled.core.playout import Shadow
from loveletter.engines.sampled.solution import CompiledPolicy, SampledSolution
from loveletter.evaluation.best_response import best_returns
from loveletter.evaluation.searcher import Subject, _Searcher, regret, searchers_gain, subject_of
from loveletter.rules import EDITIONS, Card, Game, Round

SMALL = Game(deck=(2, 1, 1, 0, 1, 0, 0, 1), face_up=0)


class PlaysTheHigher:
    """Easy to read, and it throws the Princess away, which no network can."""

    def choose(self, view):
        return view.legal_moves[-1]


class PlaysTheLower:
    def choose(self, view):
        return view.legal_moves[0]


def exact_gain(policy, game):
    (returns,) = best_returns(policy, select(game, None), lambda _: None)
    return 50 * np.mean(returns)


def test_the_searcher_finds_most_of_an_exact_exploitability_and_no_more():
    exact, shares = exploitability("uniform", SMALL, leaks=0).exploitability_pp, []
    found = searchers_gain(subject_of(SMALL, uniform), effort=0.03, seed=0, progress=shares.append)
    noise = 3 * found.standard_error_pp
    assert noise < exact / 4
    assert 0.85 * exact - noise < found.gain_pp < exact + noise
    assert shares == sorted(shares)
    assert shares[-1] == 1


def test_regret_is_zero_where_no_choice_matters():
    handmaids = Game(deck=(0, 0, 0, 6, 0, 0, 0, 0), face_up=0)
    assert regret(subject_of(handmaids, uniform), effort=1e-4, seed=0)[:2] == (0, 0)


def test_the_last_move_of_a_round_gains_what_it_can_be_seen_to():
    """Keeping the Princess wins and playing her loses, and `uniform` tosses a coin."""
    game = Game(deck=(0, 0, 0, 1, 0, 0, 2, 1), face_up=0)
    views = (Round.shuffled(game, seed).view(0) for seed in range(99))
    view = next(view for view in views if view.hand == ("Handmaid", "Princess"))
    search, mix = Search(view, rollouts := Rollouts(game, Bot.UNIFORM, 0)), uniform.choose(view)
    move = search.best(mix)
    assert move.card == "Handmaid"
    gains = rollouts.gains(search.deal(), 0, search.code_of, {move: 1}, mix)
    assert gains == {view.legal_moves[1]: pytest.approx(0.5)}


@pytest.mark.parametrize("edition", EDITIONS)
def test_a_shadow_and_a_redealt_round_fit_the_movers_view(edition):
    game, rng = Game(edition, 3), random.Random(0)
    weights = SampledSolution.load(game).table.weights
    rollouts, network = Rollouts(game, weights, 0), CompiledPolicy(weights)
    for starter in (0, 1, 2):
        shadow = Shadow(Round.shuffled(game, rng, starter=starter), line_up([weights]))
        while (seat := shadow.round.to_move) is not None:
            view = shadow.round.view(seat)
            assert shadow.mix_of() == pytest.approx(network.choose(view), abs=1e-4)
            state = Search(view, rollouts, is_imitated=True).deal().states[0]
            retold, moves = shadow.redealt(state)
            for move in moves:
                retold.apply(move)
            assert retold.round.view(seat) == view
            assert (retold.state()["hand"] == state["hand"]).all()
            shadow.apply(rng.choice(list(casual.choose(view))))


def test_a_bot_in_python_is_searched_against_and_told_its_leaks():
    bot = PlaysTheLower()
    subject, exact = subject_of(SMALL, bot, effort=0.05, seed=0), exact_gain(bot, SMALL)
    found = searchers_gain(subject, effort=0.015, seed=0)
    noise = 3 * found.standard_error_pp
    assert noise < exact / 2
    assert 0.9 * exact - noise < found.gain_pp < exact + noise
    assert found.likeness > 0.8
    leak = found.leaks[0]
    view = read_record(leak.record).view()
    assert (leak.played, leak.better) == ("Prince on itself", "Prince")
    assert view.hand == leak.hand
    assert leak.example.endswith(f"not {bot.choose(view).text(view.names)}.")


def test_with_a_wrong_imitation_the_figure_is_still_what_the_searcher_wins(monkeypatch):
    """The network knows nothing of the bot. The search is made a rule, so that every deal can be
    played out for the true figure."""

    def rule(view):
        return view.legal_moves[view.hand[0] is Card.GUARD and len(view.legal_moves) > 1]

    def return_of(round, seat):
        while round.to_move is not None:
            round = round.apply(
                (rule if round.to_move == seat else bot.choose)(round.view(round.to_move))
            )
        return 50 * round.returns[seat]

    bot, weights = PlaysTheHigher(), SampledSolution.load(Game("classic", 3)).table.weights
    monkeypatch.setattr(Search, "best", lambda search, _: rule(search._view))
    found = searchers_gain(Subject(SMALL, (), bot, weights, True), effort=0.03, seed=0)
    deals = [Round.stacked(SMALL, cards) for cards in set(itertools.permutations(SMALL.all_cards))]
    exact = np.mean([return_of(deal, seat) for deal in deals for seat in (0, 1)])
    assert found.standard_error_pp < 2.5
    assert found.gain_pp == pytest.approx(exact, abs=3 * found.standard_error_pp)


def test_what_a_bot_throws_away_unlike_its_imitation_goes_to_the_searcher():
    game = Game(deck=(0, 0, 0, 1, 0, 0, 2, 1), face_up=0)
    round = Round.stacked(game, [Card.HANDMAID, Card.COUNTESS, Card.PRINCESS, Card.COUNTESS])
    bot, weights = PlaysTheHigher(), SampledSolution.load(Game("classic", 3)).table.weights
    rival, mix = _Searcher(Subject(game, (), bot, weights, True), 0), {bot.choose(round.view(0)): 1}
    gains = [
        rival._departure(Shadow(round, line_up([weights])), mix, searcher) for searcher in (0, 1)
    ]
    assert gains == pytest.approx([-1, 1])


def test_a_figure_that_says_little_says_so(cli):
    dice = random.Random(0)
    bot = SimpleNamespace(choose=lambda view: dice.choice(view.legal_moves))
    found = exploitability(bot, SMALL, effort=0.002, seed=0)
    assert found.likeness < 0.75
    assert "answer with its probabilities" in found.warnings[-1]
    sound = "--deck", "0,0,0,6,0,0,0,0", "--face-up", "none", "--players", 3, "--effort", 0.001
    arguments = "exploitability", "--policy", "casual", *sound, "--seed", 0
    assert "This figure says little" in cli(*arguments).out
    assert json.loads(cli(*arguments, "--json").out)["warnings"]

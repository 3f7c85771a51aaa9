"""Exact figures for OpenSpiel's policies, a fixed set-up, and observers who have no seat."""

import json
import pickle
import random
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
import pyspiel
import pytest
from open_spiel.python import policy as policies
from open_spiel.python.algorithms import exploitability as openspiel
from open_spiel.python.observation import make_observation

from examples import q_learning
from loveletter import Card, Game, LoveLetterError, Round, exploitability
from loveletter.openspiel import load
from loveletter.rules import EDITIONS, RuleError, sample_rounds
from tests.rules.play import label, random_rounds

TINY = Game(deck=(1, 1, 1, 0, 1, 0, 0, 1), face_up=0)
PUBLIC, EVERYTHING = pyspiel.PrivateInfoType.NONE, pyspiel.PrivateInfoType.ALL_PLAYERS


def erratic(game):
    return policies.TabularPolicy(game).copy_with_noise(1, 2, np.random.RandomState(0))


@pytest.mark.parametrize(
    "game",
    [
        load(TINY),
        load(Game(deck=(2, 1, 1, 0, 1, 0, 0, 0), face_up=1)),
        load(Game(deck=(2, 1, 1, 0, 1, 0, 0, 1), face_up=1), [Card.GUARD]),
        load(Game("classic", 3, (0, 2, 2, 0, 0, 0, 0, 1))),
        load(Game("2019", 2, (1, 0, 1, 1, 0, 0, 2, 0, 0, 0), 0)),
        load(Game("kanai", 2, {"Knight": 2, "Wizard": 1, "Minister": 1}, ties="nobody", face_up=0)),
        load(Game("premium", 2, {"Constable": 1, "Baron": 1, "Princess": 1, "Bishop": 1})),
        load(Game(deck=(0, 3, 0, 2, 0, 0, 0, 0), face_up=0, ties="all")),
    ],
    ids=str,
)
def test_an_openspiel_policy_gets_the_figure_that_openspiel_finds(game):
    policy, players = erratic(game), game.num_players()
    found = exploitability(policy)
    gain = openspiel.nash_conv(game, policy) / players
    assert found.exact
    assert found.exploitability_pp == pytest.approx(100 * gain * (players - 1) / players)


def test_openspiels_uniform_policy_has_the_bracket_of_ours():
    ours = exploitability("uniform", TINY)
    theirs = exploitability(pyspiel.UniformRandomPolicy(load(TINY)), load(TINY))
    assert (theirs.lower, theirs.upper) == pytest.approx((ours.lower, ours.upper), abs=1e-6)


def test_a_game_too_large_to_walk_gets_a_lower_bound():
    policy = policies.UniformRandomPolicy(load(Game("classic", 3)))
    assert not exploitability(policy, effort=0.002, seed=1).exact


def test_the_command_gives_an_exact_figure_for_three_players(cli, tmp_path, monkeypatch):
    (tmp_path / "spiel_guest.py").write_text("import pyspiel\npolicy = pyspiel.UniformPolicy()")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path[:])
    arguments = "--policy", "spiel_guest:policy", "--players", 3, "--deck", "0,2,2,0,0,0,0,1"
    found = json.loads(cli("exploitability", *arguments, "--json").out)["exploitability_pp"]
    assert f"{found:.4f} pp, exact" in cli("exploitability", *arguments).out


def test_a_policy_that_rolls_dice_or_is_for_another_game_is_refused():
    class Rolling:
        def action_probabilities(self, state, rng=random.Random(0)):  # noqa: B008
            return {rng.choice(state.legal_actions()): 1}

    with pytest.raises(LoveLetterError, match="two different answers"):
        exploitability(Rolling(), TINY)
    with pytest.raises(LoveLetterError, match="a table for another game"):
        exploitability(erratic(load(TINY)), Game())
    with pytest.raises(LoveLetterError, match="a dict is not a bot"):
        exploitability({})


def test_a_set_up_takes_the_place_of_the_first_chance_nodes():
    game = pyspiel.load_game("python_love_letter(set_up=King_Guard_Priest)")
    pyspiel.random_sim_test(game, 3, True, False)
    state = pickle.loads(pickle.dumps(game)).new_initial_state()
    assert state.round.face_up == (Card.GUARD, Card.PRIEST, Card.KING)
    assert dict(state.chance_outcomes())[0] == 4 / 13
    round = Round.shuffled(Game(), 0, face_up=[Card.PRIEST, Card.KING, Card.GUARD])
    assert game.state_of(round).round.hands == round.hands
    with pytest.raises(RuleError, match="other cards face up"):
        game.state_of(Round.shuffled(Game(), 0, face_up=[Card.GUARD] * 3))


@pytest.mark.parametrize("parameters", ["set_up=King_King", "set_up=Spy", "set_up=King,face_up=2"])
def test_an_impossible_set_up_is_refused(parameters):
    with pytest.raises(RuleError):
        pyspiel.load_game(f"python_love_letter({parameters})")


def sight_of(rules, private, recall):
    game = load(rules)
    kind = pyspiel.IIGObservationType(perfect_recall=recall, public_info=True, private_info=private)
    observer = make_observation(game, kind)

    def sight(round, player=0):
        observer.set_from(state := game.state_of(round), player)
        return observer.string_from(state, player), observer.tensor.tobytes()

    return sight


@pytest.mark.parametrize("recall", [True, False])
@pytest.mark.parametrize("rules", [Game(), *(Game(e, 3) for e in EDITIONS.values())], ids=label)
def test_the_public_observer_sees_nothing_that_any_player_does_not(rules, recall):
    sight = sight_of(rules, PUBLIC, recall)
    for rounds in random_rounds(rules, 6):
        for round in (each for each in rounds[:-1] if not each.is_returning):
            for seat in range(rules.players):
                assert sight(next(sample_rounds(round.view(seat), 0)), seat) == sight(round)


@pytest.mark.parametrize("recall", [True, False])
@pytest.mark.parametrize("private", [PUBLIC, EVERYTHING], ids=["public", "all"])
def test_an_onlooker_tells_apart_what_it_should(private, recall):
    rules, seen = Game("2019", 2, (1, 1, 1, 1, 0, 1, 1, 1, 0, 0), 0), defaultdict(set)
    sight = sight_of(rules, private, recall)
    for round in (each for rounds in random_rounds(rules, 60) for each in rounds):
        hands = tuple(map(rules.sorted, round.hands)) if private == EVERYTHING else ()
        plays = tuple(turn.play for turn in round.turns) if recall else ()
        for form in sight(round):
            seen[form].add((tuple(map(rules.sorted, round.discards)), hands, plays))
    assert len(seen) > 50
    assert all(len(facts) == 1 for facts in seen.values())


def test_the_manuals_learning_loop_survives_players_who_go_out_before_moving(monkeypatch):
    ends, step = [], q_learning.QLearner.step

    def counted(agent, time_step):
        ends.append(time_step.last())
        return step(agent, time_step)

    monkeypatch.setattr(q_learning.QLearner, "step", counted)
    agents = q_learning.train(100)
    assert 100 < sum(ends) < 200
    assert all(agent.loss is not None for agent in agents)

    manual = (Path(__file__).parents[2] / "docs/openspiel.md").read_text()
    loop = manual.partition("## Reinforcement learning")[2].split("```")[1].splitlines()[1:]
    assert "\n    ".join(loop) in Path(q_learning.__file__).read_text()

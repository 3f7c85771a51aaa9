import copy
import csv
import functools
import pickle
import random
from collections import Counter
from pathlib import Path

import numpy as np
import pyspiel
import pytest
from open_spiel.python.algorithms import generate_playthrough, ismcts, mcts

from loveletter.openspiel import load
from loveletter.rules import Card, Game, Play, Round, RuleError
from tests.rules.play import GAMES, label, random_rounds

with (Path(__file__).parents[1] / "cases" / "small-decks.tsv").open() as file:
    SMALL_DECKS = list(csv.DictReader((r for r in file if r[0] != "#"), delimiter="\t"))
SMALLEST = min(SMALL_DECKS, key=lambda row: int(row["terminal_histories"]))
TINY_2019 = Game("2019", 2, (0, 0, 1, 0, 0, 1, 2, 1, 0, 1), 0)
TINY_THREE = Game("classic", 3, (0, 2, 2, 0, 1, 1, 0, 0))


def small_game(row):
    return pyspiel.load_game(f"python_love_letter(deck={row['deck'].replace(',', '_')},face_up=0)")


def walk(state, chance=1.0):
    """Every state from this one on, with the probability of its cards."""
    yield state, chance
    if state.is_chance_node():
        for action, probability in state.chance_outcomes():
            yield from walk(state.child(action), chance * probability)
    else:
        for action in state.legal_actions():
            yield from walk(state.child(action), chance)


@functools.cache
def decision_states(rules):
    return [pair for pair in walk(load(rules).new_initial_state()) if pair[0].current_player() >= 0]


@pytest.mark.parametrize("rules", GAMES, ids=label)
def test_random_sim_test_passes(rules):
    pyspiel.random_sim_test(load(rules), num_sims=2, serialize=True, verbose=False)


@pytest.mark.parametrize("row", SMALL_DECKS, ids=lambda row: row["deck"])
def test_the_number_of_histories_is_the_listed_one(row):
    counts = {}

    def histories(state):
        if state.is_terminal():
            return 1
        round = state.round
        hands = tuple(tuple(sorted(hand)) for hand in round.hands)
        future = (hands, round.undrawn, round.protected, round.to_move, round.awaits_card)
        if future not in counts:
            counts[future] = sum(histories(state.child(a)) for a in state.legal_actions())
        return counts[future]

    assert histories(small_game(row).new_initial_state()) == int(row["terminal_histories"])


def test_openspiel_measures_the_listed_exploitability_of_uniform_play():
    game = small_game(SMALLEST)
    exploitability = pyspiel.exploitability(game, pyspiel.UniformRandomPolicy(game))
    assert 50 * exploitability == pytest.approx(float(SMALLEST["uniform_exploitability_pp"]))


def test_openspiels_cfr_plus_approaches_the_listed_value():
    game = small_game(SMALLEST)
    solver = pyspiel.CFRPlusSolver(game)
    for _ in range(8):
        solver.evaluate_and_update_policy()
    policy = solver.tabular_average_policy()
    exploitability = pyspiel.exploitability(game, policy)
    value = pyspiel.expected_returns(game.new_initial_state(), policy, -1, True)[0]
    assert exploitability < 0.04
    assert abs(value - (2 * float(SMALLEST["first_player_share"]) - 1)) <= 2 * exploitability


@pytest.mark.parametrize("rules", [TINY_2019, TINY_THREE], ids=label)
def test_an_information_state_recalls_every_earlier_one_and_its_action(rules):
    pasts, actions = {}, {}

    def visit(state, past):
        player = state.current_player()
        if player >= 0:
            key = state.information_state_string(player)
            assert pasts.setdefault(key, past[player]) == past[player]
            assert actions.setdefault(key, state.legal_actions()) == state.legal_actions()
        for action in state.legal_actions():
            step = {player: (*past[player], key, action)} if player >= 0 else {}
            visit(state.child(action), past | step)

    visit(load(rules).new_initial_state(), dict.fromkeys(range(rules.players), ()))
    assert len(pasts) > 100


@pytest.mark.parametrize("rules", [TINY_2019, TINY_THREE], ids=label)
def test_strings_and_tensors_tell_states_apart_exactly_when_views_do(rules):
    seen = set()
    for state, _ in decision_states(rules)[::5]:
        for player in range(rules.players):
            tensor = tuple(state.information_state_tensor(player))
            seen.add((state.round.view(player), state.information_state_string(player), tensor))
    assert [len(set(column)) for column in zip(*seen, strict=True)] == [len(seen)] * 3


def test_a_rivals_card_shows_in_no_string_or_tensor():
    def observed(state):
        strings = state.information_state_string(0), state.observation_string(0)
        return strings, state.information_state_tensor(0), state.observation_tensor(0)

    rules, sights = Game(face_up=0), []
    for hidden in (Card.KING, Card.PRINCESS):
        round = Round.undealt(rules).deal(Card.GUARD).deal(hidden).deal(Card.BARON)
        round = round.apply(Play(Card.GUARD, 1, Card.PRIEST)).deal(Card.HANDMAID)
        sights.append(observed(load(rules).state_of(round)))
    assert sights[0] == sights[1]


@pytest.mark.parametrize("rules", GAMES, ids=label)
def test_a_resampled_state_looks_the_same_to_the_player(rules):
    game, rng, changed = load(rules), random.Random(0), 0
    for positions in random_rounds(rules, 3):
        for round in positions[:-1]:
            state, player = game.state_of(round), rng.randrange(rules.players)
            other = state.resample_from_infostate(player, rng.random)
            assert other.information_state_string(player) == state.information_state_string(player)
            assert other.observation_tensor(player) == state.observation_tensor(player)
            assert other.current_player() == state.current_player()
            changed += other.round.hands != round.hands
    assert changed


@pytest.mark.parametrize("rules", [TINY_2019, TINY_THREE], ids=label)
def test_resampling_gives_each_history_its_chance(rules):
    groups = {}
    for state, chance in decision_states(rules):
        groups.setdefault(state.information_state_string(), []).append((state, chance))
    rng, draws = random.Random(0), 600
    for group in sorted(groups.values(), key=len)[-3:]:
        state, total = group[0][0], sum(chance for _, chance in group)
        player = state.current_player()
        samples = (state.resample_from_infostate(player, rng.random) for _ in range(draws))
        found = Counter(tuple(sample.history()) for sample in samples)
        expected = {tuple(other.history()): draws * chance / total for other, chance in group}
        assert set(found) == set(expected)
        assert all(abs(found[h] - mean) < 4 * mean**0.5 for h, mean in expected.items())


def test_openspiels_ismcts_plays_a_legal_move():
    game, rng = load(Game("2019", 3)), np.random.RandomState(0)
    state = game.state_of(Round.shuffled(game.rules, 1))
    bot = ismcts.ISMCTSBot(game, mcts.RandomRolloutEvaluator(1, rng), 2, 30, random_state=rng)
    assert bot.step(state) in state.legal_actions()


def test_openspiel_can_write_a_playthrough():
    text = generate_playthrough.playthrough("python_love_letter", None, seed=1)
    assert "IsTerminal() = True" in text
    assert "Ann holds" in text


def test_games_and_states_survive_pickling_copying_and_game_strings():
    game = load(Game("2019", 3, (1, 2, 1, 1, 0, 1, 2, 1, 0, 1)))
    state = game.state_of(next(random_rounds(game.rules, 1))[2])
    for twin in (pickle.loads(pickle.dumps(game)), pyspiel.load_game(str(game))):
        assert twin.rules == game.rules
    for twin in (pickle.loads(pickle.dumps(state)), copy.deepcopy(state), state.clone()):
        assert (twin.round, twin.history()) == (state.round, state.history())
        twin.apply_action(twin.legal_actions()[0])
        assert twin.round != state.round


def test_the_default_is_the_two_player_classic_game():
    game = pyspiel.load_game("python_love_letter")
    assert game.rules == Game() == pyspiel.load_game(str(game)).rules
    assert all(game.action_of(move) == action for action, move in enumerate(game.moves))


@pytest.mark.parametrize(
    ("parameters", "cause"),
    [
        ("players=5", "2 to 4 players"),
        ("edition=third", "classic, 2019, premium"),
        ("deck=1_1", "needs 8 counts"),
        ("deck=big", "copies of each card"),
        ("face_up=13", "too small"),
        ("deck=Guard_2_Guard_1", "Guard twice"),
        ("ties=mine", "ties go to"),
        ("goal=0", "goal is from 1"),
    ],
)
def test_bad_parameters_are_refused(parameters, cause):
    with pytest.raises(RuleError, match=cause):
        pyspiel.load_game(f"python_love_letter({parameters})")


def test_an_illegal_action_is_refused_and_changes_nothing():
    game = load(Game())
    state = game.state_of(Round.shuffled(game.rules, 0))
    history = state.history()
    for action in {-2, *range(len(game.moves) + 1)} - set(state.legal_actions()):
        with pytest.raises(RuleError):
            state.apply_action(action)
    assert state.history() == history


def test_the_2019_edition_loads_by_its_own_name_and_again_from_its_string():
    game = pyspiel.load_game(load(Game()).get_type().short_name, {"edition": "2019"})
    assert game.rules == pyspiel.load_game(str(game)).rules == Game("2019")

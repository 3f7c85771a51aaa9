import json

import pytest

from loveletter import Solutions, exploitability
from loveletter.engines.exact.core import response
from loveletter.engines.exact.core.refine import Splitting, refine
from loveletter.engines.exact.core.response import bracket_of
from loveletter.engines.exact.core.training import Trainer, untrained
from tests.exact.cases import SMALL_DECKS, small_game, small_positions, write_coarse_table
from tests.exact.second_opinion import openspiel_pp

by_deck = pytest.mark.parametrize("case", SMALL_DECKS, ids=lambda case: case["deck"])


@by_deck
def test_the_bracket_contains_the_value_of_the_linear_program(case, cli, tmp_path):
    game = ["--deck", case["deck"], "--face-up", "none"]
    run = cli("solve", *game, "--target", 0.01, "--out", tmp_path, "--json")
    result = json.loads(run.out)
    assert run.code == 0
    assert result["exact"]
    assert result["exploitability_pp"] <= 0.01
    assert result["lower"] - 1e-6 <= float(case["first_player_share"]) <= result["upper"] + 1e-6

    again = json.loads(cli("exploitability", *game, "--tables", tmp_path, "--json").out)
    assert (again["lower"], again["upper"]) == (result["lower"], result["upper"])


@by_deck
def test_uniform_play_has_the_listed_exploitability(case):
    found = exploitability("uniform", small_game(case["deck"]), leaks=0)
    assert found.exploitability_pp == pytest.approx(
        float(case["uniform_exploitability_pp"]), abs=2e-5
    )


def test_openspiel_finds_the_same_exploitability(small_tables):
    game, solutions = small_game("2,1,1,0,1,0,0,1"), Solutions(small_tables)
    ours = exploitability("table", game, solutions=solutions).exploitability_pp
    assert openspiel_pp(solutions.for_game(game), game) == pytest.approx(ours, abs=2e-5)


@pytest.mark.parametrize("deck", ["1,2,2,0,0,0,0,0", "1,0,0,0,1,1,1,1", "1,0,0,2,1,0,0,2"])
def test_openspiel_agrees_on_a_coarse_table_that_forgets_the_lead(deck, tmp_path):
    game = small_game(deck)
    certificate = write_coarse_table(tmp_path, game)
    theirs = openspiel_pp(Solutions(tmp_path).for_game(game), game)
    assert theirs > 0.5
    assert theirs == pytest.approx(certificate.exploitability_pp, abs=2e-5)


def test_unfolding_a_graph_in_full_changes_no_certificate():
    played = Trainer(10_000).refined(untrained(small_positions((2, 2, 0, 2, 0, 1, 1, 0))), 2.0, 5)
    graph, origins = refine(*played, Splitting(1e-12, 0.0, watched=1), 100_000)
    old = played.graph
    counts = old.positions.at["moves"][graph.nodes["position"]]
    rows = zip(old.nodes["first_row"][origins].tolist(), counts.tolist(), strict=True)
    policy = played.policy[[row + i for row, count in rows for i in range(count)]]
    assert len(graph.nodes) > 2 * len(old.nodes)
    assert bracket_of(graph, policy, is_table=False) == pytest.approx(
        bracket_of(*played, is_table=False), abs=1e-6
    )


def test_the_grid_of_large_decks_gives_an_upper_bound(monkeypatch):
    played = Trainer(10**5).refined(untrained(small_positions((3, 1, 1, 1, 1, 1, 1, 1))), 1e-4, 8)
    exact = bracket_of(*played, is_table=True)
    monkeypatch.setattr(response, "MOST_FOR_EXACT", 9)
    bound = bracket_of(*played, is_table=True)
    assert bound.lower < exact.lower < exact.upper < bound.upper
    assert bound.exploitability_pp < exact.exploitability_pp + 2

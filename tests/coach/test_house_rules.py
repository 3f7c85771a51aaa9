"""The figures follow a house rule, whichever tables serve the game."""

import json
import pickle
import shutil
from dataclasses import replace

import pytest

from loveletter import Card, Game, Round, Solutions, advise, exploitability, read_record, review
from loveletter.cli.options import read_game
from loveletter.engines.sampled import files
from loveletter.engines.solutions import coverage
from loveletter.engines.store import BUNDLED, Store
from loveletter.rules import EDITIONS

DECK = (2, 1, 1, 0, 1, 0, 0, 1)
SMALL = "--deck", "Guard=2,Priest=1,Baron=1,Prince=1,Princess=1", "--face-up", "none"


def opening(**house_rules):
    return Round.shuffled(Game(deck=DECK, face_up=0, **house_rules), 1).view(0)


@pytest.mark.parametrize(
    ("game", "solved", "has_certificate"),
    [
        (Game(goal=3), Game(), True),
        (Game(ties="nobody"), Game(), True),
        (Game(ties="all"), Game(ties="all"), True),
        (Game("2019", deck=(0, 5, 2, 2, 2, 2, 0, 1, 1, 1)), Game(ties="all"), True),
        (Game("batman", ties="nobody"), Game("batman"), True),
        (Game("batman", ties="all"), Game("batman"), False),
        (Game("batman", goal=1), Game("batman"), False),
        (Game(players=3, goal=3), Game(players=3), False),
    ],
)
def test_a_house_rule_has_exact_tables_or_else_its_editions_network(
    tmp_path, game, solved, has_certificate
):
    # A network stands in for exact tables that are missing, so those games get an empty folder.
    found = coverage(game, Store.at(tmp_path if has_certificate else None))
    assert (found.solved, found.has_certificate) == (solved, has_certificate)
    assert bool(found.notes) == (not has_certificate and "goal" in game.house_rules)


def test_a_folder_that_has_only_a_network_for_an_exact_game_is_served_by_it(tmp_path):
    game = Game("batman")
    (tmp_path / "sampled").mkdir()
    shutil.copy(BUNDLED / files.network_file(game), tmp_path / "sampled")
    advice = advise(Round.shuffled(game, 0).view(0), solutions=Solutions(tmp_path))
    assert (advice.engine, advice.rivals, advice.certified) == ("sampled", "people", False)


def test_another_goal_changes_only_the_chances_of_the_match(small_tables):
    solutions = Solutions(small_tables)
    usual, short = (advise(opening(goal=goal), solutions=solutions) for goal in (None, 1))
    for ours, theirs in zip(short.moves, usual.moves, strict=True):
        assert replace(ours, match_win=theirs.match_win) == theirs
    assert (short.certified, short.notes) == (True, ())
    assert [move.match_win for move in short.moves] == pytest.approx([m.win for m in short.moves])
    assert solutions.cache_stats().misses == 1


@pytest.mark.parametrize("rivals", ["people", "solver"])
@pytest.mark.parametrize(("ties", "win"), [("all", 0.5), ("nobody", 0)])
def test_a_certain_tie_is_worth_what_the_house_rule_says(tmp_path, ties, win, rivals):
    from loveletter.engines.exact.solving import solve_to_target

    game = Game(deck={"Handmaid": 5}, face_up=0, ties=ties)
    solve_to_target(game, tmp_path, 1)
    view = Round.shuffled(game, 0).view(0)
    advice = advise(view, solutions=Solutions(tmp_path), rivals=rivals)
    assert (advice.recommended.win, advice.certified) == (pytest.approx(win), rivals == "solver")


def test_a_review_says_whose_network_it_used():
    text = "goal: 2\nplayers: Ann, Bo, Cy\nAnn holds Baron\nAnn draws Handmaid\n"
    (note,) = review(read_record(text + "Ann plays Handmaid")).notes
    assert "the match goes to 2, but the table was trained without it" in note


def test_a_sampled_table_serves_a_house_rule_and_keeps_it_in_a_pickle():
    game = Game(players=3, ties="nobody", goal=1)
    solution = pickle.loads(pickle.dumps(Solutions().for_game(game)))
    assert solution.game == game
    assert solution.table.digest == Solutions().for_game(Game(players=3)).table.digest


def test_exploitability_is_exact_under_every_house_rule(small_tables):
    options = {"solutions": Solutions(small_tables), "effort": 0.002, "seed": 0}
    usual, goal, ties = (
        exploitability("uniform", opening(**rule).game, **options)
        for rule in ({}, {"goal": 2}, {"ties": "all"})
    )
    assert (goal.exploitability_pp, goal.exact) == (usual.exploitability_pp, True)
    assert ties.exact
    assert ties.exploitability_pp != pytest.approx(usual.exploitability_pp)


def test_a_command_takes_a_goal_and_a_deck_by_name(cli, small_tables):
    def chance(*options):
        run = cli("book", *SMALL, "--tables", small_tables, "--json", *options)
        return json.loads(run.out)

    first = chance()["seats"][0]["win"]
    assert chance("--goal", 1, "--score", "0,0")["win"][0] == pytest.approx(first)
    refusal = cli("book", "--goal", 2, "--score", "2,0").err
    assert "it ends at 2 tokens" in refusal


@pytest.mark.parametrize("edition", EDITIONS)
def test_every_edition_has_a_table_size_and_takes_its_cards_by_name(edition):
    usual, _ = read_game(edition, None, None, None)
    assert usual.players == (5 if edition == "premium" else 2)
    named = ",".join(f"{card}={n}" for card, n in zip(usual.cards, usual.deck, strict=True))
    game, set_up = read_game(edition, 3, named, usual.cards[-3], "nobody", 2)
    assert game == Game(edition, 3, usual.deck, 1, "nobody", 2)
    assert set_up == (Card(usual.cards[-3]),)

import json
import sys

import numpy as np
import pytest

from loveletter.errors import LoveLetterError
from loveletter.evaluation import arena
from loveletter.policies.bots import CountingBot, counting, uniform
from loveletter.rules import Card, Game


class InPython:
    def __init__(self, policy):
        self.choose = policy.choose


class First:
    def choose(self, view):
        return view.legal_moves[0]


def test_compiled_rounds_and_those_by_the_rules_give_the_same_shares():
    game = Game("2019", 3)
    fast = arena.play(game, [counting, uniform, uniform], 30_000, seed=0).scores[0]
    slow = arena.play(game, [InPython(counting), uniform, uniform], 1500, seed=0).scores[0]
    assert fast.win > 0.5
    assert slow.win == pytest.approx(fast.win, abs=3 * slow.standard_error)
    assert slow.return_pp == pytest.approx(fast.return_pp, abs=3 * slow.return_error_pp)


@pytest.mark.parametrize("policy", [counting, InPython(counting)], ids=["compiled", "python"])
def test_repeating_deals_takes_all_the_luck_out_of_a_mirror_match(policy):
    scores, played = arena.play(Game(), [policy, policy], 99, seed=1)
    assert played == 100
    assert [(each.win, each.standard_error) for each in scores] == [(0.5, 0), (0.5, 0)]


def test_standard_errors_are_the_spread_between_seeds():
    game = Game("classic", 3)
    runs = [
        arena.play(game, [counting, uniform, uniform], 600, seed=n).scores[0] for n in range(80)
    ]
    wins, errors = np.transpose(runs)[:2]
    assert wins.std() == pytest.approx(errors.mean(), rel=0.25)


def test_a_match_magnifies_the_edge_of_a_round():
    game, policies = Game("classic", 4), [counting, uniform, uniform, uniform]
    rounds = arena.play(game, policies, 4000, seed=0).scores
    matches = arena.play(game, policies, 2000, matches=True, seed=0).scores
    assert sum(each.win for each in matches) == pytest.approx(1)
    assert matches[0].win > rounds[0].win + 0.15


def test_a_subclass_of_a_compiled_bot_makes_its_own_choices():
    class Careless(CountingBot):
        def choose(self, view):
            return view.legal_moves[-1]

    assert arena.play(Game(), [Careless(), counting], 200, seed=0).scores[0].win < 0.4


def test_a_set_up_is_kept_to_and_an_impossible_one_refused():
    seen = set()

    class Watcher(First):
        def choose(self, view):
            seen.add(view.face_up)
            return super().choose(view)

    arena.play(Game(), [Watcher(), uniform], 20, face_up=(Card.GUARD,) * 3)
    assert seen == {(Card.GUARD,) * 3}
    with pytest.raises(LoveLetterError, match="does not have"):
        arena.play(Game(), [uniform, uniform], 20, face_up=(Card.KING,) * 3)


def test_the_command_reports_each_seat_in_order_and_repeats_from_a_seed(cli):
    arguments = "arena", "uniform", "table", "counting", "--rounds", 3000, "--seed", 1
    outcome = cli(*arguments, "--json")
    result = json.loads(outcome.out)
    assert [seat["policy"] for seat in result["seats"]] == ["uniform", "table", "counting"]
    assert result["seats"][0]["win"] < 0.25 < result["seats"][1]["win"]
    assert all(0 < seat["standard_error"] < 0.01 for seat in result["seats"])
    assert (result["rounds"], result["exact"]) == (3000, False)
    assert cli(*arguments, "--json").out == outcome.out
    assert "Sampled from 3,000 rounds" in cli(*arguments).out


def test_the_command_finds_a_bot_in_the_current_folder(cli, tmp_path, monkeypatch):
    (tmp_path / "arena_guest.py").write_text(
        "class Bot:\n    def choose(self, view):\n        return view.legal_moves[0]\n"
    )
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path[:])
    result = json.loads(cli("arena", "arena_guest:Bot", "uniform", "--matches", 4, "--json").out)
    assert result["matches"] == 4
    assert result["seats"][0]["policy"] == "arena_guest:Bot"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("uniform", "2 to 4 players"),
        ("uniform clever", "no policy 'clever'"),
        ("uniform nowhere:bot", "No module named 'nowhere'"),
        ("uniform json:missing", "no attribute 'missing'"),
        ("uniform json:loads", "is not a bot"),
        ("uniform uniform --players 3", "3 players need 3 policies"),
        ("uniform uniform --rounds 5 --matches 5", "not both"),
        ("table uniform uniform --deck 2,1,1,1,1,1,1,1", "loveletter solve --players 3 --deck"),
    ],
)
def test_the_command_explains_bad_input(cli, monkeypatch, arguments, message):
    monkeypatch.setattr(sys, "path", sys.path[:])
    outcome = cli("arena", *arguments.split())
    assert outcome.code == 2
    assert message in outcome.err

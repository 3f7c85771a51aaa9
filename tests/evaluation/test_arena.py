import json
import sys

import numpy as np
import pytest

import loveletter
from loveletter.bots.built_in import CountingBot, counting, uniform
from loveletter.errors import LoveLetterError
from loveletter.evaluation import arena
from loveletter.evaluation.rounds import play_rounds
from loveletter.records import read_record
from loveletter.rules import Card, Game


class InPython:
    def __init__(self, policy):
        self.choose = policy.choose


class First:
    def choose(self, view):
        return view.legal_moves[0]


class AimsAtTheLowestSeat:
    def choose(self, view):
        def rank(move):
            odds = view.unseen[view.game.index[move.guess]] if move.guess else 0
            return view.game.index[move.card], move.target == view.seat, move.target or 0, -odds

        return min(view.legal_moves, key=rank)


def test_a_policys_place_in_the_list_does_not_matter():
    game, rivals = Game("classic", 4), [AimsAtTheLowestSeat()] * 3
    first = arena.play(game, [counting, *rivals], 120, seed=0).scores[0]
    last = arena.play(game, [*rivals, counting], 120, seed=0).scores[3]
    assert first.win == pytest.approx(last.win, abs=3 * first.standard_error)


def test_every_order_round_the_table_is_played_from_every_starting_seat():
    episodes = []
    arena.play(Game("classic", 3), [uniform] * 3, 150, seed=0, watched=150, watch=episodes.append)
    assert len({(each.seating, each.rounds[0].starter) for each in episodes}) == 6 * 3


def test_in_a_match_a_view_has_the_score():
    scores = set()

    class Watcher(First):
        def choose(self, view):
            scores.add(view.tokens[view.seat])
            return super().choose(view)

    arena.play(Game(), [Watcher(), uniform], 8, matches=True, seed=0)
    assert scores == set(range(7))


def test_a_bots_exception_comes_with_its_view_as_a_record():
    asked = []

    class Fragile(First):
        def choose(self, view):
            asked.append(view)
            return view.legal_moves[99 if len(view.turns) > 3 else 0]

    with pytest.raises(LoveLetterError, match=r"IndexError.* at test_arena\.py") as caught:
        arena.play(Game("2019", 3), [Fragile(), uniform, uniform], 60, seed=0)
    assert read_record(caught.value.record).view() == asked[-1]


@pytest.mark.parametrize("edition", ["2019", "batman"])
def test_compiled_rounds_and_those_by_the_rules_give_the_same_shares(edition):
    game = Game(edition, 3)
    fast = arena.play(game, [counting, uniform, uniform], 30_000, seed=0).scores[0]
    slow = arena.play(game, [InPython(counting), uniform, uniform], 1500, seed=0).scores[0]
    assert fast.win > 0.5
    assert slow.win == pytest.approx(fast.win, abs=3 * slow.standard_error)
    assert slow.return_pp == pytest.approx(fast.return_pp, abs=3 * slow.return_error_pp)


def test_a_token_that_wins_the_match_stops_a_compiled_round():
    game, seeds = Game("batman", 4), np.arange(500)
    scores = np.full((500, 4), game.goal - 1)
    won, tokens = play_rounds(game, [counting] * 4, seeds, 0 * seeds, (), scores)
    is_stopped = ~won.any(1)
    assert is_stopped.mean() > 0.3
    assert (tokens[is_stopped].sum(1) == 1).all()
    assert play_rounds(game, [counting] * 4, seeds, 0 * seeds, ())[0].any(1).all()


def test_a_match_that_cannot_end_is_refused():
    game = Game(deck=(0, 0, 0, 5, 0, 0, 0, 0), face_up=0, ties="nobody")
    with pytest.raises(LoveLetterError, match="has not ended"):
        arena.play(game, [uniform, uniform], 2, matches=True, seed=0)


@pytest.mark.parametrize("policy", [counting, InPython(counting)], ids=["compiled", "python"])
def test_repeating_deals_takes_all_the_luck_out_of_a_mirror_match(policy):
    scores, played, *_ = arena.play(Game(), [policy, policy], 99, seed=1)
    assert played == 100
    assert [(each.win, each.standard_error) for each in scores] == [(0.5, 0), (0.5, 0)]


def test_standard_errors_are_the_spread_between_seeds():
    game = Game("classic", 3)
    runs = [
        arena.play(game, [counting, uniform, uniform], 150, seed=n).scores[0] for n in range(80)
    ]
    wins, errors = np.transpose(runs)[:2]
    assert wins.std() == pytest.approx(errors.mean(), rel=0.25)


def test_a_match_magnifies_the_edge_of_a_round():
    game, policies = Game("classic", 4), [counting, uniform, uniform, uniform]
    rounds = arena.play(game, policies, 2000, seed=0).scores
    matches = arena.play(game, policies, 600, matches=True, seed=0).scores
    assert sum(each.win for each in matches) == pytest.approx(1)
    assert matches[0].win > rounds[0].win + 0.15


def test_a_subclass_of_a_compiled_bot_makes_its_own_choices():
    class Careless(CountingBot):
        def choose(self, view):
            return view.legal_moves[-1]

    assert arena.play(Game(), [Careless(), counting], 60, seed=0).scores[0].win < 0.4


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


@pytest.mark.parametrize(
    ("policy", "count"),
    [("examples.my_bot:bot", 40), ("uniform", 9000)],
    ids=["python", "compiled"],
)
def test_a_seed_gives_one_result_for_any_workers_and_any_order(cli, policy, count):
    def seats(*arguments):
        small = "--deck", "2,1,1,0,1,0,0,1", "--face-up", "none"
        options = *small, "--rounds", count, "--seed", 1, "--json"
        return json.loads(cli("arena", *arguments, *options).out)["seats"]

    alone = seats(policy, "counting", "--workers", 1)
    assert seats("counting", policy, "--workers", 2) == alone[::-1]


@pytest.mark.parametrize("unit", ["--rounds", "--matches"])
def test_the_saved_records_add_up_to_the_standings(cli, tmp_path, unit):
    arguments = "arena", "uniform", "counting", "uniform", unit, 9, "--records", tmp_path
    seats = json.loads(cli(*arguments, "--json").out)["seats"]
    wins = dict.fromkeys(["uniform-1", "counting", "uniform-2"], 0)
    for record in map(read_record, (path.read_text() for path in tmp_path.iterdir())):
        last = record.rounds[-1]
        for seat in (winners := last.winners if unit == "--rounds" else last.match_winners):
            wins[record.names[seat]] += 1 / len(winners) / 9
    assert [seat["win"] for seat in seats] == pytest.approx(list(wins.values()))
    assert "give --records a new folder" in cli(*arguments).err


def test_habits_are_put_down_to_the_policy_that_has_them(cli, small_tables):
    game = "--deck", "2,1,1,0,1,0,0,1", "--face-up", "none", "--tables", small_tables
    arguments = "arena", "uniform", "table", *game, "--rounds", 80, "--habits", 60, "--seed", 1
    careless, sound = (
        seat["habits"]
        for seat in json.loads(cli(*arguments, "--workers", 1, "--json").out)["seats"]
    )
    assert "Princess" in [leak["card"] for leak in careless["leaks"]]
    assert (sound["errors"], sound["leaks"]) == (0, [])
    text = " ".join(cli(*arguments, "--workers", 1).out.split())
    assert "a review of 60 rounds" in text
    assert careless["leaks"][0]["text"] in text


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


@pytest.mark.parametrize("policy", [counting, InPython(counting)], ids=["compiled", "python"])
def test_each_seats_share_is_counted_from_the_starter(policy):
    episodes, count = [], 300 * (policy is not counting)
    found = loveletter.arena(
        [uniform, policy, uniform], rounds=300, seed=0, watched=count, watch=episodes.append
    )
    shares = np.array(found.turn_order_by_policy)[..., 0]
    assert shares.mean(1) == pytest.approx([score.win for score in found.scores])
    assert shares.mean(0) == pytest.approx([share.win for share in found.turn_order])
    won = np.zeros((3, 3))
    for seating, (round,) in episodes:
        for seat, share in enumerate(round.win_shares):
            won[seating[seat], (seat - round.starter) % 3] += share / 100
    assert not episodes or shares == pytest.approx(won)


def test_a_starter_who_always_draws_the_last_card_wins_more():
    """Of the Princess and two Handmaids that are dealt or drawn, the starter gets two."""
    game = Game(deck=(0, 0, 0, 3, 0, 0, 0, 1), face_up=0)
    first, second = loveletter.arena(["counting"] * 2, game, rounds=4000, seed=0).turn_order
    assert first.win == pytest.approx(0.75, abs=3 * first.standard_error)
    assert first.win + second.win == pytest.approx(1)


def test_the_library_gives_what_the_command_does(cli):
    names = ["uniform", "table", "casual"]
    told = json.loads(cli("arena", *names, "--rounds", 300, "--seed", 1, "--json").out)
    found = loveletter.arena(names, rounds=300, seed=1)
    assert [seat["win"] for seat in told["seats"]] == [score.win for score in found.scores]
    assert told["turn_order"] == [share._asdict() for share in found.turn_order]
    by_policy = [[share._asdict() for share in row] for row in found.turn_order_by_policy]
    assert [seat["turn_order"] for seat in told["seats"]] == by_policy
    bots = [loveletter.policy(name) for name in sorted(names)]
    assert loveletter.arena(bots, rounds=300, seed=1).scores == found.scores[::-1]

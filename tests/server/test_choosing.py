"""`ChooseMove` and its batch."""

import random
from collections import Counter

import pytest
from grpc import StatusCode

import loveletter
from loveletter._cancelling import cancelled_by
from loveletter.records import write_record
from loveletter.rules import Game, Round
from loveletter_server.solver.advice import choose
from loveletter_server.v1 import solver_pb2
from loveletter_server.wire.messages import read_move, write_view
from tests.server.harness import HEADER, RECORD, SMALL, random_views, refusal

QUICK = ["table", "counting", "casual", "uniform"]


@pytest.mark.parametrize("game", [Game("2019", 4), Game("premium", 5)], ids=["2019", "premium"])
@pytest.mark.parametrize("name", QUICK)
def test_the_mix_is_the_bots_own(bundled_client, name, game):
    views, bot = list(random_views(game, random.Random(0), 1)), loveletter.policy(name)
    for view, answer in zip(views, bundled_client.choose_moves(views, name), strict=True):
        mix = {read_move(each.move, ""): each.probability for each in answer.mix}
        assert mix == pytest.approx(bot.choose(view))
        assert list(mix.values()) == sorted(mix.values(), reverse=True)
        assert (move := read_move(answer.move, "")) in mix
        assert answer.text == move.text(view.names)


def test_the_advisor_plays_the_advice(client):
    advice = client.recommend_move(RECORD, rivals="uniform", search=True)
    mix = client.choose_move(RECORD, "advisor", rivals="uniform").mix
    advised = {each.text: each.probability for each in advice.moves if each.probability}
    assert {each.text: each.probability for each in mix} == pytest.approx(advised)


def test_only_the_advisors_call_is_slow():
    """A house rule keeps its first move from being read from the book."""
    view, solutions = Round.shuffled(Game(players=4, ties="all"), 1).view(0), loveletter.Solutions()
    for name in [*QUICK, "advisor"]:
        request = solver_pb2.ChooseMoveRequest(
            view=write_view(view), policy=f"POLICY_{name.upper()}"
        )
        checks = []
        with cancelled_by(lambda checks=checks: checks.append(True)):
            choose(request, solutions)
        assert bool(checks) == (name == "advisor")


def test_a_seed_repeats_the_move_and_seeds_follow_the_mix(client):
    moves = [client.choose_move(RECORD, "uniform", seed=seed).text for seed in range(200)]
    assert moves[:20] == [client.choose_move(RECORD, "uniform", seed=n).text for n in range(20)]
    mix = {each.text: each.probability for each in client.choose_move(RECORD, "uniform").mix}
    shares = {text: count / 200 for text, count in Counter(moves).items()}
    assert shares == pytest.approx(mix, abs=0.08)


def test_a_bot_is_not_shown_its_rivals_cards(client):
    for seed in range(10):
        round = Round.shuffled(SMALL, seed)
        told_all = client.choose_move(write_record(round), "counting", seed=0)
        assert told_all == client.choose_move(round.view(0), "counting", seed=0)


def test_refusals_name_their_field_and_a_batch_fails_one_by_one(client, stub):
    no_table, no_draw = Round.shuffled(Game(players=3), 0).view(0), HEADER + "Ann holds Baron\n"
    good, early, unserved = client.choose_moves([RECORD, no_draw, no_table])
    assert good.mix
    assert (early.code, early.field) == (StatusCode.INVALID_ARGUMENT, "record_text")
    assert unserved.code is StatusCode.FAILED_PRECONDITION
    assert client.choose_move(no_table, "counting").mix
    assert refusal(client.choose_move, RECORD, "ismcts").field == "policy"
    assert refusal(client.choose_moves, [RECORD] * 101).field == "requests"
    batch = solver_pb2.BatchChooseMoveRequest(
        requests=[solver_pb2.ChooseMoveRequest(record_text=RECORD, policy=9)]
    )
    assert stub.BatchChooseMove(batch).results[0].error.field == "policy"

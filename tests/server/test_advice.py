import logging
import random
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest
from google.rpc.error_details_pb2 import BadRequest
from grpc import StatusCode
from grpc_status import rpc_status

from loveletter.coach.advice.advising import advise
from loveletter.engines.solutions import Solutions
from loveletter.records import read_record, write_record
from loveletter.rules import Game, Round
from loveletter_server.client import Client
from loveletter_server.v1 import solver_pb2
from loveletter_server.wire.messages import CARD_NUMBERS, read_move
from tests.server.harness import (
    HEADER,
    RECORD,
    SMALL,
    address_of,
    metric,
    random_views,
    refusal,
    serving,
)

IMPOSSIBLE = HEADER + "Ann holds Baron\nAnn draws Baron\n"


def test_both_forms_of_a_view_get_the_librarys_advice(client, small_tables):
    solutions = Solutions(small_tables)
    for seed, view in enumerate(random_views(SMALL, random.Random(0), 30)):
        served, expected = (
            client.recommend_move(view, seed=seed),
            advise(view, solutions=solutions, seed=seed),
        )
        assert client.recommend_move(write_record(view), seed=seed).moves == served.moves
        assert served.recommended.text == expected.recommended.text
        for sent, move in zip(served.moves, expected.moves, strict=True):
            assert read_move(sent.move, "") == move.move
            for field in ("text", "probability", "win", "loss_pp", "value_pp"):
                assert getattr(sent, field) == getattr(move, field)
        for field in ("beliefs", "counting_odds"):
            (rival,) = getattr(served, field)
            chances = getattr(expected, field)[rival.name]
            assert rival.seat == 1 - view.seat
            assert {c.card: c.probability for c in rival.cards} == {
                CARD_NUMBERS[card]: chance for card, chance in chances.items()
            }
        assert (served.off_path, served.coarse) == (expected.off_path, expected.coarse)
        assert (served.engine, served.table_digest) == (
            solver_pb2.ENGINE_EXACT,
            expected.table_digest,
        )
        assert not served.recommended.HasField("standard_error_pp")


def test_a_sampled_game_is_served_with_its_errors_and_chancellor_returns(bundled_server):
    game = Game("2019", 3)
    view = next(view for view in random_views(game, random.Random(0), 50) if view.is_returning)
    with Client(address_of(bundled_server)) as client:
        advice, listed = client.recommend_move(view), client.get_solution(game)
    assert {read_move(move.move, "") for move in advice.moves} == set(view.legal_moves)
    assert all(move.HasField("standard_error_pp") for move in advice.moves)
    assert {rival.seat for rival in advice.beliefs} == {0, 1, 2} - view.out - {view.seat}
    assert advice.engine == listed.solution.engine == solver_pb2.ENGINE_SAMPLED
    assert advice.table_digest == listed.tables[0].digest
    assert not listed.solution.HasField("certificate")


def test_without_a_seed_the_move_is_drawn_afresh_from_the_mix(client):
    views = random_views(SMALL, random.Random(0), 100)
    mixed = next(v for v in views if client.recommend_move(v).moves[0].probability < 0.7)
    drawn = [advice.recommended for advice in client.recommend_moves([mixed] * 100)]
    assert len({move.text for move in drawn}) > 1
    assert all(move.probability > 0 for move in drawn)


def test_an_impossible_record_is_refused_with_its_line_in_both_kinds_of_detail(stub):
    with pytest.raises(grpc.RpcError) as caught:
        stub.RecommendMove(solver_pb2.RecommendMoveRequest(record_text=IMPOSSIBLE))
    assert caught.value.code() == StatusCode.INVALID_ARGUMENT
    assert caught.value.details().startswith("line 5: that is a second Baron")
    ours, standard = solver_pb2.Error(), BadRequest()
    first, second = rpc_status.from_call(caught.value).details
    assert first.Unpack(ours)
    assert second.Unpack(standard)
    assert (ours.field, ours.line) == ("record_text", 5)
    assert standard.field_violations[0].field == "record_text"


@pytest.mark.parametrize(
    ("record", "cause"),
    [("", "empty"), (HEADER + "Ann holds Baron", "yet to draw"), ("#" * 300_000, "256 KiB")],
    ids=["empty", "no decision", "too long"],
)
def test_a_record_that_asks_nothing_is_invalid(client, record, cause):
    error = refusal(client.recommend_move, record)
    assert (error.code, error.field) == (StatusCode.INVALID_ARGUMENT, "record_text")
    assert cause in error.message


def test_a_long_message_in_any_script_still_fits_a_status(client):
    names = [letter * 40 for letter in "𝒜𝒞𝒟𝒢𝒥𝒦"]  # noqa: RUF001
    view = Round.shuffled(Game("2019", 6), 0, names=names).view(0)
    assert refusal(client.recommend_move, view, player="𝒩" * 400).field == "player"  # noqa: RUF001


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (b"", StatusCode.INVALID_ARGUMENT),
        (b"\xff\xff", StatusCode.INVALID_ARGUMENT),
        (b"x" * (2**20 + 1), StatusCode.RESOURCE_EXHAUSTED),
    ],
    ids=["empty", "malformed", "too large"],
)
def test_bytes_that_are_no_request_are_refused(channel, data, code):
    with pytest.raises(grpc.RpcError) as caught:
        channel.unary_unary("/loveletter.v1.SolverService/RecommendMove")(data)
    assert caught.value.code() == code


def test_a_game_with_no_table_gives_the_command_that_makes_one(client):
    error = refusal(client.recommend_move, Round.shuffled(Game(players=3), 0).view(0))
    assert error.code == StatusCode.FAILED_PRECONDITION
    assert "loveletter solve --players 3" in error.message


def test_the_items_of_a_batch_fail_one_by_one(client):
    unserved = Round.shuffled(Game(), 0).view(0)
    good, bad, missing, typed = client.recommend_moves(
        [RECORD, IMPOSSIBLE, unserved, read_record(RECORD).view()], seed=1
    )
    assert good == typed == client.recommend_move(RECORD, seed=1)
    assert (bad.code, bad.line) == (StatusCode.INVALID_ARGUMENT, 5)
    assert missing.code == StatusCode.FAILED_PRECONDITION


def test_a_batch_past_the_limit_is_refused_whole(client):
    error = refusal(client.recommend_moves, [RECORD] * 101)
    assert (error.code, error.field) == (StatusCode.INVALID_ARGUMENT, "requests")


def test_sampling_is_given_less_than_the_callers_deadline(server, monkeypatch):
    allowed = []

    def spy(view, *, seconds, **options):
        allowed.append(seconds)
        return advise(view, **options)

    monkeypatch.setattr("loveletter_server.solver.advice.advise", spy)
    with Client(address_of(server), timeout=100) as client:
        client.recommend_move(RECORD)
        client.recommend_moves([RECORD] * 4)
    assert 0 < allowed[0] < 100
    assert 0 < allowed[1] < 25


def test_a_fault_is_told_to_the_log_and_not_to_the_caller(client, monkeypatch, caplog):
    def fail(*_, **__):
        raise KeyError("/secret/path")

    monkeypatch.setattr("loveletter_server.solver.advice.advise", fail)
    for error in (refusal(client.recommend_move, RECORD), *client.recommend_moves([RECORD])):
        assert error.code == StatusCode.INTERNAL
        assert "secret" not in error.message
        (entry,) = (r for r in caplog.records if getattr(r, "incident", "?") in error.message)
        assert "/secret/path" in str(entry.exc_info[1])


def test_the_log_holds_no_names_or_cards(client, caplog):
    caplog.set_level(logging.DEBUG, "loveletter_server")
    client.recommend_move(RECORD)
    refusal(client.recommend_move, IMPOSSIBLE)
    assert [record.code for record in caplog.records] == ["OK", "INVALID_ARGUMENT"]
    logged = str([vars(record) for record in caplog.records])
    assert "Ann" not in logged
    assert "Baron" not in logged


def test_metrics_count_calls_and_one_load_for_simultaneous_first_queries(small_tables):
    with serving(small_tables) as server, Client(address_of(server)) as client:
        loads = metric(server, "loveletter_cache_loads_total")
        with ThreadPoolExecutor(16) as pool:
            list(pool.map(client.recommend_move, [RECORD] * 64))
        refusal(client.recommend_move, IMPOSSIBLE)
        assert metric(server, "loveletter_cache_loads_total") == loads + 1
        assert metric(server, "loveletter_cache_hits_total") >= 48
        assert metric(server, "loveletter_cache_bytes") > 0
        assert metric(server, "loveletter_calls_total", method="RecommendMove", code="OK") == 64
        assert metric(server, "loveletter_calls_total", code="INVALID_ARGUMENT") == 1
        assert metric(server, "loveletter_call_seconds_count") == 65
        assert metric(server, "loveletter_calls_in_flight") == 0

import itertools
import time
from types import SimpleNamespace

import pytest
from grpc import StatusCode

from loveletter.coach.advice.verdicts import judge
from loveletter.coach.review.reviewing import review
from loveletter.engines.solutions import Solutions
from loveletter.errors import LoveLetterError
from loveletter.records import MAX_RECORD_BYTES, read_record, write_record
from loveletter_server.client import Client
from loveletter_server.runtime.gate import Caller
from loveletter_server.solver.review import MAX_RECORDS, review_records
from loveletter_server.v1 import solver_pb2
from loveletter_server.wire.messages import CARD_NUMBERS, read_move, write_view
from tests.coach.games import SMALL, THREE, steps
from tests.server.harness import HEADER, RECORD, address_of, refusal

BLUNDER = HEADER + "Ann holds Princess\nAnn draws Guard\nAnn plays Princess\n"


def test_the_service_gives_the_librarys_review(client, small_tables):
    texts = {f"game {n}": write_record(round[-1]) for n, round in enumerate(steps(SMALL, 40))}
    served = client.review_game(texts, detailed=True)
    records = {name: read_record(text) for name, text in texts.items()}
    expected = review(records, solutions=Solutions(small_tables))
    for got, (source, round, line, verdict) in zip(
        served.decisions, expected.decisions, strict=True
    ):
        assert (got.record, got.round, got.line) == (source, round, line)
        assert read_move(got.played.move, "") == verdict.played.move
        assert (got.played.loss_pp, got.recommended.text) == (
            verdict.loss_pp,
            verdict.recommended.text,
        )
        assert solver_pb2.Grade.Name(got.grade) == f"GRADE_{verdict.grade.name}"
        assert (got.explanation, got.view) == (verdict.explanation.text, write_view(verdict.view))
        assert len(got.advice.moves) == len(verdict.view.legal_moves)
    losses = [served.decisions[place].played.loss_pp for place in served.mistakes]
    assert losses == [each.verdict.loss_pp for each in expected.mistakes] != []
    assert [tuple(r.winners) for r in served.rounds] == [r.log.winners for r in expected.rounds]
    for got, player in zip(served.players, expected.players, strict=True):
        assert (got.name, got.mean_loss_pp) == (player.name, player.mean_loss_pp)
        assert got.split.luck_pp == player.split.luck_pp
        assert [leak.text for leak in got.leaks] == [leak.text for leak in player.leaks]
        assert got.leaks[0].card == CARD_NUMBERS[player.leaks[0].card]


def test_a_typed_views_errors_are_told_apart_by_round(client):
    second = "round\nface up: none\nAnn holds Princess\nBo plays Priest on Ann\nAnn draws Guard\n"
    record = HEADER + "Ann holds Princess\nBo plays Priest on Ann\nAnn draws Guard\n"
    record += f"Ann plays Princess\n{second}Ann plays Princess\n"
    found = client.review_game(read_record(record).view())
    assert [(each.round, each.line) for each in found.decisions] == [(1, 4), (2, 4)]
    assert sorted(found.mistakes) == [0, 1]


def test_details_are_sent_only_when_asked_for(client):
    (decision,) = client.review_game(BLUNDER).decisions
    assert (decision.record, decision.line, decision.grade) == ("", 6, solver_pb2.GRADE_BLUNDER)
    assert not decision.HasField("view")
    assert not decision.HasField("advice")


def test_a_sampled_game_is_reviewed_for_one_player_with_errors(bundled_server):
    ((*_, round),) = steps(THREE, 1)
    with Client(address_of(bundled_server)) as client:
        served = client.review_game(write_record(round), player="ann")
    assert {each.player for each in served.decisions} == {"Ann"}
    assert all(each.played.HasField("standard_error_pp") for each in served.decisions)


@pytest.mark.parametrize(
    ("records", "player", "field", "line", "cause"),
    [
        ({}, None, "records", None, "1 to 200 records"),
        ({str(n): "" for n in range(MAX_RECORDS + 1)}, None, "records", None, "not 201"),
        ({"a": BLUNDER, "b": RECORD + "Ann plays Priest"}, None, "records[1].text", 6, "Priest"),
        ({"a" * 201: BLUNDER}, None, "records[0].name", None, "at most 200"),
        ({"": BLUNDER, "record 1": BLUNDER}, None, "records[1].name", None, "two records"),
        (
            solver_pb2.View(game={"players": 3}, events=[{}]),
            None,
            "records[0].view.events[0]",
            None,
            "say",
        ),
        (RECORD, None, "records", None, "no move to review"),
        (BLUNDER, "Cy", "player", None, "'Cy' is not a player"),
    ],
)
def test_a_bad_request_is_refused_with_its_field(client, records, player, field, line, cause):
    error = refusal(client.review_game, records, player=player)
    assert (error.code, error.field, error.line) == (StatusCode.INVALID_ARGUMENT, field, line)
    assert cause in error.message


def test_too_many_moves_are_refused_before_any_table_is_needed(client):
    longest = max((round[-1] for round in steps(THREE, 30)), key=lambda round: len(round.moves))
    text = write_record(longest)
    assert refusal(client.review_game, text).code == StatusCode.FAILED_PRECONDITION
    error = refusal(client.review_game, {str(n): text for n in range(MAX_RECORDS)})
    assert "at most 2,000 moves" in error.message


def test_a_review_stops_when_its_caller_has_gone(small_tables):
    request = solver_pb2.ReviewGameRequest(records=[{"text": BLUNDER}])
    gone = Caller(is_connected=lambda: False)
    error = refusal(review_records, request, Solutions(small_tables), gone)
    assert error.code == StatusCode.CANCELLED


def test_a_review_that_runs_out_of_time_gives_the_part_done(small_tables):
    class Hurried(Caller):
        """Its time is all but gone once the records have been read."""

        seconds_left = property(lambda self: next(times, 0.5))

    times = iter([10])
    request = solver_pb2.ReviewGameRequest(records=[{"text": BLUNDER}] * 3)
    served = review_records(request, Solutions(small_tables), Hurried())
    assert ([each.record for each in served.decisions], served.cut_short) == (["record 1"], True)
    assert served.notes == ["time ran out with 2 of 3 decisions not judged"]
    assert served.players[0].blunders == 1


def test_a_decision_that_cannot_be_judged_is_left_out_with_a_note(client, monkeypatch):
    def fussy(view, move, **options):
        if view.name == "Cy":
            raise LoveLetterError("no deal was found to fit this round")
        return judge(view, move, **options)

    monkeypatch.setattr("loveletter.coach.review.reviewing.judge", fussy)
    bad = BLUNDER.replace("Ann", "Cy")
    served = client.review_game({"bad": bad, "good": BLUNDER})
    assert [each.record for each in served.decisions] == ["good"]
    assert served.notes == ["bad, line 6: not judged, as no deal was found to fit this round"]
    assert "no deal was found" in refusal(client.review_game, bad).message


def test_the_limit_on_a_record_counts_bytes(client):
    comments = f"# {'é' * 99}\n" * 1400
    assert len(BLUNDER + comments) < MAX_RECORD_BYTES < len(comments.encode())
    assert "at most 256 KiB" in refusal(client.review_game, BLUNDER + comments).message


def test_a_deadline_too_near_to_read_the_records_is_refused_early(small_tables, monkeypatch):
    clock = itertools.count()  # Each record takes a second.
    clocks = SimpleNamespace(thread_time=lambda: next(clock))
    monkeypatch.setattr("loveletter_server.solver.review.time", clocks)
    request = solver_pb2.ReviewGameRequest(records=[{"text": BLUNDER}] * 200)
    caller = Caller(deadline=time.monotonic() + 100)
    error = refusal(review_records, request, Solutions(small_tables), caller)
    assert (error.code, next(clock)) == (StatusCode.DEADLINE_EXCEEDED, 2)

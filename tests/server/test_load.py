"""Slow calls, callers who leave or say nothing, and stopping in the middle of work."""

import http.client
import json
import socket
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from grpc import StatusCode

from loveletter._cancelling import cancelled_by, check_cancelled
from loveletter.coach.advice.advising import advise
from loveletter.coach.book.openings import opening_book
from loveletter.coach.drills import pose
from loveletter.coach.review.reviewing import review
from loveletter.engines.cache import Cache
from loveletter.errors import LoveLetterError
from loveletter.rules import Round
from loveletter_server.client import Client
from loveletter_server.runtime import gate
from loveletter_server.runtime.settings import Limits
from loveletter_server.transport import http_server
from loveletter_server.v1 import solver_pb2
from loveletter_server.v1.solver_pb2_grpc import SolverServiceStub
from tests.coach.games import CLASSIC, THREE, records, steps
from tests.server.harness import (
    PATIENCE,
    RECORD,
    address_of,
    channel_to,
    eventually,
    metric,
    refusal,
)
from tests.web.harness import fetch, web_server

ADVISE = "/loveletter.v1.SolverService/RecommendMove"
ENDLESS = solver_pb2.RecommendMoveRequest(record_text=RECORD, seed=1)


@pytest.fixture(autouse=True)
def workers(monkeypatch):
    """Advice with a seed never ends, and swallows errors. This gathers the threads that got on."""
    threads = set()

    def endless(view, *, seed, **options):
        while seed:
            try:
                check_cancelled()
            except Exception:
                continue
            threads.add(threading.get_ident())
            time.sleep(0.005)
        return advise(view, **options)

    monkeypatch.setattr("loveletter_server.solver.advice.advise", endless)
    return threads


@pytest.fixture(scope="module")
def narrow(small_tables):
    with web_server(small_tables, limits=Limits(calls=8, slow_threads=1)) as server:
        yield server


def slow_calls_come_to(server, count):
    return eventually(lambda: metric(server, "loveletter_slow_calls_in_flight") == count)


def endless_post(server):
    connection = http.client.HTTPConnection(*server.addresses["http"], timeout=PATIENCE)
    body = json.dumps({"recordText": RECORD, "seed": 1})
    connection.request("POST", ADVISE, body, {"Content-Type": "application/json"})
    assert slow_calls_come_to(server, 1)
    return connection


def test_slow_calls_take_turns_in_a_quarter_of_the_places(narrow, workers):
    with channel_to(address_of(narrow)) as channel, Client(address_of(narrow)) as client:
        calls = [SolverServiceStub(channel).RecommendMove.future(ENDLESS) for _ in range(2)]
        assert eventually(lambda: len(workers) == 2)
        error = refusal(client.recommend_move, RECORD, rivals="people")
        assert error.code == StatusCode.RESOURCE_EXHAUSTED
        assert "2 slow calls" in error.message
        assert client.recommend_move(RECORD).moves
        for call in calls:
            call.cancel()
        assert slow_calls_come_to(narrow, 0)
        assert client.recommend_move(RECORD, rivals="people").moves


def test_work_ends_at_its_callers_deadline(narrow):
    with Client(address_of(narrow), timeout=0.3) as client:
        assert refusal(client.recommend_move, RECORD, seed=1).code == StatusCode.DEADLINE_EXCEEDED
    assert slow_calls_come_to(narrow, 0)


def test_work_ends_when_its_http_client_leaves(narrow):
    before = metric(narrow, "loveletter_calls_total", code="CANCELLED")
    endless_post(narrow).close()
    assert eventually(lambda: metric(narrow, "loveletter_calls_total", code="CANCELLED") > before)


def test_a_stopping_server_ends_its_work_and_says_so_without_a_fault(small_tables, caplog):
    with web_server(small_tables, grace_seconds=0) as server:
        unfinished = socket.create_connection(server.addresses["http"])
        head = f"POST {ADVISE} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
        unfinished.sendall(f"{head}Content-Length: 9\r\n\r\n{{".encode())
        connection = endless_post(server)
    with unfinished, connection.getresponse() as response:
        assert (response.status, json.load(response)["message"]) == (503, "the server has stopped")
    connection.close()
    assert [record for record in caplog.records if record.levelname == "ERROR"] == []


@pytest.mark.parametrize("said", [b"", b"GET / HTTP/1.1\r\nHo"])
def test_a_silent_connection_is_closed(narrow, monkeypatch, said):
    monkeypatch.setattr(http_server, "SECONDS_TO_ASK", 0.2)
    with socket.create_connection(narrow.addresses["http"], PATIENCE) as silent:
        silent.sendall(said)
        assert silent.recv(1) == b""


def test_a_crowd_of_silent_connections_gives_way_but_a_call_does_not(small_tables, monkeypatch):
    monkeypatch.setattr(http_server, "SECONDS_TO_ASK", 10 * PATIENCE)
    monkeypatch.setattr(http_server, "_SPARE_CONNECTIONS", 4)
    with web_server(small_tables, limits=Limits(calls=4)) as server:
        call = endless_post(server)
        crowd = [socket.create_connection(server.addresses["http"], PATIENCE) for _ in range(40)]
        assert fetch(server, "GET", "/")[0] == 200
        assert crowd[0].recv(1) == b""
        assert metric(server, "loveletter_slow_calls_in_flight") == 1
        for each in (call, *crowd):
            each.close()


def test_no_more_turns_run_at_once_than_allowed(monkeypatch):
    monkeypatch.setattr(gate, "_LAPSE_SECONDS", PATIENCE)
    line, running, counts = gate.TimeSlices(2), set(), []

    def work(number):
        line.take(lambda: None)
        running.add(number)
        time.sleep(0.01)
        counts.append(len(running))
        running.remove(number)
        line.leave()

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(work, range(24)))
    assert max(counts) <= 2


def test_a_turn_lapses_while_its_thread_waits_for_one_in_the_line(monkeypatch):
    monkeypatch.setattr(gate, "_LAPSE_SECONDS", 0.05)
    line = gate.TimeSlices(1)
    line.take(lambda: None)
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(line.take, lambda: None).exception(PATIENCE) is None


def test_one_callers_cancellation_does_not_fail_another_who_shares_its_load():
    cache, sharing = Cache(10), []

    def cancelled():
        sharing.append(pool.submit(cache.get, "book", lambda: ("done", 1)))
        assert eventually(lambda: cache.stats().misses == 2)
        raise LoveLetterError("cancelled")

    with ThreadPoolExecutor(1) as pool, pytest.raises(LoveLetterError):
        cache.get("book", cancelled)
    assert sharing[0].result() == "done"


class Cancelled(BaseException):
    pass


@pytest.mark.parametrize(
    "work",
    [
        lambda: advise(Round.shuffled(THREE, 0).view(0), effort=8),  # more than the book's
        lambda: review(records(round[-1] for round in steps(CLASSIC, 5))),
        lambda: opening_book(THREE),
        lambda: opening_book(CLASSIC),
        lambda: pose(THREE, seed=0),
    ],
    ids=["advice", "review", "sampled book", "exact book", "drill"],
)
def test_long_work_checks_again_and_again(work):
    checks = []

    def check():
        checks.append(None)
        if len(checks) == 4:
            raise Cancelled

    with cancelled_by(check), pytest.raises(Cancelled):
        work()


def test_threads_switch_often_only_while_a_slow_call_has_a_turn():
    line = gate.TimeSlices(1)
    line.take(lambda: None)
    during = sys.getswitchinterval()
    line.leave()
    assert during < 0.001 < sys.getswitchinterval()

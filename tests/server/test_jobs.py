import multiprocessing

import pytest
from grpc import StatusCode

from loveletter.rules import Card, Game
from loveletter_server.client import Client
from loveletter_server.runtime.settings import Limits
from loveletter_server.v1 import solver_pb2
from tests.server import work
from tests.server.harness import RECORD, SMALL, address_of, eventually, metric, refusal, serving


@pytest.fixture
def jobs_are(monkeypatch):
    def use(kind):
        monkeypatch.setattr(
            "loveletter_server.solver.service.read_measurement", lambda *_: kind(SMALL)
        )

    return use


def running_job(client, **options):
    job = client.compute_exploitability("table", SMALL, **options)
    assert not next(job).progress.queued
    next(job)  # This one is from the job's own process.
    return job


def test_the_tables_exploitability_is_its_certificate(client):
    *progress, last = client.compute_exploitability("table", SMALL)
    fractions = [update.progress.fraction for update in progress]
    assert fractions == sorted(fractions)
    assert (fractions[0], fractions[-1]) == (0, 1)
    found, stored = last.result.certificate, client.get_solution(SMALL).solution.certificate
    assert found.exact
    assert (found.lower, found.upper) == pytest.approx((stored.lower, stored.upper), abs=1e-6)
    assert [set_up.probability for set_up in last.result.set_ups] == [1]


def test_uniform_play_has_its_known_exploitability_and_leaks(client):
    *_, last = client.compute_exploitability("uniform", SMALL)
    assert last.result.certificate.exploitability_pp == pytest.approx(24.7100970, abs=1e-3)
    assert last.result.leaks


def test_a_job_that_cannot_be_done_is_refused_before_it_starts(client, stub):
    unserved = client.compute_exploitability("uniform", Game(players=4))
    assert refusal(next, unserved).code == StatusCode.FAILED_PRECONDITION
    impossible = client.compute_exploitability("table", face_up=[Card.KING] * 3)
    assert refusal(next, impossible).field == "face_up"
    assert refusal(next, client.compute_exploitability("my_bot:BOT")).field == "policy"
    unknown = stub.ComputeExploitability(solver_pb2.ComputeExploitabilityRequest(policy=9))
    assert unknown.code() == StatusCode.INVALID_ARGUMENT


def test_cancelling_ends_the_jobs_process(server, client, jobs_are):
    jobs_are(work.Endless)
    others = set(multiprocessing.active_children())
    job = running_job(client)
    (process,) = set(multiprocessing.active_children()) - others
    job.close()
    assert eventually(lambda: metric(server, "loveletter_calls_total", code="CANCELLED"))
    assert not process.is_alive()
    assert metric(server, "loveletter_jobs_in_flight") == 0


def test_a_job_ends_at_the_callers_deadline(server, client, jobs_are):
    jobs_are(work.Endless)
    job = client.compute_exploitability("table", SMALL, timeout=0.5)
    assert refusal(list, job).code == StatusCode.DEADLINE_EXCEEDED
    assert eventually(lambda: metric(server, "loveletter_jobs_in_flight") == 0)


def test_a_job_ends_at_the_servers_limit(small_tables, jobs_are):
    jobs_are(work.Endless)
    limits = Limits(job_seconds=1)
    with serving(small_tables, limits=limits) as server, Client(address_of(server)) as client:
        error = refusal(list, client.compute_exploitability("table", SMALL))
    assert error.code == StatusCode.DEADLINE_EXCEEDED
    assert "gives a job" in error.message


def test_jobs_queue_in_order_up_to_a_bound_and_leave_room_for_advice(small_tables, jobs_are):
    jobs_are(work.Endless)
    limits = Limits(calls=1, jobs=1, queued_jobs=2)
    with serving(small_tables, limits=limits) as server, Client(address_of(server)) as client:
        first = running_job(client)
        second, third, fourth = (client.compute_exploitability("table", SMALL) for _ in range(3))
        assert next(second).progress.queued
        assert next(third).progress.queued
        assert refusal(next, fourth).code == StatusCode.RESOURCE_EXHAUSTED
        assert client.recommend_move(RECORD).moves
        first.close()
        assert not next(second).progress.queued
        third.close()
        assert eventually(lambda: metric(server, "loveletter_jobs_in_flight") == 1)
        second.close()


@pytest.mark.parametrize("kind", [work.Killed, work.Faulty])
def test_a_failed_job_leaks_nothing_and_the_server_carries_on(client, jobs_are, kind):
    jobs_are(kind)
    error = refusal(list, client.compute_exploitability("table", SMALL))
    assert error.code == StatusCode.INTERNAL
    assert "secret" not in error.message
    assert client.recommend_move(RECORD).moves


def test_a_job_that_outlasts_the_grace_is_cancelled(small_tables, jobs_are):
    jobs_are(work.Endless)
    with serving(small_tables, grace_seconds=0) as server:
        client = Client(address_of(server))
        job = running_job(client)
    with client:
        assert refusal(next, job).code in (StatusCode.UNAVAILABLE, StatusCode.CANCELLED)

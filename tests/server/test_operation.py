import shutil
import signal
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from grpc import StatusCode
from grpc_health.v1 import health_pb2, health_pb2_grpc

from loveletter.coach.advice.advising import advise
from loveletter.engines.exact.set_ups import set_ups_of
from loveletter.rules import Game, Round
from loveletter_server.client import Client
from loveletter_server.runtime.settings import Limits
from loveletter_server.v1 import solver_pb2
from tests.server.harness import (
    PATIENCE,
    RECORD,
    SMALL,
    TOKEN,
    Command,
    address_of,
    channel_to,
    health_of,
    metric,
    refusal,
    serving,
)


def test_the_solutions_listed_are_those_served(client):
    found = client.get_solution(SMALL)
    assert found.solution in client.list_solutions()
    assert (found.solution.engine, found.solution.complete) == (solver_pb2.ENGINE_EXACT, True)
    assert found.solution.certificate.lower - 1e-5 <= 0.553240741
    assert found.solution.certificate.upper + 1e-5 >= 0.553240741
    assert [t.digest for t in found.tables] == [client.recommend_move(RECORD).table_digest]
    assert refusal(client.get_solution, Game(players=4)).code == StatusCode.NOT_FOUND


def test_nothing_is_served_until_the_server_is_warm(small_tables):
    with serving(small_tables, warm=False) as server:
        address = address_of(server)
        with channel_to(address) as channel, Client(address) as client:
            assert health_of(channel) == "NOT_SERVING"
            assert refusal(client.recommend_move, RECORD).code == StatusCode.UNAVAILABLE
            server.warm_up()
            assert health_of(channel, "loveletter.v1.SolverService") == "SERVING"
            assert client.recommend_move(RECORD).moves


def test_one_damaged_table_is_logged_and_the_others_serve(small_tables, tmp_path, caplog):
    tables = shutil.copytree(small_tables, tmp_path / "tables")
    set_up = set_ups_of(Game())[0]
    (tables / set_up.file_name).write_bytes(b"not a table")
    view = Round.shuffled(Game(), 0, face_up=set_up.face_up).view(0)
    with serving(tables) as server, Client(address_of(server)) as client:
        assert set_up.file_name in caplog.records[0].cause
        assert metric(server, "loveletter_damaged_tables") == 1
        error = refusal(client.recommend_move, view)
        assert error.code == StatusCode.FAILED_PRECONDITION
        assert str(tmp_path) not in error.message
        assert client.recommend_move(RECORD).moves


def test_overload_is_refused_without_waiting_and_health_still_answers(small_tables, monkeypatch):
    entered, released = threading.Barrier(3), threading.Event()

    def held(*arguments, **options):
        entered.wait(PATIENCE)
        released.wait(PATIENCE)
        return advise(*arguments, **options)

    with (
        serving(small_tables, limits=Limits(calls=2)) as server,
        ThreadPoolExecutor(2) as pool,
        Client(address_of(server)) as client,
        channel_to(address_of(server)) as channel,
    ):
        with monkeypatch.context() as patch:
            patch.setattr("loveletter_server.solver.advice.advise", held)
            calls = [pool.submit(client.recommend_move, RECORD) for _ in range(2)]
            entered.wait(PATIENCE)
        code, health = refusal(client.recommend_move, RECORD).code, health_of(channel)
        released.set()
        assert (code, health) == (StatusCode.RESOURCE_EXHAUSTED, "SERVING")
        assert all(call.result().moves for call in calls)
        assert client.recommend_move(RECORD).moves


def test_sigterm_turns_health_off_and_drains_calls_in_flight(small_tables):
    environment = {"LOVELETTER_TABLES": str(small_tables), "LOVELETTER_TOKEN": TOKEN}
    # With so long a grace, waiting for the health watch would fail the last line.
    with Command("--grace-seconds", 3600, **environment) as command:
        address = command.logged("listening")["grpc"]
        command.logged("serving")
        with Client(address, token=TOKEN) as client, channel_to(address) as channel:
            with Client(address) as stranger:
                assert refusal(stranger.list_solutions).code == StatusCode.UNAUTHENTICATED
            watch = health_pb2_grpc.HealthStub(channel).Watch(health_pb2.HealthCheckRequest())
            assert next(watch).status == health_pb2.HealthCheckResponse.SERVING
            job = client.compute_exploitability("table", SMALL)
            next(job)
            command.process.send_signal(signal.SIGTERM)
            assert next(watch).status == health_pb2.HealthCheckResponse.NOT_SERVING
            assert list(job)[-1].result.certificate.exact
            assert refusal(client.recommend_move, RECORD).code == StatusCode.UNAVAILABLE
            assert command.process.wait(PATIENCE) == 0


def test_calls_are_taken_while_draining_and_a_second_signal_ends_it(small_tables):
    with Command("--tables", small_tables, LOVELETTER_DRAIN_SECONDS="3600") as command:
        address = command.logged("listening")["grpc"]
        command.logged("serving")
        command.process.send_signal(signal.SIGINT)
        command.logged("draining")
        with Client(address) as client, channel_to(address) as channel:
            assert health_of(channel) == "NOT_SERVING"
            assert client.recommend_move(RECORD).moves
        command.process.send_signal(signal.SIGTERM)
        assert command.process.wait(PATIENCE) == -signal.SIGTERM


def test_a_first_start_says_that_it_compiles_and_can_be_stopped(small_tables, tmp_path):
    with Command("--tables", small_tables, LOVELETTER_CACHE=str(tmp_path)) as command:
        address = command.logged("listening")["grpc"]
        command.logged("compiling")
        with channel_to(address) as channel:
            assert health_of(channel) == "NOT_SERVING"
        command.process.send_signal(signal.SIGTERM)
        assert command.process.wait(PATIENCE) == 0


@pytest.mark.parametrize("option", ["--grpc", "--metrics"])
def test_a_port_in_use_gives_one_clear_message(option):
    with socket.create_server(("127.0.0.1", 0), reuse_port=True) as taken:
        address = f"127.0.0.1:{taken.getsockname()[1]}"
        with Command(option, address) as command:
            cause = command.logged("cannot start")["cause"]
            assert command.process.wait(PATIENCE) == 2
    assert f"{address}: the port is in use; choose another address with {option}" in cause


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--grpc", "50051"], "an address is HOST:PORT"),
        (["--tls-cert", "chain.pem"], "go together"),
        (["--token-file", "no-such-file"], "cannot read the token"),
    ],
)
def test_a_setting_that_cannot_work_is_named(arguments, cause):
    with Command(*arguments) as command:
        assert cause in command.logged("cannot start")["cause"]
        assert command.process.wait(PATIENCE) == 2


def test_the_client_and_the_commands_options_load_no_compiler():
    imports = "import sys, loveletter_server.client, loveletter_server.main; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", imports], text=True).split()
    assert not {"numba", "pyspiel"} & set(loaded)

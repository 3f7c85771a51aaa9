"""A real scheduler and real worker processes, on loopback."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from distributed import Client, LocalCluster

from loveletter.engines.exact.solving import solve_to_target
from loveletter.engines.runner import open_runner
from loveletter.errors import LoveLetterError
from loveletter.rules import Game
from tests.server.harness import eventually

GAME = Game(deck=(2, 1, 1, 1, 1, 1, 1, 1), face_up=1)


@pytest.mark.usefixtures("small_tables")  # which compiles, so that the workers need not
def test_a_solve_survives_a_worker_killed_in_mid_job(tmp_path):
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **options) as cluster, Client(cluster) as client:
        processes, killed = client.run(os.getpid), []

        def kill_a_busy_worker(_):
            busy = [worker for worker, jobs in client.processing().items() if jobs]
            if busy and not killed:
                killed.append(processes[busy[0]])
                os.kill(killed[0], signal.SIGKILL)

        with open_runner(scheduler=cluster.scheduler_address) as runner:
            assert runner.slots == 2
            solved = solve_to_target(
                GAME, tmp_path, 0.1, runner=runner, progress=kill_a_busy_worker
            )
    assert killed
    assert solved.stopped_by == "target"
    assert len(list(tmp_path.glob("exact/*"))) == len(solved.set_ups) == 8


def test_a_bad_address_is_explained(cli, tmp_path):
    run = cli("solve", "--scheduler", "nonsense://127.0.0.1", "--out", tmp_path)
    assert run.code == 2
    assert "cannot reach a Dask scheduler" in run.err


@pytest.mark.parametrize(
    ("game", "code"), [(["--players", 3], 2), ([], 1)], ids=["sampled", "exact"]
)
def test_a_cluster_with_no_workers_is_waited_for_aloud_until_time_is_up(tmp_path, game, code):
    options = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "processes": False,
        "protocol": "tcp",
    }
    with LocalCluster(n_workers=0, **options) as cluster:
        where = "--scheduler", cluster.scheduler_address, "--out", tmp_path
        command = [Path(sys.executable).with_name("loveletter"), "solve", *game, *where]
        run = subprocess.run(
            [*map(str, command), "--minutes", "0.01"], capture_output=True, text=True, timeout=300
        )
    assert run.returncode == code
    assert run.stderr.count("The cluster has no workers") == 1
    assert "time ran out" in " ".join(run.stderr.split())


@pytest.mark.parametrize("use", [lambda it: it.slots, lambda it: it.submit(os.getpid).result()])
def test_a_scheduler_that_is_lost_between_jobs_is_told_of(monkeypatch, use):
    monkeypatch.setattr("loveletter.engines.runner._SECONDS_TO_CONNECT", 1)
    options = {"host": "127.0.0.1", "dashboard_address": None, "protocol": "tcp"}

    def solve_for_long(cluster):
        with open_runner(scheduler=cluster.scheduler_address) as runner:
            cluster.close()
            assert eventually(lambda: runner._executor._client.scheduler is None)
            use(runner)

    with (
        LocalCluster(n_workers=0, processes=False, **options) as cluster,
        pytest.raises(LoveLetterError, match="lost the Dask scheduler"),
    ):
        solve_for_long(cluster)

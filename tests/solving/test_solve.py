import errno
import functools
import json
import os
import signal
import subprocess
import sys
import time

import pytest

from loveletter.engines.exact import solving
from loveletter.engines.exact.planning import Schedule, Stage
from loveletter.engines.exact.set_ups import SetUp
from loveletter.engines.store import locked_for_solving
from loveletter.errors import LoveLetterError
from tests.exact.cases import small_game

SMALL = ["--deck", "2,1,1,0,1,0,0,1", "--face-up", "1"]
SLOW = ["--deck", "2,1,1,1,1,1,1,1", "--face-up", "1", "--target", "0.02"]
COMMAND = [sys.executable, "-c", "from loveletter.cli.main import main; main()", "solve"]


def files(folder):
    return {path.name: path.read_bytes() for path in folder.glob("exact/*.safetensors")}


def wait_for(condition):
    for _ in range(3000):
        if condition():
            return
        time.sleep(0.05)
    pytest.fail("it never happened")


def test_a_second_run_has_nothing_to_do_and_a_tighter_one_goes_on(tmp_path, monkeypatch):
    game, orders, run = small_game("2,0,0,1,2,0,1,1"), [], solving.run_job
    monkeypatch.setattr(solving, "run_job", lambda order: orders.append(order) or run(order))
    first = solving.solve_to_target(game, tmp_path, 1.0)
    orders.clear()
    assert solving.solve_to_target(game, tmp_path, 1.0) == first
    assert not orders
    assert solving.solve_to_target(game, tmp_path, 0.005).certificate.exploitability_pp <= 0.005
    assert orders[0].start.certificate == first.certificate


def test_a_worse_table_never_replaces_a_better_one(tmp_path, monkeypatch):
    game, run, made = small_game("2,0,0,1,2,0,1,1"), solving.run_job, []
    good = solving.solve_to_target(game, tmp_path, 0.02)
    before = files(tmp_path)

    def from_nothing(job):
        made.append(run(job._replace(start=None)))
        return made[-1]

    hasty = Schedule([Stage(threshold=2, iterations=1)], tremble=0.002, grain=1e-6)
    monkeypatch.setattr(solving, "schedule", lambda *_: hasty)
    monkeypatch.setattr(solving, "run_job", from_nothing)
    again = solving.solve_to_target(game, tmp_path, 1e-4)
    assert made[0].table
    assert (again.stopped_by, again.certificate) == ("precision", good.certificate)
    assert files(tmp_path) == before


def test_a_time_budget_says_what_was_reached(cli, tmp_path):
    run = cli("solve", *SLOW, "--minutes", 1e-4, "--workers", 1, "--out", tmp_path, "--json")
    assert run.code == 1
    assert "time ran out" in run.err
    assert json.loads(run.out)["stopped_by"] == "time"


def test_a_memory_cap_gives_the_best_table_that_fits(tmp_path, monkeypatch):
    monkeypatch.setattr(solving, "BYTES_PER_NODE", 100_000)  # so that 1 GB is 2,000 nodes
    solved = solving.solve_to_target(small_game("1,1,1,1,1,1,1,1"), tmp_path, 0.01, memory=10**9)
    assert solved.stopped_by == "memory"
    assert solved.set_ups[0].nodes <= 2000
    assert solved.certificate.lower <= 0.533033336 <= solved.certificate.upper


def test_a_graph_that_cannot_fit_gives_no_table():
    order = solving.Job(SetUp(small_game("1,1,1,1,1,1,1,1"), ()), 0, None, 100, 1e9)
    assert solving.run_job(order) == (None, True)


def test_a_second_solve_into_one_folder_is_refused(cli, tmp_path):
    with locked_for_solving(tmp_path):
        run = cli("solve", *SMALL, "--workers", 1, "--out", tmp_path)
    assert run.code == 2
    assert "another solve is writing" in run.err


def test_a_full_disk_is_explained_and_spoils_nothing(tmp_path, monkeypatch):
    game = small_game("2,0,0,1,2,0,1,1")
    solving.solve_to_target(game, tmp_path, 1.0)
    before = files(tmp_path)

    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(LoveLetterError, match=r"cannot write .*No space left"):
        solving.solve_to_target(game, tmp_path, 0.005)
    assert files(tmp_path) == before
    assert len(list((tmp_path / "exact").iterdir())) == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--target", "0"], "above zero"),
        (["--target", "nan"], "above zero"),
        (["--memory", "0.5"], "at least 1 GB"),
        (["--deck", "1,2,x"], "numbers between commas"),
        (["--face-up", "King,King,Guard"], "2 × King"),
        (["--face-up", "Gaurd,King,Baron"], "Guard"),
        (["--players", "3", "--target", "1"], "no certificate"),
        (["--rounds", "5", "--target", "1"], "leave out --target"),
        (["--face-up", "none", "--memory", "3"], "at least 4 GB"),
    ],
)
def test_bad_options_name_their_cause(cli, tmp_path, arguments, cause):
    run = cli("solve", "--out", tmp_path, "--workers", 1, *arguments)
    assert run.code == 2
    assert cause in run.err


@pytest.mark.usefixtures("small_tables")  # which compiles, so that the workers need not
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_solve_ends_its_workers_and_keeps_what_is_finished(cli, tmp_path, stop):
    command = [*COMMAND, *SLOW, "--workers", "2", "--out", tmp_path]
    # A shell's background job, as in some CI, inherits an ignored SIGINT.
    listening = functools.partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, preexec_fn=listening
    ) as process:
        try:
            wait_for(lambda: files(tmp_path))
            process.send_signal(stop)
            # Workers share the pipe, so this returns only once they have ended too.
            _, errors = process.communicate(timeout=60)
        finally:
            process.kill()
    assert "Traceback" not in errors
    if stop == signal.SIGINT:
        assert process.returncode == 130
        assert "Finished tables are kept" in errors
    kept = files(tmp_path)
    assert cli("solve", *SLOW[:-1], 5, "--workers", 1, "--out", tmp_path).code == 0
    assert kept.items() < files(tmp_path).items()

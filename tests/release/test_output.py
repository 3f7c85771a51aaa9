"""What the command does when the system will not take its output or its paths."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

RECORD = "players: Зоя, Bo\nface up: none\nЗоя holds King".encode()  # noqa: RUF001


def loveletter(*arguments, stdout=subprocess.PIPE, **environment):
    return subprocess.run(
        [Path(sys.executable).with_name("loveletter"), *arguments],
        input=RECORD,
        stdout=stdout,
        stderr=subprocess.PIPE,
        env=os.environ | environment,
    )


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="this system has no /dev/full")
@pytest.mark.parametrize("options", [(), ("--json",)])
def test_a_full_disk_under_the_output_is_one_message(options):
    with Path("/dev/full").open("wb") as full:
        run = loveletter("replay", "-", *options, stdout=full)
    assert (run.returncode, run.stderr) == (2, b"error: output: No space left on device\n")


def test_a_name_that_the_output_cannot_encode_is_spelled_out():
    run = loveletter("replay", "-", PYTHONIOENCODING="cp1252")
    assert rb"To move: \u0417\u043e\u044f" in run.stdout


def test_a_path_that_the_system_refuses_is_one_message():
    run = loveletter("tables", "list", "--tables", "x" * 300)
    assert run.returncode == 2
    assert run.stderr.startswith(b"error: ")
    assert run.stderr.count(b"\n") == 1

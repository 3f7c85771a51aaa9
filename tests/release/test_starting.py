import os
import subprocess
import sys

import pytest

KERNEL = """
from loveletter._compiled import announcing_compilation, kernel

@kernel
def double(number):
    return 2 * number

with announcing_compilation(lambda: print("compiling")):
    print(double(21))
"""


@pytest.mark.parametrize("option", ["--help", "--version"])
@pytest.mark.parametrize("module", ["loveletter.cli.main", "loveletter_server.main"])
def test_help_and_version_load_neither_numba_nor_openspiel(module, option):
    command = [sys.executable, "-X", "importtime", "-c", f"import {module} as m; m.main()", option]
    run = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "loveletter" in run.stdout
    assert "typer" in imported
    assert not imported & {"numba", "pyspiel"}


@pytest.fixture
def start(tmp_path):
    """Runs a program that has one kernel, with the compiled code kept in `cache`."""
    (tmp_path / "program.py").write_text(KERNEL)

    def run(cache):
        environment = os.environ | {"LOVELETTER_CACHE": str(cache)}
        command = [sys.executable, tmp_path / "program.py"]
        return subprocess.check_output(command, env=environment, text=True).split()

    return run


def test_a_damaged_cache_costs_one_compilation(start, tmp_path):
    assert start(tmp_path / "cache") == ["compiling", "42"]
    for pattern in ("*.nbc", "*.nbi"):
        (path,) = (tmp_path / "cache").rglob(pattern)
        path.write_bytes(path.read_bytes()[:40])
        assert start(tmp_path / "cache") == ["compiling", "42"]
    assert start(tmp_path / "cache") == ["42"]


def test_a_cache_that_cannot_be_written_is_done_without(start, tmp_path):
    assert start(tmp_path / "program.py" / "cache") == ["compiling", "42"]

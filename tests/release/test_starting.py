import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from loveletter.errors import LoveLetterError
from loveletter.kernels import cache
from loveletter.kernels.decorators import kernel

KERNEL = """
from loveletter.kernels.cache import announcing_compilation
from loveletter.kernels.decorators import kernel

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

    def run(folder, **settings):
        environment = os.environ | {"LOVELETTER_CACHE": str(folder)} | settings
        command = [sys.executable, tmp_path / "program.py"]
        return subprocess.check_output(command, env=environment, text=True).split()

    return run


@pytest.mark.parametrize(
    "damage", [lambda code: code[:40], lambda code: code[:2000] + bytes(512) + code[2512:]]
)
def test_a_damaged_cache_costs_one_compilation(start, tmp_path, damage):
    assert start(tmp_path / "cache") == ["compiling", "42"]
    (path,) = (tmp_path / "cache").rglob("*.code")
    path.write_bytes(damage(path.read_bytes()))
    assert start(tmp_path / "cache") == ["compiling", "42"]
    assert start(tmp_path / "cache") == ["42"]


def test_a_cache_that_cannot_be_written_is_done_without_and_no_other_is_used(start, tmp_path):
    for _ in range(2):
        assert start(tmp_path / "program.py" / "cache") == ["compiling", "42"]


def test_a_copied_cache_is_read_without_a_write_and_only_on_its_own_processor(start, tmp_path):
    start(tmp_path / "cache")
    copy = shutil.copytree(tmp_path / "cache", tmp_path / "copy")
    (tmp_path / "program.py").touch()
    written = {path: path.stat().st_mtime_ns for path in [copy, *copy.rglob("*")]}
    assert start(copy) == ["42"]
    assert written == {path: path.stat().st_mtime_ns for path in [copy, *copy.rglob("*")]}
    assert start(copy, NUMBA_CPU_NAME="generic") == ["compiling", "42"]
    assert start(copy) == ["42"]


@pytest.mark.parametrize("edited", ["engines/sampled/core/network.py", "kernels/rows.py"])
def test_an_edit_anywhere_in_an_engines_core_or_in_kernels_renews_its_cache(
    tmp_path, monkeypatch, edited
):
    package = tmp_path / "loveletter"
    for room in ("engines/sampled", "kernels"):
        shutil.copytree(Path(cache.__file__).parents[1] / room, package / room)
    monkeypatch.setattr(cache, "_KERNELS", package / "kernels")
    monkeypatch.setattr(cache, "_digest", cache._digest.__wrapped__)
    before = cache.cache_folder(package / "engines/sampled/core/simulator.py")
    assert cache.cache_folder(package / "engines/sampled/core/learning.py") == before
    with (package / edited).open("a") as source:
        source.write("\n")
    assert cache.cache_folder(package / "engines/sampled/core/simulator.py") != before


COMPILING = """
import gc, importlib, pkgutil
from numba.core.dispatcher import Dispatcher
import loveletter
from loveletter.cli.main import main
from loveletter.kernels.cache import _Cache

for module in pkgutil.walk_packages(loveletter.__path__, "loveletter."):
    if module.name.startswith(("loveletter.engines.exact", "loveletter.engines.sampled")):
        importlib.import_module(module.name)
try:
    main(["compile"])
finally:
    compiled = (each for each in gc.get_objects() if isinstance(each, Dispatcher))
    kernels = [each for each in compiled if isinstance(each._cache, _Cache)]
    print(len(kernels), *(each.__name__ for each in kernels if not each.signatures))
"""


def test_compiling_ahead_reaches_every_kernel():
    told = subprocess.check_output([sys.executable, "-c", COMPILING], text=True).splitlines()
    count, *missed = told[1].split()
    assert told[0] == f"The compiled code is in {cache.cache_root()}"
    assert (int(count) > 30, missed) == (True, [])


def test_compiling_ahead_fails_if_the_code_cannot_be_kept(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("LOVELETTER_CACHE", str(tmp_path / "file" / "cache"))
    with cache.insisting_on_saving(), pytest.raises(LoveLetterError, match="cannot write"):
        kernel(lambda: 42)()

"""Readying both engines' compiled code. Numba compiles on one core, so two processes share it."""

import contextlib
import subprocess
import sys
from collections.abc import Callable

from loveletter.kernels.cache import announcing_compilation
from loveletter.policies import exact, sampled

_HELPER = f"import {__name__} as warming; warming.warm_up_the_rest()"


def warm_up(on_compile: Callable[[], None]) -> None:
    """Compiles or loads every kernel that advice runs."""
    helpers: list[subprocess.Popen[bytes]] = []

    def start_helper() -> None:
        # It only fills the cache. What it fails to leave there is compiled here.
        with contextlib.suppress(OSError):
            command, quiet = [sys.executable, "-P", "-c", _HELPER], subprocess.DEVNULL
            helpers.append(subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet))

    with announcing_compilation(on_compile):
        try:
            with announcing_compilation(start_helper):
                exact.warm_up()
            for helper in helpers:
                helper.wait()
        finally:
            for helper in helpers:
                helper.kill()
                helper.wait()
        warm_up_the_rest()


def warm_up_the_rest() -> None:
    """About half of the work. Search comes last, when what it shares with queries is cached."""
    sampled.warm_up()
    exact.warm_up_search()

import os
from dataclasses import dataclass

import pytest
from hypothesis import settings

# Set before Numba is imported, and inherited by the processes that tests start.
os.environ.setdefault("NUMBA_BOUNDSCHECK", "1")
# Or each of those processes would compile all our Python again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_collection_modifyitems(config, items):
    """Starts two workers on an engine each, so that each finds the other's kernels compiled.

    Work stealing first gives each worker one run of consecutive tests.
    """
    if workers := getattr(config, "workerinput", {}).get("workercount"):
        sampled = [item for item in items if item.path.parent.name == "sampled"]
        others = [item for item in items if item.path.parent.name != "sampled"]
        others.sort(key=lambda item: item.path.parent.name != "exact")
        second = len(items) // workers
        items[:] = others[:second] + sampled + others[second:]


@dataclass
class Outcome:
    code: int
    out: str
    err: str


@pytest.fixture
def cli(capsys):
    """Runs `loveletter` in this process."""
    from loveletter.cli.main import main

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Outcome(stop.value.code, *capsys.readouterr())

    return run


@pytest.fixture(scope="session", autouse=True)
def _no_tables_of_the_users(tmp_path_factory):
    os.environ["LOVELETTER_HOME"] = str(tmp_path_factory.mktemp("home"))
    os.environ.pop("LOVELETTER_TABLES", None)


@pytest.fixture(scope="session")
def small_tables(tmp_path_factory):
    """A folder with good tables for the deck 2,1,1,0,1,0,0,1, with no card face up and with one."""
    from loveletter.engines.exact.solving import solve_to_target
    from loveletter.rules import Game

    folder = tmp_path_factory.mktemp("tables")
    for face_up in (0, 1):
        solve_to_target(Game(deck=(2, 1, 1, 0, 1, 0, 0, 1), face_up=face_up), folder, 0.02)
    return folder


@pytest.fixture(autouse=True, scope="session")
def _short_re_solves():
    """Each two cards more make a re-solve ten times as slow. Its own tests have those."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("loveletter.engines.exact.core.resolving.MOST_UNSEEN", 6)
        yield

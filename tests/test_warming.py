import subprocess

import pytest

from loveletter.engines import solutions
from loveletter.kernels import cache


@pytest.fixture
def helpers(monkeypatch):
    started, start = [], subprocess.Popen

    def noted(*arguments, **options):
        started.append(start(*arguments, **options))
        return started[-1]

    monkeypatch.setattr(subprocess, "Popen", noted)
    monkeypatch.setattr(solutions, "warm_up_the_rest", lambda: None)
    return started


def miss_the_cache():
    for announce in cache._announcers:
        announce()


def test_a_warm_start_has_no_helper_and_says_nothing(helpers, monkeypatch):
    monkeypatch.setattr(solutions, "warm_up_queries", lambda: None)
    solutions.warm_up(lambda: pytest.fail("nothing was compiled"))
    assert not helpers


def test_a_cold_start_waits_for_one_helper_and_survives_its_failure(helpers, monkeypatch):
    said = []
    monkeypatch.setattr(solutions, "warm_up_queries", lambda: (miss_the_cache(), miss_the_cache()))
    monkeypatch.setattr(solutions, "_HELPER", "raise SystemExit(3)")
    solutions.warm_up(lambda: said.append("compiling"))
    assert [helper.returncode for helper in helpers] == [3]
    assert said == ["compiling"]


def test_an_interrupted_start_ends_its_helper(helpers, monkeypatch):
    def interrupted():
        miss_the_cache()
        raise KeyboardInterrupt

    monkeypatch.setattr(solutions, "warm_up_queries", interrupted)
    monkeypatch.setattr(solutions, "_HELPER", "import time; time.sleep(600)")
    with pytest.raises(KeyboardInterrupt):
        solutions.warm_up(lambda: None)
    assert [bool(helper.returncode) for helper in helpers] == [True]

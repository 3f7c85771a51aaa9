import pytest

from loveletter.policies.solutions import Solutions


@pytest.fixture(scope="session")
def small(small_tables):
    return Solutions(small_tables)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("LOVELETTER_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(autouse=True, scope="module")
def _short_re_solves():
    """Each two cards more make a re-solve ten times as slow. The engine's tests have those."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("loveletter.exact.resolving.nesting.MOST_UNSEEN", 6)
        yield

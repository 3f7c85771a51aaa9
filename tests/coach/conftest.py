import pytest

from loveletter.engines.solutions import Solutions


@pytest.fixture(scope="session")
def small(small_tables):
    return Solutions(small_tables)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("LOVELETTER_HOME", str(tmp_path / "home"))
    return tmp_path / "home"

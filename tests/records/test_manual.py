import doctest
from pathlib import Path

import pytest


@pytest.mark.parametrize("page", ["rules.md", "records.md", "openspiel.md"])
def test_the_examples_in_the_manual_run(page):
    result = doctest.testfile(str(Path(__file__).parents[2] / "docs" / page), module_relative=False)
    assert result.attempted
    assert not result.failed

import json
import re
from pathlib import Path

import pytest

FOLDER = Path(__file__).parents[1] / "cases"
CASES = sorted(
    path
    for kind in ("rules", "editions", "rulings", "told", "typed")
    for path in FOLDER.glob(f"{kind}/*.txt")
)


def test_the_cases_are_found():
    assert len(CASES) >= 78


@pytest.mark.parametrize("case", CASES, ids=lambda path: path.stem)
def test_rule_case(cli, case):
    expected = dict(re.findall(r"^# expect (\w+): (.*)$", case.read_text("utf-8"), re.MULTILINE))
    outcome = cli("replay", case, "--json")
    if "error" in expected:
        assert (outcome.code, outcome.out) == (2, "")
        assert outcome.err.startswith(f"error: line {expected['error']}: ")
        return
    standing = json.loads(outcome.out)
    found = {
        "to_move": standing["to_move"],
        "legal": sorted(standing["legal"]),
        "tokens": ", ".join(f"{name} {count}" for name, count in standing["tokens"].items()),
        **{key: ", ".join(standing[key]) or "none" for key in ("winners", "out", "protected")},
    }
    assert expected
    if "legal" in expected:
        expected["legal"] = sorted(expected["legal"].split(" | "))
    assert {key: found[key] for key in expected} == expected

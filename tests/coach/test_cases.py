"""Positions in which advice has gone wrong. A line `# expect KIND: VALUE` says what must hold."""

import functools
import re
from pathlib import Path

import pytest

import loveletter
from loveletter.coach.advice.explanations import explain

FOLDER = Path(__file__).parents[1] / "cases"
CASES = sorted([*FOLDER.glob("advice/*.txt"), *FOLDER.glob("explained/*.txt")])


def expecting(kind):
    found = ((path, re.search(f"# expect {kind}: (.*)", path.read_text())) for path in CASES)
    return [pytest.param(path, match[1], id=path.stem) for path, match in found if match]


@functools.cache
def last_decision(path):
    record = loveletter.read_record(path.read_text())
    view = record.view() if record.view().legal_moves else record.decisions[-1].view
    return view, loveletter.advise(view, seed=0)


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_the_advice_follows_its_own_figures(path):
    view, advice = last_decision(path)
    assert (advice.rivals, advice.searched, advice.certified) == ("people", True, False)
    assert not advice.coarse
    assert not advice.cut_short
    assert sum(each.probability for each in advice.moves) == pytest.approx(1)
    if advice.ranked_by == "match":
        best = max(each.match_win for each in advice.moves)
        assert advice.recommended.match_win == pytest.approx(best, abs=0.005)
    elif advice.ranked_by == "round":
        assert advice.recommended.win >= max(each.win for each in advice.moves) - 0.03
    assert explain(view, advice).moves[0] == advice.recommended


@pytest.mark.parametrize(("path", "pattern"), expecting("says"))
def test_the_explanation_says_what_matters(path, pattern):
    assert re.search(pattern, explain(*last_decision(path)).text)


@pytest.mark.parametrize(("path", "words"), expecting("omits"))
def test_the_explanation_omits_what_misleads(path, words):
    assert words not in explain(*last_decision(path)).text


@pytest.mark.parametrize(("path", "move"), expecting("plays"))
def test_the_expected_move_is_played(path, move):
    assert {each.text: each.probability for each in last_decision(path)[1].moves}[move] >= 0.9


@pytest.mark.parametrize("rivals", ["people", "solver", "counting", "uniform"])
@pytest.mark.parametrize(("path", "move"), expecting("never"))
def test_the_bad_move_is_never_played_whoever_the_rivals_are(path, move, rivals):
    advice = loveletter.advise(last_decision(path)[0], rivals=rivals)
    assert {each.text: each.probability for each in advice.moves}[move] == 0
    assert advice.rivals == rivals


@pytest.mark.parametrize(("path", "margin"), expecting("beliefs_within"))
def test_little_evidence_moves_the_beliefs_little(path, margin):
    advice = last_decision(path)[1]
    for name, belief in advice.beliefs.items():
        assert belief == pytest.approx(advice.counting_odds[name], abs=float(margin))


@pytest.mark.parametrize(("path", "grade"), expecting("last_move"))
def test_review_calls_the_last_move_an_error(path, grade):
    verdict = loveletter.review(loveletter.read_record(path.read_text())).decisions[-1].verdict
    assert verdict.grade.is_error == (grade == "error")

"""Rival models, search and earlier rounds, through `SolverService`."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from grpc import StatusCode

from loveletter import advise, read_record
from loveletter.engines.solutions import default_solutions
from loveletter.records import write_record
from loveletter.rules import Game
from loveletter_server.runtime.gate import Caller
from loveletter_server.solver.advice import recommend
from loveletter_server.solver.review import review_records
from loveletter_server.v1 import solver_pb2
from loveletter_server.wire.messages import write_view
from tests.server.harness import RECORD, later_round, refusal

CASES = Path(__file__).parents[1] / "cases/advice"
FOUR = (CASES / "get-rid-of-the-seen-card.txt").read_text()
OPENING = "face up: Guard, Priest, Handmaid\nI hold Baron\nI draw Guard"


@pytest.fixture(scope="module")
def match():
    return later_round(Game(players=3))


def test_a_four_player_position_gets_the_searched_advice(bundled_client):
    advice = bundled_client.recommend_move(FOUR)
    assert advice.recommended.text == "Prince on Bo"
    assert advice.rivals == solver_pb2.RIVALS_PEOPLE
    assert advice.searched
    assert not any([advice.certified, advice.cut_short, advice.score_matters])


def test_effort_narrows_the_errors_and_is_capped_with_a_note(bundled_client, monkeypatch):
    monkeypatch.setattr("loveletter_server.wire.requests.MAX_EFFORT", 2)
    usual, capped = (bundled_client.recommend_move(FOUR, effort=each) for each in (0.1, 50))
    assert (usual.effort, capped.effort) == (0.1, 2)
    assert capped.recommended.standard_error_pp < usual.recommended.standard_error_pp
    assert "this server caps the effort at 2" in capped.notes
    assert not usual.notes


@pytest.mark.parametrize("effort", [0, -1, float("nan")])
def test_an_effort_that_is_not_positive_is_refused(bundled_client, effort):
    error = refusal(bundled_client.recommend_move, FOUR, effort=effort)
    assert error.code == StatusCode.INVALID_ARGUMENT
    assert "effort" in error.message


def test_a_stream_gives_the_advice_so_far_and_ends_with_that_of_a_call(bundled_client):
    early, last = bundled_client.stream_advice(FOUR, 4, seed=0)
    assert [(it.progress, it.advice.effort) for it in (early, last)] == [(0.2, 1), (1, 4)]
    assert last.advice == bundled_client.recommend_move(FOUR, seed=0, effort=4)
    assert [it.progress for it in bundled_client.stream_advice(OPENING, 16)] == [1]


def test_the_match_is_not_handed_to_a_rival(bundled_client):
    advice = bundled_client.recommend_move((CASES / "do-not-hand-over-the-match.txt").read_text())
    (gift,) = (move for move in advice.moves if move.text == "Guard on Bo naming Princess")
    assert advice.score_matters
    assert gift.probability == 0
    assert gift.match_win < advice.recommended.match_win


@pytest.mark.parametrize(
    ("record", "options", "rivals", "searched", "certified"),
    [
        (OPENING, {}, "SOLVER", False, True),
        (OPENING, {"rivals": "people"}, "PEOPLE", True, False),
        (OPENING, {"rivals": "counting", "search": False}, "COUNTING", False, True),
        (FOUR, {"rivals": "solver"}, "SOLVER", True, False),
        (FOUR, {"rivals": "uniform", "search": False}, "UNIFORM", False, False),
    ],
    ids=range(5),
)
def test_the_options_reach_the_library_and_the_answer_says_what_it_rests_on(
    bundled_client, record, options, rivals, searched, certified
):
    (served,) = bundled_client.recommend_moves([record], seed=1, **options)
    expected = advise(read_record(record).view(), seed=1, **options)
    assert served.rivals == solver_pb2.Rivals.Value(f"RIVALS_{rivals}")
    assert (served.searched, served.certified) == (searched, certified)
    assert [(m.text, m.probability, m.win, m.match_win) for m in served.moves] == [
        (m.text, m.probability, m.win, m.match_win) for m in expected.moves
    ]


def test_an_unknown_model_is_refused_by_number_and_by_name(client, stub):
    batch = solver_pb2.BatchRecommendMoveRequest(requests=[{"record_text": RECORD, "rivals": 9}])
    error = stub.BatchRecommendMove(batch).results[0].error
    assert (error.code, error.field) == (StatusCode.INVALID_ARGUMENT.value[0], "rivals")
    assert error.message.startswith("there is no rival model 9: choose RIVALS_PEOPLE")
    assert "choose people" in refusal(client.review_game, RECORD, rivals="experts").message


def test_a_typed_view_brings_its_earlier_rounds(bundled_client, match):
    typed = bundled_client.recommend_move(match.view, seed=1)
    assert typed == bundled_client.recommend_move(match.record, seed=1)
    assert typed.beliefs != bundled_client.recommend_move(write_record(match.view)).beliefs


@pytest.mark.parametrize(
    ("earlier", "field", "cause"),
    [
        ([{}] * 13, "view.earlier", "at most 12"),
        ([{"earlier": [{}]}], "view.earlier[0].earlier", "list every earlier round"),
        ([{"names": ["Cy", "Di", "Ed"]}], "view.earlier[0]", "same game, names and seat"),
        ([{"seat": 1}], "view.earlier[0]", "same game, names and seat"),
        ([{"events": [{"holds": 99}]}], "view.earlier[0].events[0].holds", "no card 99"),
        ([{}], "view.earlier[0].events", "which card you hold"),
    ],
)
def test_a_bad_earlier_round_is_refused_with_its_field(client, match, earlier, field, cause):
    view = write_view(match.views[-1])
    view.MergeFrom(solver_pb2.View(earlier=earlier))
    error = refusal(client.recommend_move, view)
    assert (error.code, error.field) == (StatusCode.INVALID_ARGUMENT, field)
    assert cause in error.message


def test_a_busy_server_gives_the_same_answer(bundled_client, match):
    alone = bundled_client.recommend_move(match.view, seed=7)
    with ThreadPoolExecutor(6) as pool:
        calls = [pool.submit(bundled_client.recommend_move, match.view, seed=7) for _ in range(6)]
    assert [call.result() for call in calls] == [alone] * 6


def test_answers_that_ran_out_of_time_say_so(monkeypatch):
    opening = "players: me, Bo, Cy\ntokens: Bo 1\nI hold Baron\nI draw Guard\n"
    request = solver_pb2.RecommendMoveRequest(record_text=opening)
    assert recommend(request, default_solutions(), seconds=0).cut_short
    monkeypatch.setattr("loveletter_server.solver.review._SAMPLING_SECONDS", 0)
    request = solver_pb2.ReviewGameRequest(records=[{"text": opening + "I play Baron on Bo: tie"}])
    found = review_records(request, default_solutions(), Caller())
    assert found.cut_short
    assert found.decisions[0].cut_short


def test_one_rounds_review_keeps_the_earlier_rounds_in_either_form(bundled_client, match):
    played = match.play(match.view.legal_moves[0])
    options = {"from_round": len(played.views), "rivals": "people", "search": False}
    hint = bundled_client.recommend_move(match.view, rivals="people", search=False)
    text, typed = (
        bundled_client.review_game(history, detailed=True, **options)
        for history in (played.record, played.view)
    )
    (decision,) = typed.decisions
    assert (typed.rivals, decision.rivals) == ([solver_pb2.RIVALS_PEOPLE], solver_pb2.RIVALS_PEOPLE)
    assert not decision.searched
    assert decision.advice.beliefs == hint.beliefs
    assert decision.view == write_view(match.view)
    assert write_view(played.view).events[decision.line - 1].plays == decision.played.move.plays
    decision.line = text.decisions[0].line
    assert typed == text
    error = refusal(bundled_client.review_game, played.record, from_round=len(played.views) + 1)
    assert error.field == "from_round"

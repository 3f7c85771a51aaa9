"""`CoachService` over gRPC. The web app's tests cover it further, through the JSON routes."""

import pytest
from grpc import StatusCode
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import (
    ProtoReflectionDescriptorDatabase,
)

from loveletter import read_record
from loveletter.coach.drills import pose
from loveletter.coach.profiles.games import SavedGames
from loveletter.rules import Game
from loveletter_server.v1 import coach_pb2, solver_pb2
from loveletter_server.wire.messages import write_game, write_view
from tests.server.harness import RECORD, SMALL, health_of, later_round, metric, refusal

SET_UP = [solver_pb2.CARD_GUARD, solver_pb2.CARD_PRIEST, solver_pb2.CARD_HANDMAID]
BARON = solver_pb2.Move(plays={"card": solver_pb2.CARD_BARON, "target": 1})


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("LOVELETTER_HOME", str(tmp_path))


def test_the_service_has_reflection_health_and_metrics(server, channel, client):
    name = "loveletter.v1.CoachService"
    database = ProtoReflectionDescriptorDatabase(channel)
    assert name in database.get_services()
    assert database.FindFileContainingSymbol(name).service[0].name == "CoachService"
    assert health_of(channel, name) == "SERVING"
    assert client.coach.GetRules(coach_pb2.GetRulesRequest()).tokens_to_win == 7
    assert metric(server, "loveletter_calls_total", method="GetRules", code="OK") == 1


@pytest.mark.parametrize(
    ("players", "asked", "bot", "assumed"),
    [
        (2, "UNSPECIFIED", "TABLE", "SOLVER"),
        (3, "UNSPECIFIED", "ADVISOR", "PEOPLE"),
        (2, "ADVISOR", "ADVISOR", "SOLVER"),
        (3, "TABLE", "TABLE", "SOLVER"),
        (3, "COUNTING", "COUNTING", "COUNTING"),
    ],
)
def test_a_match_names_its_bot_and_whom_advice_assumes(
    bundled_client, players, asked, bot, assumed
):
    request = coach_pb2.StartMatchRequest(game={"players": players}, rivals=f"POLICY_{asked}")
    match = bundled_client.coach.StartMatch(request).match
    assert solver_pb2.Policy.Name(match.bot) == f"POLICY_{bot}"
    assert solver_pb2.Rivals.Name(match.assumed) == f"RIVALS_{assumed}"
    assert SavedGames().load(match.id).rivals == bot.lower()


@pytest.mark.parametrize("chosen", [None, "people"])
def test_the_hint_the_tutor_and_the_review_of_a_later_round_agree(bundled_client, chosen):
    coach, rivals = bundled_client.coach, chosen or "counting"
    SavedGames().save("later", later_round(Game(players=3)))
    match = coach.GetMatch(coach_pb2.GetMatchRequest(id="later")).match
    hint = bundled_client.recommend_move(match.record_text, rivals=rivals, search=True)
    action = coach_pb2.AdvanceMatchRequest(id="later", step=match.step, move=hint.moves[-1].move)
    tutored = coach_pb2.AdvanceMatchRequest(tutor="GRADE_INACCURACY", rivals=chosen and hint.rivals)
    tutored.MergeFrom(action)
    objection = coach.AdvanceMatch(tutored).objection
    assert (objection.rivals, objection.advice.beliefs) == (hint.rivals, hint.beliefs)
    assert objection.recommended.text in [move.text for move in hint.moves if move.probability]

    request = coach_pb2.JudgeMoveRequest(view=objection.view, move=action.move, rivals=hint.rivals)
    assert coach.JudgeMove(request).decision == objection
    record = coach.AdvanceMatch(action).match.record_text
    options = {"from_round": match.scene.round, "rivals": rivals, "detailed": True}
    (reviewed,) = bundled_client.review_game(record, **options).decisions
    reviewed.round = reviewed.line = 0
    assert reviewed == objection


def test_following_a_view_keeps_the_earlier_rounds_that_lead_to_it(client):
    match = later_round(Game(players=3))
    view = write_view(match.view)
    followed = client.coach.FollowGame(coach_pb2.FollowGameRequest(view=view))
    assert read_record(followed.record_text).view().earlier == match.views[:-1]
    del view.earlier[-1]
    followed = client.coach.FollowGame(coach_pb2.FollowGameRequest(view=view))
    assert read_record(followed.record_text).view() == match.view
    assert "earlier rounds are left out" in followed.notes[0]


def test_each_choice_of_options_has_its_own_book(client):
    def book(**options):
        found = client.coach.GetBook(coach_pb2.GetBookRequest(game=write_game(SMALL), **options))
        return solver_pb2.Rivals.Name(found.rivals), found.searched, found.certified

    assert book() == ("RIVALS_SOLVER", False, True)
    assert book(rivals="RIVALS_UNIFORM") == ("RIVALS_UNIFORM", True, False)
    assert book(rivals="RIVALS_UNIFORM", search=False) == ("RIVALS_UNIFORM", False, True)


def test_drills_take_the_options(bundled_client, monkeypatch):
    models = []

    def seeded(*arguments, **options):
        models.append(options["rivals"])
        return pose(*arguments, seed=0, **options)

    monkeypatch.setattr("loveletter_server.coach.drills.pose", seeded)
    drill = bundled_client.coach.PoseDrill(coach_pb2.PoseDrillRequest(rivals="RIVALS_COUNTING"))
    move = bundled_client.describe_round(drill.record_text).legal_moves[0].move
    answer = coach_pb2.AnswerDrillRequest(
        record_text=drill.record_text, move=move, rivals="RIVALS_COUNTING", search=False
    )
    decision = bundled_client.coach.AnswerDrill(answer).decision
    assert models == ["counting"]
    assert (decision.rivals, decision.searched) == (solver_pb2.RIVALS_COUNTING, False)


@pytest.mark.parametrize(
    ("method", "fields", "cause"),
    [
        ("JudgeMove", {"record_text": RECORD, "move": BARON}, "no rival model 9"),
        ("AnswerDrill", {"record_text": RECORD, "move": BARON}, "no rival model 9"),
        ("AdvanceMatch", {}, "no rival model 9"),
        ("PoseDrill", {}, "no rival model 9"),
        ("GetBook", {"face_up": SET_UP}, "no rival model 9"),
        ("StartMatch", {}, "no policy 9"),
    ],
)
def test_an_unknown_number_for_the_rivals_is_refused(client, method, fields, cause):
    request = getattr(coach_pb2, f"{method}Request")(rivals=9, **fields)
    error = refusal(getattr(client.coach, method), request)
    assert (error.code, error.field) == (StatusCode.INVALID_ARGUMENT, "rivals")
    assert cause in error.message


def test_a_move_is_judged_in_one_history(client):
    for history in ({}, {"record_text": RECORD, "view": {}}):
        error = refusal(client.coach.JudgeMove, coach_pb2.JudgeMoveRequest(move=BARON, **history))
        assert error.message == "give either `record_text` or `view`"

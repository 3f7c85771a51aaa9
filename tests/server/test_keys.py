"""Whose profile a call can reach."""

import json
import shutil

import pytest
from grpc import StatusCode

from loveletter.coach.profiles import folders
from loveletter.coach.profiles.games import SavedGames
from loveletter.engines.solutions import default_solutions
from loveletter_server.coach.service import Coach
from loveletter_server.transport.methods import COACH, methods_of
from tests.coach.games import SAMPLES, SEEN_KING, THROWN_AWAY
from tests.server.harness import refusal

GAME = {"game": {"players": 3}, "rivals": "POLICY_UNIFORM"}
BARON = {"plays": {"card": "CARD_BARON", "target": 1}}


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("LOVELETTER_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


def service(is_local):
    coach = Coach(default_solutions(), is_local=is_local)
    methods = {method.name: method for method in methods_of(COACH, coach)}
    return lambda name, /, **fields: methods[name].answer(
        methods[name].request_type(**fields), None
    )


@pytest.mark.parametrize("is_local", [True, False])
def test_every_call_refuses_a_held_profiles_name_and_a_wrong_key(is_local):
    call = service(is_local)
    ann = call("CreateProfile", name="Ann", with_key=True)
    wrong = ann.key[:-1] + "01"[ann.key[-1] == "0"]
    asked = [m for m in COACH.methods if "profile" in m.input_type.fields_by_name]
    assert len(asked) > 10
    for method in asked:
        more = {"record_text": SEEN_KING, "move": BARON} if method.name == "AnswerDrill" else {}
        for profile in ("Ann", wrong, ann.key.partition(".")[0]):
            error = refusal(call, method.name, profile=profile, **more)
            assert (error.code, error.field) == (StatusCode.NOT_FOUND, "profile")
    assert "Ann" not in call("ListProfiles").names


def test_a_match_is_its_owners_alone_even_in_the_first_profile():
    call = service(True)
    one, two = (call("CreateProfile", with_key=True) for _ in range(2))
    match = call("StartMatch", profile=one.key, **GAME).match
    assert SavedGames().find(match.id)
    for profile in (two.key, ""):
        for method in ("GetMatch", "AdvanceMatch"):
            assert "no such match" in refusal(call, method, profile=profile, id=match.id).message
        assert not call("ListGames", profile=profile, matches=True).games


def test_a_key_follows_a_rename_and_ends_with_a_new_key_or_a_deletion():
    call = service(True)
    old = call("CreateProfile", with_key=True)
    call("RenameProfile", profile=old.key, name="Ann")
    assert call("CreateProfile", with_key=True).name == old.name
    assert call("OpenProfile", profile=old.key).name == "Ann"
    new = call("OpenProfile", profile=old.key, new_key=True, address="http://h/")
    assert new.link == f"http://h/#profile?key={new.key}"
    assert refusal(call, "OpenProfile", profile=old.key).code == StatusCode.NOT_FOUND
    call("DeleteProfile", profile=new.key)
    assert refusal(call, "OpenProfile", profile=new.key).code == StatusCode.NOT_FOUND


def test_a_server_that_others_can_reach_gives_them_nothing_of_the_terminals():
    SavedGames().save_record("monday", THROWN_AWAY)
    folders.create_profile("Zoë")
    call = service(False)
    for profile in (call("CreateProfile").key, ""):
        assert not call("ListGames", profile=profile).games
    for name in ("Player 1", "Zoë", "Guests"):
        assert refusal(call, "OpenProfile", profile=name).code == StatusCode.NOT_FOUND
    match = call("StartMatch", **GAME).match
    assert call("GetMatch", id=match.id).match == match


def test_a_program_on_the_servers_own_machine_still_names_its_profiles():
    call = service(True)
    assert not call("CreateProfile", name="Ann").key
    call("KeepGame", profile="ann", id="monday", record_text=THROWN_AWAY)
    assert call("ListProfiles").names == ["Player 1", "Ann"]
    assert len(call("ListGames", profile="Ann").games) == 1


def test_a_name_from_the_release_is_changed_for_a_key_once(home):
    shutil.copytree(SAMPLES / "folder-1", home)
    call = service(False)
    key = call("OpenProfile", profile="Player 2").key
    assert len(call("ListGames", profile=key).games) == 1
    assert refusal(call, "OpenProfile", profile="Player 2").code == StatusCode.NOT_FOUND


def test_a_stored_key_and_stored_steps_of_version_1_still_open(home):
    shutil.copytree(SAMPLES / "folder-2", home)
    call, key = service(False), f".{json.loads((home / 'profile.json').read_text())['secret']}"
    (game,) = call("ListGames", profile=key, id="monday").games
    state = call("FollowGame", record_text=game.record_text, ahead={"history": game.history})
    assert state.set_up.HasField("snapshot")
    undone = call("FollowGame", record_text=state.record_text, ahead=state.ahead, undo={})
    assert undone.record_text.endswith("Bo plays Handmaid\n")


def test_an_export_comes_in_parts_into_an_empty_server_and_its_match_plays_on(home):
    call = service(True)
    mine = call("CreateProfile", with_key=True)
    match = call("StartMatch", profile=mine.key, **GAME).match
    call("KeepGame", profile=mine.key, id="monday", record_text=THROWN_AWAY, history=b"steps")
    content = call("ExportProfile", profile=mine.key).archive
    shutil.rmtree(home)
    visitor = call("CreateProfile", with_key=True)
    last = {"profile": visitor.key, "upload": "u", "offset": 100, "archive": content[100:]}
    assert refusal(call, "ImportProfile", **last).code == StatusCode.ABORTED
    call("ImportProfile", upload="u", archive=content[:100], more=True)
    imported = call("ImportProfile", **last)
    assert (imported.name, imported.key) == ("Player 1", visitor.key)
    assert call("GetMatch", profile=visitor.key, id=match.id).match == match
    assert call("ListGames", profile=visitor.key, id="monday").games[0].history == b"steps"


def test_my_mistakes_start_with_my_own_games_and_not_with_stock_drills():
    call = service(True)
    stock = SEEN_KING.replace("Bo", "Di")
    for _ in range(4):
        call("AnswerDrill", record_text=stock, move=BARON)
        stock = stock.replace("Di", "Dii")
    SavedGames().save_record("monday", THROWN_AWAY)
    assert call("PoseDrill").missed_before
    assert call("PoseDrill", theme="mine").scene.players[1].name == "Bo"

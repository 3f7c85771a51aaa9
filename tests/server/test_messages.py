import json
import random
import re

import pytest
from google.protobuf.json_format import Parse, ParseDict
from grpc import StatusCode
from hypothesis import given, settings
from hypothesis import strategies as st

from loveletter.records.messages import as_json, view_fields
from loveletter.rules import Game
from loveletter_server.errors import ServiceError
from loveletter_server.v1 import solver_pb2
from loveletter_server.wire.messages import read_move, write_move, write_view
from loveletter_server.wire.requests import read_history
from tests.rules.play import GAMES as EVERY_EDITION
from tests.rules.play import label
from tests.server.harness import random_views, refusal

GAMES = [*EVERY_EDITION, Game(ties="nobody", goal=2), Game("batman", 3, ties="all", goal=1)]
HOLDS = {"holds": "CARD_BARON"}
DRAWS = {"draws": {"cards": ["CARD_GUARD"]}}


def request_of(**fields):
    view = {"face_up": ["CARD_GUARD"] * 3, "events": [HOLDS, DRAWS]} | fields
    return ParseDict({"view": view}, solver_pb2.RecommendMoveRequest())


@pytest.mark.parametrize("game", GAMES, ids=label)
def test_views_and_moves_come_back_from_their_messages_unchanged(game):
    for view in random_views(game, random.Random(1), 10):
        assert read_history(solver_pb2.RecommendMoveRequest(view=write_view(view))).view == view
        text = json.dumps(as_json(view_fields(view)))
        assert "_" not in re.sub(r'"[A-Z]\w+"', "", text)
        assert Parse(text, solver_pb2.View()) == write_view(view)
        assert tuple(read_move(write_move(m), "") for m in view.legal_moves) == view.legal_moves


@pytest.mark.parametrize(
    ("fields", "path", "rule"),
    [
        ({"game": {"edition": 99}}, "view.game.edition", "no edition 99"),
        ({"game": {"players": 5}}, "view.game", "2 to 4 players"),
        ({"game": {"deck": [1, 2]}}, "view.game", "8 counts"),
        ({"names": ["Ann", "ann"]}, "view.names", "same name"),
        ({"names": ["Ann", "Bo\nforged"]}, "view.names", "cannot be printed"),
        ({"tokens": [7, 0]}, "view.tokens", "match is over"),
        ({"starter": 2}, "view.starter", "no seat 2"),
        ({"seat": 2}, "view.seat", "no seat 2"),
        ({"seat": 1}, "view.events", "which card Bo holds"),
        ({"face_up": []}, "view.face_up", "3 cards face up"),
        ({"face_up": ["CARD_SPY"] * 3}, "view.face_up", "has no Spy"),
        ({"events": [HOLDS] * 301}, "view.events", "at most 300"),
        ({"events": [HOLDS, {}]}, "view.events[1]", "say what happened"),
        ({"events": [{"holds": 99}]}, "view.events[0].holds", "no card 99"),
        ({"events": [HOLDS, {"plays": {}}]}, "view.events[1].plays.card", "card is needed"),
        ({"events": [HOLDS | {"nobody_out": True}]}, "view.events[0].nobody_out", "only a Guard"),
        (
            {"events": [HOLDS, DRAWS, {"plays": {"card": "CARD_KING"}}]},
            "view.events[2]",
            "does not hold a King",
        ),
    ],
)
def test_a_bad_view_is_refused_with_its_field_and_the_rule(fields, path, rule):
    error = refusal(read_history, request_of(**fields))
    assert (error.code, error.field) == (StatusCode.INVALID_ARGUMENT, path)
    assert rule in error.message


def test_player_chooses_the_view_by_name():
    request = request_of(seat=1)
    request.player = "ANN"
    assert read_history(request).view.seat == 0
    request.player = "Cy"
    assert refusal(read_history, request).field == "player"


def test_an_assumed_tie_is_noted_with_its_event():
    baron = {"plays": {"card": "CARD_BARON"}}
    rival = {"seat": 1, "plays": {"card": "CARD_HANDMAID"}}
    (note,) = read_history(
        request_of(events=[HOLDS, DRAWS, baron, rival, DRAWS | {"draws": {"cards": ["CARD_KING"]}}])
    ).notes
    assert note.startswith("view.events[2]: ")


def mutate(message, data):
    """Changes one field, at any depth."""
    field = data.draw(st.sampled_from([f for f in message.DESCRIPTOR.fields if f.name != "names"]))
    value, number = getattr(message, field.name), st.integers(0, 11) | st.just(2**31 - 1)
    if data.draw(st.integers(0, 5)) == 0:
        message.ClearField(field.name)
    elif field.message_type:
        if field.is_repeated and not value:
            value.add()
        inner = data.draw(st.sampled_from(list(value))) if field.is_repeated else value
        inner.SetInParent()
        if inner.DESCRIPTOR.fields:
            mutate(inner, data)
    elif field.is_repeated:
        value.append(data.draw(number))
    else:
        setattr(message, field.name, type(value)(data.draw(number)))


@settings(max_examples=300)
@given(st.sampled_from(GAMES), st.integers(0, 99), st.data())
def test_a_changed_view_is_read_or_refused_by_field(game, seed, data):
    *_, view = random_views(game, random.Random(seed), 1)
    request = solver_pb2.RecommendMoveRequest(view=write_view(view))
    in_an_event = data.draw(st.booleans())
    events = list(request.view.events)
    mutate(data.draw(st.sampled_from(events)) if in_an_event else request.view, data)
    try:
        blamed = read_history(request).field
    except ServiceError as error:
        blamed = error.field
    assert blamed.startswith("view")

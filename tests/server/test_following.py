"""`FollowGame` under whatever a person may tap, in every edition."""

import random

import pytest

from loveletter import read_record
from loveletter.engines.solutions import default_solutions
from loveletter.rules import EDITIONS, Game, Round, Snapshot
from loveletter_server.coach.following import follow
from loveletter_server.coach.service import Coach
from loveletter_server.errors import ServiceError
from loveletter_server.v1 import coach_pb2
from loveletter_server.wire.messages import write_cards, write_game, write_snapshot
from tests.rules.play import label

GAMES = [
    *(Game(edition, max(edition.tokens_to_win)) for edition in EDITIONS.values()),
    Game("2019", 2, ties="nobody", goal=3),
    Game("premium", 3, goal=2),
]
OPENING = "players: me, Bo, Cy\nI hold King\nI draw Guard\n"


def step(state=None, **fields):
    history = {"record_text": state.record_text, "ahead": state.ahead} if state else {}
    return follow(coach_pb2.FollowGameRequest(**{"playing": 0, **history, **fields}))


def tapped(state, rng, **where):
    """The events of some taps, each of which was on offer."""
    choice = rng.choice((step(state, **where) if where else state).scene.question.choices)
    if not choice.events and not choice.HasField("next"):
        (choice,) = step(state, **where, playing=choice.card).scene.question.choices
    while choice.HasField("next"):
        choice = rng.choice(choice.next.choices)
    return {"events": choice.events}


def set_up(game, rng, turns):
    """A real table after some turns, at which the viewer is still in."""
    round = Round.shuffled(game, rng)
    fields = {"face_up": write_cards(round.face_up)}
    for _ in range(turns):
        after = round.apply(rng.choice(round.legal_moves))
        if after.is_over or after.choice or 0 in after.out:
            break
        round = after
    if turns and not round.is_over and 0 not in round.out:
        view = round.view(0)
        bets = tuple((bet.seat, bet.other) for bet in view.bets)
        table = Snapshot(view.discards, view.out, view.protected, view.marked, bets)
        fields |= {"snapshot": write_snapshot(table), "starter": view.to_move}
    return fields


@pytest.mark.parametrize("game", GAMES, ids=label)
def test_whatever_is_offered_is_taken_and_reads_back(game):
    rng = random.Random(0)
    state = step(new_round={"game": write_game(game), **set_up(game, rng, 3)})
    for _ in range(14):
        scene, luck = state.scene, rng.random()
        place = rng.randrange(len(state.steps))
        if luck < 0.1 and state.can_undo and not state.ahead.is_waiting:
            undone = step(state, undo={})
            assert undone.record_text != state.record_text
            assert step(undone, redo={}).scene == scene
        elif luck < 0.25 and place and step(state, repair=place).scene.HasField("question"):
            state = step(state, repair=place, tell=tapped(state, rng, repair=place))
        elif luck < 0.3 and scene.HasField("question"):
            standing = [seat for seat, player in enumerate(scene.players) if not player.is_out]
            winners = [rng.choice(standing)] if scene.deck_size else []
            gains = [int(seat in winners) for seat in range(game.players)]
            state = step(state, skip={"winners": winners, "gains": gains})
            assert state.scene.result
        elif scene.HasField("question"):
            state = step(state, tell=tapped(state, rng))
        elif not any(player.won_match for player in scene.players):
            state = step(state, new_round=set_up(game, rng, rng.choice([0, 4])))
    again = step(state)
    assert (again.record_text, again.steps) == (state.record_text, state.steps)
    assert step(record_text=state.record_text).scene == state.scene


def test_every_kind_of_step_is_undone_and_redone_in_the_order_made(monkeypatch):
    table = {"snapshot": {"piles": [{}, {"cards": ["CARD_GUARD"]}, {}]}, "starter": 0}
    draw = {"events": [{"draws": {"cards": ["CARD_PRIEST"]}}]}
    states = [step(record_text=OPENING)]
    monkeypatch.setattr(
        "loveletter_server.coach.following.read_record", None
    )  # None is read again.
    for fields in [
        {"score": {"tokens": [1, 2, 0]}},
        {"repair": 2, "tell": draw},
        {"new_round": table},
        {"tell": {"events": [{"holds": "CARD_KING"}]}},
        {"tell": draw},
        {"skip": {"winners": [1], "gains": [0, 1, 0]}},
        {"repair": 3, "skip": {"winners": [2], "gains": [0, 0, 1]}},
        {"score": {"tokens": [0, 0, 3]}},
        {"new_round": {}},
    ]:
        states.append(step(states[-1], **fields))
    assert states[6].step_kinds[3] == coach_pb2.FollowGameResponse.STEP_KIND_ENDING
    state = states[-1]
    for fields, expected in [({"undo": {}}, states[-2::-1]), ({"redo": {}}, states[1:])]:
        for each in expected:
            state = step(state, **fields)
            assert (state.record_text, state.scene) == (each.record_text, each.scene)


def test_players_who_are_not_named_get_stand_ins():
    state = step(new_round={"game": {"players": 3}})
    assert read_record(state.record_text).names == ("You", "Rival B", "Rival C")


def test_a_corrected_score_keeps_redo():
    scored = step(step(record_text=OPENING, undo={}), score={"tokens": [0, 2, 0]})
    view = read_record(step(scored, redo={}).record_text).view()
    assert view == read_record(OPENING.replace("\n", "\ntokens: Bo 2\n", 1)).view()


def test_a_history_that_is_damaged_or_of_another_record_is_passed_over():
    state, rng = step(record_text=OPENING), random.Random(0)
    other = step(record_text=OPENING.replace("King", "Baron")).ahead.history
    own = state.ahead.history
    changed = (own[:at] + bytes([rng.randrange(12)]) + own[at + 1 :] for at in range(len(own)))
    for history in (other, *changed):
        assert step(record_text=OPENING, ahead={"history": history}).scene == state.scene


def test_the_steps_that_the_release_left_waiting_come_back():
    ahead = {"steps": ["Bo plays Handmaid"], "is_waiting": True}
    play = {"plays": {"card": "CARD_GUARD", "target": 1, "guess": "CARD_BARON"}, "nobody_out": True}
    state = step(step(record_text=OPENING, ahead=ahead), tell={"events": [play]})
    assert state.record_text.endswith("Bo plays Handmaid\n")


def test_names_as_people_give_them_are_taken_with_a_score():
    round = {"game": {"players": 3}, "names": ["Me", "Ann", "Mum & Dad"], "tokens": [1, 0, 2]}
    record = read_record(step(new_round=round).record_text + "Mum & Dad plays Handmaid")
    assert (record.names, record.rounds[0].tokens) == (("You", "Ann", "Mum & Dad"), (1, 0, 2))


@pytest.mark.parametrize(
    ("fields", "field", "cause"),
    [
        ({"redo": {}}, "redo", "nothing to redo"),
        ({"repair": 3}, "repair", "no such step"),
        ({"repair": 1, "undo": {}}, "repair", "replaces the set-up"),
        ({"score": {"tokens": [1]}}, "score", "each of the 3 players"),
        ({"skip": {"winners": [7], "gains": [0, 0, 0]}}, "skip", "no seat 7"),
        ({"ahead": {"steps": ["round"] * 101}}, "ahead.steps", "at most 100"),
        ({"ahead": {"steps": ["Bo plays King"]}, "redo": {}}, "redo", "your turn"),
        ({"playing": "CARD_SPY"}, "playing", "has no Spy"),
        (
            {"new_round": {"snapshot": {"piles": [{}, {"cards": ["CARD_PRINCESS"]}, {}]}}},
            "new_round",
            "Bo's pile has a Princess, so Bo is out",
        ),
    ],
)
def test_a_step_that_cannot_be_is_refused_with_its_cause(fields, field, cause):
    with pytest.raises(ServiceError, match=cause) as refusal:
        step(record_text=OPENING, **fields)
    assert refusal.value.field == field


def test_a_judged_move_has_the_notes_of_its_record():
    text = "players: me, Bo, Cy\nI hold Handmaid\nCy plays Guard on Bo naming ?\nI draw King"
    request = coach_pb2.JudgeMoveRequest(
        record_text=text, move={"plays": {"card": "CARD_HANDMAID"}}
    )
    coach = Coach(default_solutions())
    notes = coach.judge_move(request, None).decision.advice.notes
    assert "line 3: the card that Cy's Guard named was forgotten" in notes

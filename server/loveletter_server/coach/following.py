"""`FollowGame`, from its request to its response."""

import contextlib
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from loveletter.coach.play.following import Ahead, Following
from loveletter.coach.play.following.steps import known_at_start
from loveletter.coach.play.questions import Question, card_question, step_question
from loveletter.records import RecordError, read_record, write_record
from loveletter.records.words import PRONOUNS, YOU
from loveletter.rules import Card, Game, Holds, RoundLog, Seat, Snapshot, View
from loveletter.rules.game import checked_card
from loveletter_server.coach.scenes import write_scene
from loveletter_server.errors import invalid
from loveletter_server.v1 import coach_pb2 as pb
from loveletter_server.wire.cards import read_optional
from loveletter_server.wire.histories import from_view
from loveletter_server.wire.messages import (
    blaming,
    read_events,
    read_game,
    read_set_up,
    write_cards,
    write_event,
)
from loveletter_server.wire.table import read_snapshot, write_snapshot

MAX_AHEAD = 100
_CROWD = 5


class _SetUp(NamedTuple):
    face_up: Sequence[Card]
    starter: Seat | None
    snapshot: Snapshot | None
    known: Sequence[Holds]


def follow(request: pb.FollowGameRequest) -> pb.FollowGameResponse:
    notes: list[str] = []
    match request.WhichOneof("history"):
        case "record_text":
            with blaming("record_text"):
                record = read_record(request.record_text)
                following, notes = Following.of(record), [*map(str, record.notes)]
        case "view":
            view = from_view(request.view).view
            with blaming("view"):
                following = _with_earlier(view)
                if len(following.rounds) <= len(view.earlier):
                    notes = ["the earlier rounds are left out, as they do not lead to this one"]
        case _ if request.HasField("new_round"):
            return _answer(_started(request.new_round), request, notes)
        case _:
            raise invalid("record_text", "give a history, or start one with `new_round`")
    with blaming(request.WhichOneof("step") or "record_text"):
        following = replace(following, ahead=_read_ahead(request.ahead))
        step = _repaired if request.HasField("repair") else _stepped
        return _answer(step(following, request), request, notes)


def _answer(
    following: Following, request: pb.FollowGameRequest, notes: list[str]
) -> pb.FollowGameResponse:
    log, seat, (ahead, is_waiting) = following.log, following.seat, following.ahead
    steps = following.clean_steps
    return pb.FollowGameResponse(
        record_text=following.record,
        scene=write_scene(log, seat, len(following.read.rounds), _question(log, seat, request)),
        can_undo=len(steps) > 1 or len(following.read.rounds) > 1,
        notes=notes,
        ahead=pb.FollowGameRequest.Ahead(steps=ahead[:MAX_AHEAD], is_waiting=is_waiting),
        steps=steps,
        set_up=_write_set_up(log, seat),
        warnings=following.warnings,
    )


def _question(log: RoundLog, seat: Seat, request: pb.FollowGameRequest) -> Question | None:
    playing = read_optional(request.playing, "playing")
    if request.HasField("playing") and not playing and log.game.players >= _CROWD:
        return card_question(log, seat) or step_question(log, seat)
    with blaming("playing"):
        return step_question(log, seat, playing and checked_card(log.game, playing))


def _with_earlier(view: View) -> Following:
    """A record has the earlier rounds only if their results give its score and its starter."""
    if view.earlier:
        with contextlib.suppress(RecordError):
            record = read_record(write_record([*view.earlier, view]))
            if record.view(view.seat) == view:
                return Following.of_rounds(record.rounds, view.seat)
    return Following.of(view)


def _started(round: pb.FollowGameRequest.NewRound) -> Following:
    game, names = read_game(round.game, "new_round.game"), list(round.names)
    set_up = _read_set_up(round, game)
    if names and names[0].casefold() in PRONOUNS:
        names[0] = YOU
    with blaming("new_round.names"):
        following = Following.start(game, names or None, set_up.face_up, None)
    with blaming("new_round.tokens"):
        following = following.scored(round.tokens) if round.tokens else following
    with blaming("new_round.snapshot" if set_up.snapshot else "new_round.starter"):
        return following.set_up_anew(*set_up, keeps_turns=False)


def _stepped(following: Following, request: pb.FollowGameRequest) -> Following:
    match request.WhichOneof("step"):
        case "tell":
            return following.then(*read_events(request.tell.events, "tell.events"))
        case "undo":
            return following.undone()
        case "redo":
            return following.redone()
        case "score":
            return following.scored(request.score.tokens)
        case "skip":
            return following.skipped(request.skip.winners, request.skip.gains)
        case "new_round":
            set_up = _read_set_up(request.new_round, following.log.game)
            if set_up.snapshot and not following.log.has_result:
                return following.set_up_anew(*set_up, keeps_turns=False)
            return following.next_round(*set_up)
    return following


def _repaired(following: Following, request: pb.FollowGameRequest) -> Following:
    place, step = following.round_start + request.repair, request.WhichOneof("step")
    if place >= len(following.steps):
        raise invalid("repair", "the round has no such step")
    if not request.repair and step == "new_round":
        return following.set_up_anew(*_read_set_up(request.new_round, following.log.game))
    if not request.repair or step not in (None, "tell", "skip"):
        raise invalid(
            "repair", "`new_round` replaces the set-up, and `tell` or `skip` a later step"
        )
    earlier = _stepped(following.before(place), request)
    return following.repaired(place, *earlier.steps[place:]) if step else earlier


def _read_ahead(ahead: pb.FollowGameRequest.Ahead) -> Ahead:
    if len(ahead.steps) > MAX_AHEAD:
        raise invalid("ahead.steps", f"it has at most {MAX_AHEAD} steps")
    return Ahead(tuple(ahead.steps), ahead.is_waiting and bool(ahead.steps))


def _read_set_up(round: pb.FollowGameRequest.NewRound, game: Game) -> _SetUp:
    has_snapshot, events = round.HasField("snapshot"), read_events(round.known, "new_round.known")
    known = [event for event in events if isinstance(event, Holds) and has_snapshot]
    if known != events:
        raise invalid("new_round.known", "it has only `holds` events, and needs a `snapshot`")
    return _SetUp(
        read_set_up(game, round.face_up, "new_round.face_up"),
        round.starter if round.HasField("starter") else None,
        read_snapshot(round.snapshot, "new_round.snapshot") if has_snapshot else None,
        known,
    )


def _write_set_up(log: RoundLog, seat: Seat) -> pb.FollowGameRequest.NewRound:
    return pb.FollowGameRequest.NewRound(
        face_up=write_cards(log.face_up),
        starter=log.starters[0] if len(log.starters) == 1 else None,
        snapshot=write_snapshot(log.snapshot) if log.snapshot else None,
        known=map(write_event, known_at_start(log, seat)),
    )

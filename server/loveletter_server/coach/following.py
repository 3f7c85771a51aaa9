"""`FollowGame`, from its request to its response."""

import contextlib

from loveletter.coach.play.following import Following
from loveletter.coach.play.questions import step_question
from loveletter.records import RecordError, read_record, write_record
from loveletter.rules import RoundLog, View
from loveletter_server.coach.scenes import write_scene
from loveletter_server.errors import invalid
from loveletter_server.v1 import coach_pb2 as pb
from loveletter_server.wire.histories import from_view
from loveletter_server.wire.messages import blaming, read_events, read_game, read_set_up


def follow(request: pb.FollowGameRequest) -> pb.FollowGameResponse:
    notes: list[str] = []
    match request.WhichOneof("history"):
        case "record_text":
            with blaming("record_text"):
                record = read_record(request.record_text)
                following, notes = Following.of(record), [*map(str, record.notes)]
            following = _stepped(following, request)
        case "view":
            view = from_view(request.view).view
            with blaming("view"):
                following = _with_earlier(view)
            if len(following.rounds) <= len(view.earlier):
                notes = ["the earlier rounds are left out, as they do not lead to this one"]
            following = _stepped(following, request)
        case _ if request.HasField("new_round"):
            following = _started(request.new_round)
        case _:
            raise invalid("record_text", "give a history, or start one with `new_round`")
    log, seat = following.log, following.seat
    return pb.FollowGameResponse(
        record_text=following.record,
        scene=write_scene(log, seat, len(following.rounds), step_question(log, seat)),
        can_undo=following.can_undo,
        notes=notes,
    )


def _with_earlier(view: View) -> Following:
    """A record has the earlier rounds only if their results give its score and its starter."""
    if view.earlier:
        with contextlib.suppress(RecordError):
            record = read_record(write_record([*view.earlier, view]))
            if record.view(view.seat) == view:
                return Following(view.seat, tuple(map(RoundLog.of, (*view.earlier, view))))
    return Following.of(view)


def _started(round: pb.FollowGameRequest.NewRound) -> Following:
    game = read_game(round.game, "new_round.game")
    face_up, names = read_set_up(game, round.face_up, "new_round.face_up"), round.names or None
    with blaming("new_round.names"):
        write_record(
            RoundLog(game, names, face_up=face_up)
        )  # It refuses a name that it cannot write.
    with blaming("new_round.starter"):
        return Following.start(game, names, face_up, _starter(round))


def _stepped(following: Following, request: pb.FollowGameRequest) -> Following:
    step = request.WhichOneof("step")
    with blaming(step or ""):
        match step:
            case "tell":
                return following.then(*read_events(request.tell.events, "tell.events"))
            case "undo":
                return following.undone()
            case "new_round":
                round = request.new_round
                face_up = read_set_up(following.log.game, round.face_up, "new_round.face_up")
                return following.next_round(face_up, _starter(round))
    return following


def _starter(round: pb.FollowGameRequest.NewRound) -> int | None:
    return round.starter if round.HasField("starter") else None

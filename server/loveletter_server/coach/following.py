"""`FollowGame`, from its request to its response."""

import contextlib
import itertools
import time
from collections.abc import Iterable, Iterator
from dataclasses import replace

from google.protobuf.message import DecodeError

from loveletter._cancelling import check_cancelled
from loveletter.coach.following.history import Action, Following, Repair
from loveletter.coach.following.steps import (
    Ending,
    Score,
    Seating,
    SetUp,
    Step,
    Told,
    Typed,
    steps_of,
)
from loveletter.coach.play.questions import Question, card_question, step_question
from loveletter.errors import LoveLetterError
from loveletter.records import RecordError, read_record, write_record
from loveletter.records.words import PRONOUNS
from loveletter.rules import Game, Holds, RoundLog, Seat, View
from loveletter.rules.game import checked_card, checked_names, checked_seat
from loveletter.rules.wording import YOU
from loveletter_server.coach.scenes import write_scene
from loveletter_server.errors import invalid
from loveletter_server.v1 import coach_pb2
from loveletter_server.wire.messages import (
    blaming,
    read_events,
    read_game,
    read_optional,
    read_set_up,
    read_snapshot,
    write_cards,
    write_event,
    write_game,
    write_snapshot,
)
from loveletter_server.wire.requests import from_view

MAX_AHEAD = 100
MAX_HISTORY_BYTES = 256 * 1024
_CROWD = 5
_QUICK_SECONDS = 0.5
_KINDS = {
    SetUp: coach_pb2.FollowGameResponse.STEP_KIND_SET_UP,
    Score: coach_pb2.FollowGameResponse.STEP_KIND_SCORE,
    Ending: coach_pb2.FollowGameResponse.STEP_KIND_ENDING,
}


def follow(request: coach_pb2.FollowGameRequest) -> coach_pb2.FollowGameResponse:
    notes: list[str] = []
    match request.WhichOneof("history"):
        case "record_text":
            if not (following := _resumed(request.ahead.history, request.record_text)):
                with blaming("record_text"):
                    record = read_record(request.record_text)
                    following, notes = Following.of(record), [*map(str, record.notes)]
                    following = _with_ahead(following, request.ahead)
        case "view":
            view = from_view(request.view).view
            with blaming("view"):
                following = _with_ahead(_with_earlier(view), request.ahead)
                if len(following.stage.rounds) <= len(view.earlier):
                    notes = ["the earlier rounds are left out, as they do not lead to this one"]
        case _ if request.HasField("new_round"):
            return _answer(_started(request.new_round), request, notes)
        case _:
            raise invalid("record_text", "give a history, or start one with `new_round`")
    with blaming(request.WhichOneof("step") or "record_text"):
        step = _repaired if request.HasField("repair") else _stepped
        return _answer(step(following, request), request, notes)


def _answer(
    following: Following, request: coach_pb2.FollowGameRequest, notes: list[str]
) -> coach_pb2.FollowGameResponse:
    log, seat, rounds = following.log, following.seat, len(following.stage.rounds)
    steps = following.steps[following.round_start :]
    ahead = coach_pb2.FollowGameRequest.Ahead(
        steps=map(following.written, (following.waiting or following.undone_actions)[:MAX_AHEAD]),
        is_waiting=bool(following.waiting),
        history=_write_history(following),
    )
    return coach_pb2.FollowGameResponse(
        record_text=following.record,
        scene=write_scene(log, seat, rounds, _question(log, seat, request)),
        can_undo=following.can_undo,
        can_redo=bool(following.undone_actions),
        last_done=following.written(following.last[1]) if following.last else "",
        notes=notes,
        ahead=ahead,
        steps=map(following.written, steps),
        step_kinds=[
            _KINDS.get(type(s), coach_pb2.FollowGameResponse.STEP_KIND_TURN) for s in steps
        ],
        set_up=_write_set_up(SetUp.of(log, seat)),
        warnings=following.warnings,
    )


def _question(log: RoundLog, seat: Seat, request: coach_pb2.FollowGameRequest) -> Question | None:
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
                return Following.of_actions(steps_of(record.rounds, view.seat))
    return Following.of(view)


def _started(round: coach_pb2.FollowGameRequest.NewRound) -> Following:
    game, names = read_game(round.game, "new_round.game"), list(round.names)
    set_up = _read_set_up(round, game)
    if names and names[0].casefold() in PRONOUNS:
        names[0] = YOU
    with blaming("new_round.names"):
        Following.start(game, names, bare := SetUp(set_up.face_up))
    with blaming("new_round.tokens"):
        Following.start(game, names, replace(bare, tokens=set_up.tokens))
    with blaming("new_round.snapshot" if set_up.snapshot else "new_round.starter"):
        return Following.start(game, names, set_up)


def _stepped(following: Following, request: coach_pb2.FollowGameRequest) -> Following:
    match request.WhichOneof("step"):
        case "tell":
            return following.then(*read_events(request.tell.events, "tell.events"))
        case "undo":
            return following.undone()
        case "redo":
            return following.redone()
        case "forget":
            return following.without_waiting()
        case "score":
            return following.scored(request.score.tokens)
        case "skip":
            return following.skipped(request.skip.winners, request.skip.gains)
        case "new_round":
            set_up = replace(_read_set_up(request.new_round, following.log.game), tokens=None)
            if set_up.snapshot and not following.log.has_result:
                return following.set_up_anew(set_up, keeps_turns=False)
            return following.do(set_up)
    return following


def _repaired(following: Following, request: coach_pb2.FollowGameRequest) -> Following:
    place, step = following.round_start + request.repair, request.WhichOneof("step")
    if place >= len(following.steps):
        raise invalid("repair", "the round has no such step")
    if not request.repair and step == "new_round":
        return following.set_up_anew(_read_set_up(request.new_round, following.log.game))
    if not request.repair or step not in (None, "tell", "skip", "score"):
        raise invalid(
            "repair", "`new_round` replaces the set-up, and `tell`, `skip` or `score` a later step"
        )
    if not step:
        return Following.of_actions(following.steps[:place])
    return following.repaired(place, *_stepped(following.before(place), request).steps[place:])


def _with_ahead(following: Following, ahead: coach_pb2.FollowGameRequest.Ahead) -> Following:
    """Steps that have come as text alone, as release 0.1 gave them."""
    if len(ahead.steps) > MAX_AHEAD:
        raise invalid("ahead.steps", f"it has at most {MAX_AHEAD} steps")
    if not (lines := () if ahead.history else tuple(map(Typed, ahead.steps))):
        return following
    if ahead.is_waiting:
        return following.do(Repair(len(following.steps), (), lines))
    return replace(following, undone_actions=lines)


def _resumed(content: bytes, record: str) -> Following | None:
    """`None` unless the history leads to this record, which may have been changed elsewhere."""
    with contextlib.suppress(DecodeError, LoveLetterError):
        history = coach_pb2.History.FromString(
            content if len(content) <= MAX_HISTORY_BYTES else b""
        )
        if history.done and history.done[0].HasField("set_up"):
            first = history.done[0].set_up
            game = read_game(first.game, "game")
            seating = Seating(
                game, checked_names(game, first.names), checked_seat(game, history.seat)
            )
            following = Following.of_actions(_read_actions(history.done, seating))
            if following.record == record:
                return replace(following, undone_actions=(*_read_actions(history.undone, seating),))
    return None


def _read_actions(
    actions: Iterable[coach_pb2.History.Action], seating: Seating
) -> Iterator[Action]:
    started, lines = time.thread_time(), itertools.count(1)

    def read(step: coach_pb2.History.Action) -> Step:
        match step.WhichOneof("kind"):
            case "set_up":
                set_up = _read_set_up(step.set_up, seating.game)
                return replace(set_up, seating=seating if step.set_up.names else None)
            case "tell":
                return Told(tuple(read_events(step.tell.events, "events")))
            case "score":
                return Score(tuple(step.score.tokens))
            case "ending":
                return Ending(tuple(step.ending.winners), tuple(step.ending.score) or None)
            case "line" if next(lines) <= 2 * MAX_AHEAD:
                return Typed(step.line)
        raise LoveLetterError("that is no step")

    for action in actions:
        if time.thread_time() - started > _QUICK_SECONDS:
            check_cancelled()
        if action.HasField("repair"):
            repair = action.repair
            yield Repair(repair.place, (*map(read, repair.steps),), (*map(read, repair.later),))
        else:
            yield read(action)


def _write_history(following: Following) -> bytes:
    """Past its limit, only the steps that make up the game are kept."""
    for done in (following.actions, following.steps):
        undone = map(_write_action, following.undone_actions)
        history = coach_pb2.History(
            seat=following.seat, done=map(_write_action, done), undone=undone
        )
        if history.ByteSize() <= MAX_HISTORY_BYTES:
            return history.SerializeToString()
    return b""


def _write_action(action: Action) -> coach_pb2.History.Action:
    match action:
        case SetUp():
            return coach_pb2.History.Action(set_up=_write_set_up(action))
        case Told(events):
            return coach_pb2.History.Action(
                tell=coach_pb2.FollowGameRequest.Events(events=map(write_event, events))
            )
        case Score(tokens):
            return coach_pb2.History.Action(score=coach_pb2.FollowGameRequest.Score(tokens=tokens))
        case Ending(winners, score):
            return coach_pb2.History.Action(
                ending=coach_pb2.History.Ending(winners=winners, score=score)
            )
        case Typed(words):
            return coach_pb2.History.Action(line=words)
    steps, later = map(_write_action, action.steps), map(_write_action, action.later)
    return coach_pb2.History.Action(
        repair=coach_pb2.History.Repair(place=action.place, steps=steps, later=later)
    )


def _read_set_up(round: coach_pb2.FollowGameRequest.NewRound, game: Game) -> SetUp:
    has_snapshot, events = round.HasField("snapshot"), read_events(round.known, "new_round.known")
    known = [event for event in events if isinstance(event, Holds) and has_snapshot]
    if known != events:
        raise invalid("new_round.known", "it has only `holds` events, and needs a `snapshot`")
    return SetUp(
        tuple(read_set_up(game, round.face_up, "new_round.face_up")),
        round.starter if round.HasField("starter") else None,
        read_snapshot(round.snapshot, "new_round.snapshot") if has_snapshot else None,
        tuple(known),
        tuple(round.tokens) or None,
    )


def _write_set_up(set_up: SetUp) -> coach_pb2.FollowGameRequest.NewRound:
    return coach_pb2.FollowGameRequest.NewRound(
        game=write_game(set_up.seating.game) if set_up.seating else None,
        names=set_up.seating.names if set_up.seating else (),
        face_up=write_cards(set_up.face_up),
        starter=set_up.starter,
        tokens=set_up.tokens,
        snapshot=write_snapshot(set_up.snapshot) if set_up.snapshot else None,
        known=map(write_event, set_up.known),
    )

"""What many requests give: a history, as text or as messages, and the options of advice."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, Protocol, TypeAlias, TypedDict, get_args

from loveletter._text import quoted
from loveletter.engines.analysis import (
    MODELS,
    Engine,
    NoDecisionError,
    RankedBy,
    Reputations,
    Rivals,
    require_decision,
)
from loveletter.records import Record, read_record
from loveletter.records.record import WrittenRound
from loveletter.records.words import Cast
from loveletter.rules import IncompleteError, RoundLog, Seat, View
from loveletter.rules.game import checked_seat
from loveletter.rules.view import REMEMBERED
from loveletter_server.errors import invalid
from loveletter_server.v1 import coach_pb2, solver_pb2
from loveletter_server.wire.messages import blaming, event_path, read_log

# --- The history that a request gives, as a record or as typed messages.

NO_HISTORY = "give either `record_text` or `view`"


class GivenView(NamedTuple):
    view: View
    notes: tuple[str, ...]
    """What was assumed in reading it."""
    field: str
    """The field that it came in."""


_WithHistory: TypeAlias = (
    solver_pb2.RecommendMoveRequest | solver_pb2.ChooseMoveRequest | coach_pb2.GetRangesRequest
)


def read_history(request: _WithHistory) -> GivenView:
    match request.WhichOneof("history"):
        case "record_text":
            return from_record(request.record_text, request.player)
        case "view":
            return from_view(request.view, request.player)
    raise invalid("record_text", NO_HISTORY)


def read_decision(request: _WithHistory) -> GivenView:
    """A history that stops where its player has a move to make."""
    given = read_history(request)
    try:
        require_decision(given.view)
    except NoDecisionError as error:
        raise invalid(given.field, str(error)) from None
    return given


def from_record(text: str, player: str = "") -> GivenView:
    with blaming("record_text"):
        record = read_record(text)
        view = record.view(seat_of(player, record.names) if player else None)
    return GivenView(view, tuple(map(str, record.notes)), "record_text")


def from_view(message: solver_pb2.View, player: str = "") -> GivenView:
    logs = _read_logs(message, "view")
    log = logs["view"]
    with blaming("view.seat"):
        seat = seat_of(player, log.names) if player else checked_seat(log.game, message.seat)
    *earlier, view = [_view_in(each, seat, path) for path, each in logs.items()]
    return GivenView(view.after(earlier), notes_on(log), "view")


def as_record(message: solver_pb2.View, path: str) -> Record:
    """A view's rounds, with each event's place in its round, from 1, for its line."""
    logs = _read_logs(message, path)
    with blaming(f"{path}.seat"):
        seat = checked_seat(logs[path].game, message.seat)
    with blaming(f"{path}.names"):
        cast = Cast(logs[path].names, seat)
    rounds = [
        WrittenRound(opening_of(log), log, tuple(range(1, len(log.events) + 1)))
        for log in logs.values()
    ]
    return Record(cast, rounds)


def opening_of(log: RoundLog) -> RoundLog:
    """The round before any of its events."""
    return RoundLog(
        log.game,
        log.names,
        face_up=log.face_up,
        face_down=log.face_down,
        tokens=log.tokens,
        starter=log.starters[0],
        snapshot=log.snapshot,
    )


def notes_on(log: RoundLog) -> tuple[str, ...]:
    """Those of a request's `view`."""
    return tuple(f"{event_path('view', note.event_index)}: {note.text}" for note in log.notes)


def seat_of(player: str, names: tuple[str, ...]) -> Seat:
    wanted = player.strip().casefold()
    for seat, name in enumerate(names):
        if name.casefold() == wanted:
            return seat
    raise invalid("player", f"there is no player {quoted(player)}: they are {', '.join(names)}")


def _read_logs(message: solver_pb2.View, path: str) -> dict[str, RoundLog]:
    """By their paths, oldest first."""
    if len(message.earlier) > REMEMBERED:
        raise invalid(f"{path}.earlier", f"a view has at most {REMEMBERED} earlier rounds")
    last, logs = read_log(message, path), {}
    for index, given in enumerate(message.earlier):
        place = f"{path}.earlier[{index}]"
        if given.earlier:
            raise invalid(f"{place}.earlier", f"list every earlier round in `{path}.earlier`")
        filled = solver_pb2.View()
        filled.CopyFrom(given)
        filled.names[:] = given.names or last.names
        if not given.HasField("game"):
            filled.game.CopyFrom(message.game)
        logs[place] = log = read_log(filled, place)
        if (log.game, log.names) != (last.game, last.names) or given.seat not in (0, message.seat):
            raise invalid(place, "an earlier round must have the same game, names and seat")
    return logs | {path: last}


def _view_in(log: RoundLog, seat: Seat, path: str) -> View:
    try:
        return log.view(seat)
    except IncompleteError as error:
        raise invalid(event_path(path, error.index), str(error)) from None


# --- The options of advice, as requests give them and answers repeat them.

MAX_REPUTATIONS = 200
MAX_EFFORT = 16
RIVALS_NUMBERS = {model: solver_pb2.Rivals.Value(f"RIVALS_{model.upper()}") for model in MODELS}
ENGINE_NUMBERS = {
    name: solver_pb2.Engine.Value(f"ENGINE_{name.upper()}") for name in get_args(Engine)
}
RANKED_BY_NUMBERS = {
    name: solver_pb2.RankedBy.Value(f"RANKED_BY_{name.upper()}") for name in get_args(RankedBy)
}

_MODELS = {solver_pb2.RIVALS_UNSPECIFIED: None} | {n: model for model, n in RIVALS_NUMBERS.items()}


class Options(TypedDict):
    """`None` leaves the default to the library."""

    rivals: Rivals | None
    search: bool | None


class _Request(Protocol):
    rivals: solver_pb2.Rivals.ValueType
    search: bool

    def HasField(self, field_name: Literal["search"]) -> bool: ...


def read_options(request: _Request) -> Options:
    search = request.search if request.HasField("search") else None
    return {"rivals": read_rivals(request.rivals), "search": search}


class _Effortful(Protocol):
    effort: float

    def HasField(self, field_name: Literal["effort"]) -> bool: ...


def read_effort(request: _Effortful) -> tuple[float, tuple[str, ...]]:
    """The effort to make, and a note if that is less than was asked for."""
    effort = request.effort if request.HasField("effort") else 1.0
    if not effort > 0:
        raise invalid("effort", f"the effort must be a positive number, not {effort:g}")
    note = f"this server caps the effort at {MAX_EFFORT}"
    return min(effort, MAX_EFFORT), (note,) * (effort > MAX_EFFORT)


def read_reputations(messages: Sequence[solver_pb2.Reputation]) -> Reputations:
    if not messages:
        return {}
    if len(messages) > MAX_REPUTATIONS:
        raise invalid("reputations", f"give at most {MAX_REPUTATIONS}")
    if not all(0 <= kind.probability <= 1 for each in messages for kind in each.types):
        raise invalid("reputations", "a probability is from 0 to 1")
    return {each.name: {kind.name: kind.probability for kind in each.types} for each in messages}


def read_rivals(number: solver_pb2.Rivals.ValueType) -> Rivals | None:
    if number not in _MODELS:
        known = ", ".join(map(solver_pb2.Rivals.Name, RIVALS_NUMBERS.values()))
        raise invalid("rivals", f"there is no rival model {number}: choose {known}")
    return _MODELS[number]


def write_rivals(name: str | None) -> solver_pb2.Rivals.ValueType:
    for number, model in _MODELS.items():
        if model == name:
            return number
    raise invalid("rivals", f"there is no rival model {name!r:.40}: choose {', '.join(MODELS)}")

"""The view that a request describes, as a record or as typed messages."""

from typing import NamedTuple

from loveletter.records import read_record
from loveletter.rules import IncompleteError, Seat, View
from loveletter.rules.game import checked_seat
from loveletter_server.errors import invalid
from loveletter_server.messages import blaming, event_path, read_log
from loveletter_server.v1 import solver_pb2 as pb


class History(NamedTuple):
    view: View
    notes: tuple[str, ...]
    """What was assumed in reading it."""
    field: str
    """The field that it came in."""


def read_history(request: pb.RecommendMoveRequest) -> History:
    match request.WhichOneof("history"):
        case "record_text":
            return _from_record(request.record_text, request.player)
        case "view":
            return _from_view(request.view, request.player)
    raise invalid("record_text", "give either `record_text` or `view`")


def _from_record(text: str, player: str) -> History:
    with blaming("record_text"):
        record = read_record(text)
        view = record.view(_seat_of(player, record.names) if player else None)
    return History(view, tuple(map(str, record.notes)), "record_text")


def _from_view(message: pb.View, player: str) -> History:
    log = read_log(message, "view")
    with blaming("view.seat"):
        seat = _seat_of(player, log.names) if player else checked_seat(log.game, message.seat)
    try:
        view = log.view(seat)
    except IncompleteError as error:
        raise invalid(event_path("view", error.index), str(error)) from None
    notes = tuple(f"{event_path('view', note.event_index)}: {note.text}" for note in log.notes)
    return History(view, notes, "view")


def _seat_of(player: str, names: tuple[str, ...]) -> Seat:
    wanted = player.strip().casefold()
    for seat, name in enumerate(names):
        if name.casefold() == wanted:
            return seat
    raise invalid("player", f"there is no player {player[:40]!r}: they are {', '.join(names)}")

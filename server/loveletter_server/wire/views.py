"""A player's view, to and from its message."""

import functools
from dataclasses import replace

from loveletter.rules import (
    Game,
    RoundLog,
    RuleError,
    Snapshot,
    View,
)
from loveletter.rules.game import checked_names, checked_seat, checked_tokens
from loveletter_server.errors import invalid
from loveletter_server.v1 import solver_pb2 as pb
from loveletter_server.wire.blame import blaming, event_path
from loveletter_server.wire.cards import (
    read_cards,
    write_cards,
)
from loveletter_server.wire.events import read_events, write_event
from loveletter_server.wire.games import read_game, write_game
from loveletter_server.wire.table import read_snapshot, write_snapshot


def read_log(view: pb.View, path: str) -> RoundLog:
    """The round that a view's events tell of, checked against the rules."""
    opening = _read_opening(view, path)
    try:
        return opening.then(*read_events(view.events, f"{path}.events", opening)).settled()
    except RuleError as error:
        raise invalid(event_path(path, error.index), str(error)) from None


def write_view(view: View) -> pb.View:
    return pb.View(
        game=write_game(view.game),
        names=view.names,
        seat=view.seat,
        starter=view.starter,
        face_up=write_cards(view.face_up),
        tokens=view.tokens,
        events=map(write_event, view.events()),
        earlier=map(_write_earlier, view.earlier),
        snapshot=write_snapshot(view.snapshot) if view.snapshot else None,
    )


@functools.lru_cache(maxsize=64)
def _write_earlier(view: View) -> pb.View:
    """A review repeats it for every later decision, and a message copies what it is given."""
    written = write_view(replace(view, earlier=()))
    written.ClearField("game")
    written.ClearField("names")
    return written


def _read_opening(view: pb.View, path: str) -> RoundLog:
    game = read_game(view.game, f"{path}.game")
    starter = view.starter if view.HasField("starter") else None
    table = read_snapshot(view.snapshot, f"{path}.snapshot") if view.HasField("snapshot") else None
    names, tokens, face_up = tuple(view.names), tuple(view.tokens), tuple(view.face_up)
    return _opening(game, names, tokens, starter, face_up, table, path)


@functools.lru_cache(maxsize=1024)
def _opening(
    game: Game,
    names: tuple[str, ...],
    tokens: tuple[int, ...],
    starter: int | None,
    face_up: tuple[pb.Card.ValueType, ...],
    snapshot: Snapshot | None,
    path: str,
) -> RoundLog:
    """Every decision of a round has the same one."""
    with blaming(f"{path}.names"):
        names = checked_names(game, names or None)
    with blaming(f"{path}.tokens"):
        tokens = checked_tokens(game, tokens or None)
    with blaming(f"{path}.starter"):
        starter = None if starter is None else checked_seat(game, starter)
    with blaming(f"{path}.face_up"):
        cards = read_cards(face_up, f"{path}.face_up")
        log = RoundLog(game, names, face_up=cards, tokens=tokens, starter=starter)
    if snapshot is None:
        return log
    with blaming(f"{path}.snapshot"):
        return RoundLog(
            game, names, face_up=cards, tokens=tokens, starter=starter, snapshot=snapshot
        )

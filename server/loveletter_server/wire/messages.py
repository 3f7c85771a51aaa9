"""The face of the modules that turn cards, games, moves and views into messages and back.

A reader is given the path of its message, so that a refusal can name the field to blame.
"""

from loveletter_server.wire.blame import blaming, event_path
from loveletter_server.wire.cards import (
    CARD_NUMBERS,
    read_cards,
    write_cards,
)
from loveletter_server.wire.events import read_events, write_event
from loveletter_server.wire.games import read_game, read_policy, read_set_up, write_game
from loveletter_server.wire.moves import read_move, write_move
from loveletter_server.wire.table import read_snapshot, write_awards, write_bets, write_snapshot
from loveletter_server.wire.views import read_log, write_view

__all__ = [
    "CARD_NUMBERS",
    "blaming",
    "event_path",
    "read_cards",
    "read_events",
    "read_game",
    "read_log",
    "read_move",
    "read_policy",
    "read_set_up",
    "read_snapshot",
    "write_awards",
    "write_bets",
    "write_cards",
    "write_event",
    "write_game",
    "write_move",
    "write_snapshot",
    "write_view",
]

"""Who sits in each seat, and what they do."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from loveletter.engines.sampled.core.cards import Ints
from loveletter.engines.sampled.core.casual import play_carelessly, play_casually
from loveletter.engines.sampled.core.counting import count_cards
from loveletter.engines.sampled.core.held_out import play_by_habit
from loveletter.engines.sampled.core.layout import ROWS
from loveletter.engines.sampled.core.moves import Worksheet, list_moves
from loveletter.engines.sampled.core.network import follow_network
from loveletter.engines.sampled.core.reader import read_move
from loveletter.engines.sampled.core.simulator import play
from loveletter.engines.sampled.core.state import State, deck_size
from loveletter.kernels.compact import inline
from loveletter.kernels.rows import WIDTH, Floats, aligned

_UNIFORM, _COUNTING, _CARELESS, _CASUAL, _NOVICE, _ATTACKER = range(-1, -7, -1)


class Bot(IntEnum):
    UNIFORM = _UNIFORM
    COUNTING = _COUNTING
    CARELESS = _CARELESS
    CASUAL = _CASUAL
    NOVICE = _NOVICE
    ATTACKER = _ATTACKER


Player = Bot | Floats
"""A bot, or the weights of a network."""


class Lineup(NamedTuple):
    """`players[seat]` is a `Bot`, or an index into `networks`, whose first reads the moves."""

    players: Ints
    networks: Floats


def line_up(players: Sequence[Player], reader: Floats | None = None) -> Lineup:
    """The `reader` reads the moves, whether or not it plays."""
    networks = {id(each): each for each in (reader, *players) if isinstance(each, np.ndarray)}
    codes = [p if isinstance(p, Bot) else list(networks).index(id(p)) for p in players]
    weights = np.array(list(networks.values()), np.float32).reshape(-1, ROWS, WIDTH)
    return Lineup(np.array(codes, np.int64), aligned(weights))


@inline
def decide(lineup: Lineup, state: State, decision: Worksheet) -> None:
    """Lists the mover's legal moves, with their policy."""
    list_moves(state, decision)
    weigh_moves(lineup, state.mover, state, decision)


@inline
def advance(lineup: Lineup, state: State, decision: Worksheet, move: int) -> None:
    """Plays a move, and reads it if any network may yet have to decide."""
    is_watched, is_last = False, deck_size(state) == 0 and not state.returning
    for seat in range(0 if is_last and not state.rules.names_number else state.rules.players):
        is_watched |= lineup.players[seat] >= 0 and not state.out[seat]
    if is_watched:
        read_move(lineup.networks[0], state, decision, move)
    play(state, move)


@inline
def weigh_moves(lineup: Lineup, index: int, state: State, decision: Worksheet) -> None:
    """Fills in the policy of the listed moves, as one of the lineup's players would have it."""
    player = lineup.players[index]
    if player == _UNIFORM or decision.count == 1:
        for option in range(decision.count):
            decision.policy[option] = 1 / decision.count
    elif player >= 0:
        follow_network(lineup.networks[player], state, decision)
    elif player == _COUNTING:
        count_cards(state, decision)
    elif player == _CASUAL:
        play_casually(state, decision)
    elif player == _CARELESS:
        play_carelessly(state, decision)
    else:
        play_by_habit(state, decision, int(player == _ATTACKER))

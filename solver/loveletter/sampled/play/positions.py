"""The counting bot's moves in a game for two, from a public position and no history."""

import functools
import threading
from typing import Any

import numpy as np
from numpy.typing import NDArray

from loveletter.kernels.compact import kernel
from loveletter.rules import Edition, Game, Play
from loveletter.rules.steps import Guess
from loveletter.sampled.game.cards import NONE, has
from loveletter.sampled.game.moves import card_of, list_moves, named_of, target_of
from loveletter.sampled.game.state import SHOWN_TO
from loveletter.sampled.play.rollouts import workspace
from loveletter.sampled.players.counting import count_cards

_local = threading.local()


def count_cards_at(
    game: Game, unseen: int, mine: int, theirs: int, rival_protected: bool, low: int, high: int
) -> dict[Play, float]:
    """`unseen` has four bits for each card, and the two sets one. The mover is in seat 0."""
    if getattr(_local, "game", None) is not game:
        _local.game, _local.work = game, np.array([workspace(game)])
    slots = _best_moves(_local.work, unseen, mine, theirs, rival_protected, low, high)
    return dict(_mix(game.edition, slots))


@functools.cache
def _mix(edition: Edition, slots: int) -> dict[Play, float]:
    cards = [row.card for row in edition.table]
    guesser = next(row.card for row in edition.table if row.action.has(Guess))
    plays = [Play(card, target) for card in cards for target in (None, 0, 1)]
    plays += [Play(guesser, 1, card) for card in cards]
    return {play: 1 / slots.bit_count() for slot, play in enumerate(plays) if slots >> slot & 1}


@kernel
def _best_moves(
    works: NDArray[Any], unseen: int, mine: int, theirs: int, protected: bool, low: int, high: int
) -> int:
    """As a set of slots: three for each card, by its target, and then one for each guess."""
    state, decision = works[0].state, works[0].decision
    kinds = state.rules.kinds
    state.alive, state.draws, state.top, state.bottom = 2, 1, 4, 0
    state.drawn[1] = NONE
    for card in range(kinds):
        state.unseen[card] = unseen >> 4 * card & 15
        state.bottom += state.unseen[card]
        if has(theirs, card):
            state.hand[1] = card  # It is read only if it is the one card that they can hold.
    for slot in range(state.bottom):
        state.deck_known_to[slot] = NONE
    state.hand[0], state.drawn[0] = (low, high) if has(mine, low) else (high, low)
    state.can_be[0, SHOWN_TO + 1], state.can_be[1, 0], state.protected[1] = mine, theirs, protected
    list_moves(state, decision)
    count_cards(state, decision)
    slots = 0
    for option in range(decision.count):
        move = decision.moves[option]
        slot = 3 * card_of(move) + (0 if target_of(move) == NONE else 1 + target_of(move))
        if decision.policy[option] > 0:
            slots |= 1 << (slot if named_of(move) == NONE else 3 * kinds + named_of(move))
    return slots

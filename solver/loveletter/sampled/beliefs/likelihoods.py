"""A deal played through a history, asking how likely each player would have made each move."""

from typing import NamedTuple

import numpy as np

from loveletter.kernels.compact import inline
from loveletter.kernels.rows import Floats
from loveletter.kernels.structs import copy_struct
from loveletter.sampled.beliefs.dealing import Dealer
from loveletter.sampled.beliefs.past import FACE_DOWN, RETURN, History
from loveletter.sampled.game.cards import NONE, Ints, has
from loveletter.sampled.game.decision import Decision
from loveletter.sampled.game.knowledge import notice_look
from loveletter.sampled.game.moves import (
    card_of,
    is_aimed,
    is_hit,
    kept_after,
    list_moves,
    move_of,
    named_of,
    target_of,
)
from loveletter.sampled.game.simulator import play, take_up
from loveletter.sampled.game.state import SHOWN_TO, State
from loveletter.sampled.play.rollouts import Workspace
from loveletter.sampled.players.lineup import Lineup, weigh_moves

OF_CARD, OF_MOVE = range(2)


class Memo(NamedTuple):
    """The players' answers so far. Most deals put a mover where another deal has put them."""

    keys: Ints
    chances: Floats
    """By slot and player, `OF_CARD` and `OF_MOVE`."""
    unread: int
    """A seat about whose moves nobody is asked."""

    @staticmethod
    def empty(players: int, unread: int) -> "Memo":
        slots = 1 << 13
        return Memo(np.zeros(slots, np.int64), np.empty((slots, players, 2), np.float32), unread)


@inline
def replay(
    lineup: Lineup,
    work: Workspace,
    history: History,
    dealer: Dealer,
    memo: Memo,
    chances: Floats,
    cards: Ints,
) -> None:
    """Leaves the dealer's deal in `work.state`. Fills in one deal's row of a `Sample`."""
    state = work.state
    _set_out(state, history, dealer)
    for step in range(len(cards)):
        decided = history.decisions[step]
        move = dealer.returns[decided.turn] if decided.kind == RETURN else decided.move
        cards[step, 0] = kept_after(state, move)
        if decided.kind == RETURN:
            cards[step, 1], cards[step, 2] = named_of(move), dealer.card[decided.move]
        if decided.seat != memo.unread and chances.shape[1]:
            key = _situation(state, step, move)
            slot = key >> 40 & len(memo.keys) - 1
            if memo.keys[slot] != key:
                memo.keys[slot] = key
                _ask(lineup, work, move, memo.chances[slot])
            for player in range(chances.shape[1]):
                for part in range(2):
                    chances[step, player, part] = memo.chances[slot, player, part]
        play(state, move)
    work.moves += 1 + len(cards) // 8  # It is deciding that makes a move costly.


@inline
def _set_out(state: State, history: History, dealer: Dealer) -> None:
    copy_struct(state, history.table[0])
    for slot in range(history.deck_size):
        state.deck[slot] = dealer.card[history.dealt[slot] if slot < len(history.dealt) else slot]
    state.top, state.bottom, state.face_down = 0, history.deck_size, dealer.card[FACE_DOWN]
    take_up(state, history.starter)
    for seat in history.shown:
        notice_look(state, history.viewer, seat)


@inline
def _is_forgotten(state: State, move: int) -> bool:
    is_aimed_guess = is_aimed(state, move) and has(state.rules.names, card_of(move))
    return is_aimed_guess and named_of(move) == NONE


@inline
def _situation(state: State, step: int, move: int) -> int:
    """A hash of all that the mover knows and the table does not, with the move that they make."""
    seat, missed = state.mover, state.hand[target_of(move)] if _is_forgotten(state, move) else NONE
    key = _hashed(_hashed(step + 1, move), missed)
    key = _hashed(key, state.hand[seat] | state.drawn[0] << 5 | state.drawn[1] << 10)
    for other in range(state.rules.players):
        key = _hashed(key, state.can_be[other, seat] << 32 | state.can_be[seat, SHOWN_TO + other])
        key = _hashed(key, state.had[other, seat])
    for slot in range(state.top, state.bottom):
        if state.deck_known_to[slot] == seat:
            key = _hashed(key, state.deck[slot])
    return key


@inline
def _hashed(key: int, number: int) -> int:
    mixed = (key + number) * 0x2545F4914F6CDD1D
    return mixed ^ (mixed >> 29 & 0x7FFFFFFFF)


@inline
def _ask(lineup: Lineup, work: Workspace, move: int, chances: Floats) -> None:
    list_moves(work.state, work.decision)
    for player in range(len(chances)):
        weigh_moves(lineup, player, work.state, work.decision)
        of_card, of_move = _chances(work.state, work.decision, move)
        chances[player, OF_CARD], chances[player, OF_MOVE] = of_card, of_move
    work.moves += (len(chances) + 1) // 2


@inline
def _chances(state: State, decision: Decision, move: int) -> tuple[float, float]:
    """Of the move's card under the policy, and of the move. A forgotten guess is any miss."""
    of_card = of_move = 0.0
    for option in range(decision.count):
        other = decision.moves[option]
        is_alike = move == move_of(card_of(other), target_of(other), NONE)
        if other == move or (is_alike and _is_forgotten(state, move) and not is_hit(state, other)):
            of_move += decision.policy[option]
        if card_of(other) == card_of(move):
            of_card += decision.policy[option]
    return of_card, of_move

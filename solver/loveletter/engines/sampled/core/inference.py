"""States that fit a view, with the chance that each kind of player would have played so."""

import random
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from loveletter._cancelling import check_cancelled
from loveletter.engines.sampled.core.cards import KINDS, NONE, Ints, has
from loveletter.engines.sampled.core.dealing import (
    FIRST_RETURNED,
    HOLDS,
    KEPT,
    LAST_RETURNED,
    Dealer,
    draw_deal,
    trace,
    turn_to_next_deal,
)
from loveletter.engines.sampled.core.knowledge import notice_look
from loveletter.engines.sampled.core.lineup import Lineup, decide, weigh_moves
from loveletter.engines.sampled.core.moves import (
    Worksheet,
    card_of,
    is_aimed,
    is_hit,
    kept_after,
    list_moves,
    move_of,
    named_of,
    target_of,
)
from loveletter.engines.sampled.core.past import (
    FACE_DOWN,
    PLAY,
    RETURN,
    History,
    history_of,
    with_cards_placed,
)
from loveletter.engines.sampled.core.playout import Workspace, workspace
from loveletter.engines.sampled.core.reader import read_move
from loveletter.engines.sampled.core.simulator import play, take_up
from loveletter.engines.sampled.core.state import SHOWN_TO, Ranges, State, reseed
from loveletter.engines.sampled.core.translation import encode_move
from loveletter.errors import LoveLetterError
from loveletter.kernels.compact import inline, kernel
from loveletter.kernels.rows import Floats
from loveletter.kernels.structs import copy_struct
from loveletter.rules import View

# --- A deal played through a history, asking how likely each player would have made each move.

OF_CARD, OF_MOVE = range(2)


class Memo(NamedTuple):
    """The players' answers so far. Most deals put a mover where another deal has put them."""

    keys: Ints
    chances: Floats
    """By slot and player, `OF_CARD` and `OF_MOVE`."""
    ranges: NDArray[Any]
    """Before each step, and after the last. They are the same in every deal."""
    unread: int
    """A seat about whose moves nobody is asked."""

    @staticmethod
    def empty(players: int, steps: int, unread: int) -> "Memo":
        slots, ranges = 1 << 13, np.zeros(steps + 1, Ranges.dtype())
        chances = np.empty((slots, players, 2), np.float32)
        return Memo(np.zeros(slots, np.int64), chances, ranges, unread)


@inline
def read_history(
    lineup: Lineup, work: Workspace, history: History, dealer: Dealer, memo: Memo
) -> None:
    """Fills in the memo's ranges, from any deal that fits."""
    state = work.state
    _set_out(state, history, dealer)
    copy_struct(memo.ranges[0], state.ranges)
    for step in range(len(history.decisions)):
        move = _move_at(history, dealer, step)
        read_move(lineup.networks[0], state, work.decision, move)
        play(state, move)
        copy_struct(memo.ranges[step + 1], state.ranges)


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
        decided, move = history.decisions[step], _move_at(history, dealer, step)
        cards[step, 0] = kept_after(state, move)
        if decided.kind == RETURN:
            cards[step, 1], cards[step, 2] = named_of(move), dealer.card[decided.move]
        if decided.seat != memo.unread and chances.shape[1]:
            key = _situation(state, step, move)
            slot = key >> 40 & len(memo.keys) - 1
            if memo.keys[slot] != key:
                memo.keys[slot] = key
                copy_struct(state.ranges, memo.ranges[step])
                _ask(lineup, work, move, memo.chances[slot])
            for player in range(chances.shape[1]):
                for part in range(2):
                    chances[step, player, part] = memo.chances[slot, player, part]
        play(state, move)
    copy_struct(state.ranges, memo.ranges[len(cards)])
    work.moves += 1 + len(cards) // 8  # It is deciding that makes a move costly.


@inline
def _move_at(history: History, dealer: Dealer, step: int) -> int:
    decided = history.decisions[step]
    return int(dealer.returns[decided.turn] if decided.kind == RETURN else decided.move)


@inline
def _set_out(state: State, history: History, dealer: Dealer) -> None:
    copy_struct(state, history.start[0])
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
        for origin in range(2):
            key = _hashed(key, has(state.knew_played[other, origin], seat))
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
def _chances(state: State, decision: Worksheet, move: int) -> tuple[float, float]:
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


# --- The inference.

_TRIES_EACH = 50  # for a deal, on average
_FIRST_TRIES = 30_000  # for the first, before the rules are asked where the cards can be
_PLACINGS, _TRIES_A_PLACING, _MOST_PLACINGS = 40, 1000, 4000


class Sample(NamedTuple):
    states: NDArray[Any]
    weights: NDArray[np.float64]
    """They make all fitting deals count equally, however the players chose."""
    chances: Floats
    """By deal, step and player of the lineup: the chance `OF_CARD`, and `OF_MOVE` in full."""
    cards: Ints
    """By deal and step: the card kept, and the first and last returned."""

    def first(self, count: int) -> "Sample":
        return Sample._make(column[:count] for column in self)


class Inference:
    """Draws independent states for one view. Only the view and the seed decide which.

    Each of the lineup's players is asked about every step but those of the seat `unread`.
    """

    def __init__(self, view: View, lineup: Lineup, seed: int, unread: int = NONE) -> None:
        self.work = workspace(view.game, tokens=view.tokens)
        self._view, self._lineup = view, lineup
        self._random = random.Random(seed)
        self._history = history_of(view, self.work.state)
        self.steps = self._history.decisions
        """The round's decisions so far."""
        self._memo = Memo.empty(len(lineup.players), len(self.steps), unread)
        self._dealer = Dealer.zeros()
        self._dealer.hints[:] = 1
        self._is_rare = False

    def decide(self) -> list[int]:
        """Leaves a state and its decision in `work`. Gives the option of each legal move."""
        self.sample(1, asked=False)
        view, decision = self._view, self.work.decision
        moves = decision.moves[: decision.count].tolist()
        return [moves.index(encode_move(view.game, move, view.hand)) for move in view.legal_moves]

    def sample(self, count: int, *, asked: bool = True) -> Sample:
        """Fewer, but one at least, where fitting deals are hard to find.

        The weights of two samples are on one scale: their mean estimates the number of deals.
        """
        if not self._is_rare:
            tries = max(_TRIES_EACH * count, _FIRST_TRIES)
            sample, tried = self._draw(self._history, count, tries, asked)
            if found := len(sample.weights):
                return sample._replace(weights=sample.weights * found / tried)
            self._is_rare = True
        return self._sample_by_the_rules(count, asked)

    def every_deal(self, most: int) -> Sample | None:
        """`None` if there are more than `most`."""
        self._dealer.lists, tries = True, 10 * most
        try:
            for asked in (False, True):  # Counting them first is far cheaper than asking.
                self._dealer.path[:] = 0
                sample, tried = self._draw(self._history, most + 1, tries, asked)
                if tried == tries or len(sample.weights) > most:
                    return None
            return sample
        finally:
            self._dealer.lists = False

    def lean(self, sample: Sample, likelihoods: NDArray[np.float64]) -> None:
        """Favours the cards that explain each step, by deal and step, so that weights vary less."""
        for index, (kind, turn, _, _) in enumerate(self.steps.tolist()):
            likelihood = likelihoods[:, index] / likelihoods[:, index].mean()
            roles = {PLAY: (KEPT,), RETURN: (HOLDS, FIRST_RETURNED, LAST_RETURNED)}.get(kind, ())
            for role, cards in zip(roles, sample.cards[:, index].T, strict=False):
                deals, total = (np.bincount(cards, by, KINDS) for by in (None, likelihood))
                self._dealer.hints[turn, role] = (total + 2) / (deals + 2) + 0.05

    def _sample_by_the_rules(self, count: int, asked: bool = True) -> Sample:
        """Slow but sure: the rules place the cards that ties and Chancellors have bound."""
        found: list[Sample] = []
        for placings in range(1, _MOST_PLACINGS + 1):
            check_cancelled()
            history, ways = with_cards_placed(self._history, self._view, self._random)
            sample, tried = self._draw(history, -(-count // _PLACINGS), _TRIES_A_PLACING, asked)
            if len(sample.weights):
                found.append(sample._replace(weights=sample.weights * ways / tried))
            if found and placings >= min(count, _PLACINGS):
                sample = Sample(*map(np.concatenate, zip(*found, strict=True)))
                return sample._replace(weights=sample.weights * len(sample.weights) / placings)
        raise LoveLetterError("no deal was found to fit this round")

    def _draw(self, history: History, count: int, tries: int, asked: bool) -> tuple[Sample, int]:
        steps, players = len(self.steps), len(self._lineup.players) * asked
        room = Sample(
            np.empty(count, State.dtype()),
            np.empty(count),
            np.ones((count, steps, players, 2), np.float32),
            np.zeros((count, steps, 3), np.int64),
        )
        seed = self._random.getrandbits(63)
        found, tried = _draw_states(
            self._lineup, self.work, history, self._dealer, seed, tries, self._memo, room
        )
        return room.first(found), tried


@kernel
def _draw_states(
    lineup: Lineup,
    work: Workspace,
    history: History,
    dealer: Dealer,
    seed: int,
    tries: int,
    memo: Memo,
    room: Sample,
) -> tuple[int, int]:
    """Gives how many it found and tried. If nobody is asked, the last is decided in `work`."""
    state, found, tried = work.state, 0, 0
    trace(state.rules, history, dealer)
    while found < len(room.states) and tried < tries:
        reseed(state, seed, tried)
        weight, tried = draw_deal(state, history, dealer), tried + 1
        if weight > 0:
            if not found and len(lineup.networks):
                read_history(lineup, work, history, dealer, memo)
            replay(lineup, work, history, dealer, memo, room.chances[found], room.cards[found])
            copy_struct(room.states[found], state)
            room.weights[found] = weight
            found += 1
        if dealer.lists and not turn_to_next_deal(dealer):
            break
    if found and room.chances.shape[2] == 0 and not dealer.lists:
        decide(lineup, state, work.decision)
    work.moves += tried // 3  # A try costs about a third of a move.
    return found, tried

"""Rounds played out by compiled players: to value a move, to score a bot, or beside the rules."""

import functools
import itertools
import threading
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from loveletter.engines.sampled.core.cards import NONE, SEATS, Ints, has
from loveletter.engines.sampled.core.counting import count_cards
from loveletter.engines.sampled.core.lineup import Lineup, Player, advance, decide, line_up
from loveletter.engines.sampled.core.moves import (
    MOST_MOVES,
    Worksheet,
    card_of,
    draw_move,
    is_guess,
    is_hit,
    list_moves,
    named_of,
    target_of,
)
from loveletter.engines.sampled.core.network import follow_network
from loveletter.engines.sampled.core.reader import read_move
from loveletter.engines.sampled.core.simulator import deal, play, result, take_up
from loveletter.engines.sampled.core.state import SHOWN_TO, State, reseed, roll
from loveletter.engines.sampled.core.translation import encode_move, rules_of
from loveletter.kernels.compact import inline, kernel
from loveletter.kernels.linking import link
from loveletter.kernels.rows import Floats
from loveletter.kernels.structs import Struct, array, copy_struct
from loveletter.rules import Card, Edition, Game, Move, Play, Return, Round
from loveletter.rules.steps import Guess

# --- The worth of a move in one deal, found by playing the round out.

_FOLLOWED = 0.2  # the share of rounds that are played on once the mover is out
_SPY_TOKENS = 0.6  # about how often a Spy pays, in a deck that has one
MISSES = 2 * SEATS


class Workspace(Struct):
    state: State
    decision: Worksheet
    future: State
    future_decision: Worksheet
    payoff: Floats = array(np.float32, MOST_MOVES)
    missed: Ints = array(np.int64, MISSES)  # by `miss_of`, the option that was played out for it
    shares_misses: bool
    moves: int  # played so far, in all


def workspace(game: Game, face_up: Sequence[Card] = (), tokens: Sequence[int] = ()) -> Workspace:
    """A workspace for rounds of this game. `face_up` fixes the set-up, and `tokens` the score."""
    link()
    work = Workspace.zeros()
    state = work.state  # Each field of a record is slow to reach.
    state.rules = rules_of(game)
    rules = state.rules
    for card in face_up:
        rules.fixed_face_up[game.index[card]] += 1
    rules.needs[: len(tokens)] -= np.array(tokens, np.int8)
    return work


@inline
def forget_misses(work: Workspace) -> None:
    for miss in range(MISSES):
        work.missed[miss] = -1


@inline
def miss_of(state: State, move: int) -> int:
    """A number for all the guesses that miss with one card at one target, or -1 for another move.

    They differ only in what the table learns, so that one can be played out for all.
    """
    if not is_guess(move) or is_hit(state, move):
        return -1
    is_higher = 2 * card_of(move) > state.hand[state.mover] + state.drawn[0]
    return int(2 * target_of(move) + is_higher)


@inline
def earlier_alike(work: Workspace, move: int, option: int) -> int:
    """The first option, since `forget_misses`, that is the same miss as this. It may be itself."""
    miss = miss_of(work.state, move) if work.shares_misses else -1
    if miss < 0:
        return option
    if work.missed[miss] < 0:
        work.missed[miss] = option
    return int(work.missed[miss])


@inline
def roll_out(lineup: Lineup, work: Workspace, move: int, seat: int) -> float:
    """An unbiased estimate of the seat's payoff. Every move meets the same cards and rolls.

    To a player who is out, little is left but the tokens that the others get. That is guessed, and
    the few rounds that are played on correct the guess for the rest.
    """
    copy_struct(work.future, work.state)
    advance(lineup, work.future, work.future_decision, move)
    state, rules, follows = work.future, work.future.rules, roll(work.future) < _FOLLOWED
    cut_short, guess = False, 0.0
    work.moves += 1
    while not state.over:
        if state.out[seat] and not cut_short:
            to_come = 1 + _SPY_TOKENS * (rules.sole_bonus != 0)
            cut_short, guess = True, result(state, seat)[1] - to_come / rules.players
            if not follows:
                return guess
        decide(lineup, state, work.future_decision)
        advance(lineup, state, work.future_decision, draw_move(state, work.future_decision))
        work.moves += 1
    payoff = result(state, seat)[1]
    return guess + (payoff - guess) / _FOLLOWED if cut_short else payoff


# --- Many rounds between compiled players.


def play_rounds(
    game: Game,
    players: Sequence[Player],
    seeds: Ints,
    starters: Ints,
    face_up: Sequence[Card] = (),
    scores: Ints | None = None,
) -> tuple[Ints, Ints]:
    """Who won, and the tokens gained, by round and seat.

    A seed fixes the deal as counted from the starter, so that with another starter the same
    cards go to other players. `scores` are the tokens before each round, which may cut it short.
    """
    won = np.zeros((len(seeds), game.players), np.int64)
    tokens = np.zeros_like(won) if scores is None else scores.astype(np.int64)
    lineup = line_up(players)
    works = np.array([workspace(game, face_up)] * max(1, len(lineup.networks)))
    _play_rounds(lineup, works, game.goal, seeds, starters, won, tokens)
    return won, tokens


@kernel
def _play_rounds(
    lineup: Lineup,
    works: NDArray[Any],
    goal: int,
    seeds: Ints,
    starters: Ints,
    won: Ints,
    tokens: Ints,
) -> None:
    """`tokens` comes with the scores, and leaves with the gains.

    Each network follows the round in a state of its own, since each has its own reader.
    """
    state, decision = works[0].state, works[0].decision
    for index in range(len(seeds)):
        for work in works:
            for seat in range(state.rules.players):
                work.state.rules.needs[seat] = goal - tokens[index, seat]
            reseed(work.state, seeds[index], 0)
            deal(work.state, starters[index])
        while not state.over:
            decide(lineup, works[max(0, lineup.players[state.mover])].state, decision)
            move = draw_move(state, decision)
            for network in range(len(works)):
                if network < len(lineup.networks):
                    read_move(lineup.networks[network], works[network].state, decision, move)
                play(works[network].state, move)
        for seat in range(state.rules.players):
            won[index, seat], tokens[index, seat] = has(state.winners, seat), state.tokens[seat]


# --- A round that is played by the rules, and followed move by move in the simulator.


class Shadow:
    """It starts from a stacked round in which nobody has moved, and has every card in its place."""

    def __init__(self, round: Round, lineup: Lineup) -> None:
        self._lineup = lineup
        game, work = round.game, workspace(round.game)
        cards = [game.index[card] for card in (*round.deal_order, *round.undrawn)]
        *deck, face_down = cards[game.face_up :]
        self.round, self._state, self._decision = round, work.state, work.decision
        state = self._state
        state.deck[: len(deck)], state.bottom, state.face_down = deck, len(deck), face_down
        take_up(state, round.starter)

    def state(self) -> NDArray[Any]:
        """A copy, as an array of one."""
        return np.frombuffer(bytearray(np.asarray(self._state).tobytes()), State.dtype())

    def code_of(self, move: Move) -> int:
        round = self.round
        return encode_move(round.game, move, round.hands[round.to_move or 0])

    def options(self) -> list[int]:
        """The place of each legal move in the simulator's own list."""
        list_moves(self._state, self._decision)
        listed = self._decision.moves[: self._decision.count].tolist()
        return [listed.index(self.code_of(move)) for move in self.round.legal_moves]

    def mix_of(self) -> dict[Move, float]:
        """What the lineup's first network would play."""
        options = self.options()
        follow_network(self._lineup.networks[0], self._state, self._decision)
        shares = zip(self.round.legal_moves, self._decision.policy[options].tolist(), strict=True)
        return {move: share for move, share in shares if share}

    def apply(self, move: Move) -> None:
        for network in self._lineup.networks[:1]:
            read_move(network, self._state, self._decision, self.code_of(move))
        play(self._state, self.code_of(move))
        self.round = self.round.apply(move)

    def redealt(self, state: Any) -> tuple["Shadow", list[Move]]:
        """The start of this round with the hidden cards of a `State`, and the moves up to it."""
        round, game = self.round, self.round.game
        slots = iter([game.cards[card] for card in state["deck"][: state["bottom"]]])
        deck = itertools.islice(slots, len(game.all_cards) - game.face_up - 1)
        cards = [*round.face_up, *deck, game.cards[state["face_down"]]]
        # A card that is put back takes a new slot.
        moves = [
            Return(tuple(itertools.islice(slots, len(m.cards)))) if isinstance(m, Return) else m
            for m in round.moves
        ]
        return Shadow(Round.stacked(game, cards, starter=round.starter), self._lineup), moves


# --- The counting bot's moves in a game for two, from a public position and no history.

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

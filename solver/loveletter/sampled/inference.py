"""States that fit a view, each weighted by the chance that the players would have played so."""

import random
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from loveletter.errors import LoveLetterError
from loveletter.rules import View
from loveletter.sampled.chance import reseed
from loveletter.sampled.compiled import inline, kernel
from loveletter.sampled.deals import (
    FIRST_RETURNED,
    HOLDS,
    KEPT,
    LAST_RETURNED,
    ROLES,
    Dealer,
    draw_deal,
    trace,
)
from loveletter.sampled.decision import Decision
from loveletter.sampled.encoding import encode_move, workspace
from loveletter.sampled.history import FACE_DOWN, HAND, History, history_of
from loveletter.sampled.llvm import Floats, copy_record
from loveletter.sampled.moves import card_of, kept_after, move_of, named_of, target_of
from loveletter.sampled.players import Lineup, decide
from loveletter.sampled.rollouts import Workspace
from loveletter.sampled.simulator import begin, play
from loveletter.sampled.state import KINDS, NONE, State

SLIP = 0.01  # the share of moves that are taken to be made at random
_TRIES_EACH, _MOST_TRIES = 50, 3_000_000  # for a deal on average, and for the first
_PILOT = 500


@dataclass(frozen=True)
class Sample:
    states: NDArray[Any]
    weights: NDArray[np.float64]


class Inference:
    """Draws independent states for one view. Only the view and the seed decide which."""

    def __init__(self, view: View, lineup: Lineup, seed: int) -> None:
        self.work = workspace(view.game)
        self._view, self._lineup = view, lineup
        self._random = random.Random(seed)
        self._history = history_of(view)
        self._dealer = Dealer.zeros()
        self._dealer.hints[:] = 1
        # By turn, role and card: how many deals had it, and the sum of their moves' probabilities.
        self._tally = np.zeros((2, len(view.turns), ROLES, KINDS), np.float32)

    def decide(self) -> list[int]:
        """Leaves a state and its decision in `work`. Gives the option of each legal move."""
        self._draw(1, weighed=False)
        view, decision = self._view, self.work.decision
        moves = decision.moves[: decision.count].tolist()
        return [moves.index(encode_move(view.game, move, view.hand)) for move in view.legal_moves]

    def lean_to_likely_deals(self) -> None:
        """Learns from a few deals which cards explain each move, so that weights vary less."""
        self.sample(_PILOT)
        deals, probability = self._tally
        typical = (
            probability.sum(-1, keepdims=True) / (deals.sum(-1, keepdims=True) + 1) + SLIP / 10
        )
        likelihood = (probability + 2 * typical) / (deals + 2) / typical
        self._dealer.hints[: len(deals)] = likelihood + 0.05

    @property
    def off_path(self) -> bool:
        """Whether some turn was played as the policy would in none of the deals drawn so far."""
        deals, probability = self._tally.sum(-1)
        return bool(((deals > 0) & (probability == 0)).any())

    def sample(self, count: int) -> Sample:
        """Fewer, but one at least, where fitting deals are hard to find."""
        return self._draw(count, weighed=True)

    def _draw(self, count: int, weighed: bool) -> Sample:
        states, weights = np.empty(count, State.dtype()), np.empty(count)
        arguments = (
            self._history,
            self._dealer,
            self._random.getrandbits(63),
            weighed,
            self._tally,
        )
        found = _draw_states(self._lineup, self.work, *arguments, states, weights)
        if not found:
            raise LoveLetterError("this round is so unlikely that no deal was found to fit it")
        return Sample(states[:found], weights[:found])


@kernel
def _draw_states(
    lineup: Lineup,
    work: Workspace,
    history: History,
    dealer: Dealer,
    seed: int,
    weighed: bool,
    tally: Floats,
    states: NDArray[Any],
    weights: NDArray[np.float64],
) -> int:
    """Gives how many it found. The last is left in `work`, with its decision."""
    state, found, tries = work.state, 0, 0
    trace(state.rules, history, dealer)
    while found < len(states) and tries < (_TRIES_EACH * len(states) if found else _MOST_TRIES):
        reseed(state, seed, tries)
        weight, tries = draw_deal(state, history, dealer), tries + 1
        if weight > 0:
            _set_out(state, history, dealer)
            weights[found] = weight * _replay(lineup, work, history, dealer, weighed, tally)
            copy_record(states[found], state)
            found += 1
    if found:
        decide(lineup, state, work.decision)
    work.moves += tries  # A try costs about as much as a move.
    return found


@inline
def _set_out(state: State, history: History, dealer: Dealer) -> None:
    players = state.rules.players
    for slot in range(history.deck_size):
        place = HAND + (history.starter + slot) % players if slot < players else slot
        state.deck[slot] = dealer.card[place]
    state.top, state.bottom, state.face_down = 0, history.deck_size, dealer.card[FACE_DOWN]
    begin(state, history.starter)


@inline
def _replay(
    lineup: Lineup, work: Workspace, history: History, dealer: Dealer, weighed: bool, tally: Floats
) -> float:
    """Plays the history's turns, and gives their likelihood."""
    state, likelihood, index = work.state, 1.0, 0
    while index < len(history.turns) - (state.returning and history.returning):
        turn, returning = history.turns[index], state.returning
        move = dealer.returns[index] if returning else turn.move
        if weighed:
            decide(lineup, state, work.decision)
            probability, share = _probability(state, work.decision, move)
            likelihood *= (1 - SLIP) * probability + SLIP * share
            if returning:
                last = dealer.card[turn.return_place + turn.extras - 1]
                _count(tally, index, HOLDS, card_of(move), probability)
                _count(tally, index, FIRST_RETURNED, named_of(move), probability)
                _count(tally, index, LAST_RETURNED, last, probability)
            else:
                _count(tally, index, KEPT, kept_after(state, move), probability)
        play(state, move)
        work.moves += 1
        index += not state.returning
    return likelihood


@inline
def _probability(state: State, decision: Decision, move: int) -> tuple[float, float]:
    """Of the move under the policy, and at random. A forgotten guess is any that misses."""
    probability, matches = 0.0, 0
    for option in range(decision.count):
        other = decision.moves[option]
        forgotten = move == move_of(card_of(other), target_of(other), NONE)
        if other == move or (
            forgotten and target_of(move) != NONE and named_of(other) != state.hand[target_of(move)]
        ):
            probability += decision.policy[option]
            matches += 1
    return probability, matches / decision.count


@inline
def _count(tally: Floats, turn: int, role: int, card: int, probability: float) -> None:
    tally[0, turn, role, card] += 1
    tally[1, turn, role, card] += probability

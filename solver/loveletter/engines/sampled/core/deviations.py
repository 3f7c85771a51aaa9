"""The best single deviation from a policy that every seat follows, and what deviations gain."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from loveletter.engines.sampled.core.cards import NONE, Ints, Numbers
from loveletter.engines.sampled.core.inference import OF_MOVE, Inference, Sample
from loveletter.engines.sampled.core.lineup import Lineup, Player, line_up
from loveletter.engines.sampled.core.playout import Workspace, roll_out, workspace
from loveletter.engines.sampled.core.state import State, below, reseed
from loveletter.engines.sampled.core.translation import encode_move
from loveletter.kernels.compact import inline, kernel
from loveletter.kernels.rows import Floats
from loveletter.kernels.structs import copy_struct
from loveletter.rules import Game, Move, Seat, View

_PILOT = 120
_ENOUGH, _TOO_FEW = 120, 10  # deals in effect
_MOST_BATCHES = 6
_FIRST_ROLLOUTS = 800  # shared among all the moves
_HEATS = (8, 64), (4, 160), (2, 320)  # how many moves go on, and for how many more draws
_HOPE = 1.5  # a move goes on while it trails by fewer standard errors than these
_ANCHOR = 0.002  # between moves that the rollouts cannot tell apart, the policy's is the safer
_FRESH_DRAWS = 200
_LONGER = 2
SLIP = 0.005
"""What is added to the chance of each move, in reading rivals by an imitation of them."""


class Deals(NamedTuple):
    states: NDArray[Any]
    weights: Numbers

    @property
    def effective_count(self) -> float:
        return float(self.weights.sum() ** 2 / max((self.weights**2).sum(), 1e-300))


class Rollouts:
    """Rounds played out from given deals, with `player` in every seat."""

    def __init__(self, game: Game, player: Player, seed: int) -> None:
        self.lineup, self.rng = line_up([player] * game.players), np.random.default_rng(seed)
        self._work = workspace(game)

    @property
    def work(self) -> int:
        """The moves played so far."""
        return int(self._work.moves)

    def gains(
        self,
        deals: Deals,
        seat: Seat,
        code_of: Callable[[Move], int],
        new: Mapping[Move, float],
        old: Mapping[Move, float],
    ) -> dict[Move, float]:
        """What `seat` gains if the mover's mix is `new` and not `old`, by the move given up."""
        moves = [*{**old, **new}]
        shift = np.array([new.get(move, 0) - old.get(move, 0) for move in moves], np.float64)
        taken, dropped = np.maximum(shift, 0), np.maximum(-shift, 0)
        if min(taken.sum(), dropped.sum()) < 1e-6 or not deals.weights.any():
            return {}
        draws = int(_FRESH_DRAWS * dropped.sum()) + 1
        pairs = np.column_stack([self.spread(taken, draws), self.spread(dropped, draws)])
        ours, theirs = self.payoffs(deals, seat, np.array([*map(code_of, moves)])[pairs]).T
        gains = np.bincount(pairs[:, 1], ours - theirs) * dropped.sum() / draws
        return {move: gain for move, gain in zip(moves, gains.tolist(), strict=False) if gain}

    def payoffs(self, deals: Deals, seat: Seat, moves: Ints) -> Floats:
        """Each row of `moves` is tried in one deal."""
        picks, luck = self.spread(deals.weights, len(moves)), int(self.rng.integers(2**63))
        payoffs = np.empty(moves.shape, np.float32)
        _roll_out_all(self.lineup, self._work, deals.states, picks, moves, seat, luck, payoffs)
        return payoffs

    def spread(self, weights: Numbers, count: int) -> Ints:
        """Indices in proportion to their weights, evenly spaced, and in a random order."""
        marks, bounds = (self.rng.permutation(count) + self.rng.random()) / count, weights.cumsum()
        picks: Ints = np.minimum(np.searchsorted(bounds, marks * bounds[-1]), len(bounds) - 1)
        return picks


class Search:
    """Beliefs follow Bayes' rule, and every later move is that of the rollouts' player.

    If that only imitates the rivals, they may make any move, and the race is longer.
    """

    def __init__(self, view: View, rollouts: Rollouts, is_imitated: bool = False) -> None:
        self._view, self._rollouts = view, rollouts
        self._slip = SLIP if is_imitated else 0.0
        self._length = _LONGER if is_imitated else 1
        reader = rollouts.lineup._replace(players=rollouts.lineup.players[:1])
        self._inference = Inference(view, reader, int(rollouts.rng.integers(2**63)), view.seat)
        # The dealer is steered towards the cards that explain each move.
        pilot = self._inference.sample(_PILOT)
        self._inference.lean(pilot, self._likelihoods(pilot) + 1e-6)

    @property
    def work(self) -> int:
        """That of dealing, in moves played."""
        return int(self._inference.work.moves)

    def code_of(self, move: Move) -> int:
        return encode_move(self._view.game, move, self._view.hand)

    def deal(self) -> Deals:
        """Fresh deals each time, so that luck in choosing a move adds nothing to its value."""
        batches: list[Deals] = []
        while True:
            sample = self._inference.sample(_ENOUGH * (2 + len(batches)))
            weights = sample.weights * self._likelihoods(sample).prod(1)
            batches.append(Deals(sample.states[weights > 0], weights[weights > 0]))
            deals = Deals(*map(np.concatenate, zip(*batches, strict=True)))
            if deals.effective_count >= _ENOUGH or len(batches) == _MOST_BATCHES:
                return deals

    def best(self, mix: Mapping[Move, float]) -> Move | None:
        """`None` where too few deals explain the rivals' moves, and `mix` is best left alone."""
        if (deals := self.deal()).effective_count < _TOO_FEW:
            return None
        legal = self._view.legal_moves
        codes = np.array([*map(self.code_of, legal)])
        policy = np.array([mix.get(move, 0) for move in legal])
        running, anchors = np.arange(len(legal)), _ANCHOR * np.log(policy + 0.02)

        def run(draws: int) -> Floats:
            moves = np.tile(codes[running], (draws * self._length, 1))
            return self._rollouts.payoffs(deals, self._view.seat, moves)

        payoffs = run(int(np.clip(_FIRST_ROLLOUTS // len(running), 16, 64)))
        for places, draws in _HEATS:
            order = np.argsort(-payoffs.mean(0) - anchors[running], kind="stable")
            gaps = payoffs[:, order] - payoffs[:, order[:1]]
            errors = np.sqrt((gaps.var(0) + 1 / len(gaps)) / len(gaps))
            goes_on = order[gaps.mean(0) + _HOPE * errors > 0][:places]
            goes_on = np.union1d(goes_on, policy[running].argmax())
            running, payoffs = running[goes_on], payoffs[:, goes_on]
            if len(running) > 1:
                payoffs = np.vstack([payoffs, run(draws)])
        return legal[int(running[(payoffs.mean(0) + anchors[running]).argmax()])]

    def _likelihoods(self, sample: Sample) -> Numbers:
        """By deal and step."""
        return sample.chances[:, :, 0, OF_MOVE].astype(np.float64) + self._slip


@kernel
def _roll_out_all(
    lineup: Lineup,
    work: Workspace,
    states: NDArray[Any],
    picks: Ints,
    moves: Ints,
    seat: int,
    luck: int,
    payoffs: Floats,
) -> None:
    for draw in range(len(picks)):
        copy_struct(work.state, states[picks[draw]])
        reseed(work.state, luck, draw)
        _shuffle_the_rest(work.state)
        for column in range(moves.shape[1]):
            payoffs[draw, column] = roll_out(lineup, work, moves[draw, column], seat)


@inline
def _shuffle_the_rest(state: State) -> None:
    """No move so far has depended on the cards that nobody has seen, so any order is as likely."""
    for slot in range(state.top, state.bottom):
        other = state.top + below(state, slot + 1 - state.top)
        if state.deck_known_to[slot] == NONE and state.deck_known_to[other] == NONE:
            state.deck[slot], state.deck[other] = state.deck[other], state.deck[slot]

"""The best single deviation from a policy that every seat is known to follow."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from loveletter.kernels.compact import inline, kernel
from loveletter.kernels.rows import Floats
from loveletter.kernels.structs import copy_struct
from loveletter.rules import Move, View
from loveletter.sampled.beliefs.inference import Inference, Sample
from loveletter.sampled.beliefs.likelihoods import OF_MOVE
from loveletter.sampled.game.cards import NONE, Ints
from loveletter.sampled.game.chance import below, reseed
from loveletter.sampled.game.state import State
from loveletter.sampled.play.rollouts import Workspace, roll_out
from loveletter.sampled.players.lineup import Lineup, Player, line_up

_PILOT = 120
_ENOUGH, _TOO_FEW = 120, 10  # deals in effect
_MOST_BATCHES = 6
_FIRST_ROLLOUTS = 800  # shared among all the moves
_HEATS = (8, 64), (4, 160), (2, 320)  # how many moves go on, and for how many more draws
_HOPE = 1.5  # a move goes on while it trails by fewer standard errors than these
_ANCHOR = 0.002  # between moves that the rollouts cannot tell apart, the policy's is the safer
_FRESH_DRAWS = 200


class Deviation(NamedTuple):
    move: Move | None
    """`None` where too few deals explain the rivals' moves, and the policy is best left alone."""
    gain: float
    """Over the policy's mix. It is valued on fresh deals, so luck in choosing adds nothing."""
    work: int
    """In moves played."""


class _Deals(NamedTuple):
    states: NDArray[Any]
    weights: NDArray[np.float64]

    @property
    def effective_count(self) -> float:
        return float(self.weights.sum() ** 2 / max((self.weights**2).sum(), 1e-300))


def best_deviation(view: View, player: Player, seed: int) -> Deviation:
    """Beliefs follow Bayes' rule with no slips, and every later move is `player`'s."""
    return _Search(view, player, seed).run()


class _Search:
    def __init__(self, view: View, player: Player, seed: int) -> None:
        self._view, self._rng = view, np.random.default_rng(seed)
        self._lineup = line_up([player] * view.game.players)
        options = (own := Inference(view, self._lineup, seed)).decide()
        self._work = own.work
        self._moves = own.work.decision.moves[options]
        self._policy = own.work.decision.policy[options].astype(np.float64)
        reader = self._lineup._replace(players=self._lineup.players[:1])
        self._inference = Inference(view, reader, seed, unread=view.seat)

    def run(self) -> Deviation:
        self._lean()
        if (deals := self._deal()).effective_count < _TOO_FEW:
            return Deviation(None, 0.0, self._spent())
        best = self._race(deals)
        gain = self._gain(best) if self._policy[best] < 1 else 0.0
        return Deviation(self._view.legal_moves[best], gain, self._spent())

    def _spent(self) -> int:
        return int(self._work.moves + self._inference.work.moves)

    def _lean(self) -> None:
        """Steers the dealer towards the cards that explain each move."""
        sample = self._inference.sample(_PILOT)
        self._inference.lean(sample, _likelihoods(sample) + 1e-6)

    def _deal(self) -> _Deals:
        batches: list[_Deals] = []
        while True:
            sample = self._inference.sample(_ENOUGH * (2 + len(batches)))
            weights = sample.weights * _likelihoods(sample).prod(1)
            batches.append(_Deals(sample.states[weights > 0], weights[weights > 0]))
            deals = _Deals(*map(np.concatenate, zip(*batches, strict=True)))
            if deals.effective_count >= _ENOUGH or len(batches) == _MOST_BATCHES:
                return deals

    def _race(self, deals: _Deals) -> int:
        running, anchors = np.arange(len(self._moves)), _ANCHOR * np.log(self._policy + 0.02)
        draws = int(np.clip(_FIRST_ROLLOUTS // len(running), 16, 64))
        payoffs = self._payoffs(deals, np.tile(running, (draws, 1)))
        for places, draws in _HEATS:
            order = np.argsort(-payoffs.mean(0) - anchors[running], kind="stable")
            gaps = payoffs[:, order] - payoffs[:, order[:1]]
            errors = np.sqrt((gaps.var(0) + 1 / len(gaps)) / len(gaps))
            goes_on = order[gaps.mean(0) + _HOPE * errors > 0][:places]
            goes_on = np.union1d(goes_on, self._policy[running].argmax())
            running, payoffs = running[goes_on], payoffs[:, goes_on]
            if len(running) > 1:
                payoffs = np.vstack([payoffs, self._payoffs(deals, np.tile(running, (draws, 1)))])
        return int(running[(payoffs.mean(0) + anchors[running]).argmax()])

    def _gain(self, best: int) -> float:
        if not len((deals := self._deal()).weights):
            return 0.0
        others = np.where(np.arange(len(self._moves)) == best, 0, self._policy)
        draws = int(_FRESH_DRAWS * others.sum()) + 1
        pairs = np.column_stack([np.full(draws, best), self._spread(others, draws)])
        ours, theirs = self._payoffs(deals, pairs).mean(0)
        return float((ours - theirs) * others.sum())

    def _payoffs(self, deals: _Deals, options: Ints) -> Floats:
        """By draw and column of `options`."""
        picks, luck = self._spread(deals.weights, len(options)), int(self._rng.integers(2**63))
        payoffs, work = np.empty(options.shape, np.float32), self._work
        _roll_out_all(self._lineup, work, deals.states, picks, self._moves[options], luck, payoffs)
        return payoffs

    def _spread(self, weights: NDArray[np.float64], count: int) -> Ints:
        """Indices in proportion to their weights, evenly spaced, and in a random order."""
        marks, bounds = (
            (self._rng.permutation(count) + self._rng.random()) / count,
            weights.cumsum(),
        )
        picks: Ints = np.minimum(np.searchsorted(bounds, marks * bounds[-1]), len(bounds) - 1)
        return picks


def _likelihoods(sample: Sample) -> NDArray[np.float64]:
    """By deal and step."""
    return sample.chances[:, :, 0, OF_MOVE].astype(np.float64)


@kernel
def _roll_out_all(
    lineup: Lineup,
    work: Workspace,
    states: NDArray[Any],
    picks: Ints,
    moves: Ints,
    luck: int,
    payoffs: Floats,
) -> None:
    for draw in range(len(picks)):
        copy_struct(work.state, states[picks[draw]])
        reseed(work.state, luck, draw)
        _shuffle_the_rest(work.state)
        for column in range(moves.shape[1]):
            work.decision.moves[0] = moves[draw, column]
            roll_out(lineup, work, 0)
            payoffs[draw, column] = work.payoff[0]


@inline
def _shuffle_the_rest(state: State) -> None:
    """No move so far has depended on the cards that nobody has seen, so any order is as likely."""
    for slot in range(state.top, state.bottom):
        other = state.top + below(state, slot + 1 - state.top)
        if state.deck_known_to[slot] == NONE and state.deck_known_to[other] == NONE:
            state.deck[slot], state.deck[other] = state.deck[other], state.deck[slot]

"""Our policies in OpenSpiel, and OpenSpiel's policies and bots as ours."""

import random
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pyspiel
from open_spiel.python import policy as openspiel_policy
from open_spiel.python.algorithms import ismcts as openspiel_ismcts
from open_spiel.python.algorithms import mcts

from loveletter.errors import LoveLetterError
from loveletter.openspiel.game import LoveLetterGame, load
from loveletter.openspiel.state import LoveLetterState
from loveletter.policies.analysis import require_decision
from loveletter.policies.protocols import Policy, ViewPolicy, ask
from loveletter.rules import Game, Move, Play, Round, View, sample_rounds

_EXPLORATION = 2.0  # UCT's constant, as in OpenSpiel's own examples


def to_openspiel_policy(policy: Policy, game: LoveLetterGame) -> Any:
    """`policy` as an `open_spiel.python.policy.Policy`, for all players."""
    return _Policy(game, policy)


def to_openspiel_bot(policy: Policy, seed: int | None = None) -> Any:
    """`policy` as a `pyspiel.Bot`, for any seat."""
    return _Bot(policy, seed)


def from_openspiel(player: Any, seed: int | None = None) -> ViewPolicy:
    """An OpenSpiel policy or bot as a `ViewPolicy`.

    It is shown a state that is drawn to fit the view, so it cannot cheat, and in which the starter
    is player 0. A bot is only ever asked to `step`, in any seat.
    """
    if hasattr(player, "action_probabilities"):
        return _Adapted(player.action_probabilities, seed)
    if hasattr(player, "step"):
        return _Adapted(lambda state: {player.step(state): 1.0}, seed)
    raise LoveLetterError(f"a {type(player).__name__} is neither an OpenSpiel policy nor a bot")


def ismcts(simulations: int = 1000, seed: int | None = None) -> ViewPolicy:
    """OpenSpiel's information-set Monte Carlo tree search, with a random rollout at each leaf."""
    if simulations < 2:
        raise LoveLetterError("ismcts needs at least two simulations")
    rng = random.Random(seed)

    def search(state: LoveLetterState) -> dict[int, float]:
        game, numbers = state.get_game(), np.random.RandomState(rng.getrandbits(32))
        evaluator = mcts.RandomRolloutEvaluator(1, numbers)
        bot = openspiel_ismcts.ISMCTSBot(game, evaluator, _EXPLORATION, simulations, -1, numbers)
        # Its own resampling cannot be seeded.
        rounds = sample_rounds(state.round.view(state.current_player()), rng)
        bot.set_resampler(lambda *_: game.state_of(next(rounds)))
        return {bot.step(state): 1.0}

    return _Adapted(search, seed)


class _Policy(openspiel_policy.Policy):  # type: ignore[misc]
    def __init__(self, game: LoveLetterGame, policy: Policy) -> None:
        super().__init__(game, list(range(game.num_players())))
        self._policy = policy

    def action_probabilities(
        self, state: LoveLetterState, player_id: int | None = None
    ) -> dict[int, float]:
        return _action_probabilities(self._policy, state)


class _Bot(pyspiel.Bot):  # type: ignore[misc]
    def __init__(self, policy: Policy, seed: int | None) -> None:
        pyspiel.Bot.__init__(self)
        self._policy, self._rng = policy, random.Random(seed)

    def restart_at(self, state: LoveLetterState) -> None:
        """It keeps nothing between moves."""

    def step(self, state: LoveLetterState) -> int:
        mix = _action_probabilities(self._policy, state)
        return self._rng.choices(list(mix), list(mix.values()))[0]


def _action_probabilities(policy: Policy, state: LoveLetterState) -> dict[int, float]:
    game, mix = state.get_game(), ask(policy, state.round.view(state.current_player()))
    return {game.action_of(move): mix.get(move, 0.0) for move in state.round.legal_moves}


class _Adapted:
    def __init__(
        self, act: Callable[[LoveLetterState], dict[int, float]], seed: int | None
    ) -> None:
        self._act, self._rng = act, random.Random(seed)
        self._games: dict[Game, LoveLetterGame] = {}

    def choose(self, view: View) -> dict[Move, float]:
        require_decision(view)
        if view.game not in self._games:
            self._games[view.game] = load(view.game)
        game, round = self._games[view.game], next(sample_rounds(view, self._rng))
        mix = self._act(game.state_of(_started_from_zero(round)))
        return {_shifted(game.moves[a], view.starter, view.game): p for a, p in mix.items() if p}


def _started_from_zero(round: Round) -> Round:
    """The same round, with the seats counted from its starter."""
    cards = iter(round.deal_order)
    moves = (_shifted(move, -round.starter, round.game) for move in round.moves)
    copy = Round.undealt(round.game)
    while True:
        if copy.awaits_card:
            copy = copy.deal(next(cards))
        elif move := next(moves, None):
            copy = copy.apply(move)
        else:
            return copy


def _shifted(move: Move, seats: int, game: Game) -> Move:
    if isinstance(move, Play) and move.target is not None:
        return replace(move, target=(move.target + seats) % game.players)
    return move

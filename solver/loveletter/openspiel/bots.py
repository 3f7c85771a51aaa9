"""Our policies in OpenSpiel, and OpenSpiel's policies and bots as ours."""

import functools
import random
from typing import Any

import numpy as np
import pyspiel
from open_spiel.python import policy as openspiel_policy
from open_spiel.python.algorithms import ismcts as openspiel_ismcts
from open_spiel.python.algorithms import mcts

from loveletter.errors import LoveLetterError
from loveletter.openspiel.adapted import Adapted, AdaptedPolicy, actor_of, by_seat, seat_of
from loveletter.openspiel.game import LoveLetterGame
from loveletter.openspiel.state import LoveLetterState
from loveletter.policies.protocols import Policy, ViewPolicy, ask
from loveletter.rules import sample_rounds

_EXPLORATION = 2.0  # UCT's constant, as in OpenSpiel's own examples


def to_openspiel_policy(policy: Policy, game: LoveLetterGame) -> Any:
    """`policy` as an `open_spiel.python.policy.Policy`, for all players."""
    return _Policy(game, policy)


def to_openspiel_bot(policy: Policy, seed: int | None = None) -> Any:
    """`policy` as a `pyspiel.Bot`, for any seat."""
    return _Bot(policy, seed)


def from_openspiel(player: Any, seed: int | None = None) -> ViewPolicy:
    """An OpenSpiel policy or bot, or a function of `(game, seat)` that makes one, as a policy.

    It is shown a state that is drawn to fit the view, so it cannot cheat. Player 0 is the starter,
    except for a lone bot that belongs to one seat: the seats are numbered so that it is in that
    one. A bot is only ever asked to `step`.
    """
    if hasattr(player, "action_probabilities"):
        return AdaptedPolicy(player, seed)
    if hasattr(player, "step"):
        return Adapted(actor_of(player), seed, functools.partial(seat_of, player))
    if callable(player):
        return Adapted(by_seat(player), seed)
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

    return Adapted(search, seed)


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

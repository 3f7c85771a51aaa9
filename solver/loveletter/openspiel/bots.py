"""Our policies in OpenSpiel, and OpenSpiel's policies and bots as ours."""

import functools
import random
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np
import pyspiel
from open_spiel.python import policy as openspiel_policy
from open_spiel.python.algorithms import ismcts as openspiel_ismcts
from open_spiel.python.algorithms import mcts

from loveletter.bots.protocols import FixedPolicy, Policy, PolicyError, ViewPolicy, ask
from loveletter.engines.analysis import require_decision
from loveletter.errors import LoveLetterError
from loveletter.openspiel.game import LoveLetterGame, load
from loveletter.openspiel.state import LoveLetterState, require_a_history
from loveletter.rules import Game, Move, Play, Round, Seat, View, sample_rounds

# --- Asking OpenSpiel's policies and bots about our views, each in a seat that it can play.

Actor: TypeAlias = Callable[[LoveLetterState], Mapping[int, float]]

_MAKE_ONE_EACH = "give a function of (game, seat) that makes a bot for each seat"


class Adapted:
    """`own_seat` gives the one seat in which `act` can be asked, if it cannot be in all."""

    def __init__(
        self,
        act: Actor,
        seed: int | None,
        own_seat: Callable[[LoveLetterGame], Seat | None] = lambda _: None,
    ) -> None:
        self._act, self._rng, self._own_seat = act, random.Random(seed), own_seat
        self._games: dict[Game, tuple[LoveLetterGame, Seat | None]] = {}

    def choose(self, view: View) -> dict[Move, float]:
        require_decision(view)
        require_a_history(view)
        if view.game not in self._games:
            game = load(view.game)
            self._games[view.game] = game, self._own_seat(game)
        game, seat = self._games[view.game]
        shift = -view.starter if seat is None else seat - view.seat
        state = game.state_of(_renumbered(next(sample_rounds(view, self._rng)), shift))
        legal = state.legal_actions()
        try:
            mix = {action: share for action, share in self._act(state).items() if share}
        except (Exception, SystemExit) as error:
            raise PolicyError.of(error) from error
        for action in mix:
            if action not in legal:
                raise PolicyError(
                    f"the bot chose action {action!r:.60}, and its legal actions are {legal}; "
                    f"if it plays one seat only, {_MAKE_ONE_EACH}"
                )
        return {_shifted(game.moves[int(a)], -shift, view.game): p for a, p in mix.items()}


class AdaptedPolicy(Adapted, FixedPolicy):
    def __init__(self, policy: Any, seed: int | None) -> None:
        super().__init__(actor_of(policy), seed)
        if isinstance(own := getattr(policy, "game", None), LoveLetterGame):
            self.game, self.face_up = own.rules, own.set_up
        # Some policies, such as the uniform one, play other games too. A table cannot.
        self._is_bound = hasattr(policy, "state_lookup")

    def choose(self, view: View) -> dict[Move, float]:
        fits = self.game in (None, view.game) and self.face_up in ((), view.face_up)
        if self._is_bound and not fits:
            assert self.game is not None
            raise LoveLetterError(
                f"this policy is a table for another game: {load(self.game, self.face_up)}"
            )
        return super().choose(view)


def actor_of(player: Any) -> Actor:
    if hasattr(player, "action_probabilities"):
        act: Actor = player.action_probabilities
        return act
    return lambda state: {player.step(state): 1.0}


def by_seat(factory: Callable[[LoveLetterGame, Seat], Any]) -> Actor:
    """Makes each seat's player when it is first needed."""
    actors: dict[tuple[Game, Seat], Actor] = {}

    def act(state: LoveLetterState) -> Mapping[int, float]:
        game, seat = state.get_game(), state.current_player()
        if (game.rules, seat) not in actors:
            player = factory(game, seat)
            if not (hasattr(player, "step") or hasattr(player, "action_probabilities")):
                raise PolicyError(f"the function made a {type(player).__name__}, which is no bot")
            if hasattr(player, "step") and (own := _told_seat(player, game)) not in (None, seat):
                raise PolicyError(f"for seat {seat}, the function made a bot for seat {own}")
            actors[game.rules, seat] = actor_of(player)
        return actors[game.rules, seat](state)

    return act


def seat_of(bot: Any, game: LoveLetterGame) -> Seat | None:
    """The seat that a lone bot belongs to, if it belongs to one."""
    seat = _told_seat(bot, game)
    if seat is None and _is_native(bot):
        # In another seat than its own, such a bot would crash the whole process.
        raise LoveLetterError(f"this C++ bot does not tell which seat it plays: {_MAKE_ONE_EACH}")
    if seat is not None and not 0 <= seat < game.num_players():
        raise LoveLetterError(f"this bot plays seat {seat}, and the game has no such seat")
    return seat


def _told_seat(bot: Any, game: LoveLetterGame) -> Seat | None:
    seat = getattr(bot, "player_id", getattr(bot, "_player_id", None))
    if seat is not None:
        return int(seat() if callable(seat) else seat)
    if not (_is_native(bot) and bot.provides_policy()):
        return None
    # It has a policy only where it is to move, and asking for that is safe in any seat.
    seats = range(game.num_players())
    try:
        rounds = (Round.shuffled(game.rules, 0, starter=starter) for starter in seats)
        playing = [round.starter for round in rounds if bot.get_policy(game.state_of(round))]
    except pyspiel.SpielError:
        return None
    if not playing:
        raise LoveLetterError("this bot plays none of the game's seats")
    return playing[0] if len(playing) == 1 else None


def _is_native(bot: Any) -> bool:
    return isinstance(bot, pyspiel.Bot) and type(bot).__module__.split(".")[0] == "pyspiel"


def _renumbered(round: Round, shift: int) -> Round:
    """The same round, with `shift` added to each seat."""
    cards = iter(round.deal_order)
    moves = (_shifted(move, shift, round.game) for move in round.moves)
    copy = Round.undealt(round.game, starter=(round.starter + shift) % round.game.players)
    while True:
        if copy.awaits_card:
            copy = copy.deal(next(cards))
        elif move := next(moves, None):
            copy = copy.apply(move)
        else:
            return copy


def _shifted(move: Move, seats: int, game: Game) -> Move:
    if isinstance(move, Play) and move.target is not None:
        first, *others = sorted((target + seats) % game.players for target in move.targets)
        look = None if move.look is None else (move.look + seats) % game.players
        return replace(move, target=first, second=others[0] if others else None, look=look)
    return move


# --- Our policies in OpenSpiel, and OpenSpiel's policies and bots as ours.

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

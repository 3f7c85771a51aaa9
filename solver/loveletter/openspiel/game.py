"""The registered game."""

from collections.abc import Iterable, Mapping
from typing import Any

import pyspiel

from loveletter.openspiel.actions import actions_of
from loveletter.openspiel.observers import (
    HandObserver,
    HistoryObserver,
    Observer,
    TableObserver,
    most_turns,
)
from loveletter.openspiel.onlookers import HistoryOnlooker, TableOnlooker
from loveletter.openspiel.parameters import DEFAULTS, read_parameters, write_parameters
from loveletter.openspiel.state import LoveLetterState, replay, require_a_history
from loveletter.rules import EDITIONS, Card, Game, Move, Round, RuleError, Seat
from loveletter.rules.steps import Bet, Consolation, Earn, Exchange, SoleBonus

_SIZES = {players for edition in EDITIONS.values() for players in edition.tokens_to_win}
_GAME_TYPE = pyspiel.GameType(
    short_name="python_love_letter",
    long_name="Python Love Letter",
    dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
    chance_mode=pyspiel.GameType.ChanceMode.EXPLICIT_STOCHASTIC,
    information=pyspiel.GameType.Information.IMPERFECT_INFORMATION,
    utility=pyspiel.GameType.Utility.ZERO_SUM,
    reward_model=pyspiel.GameType.RewardModel.TERMINAL,
    min_num_players=min(_SIZES),
    max_num_players=max(_SIZES),
    provides_information_state_string=True,
    provides_information_state_tensor=True,
    provides_observation_string=True,
    provides_observation_tensor=True,
    parameter_specification=DEFAULTS,
)


class LoveLetterGame(pyspiel.Game):  # type: ignore[misc]
    """One round, which player 0 starts. `rules` is its `Game`, and `moves` its actions.

    `set_up` is the face-up cards if they are fixed, and then chance does not deal them.
    """

    def __init__(self, params: Mapping[str, Any] | None = None) -> None:
        rules, self.set_up = read_parameters(params or {})
        self.rules = rules
        self.moves = actions_of(rules).moves
        extra, rivals = _most_extra_tokens(rules), rules.players - 1
        info = pyspiel.GameInfo(
            num_distinct_actions=len(self.moves),
            max_chance_outcomes=len(rules.cards),
            num_players=rules.players,
            min_utility=-(rivals + extra) / rivals,
            max_utility=1.0 + extra,
            utility_sum=0.0,
            max_game_length=most_turns(rules) + _most_extra_decisions(rules),
        )
        settled = {"players": rules.players, "edition": write_parameters(rules, ())["edition"]}
        super().__init__(_GAME_TYPE, info, {**DEFAULTS, **(params or {}), **settled})
        self._start = self.first_round(0)

    def first_round(self, starter: Seat) -> Round:
        """Before any chance node."""
        round = Round.undealt(self.rules, starter=starter)
        for card in self.set_up:
            round = round.deal(card)
        return round

    def new_initial_state(self) -> LoveLetterState:
        return LoveLetterState(self, self._start)

    def max_chance_nodes_in_history(self) -> int:
        return sum(self.rules.deck)

    def action_of(self, move: Move) -> int:
        numbers = actions_of(self.rules).numbers
        if move not in numbers:
            raise RuleError(f"{move} is not a move of this game")
        return numbers[move]

    def state_of(self, round: Round) -> LoveLetterState:
        """The state with the same seats, cards and moves. Names and tokens are left behind."""
        if round.game != self.rules:
            raise RuleError("that round is of another game")
        if self.set_up not in ((), round.face_up):
            raise RuleError("that round has other cards face up")
        require_a_history(round)
        return replay(self, round)

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> Observer | None:
        """`None`, as OpenSpiel expects, for a kind of observer that the game lacks."""
        if params:
            raise ValueError("python_love_letter's observers take no parameters")
        if iig_obs_type is None:
            return TableObserver(self.rules)
        recalls, private = iig_obs_type.perfect_recall, iig_obs_type.private_info
        one_player = private == pyspiel.PrivateInfoType.SINGLE_PLAYER
        if not iig_obs_type.public_info:
            return HandObserver(self.rules) if one_player and not recalls else None
        if one_player:
            return (HistoryObserver if recalls else TableObserver)(self.rules)
        sees_hands = private == pyspiel.PrivateInfoType.ALL_PLAYERS
        return (HistoryOnlooker if recalls else TableOnlooker)(self.rules, sees_hands)

    def __reduce__(self) -> tuple[type["LoveLetterGame"], tuple[dict[str, Any]]]:
        return LoveLetterGame, (self.get_parameters(),)


def load(rules: Game, face_up: Iterable[Card] = ()) -> LoveLetterGame:
    """The OpenSpiel game with these rules. `face_up` fixes the set-up."""
    return LoveLetterGame(write_parameters(rules, face_up))


def _most_extra_tokens(rules: Game) -> int:
    """A bound on the tokens that a round pays to all its players, besides those for winning it."""
    cards, action, trait = rules.all_cards, rules.action, rules.trait
    played = sum(action[card].has(Earn) + action[card].has(Bet) for card in cards)
    consolations = sum(isinstance(trait[card], Consolation) for card in cards)
    return played + consolations + any(isinstance(trait[card], SoleBonus) for card in cards)


def _most_extra_decisions(rules: Game) -> int:
    """A return or an answer adds a decision to its turn."""
    actions = [rules.action[card] for card in rules.all_cards]
    return sum(action.has(Exchange) + action.asks_for_an_answer for action in actions)


pyspiel.register_game(_GAME_TYPE, LoveLetterGame)

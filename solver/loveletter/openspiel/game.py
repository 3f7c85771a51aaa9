"""The registered game and its parameters."""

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
from loveletter.openspiel.state import LoveLetterState, replay
from loveletter.records import RecordError, parse_cards
from loveletter.rules import CLASSIC, SECOND, Card, Game, Move, Round, RuleError, Seat

# OpenSpiel would read `2019` as an integer, and commas or bare digits would break a game string.
_EDITIONS = {"classic": CLASSIC, "second": SECOND}
_STANDARD_DECK = "standard"
_USUAL_FACE_UP = -1
_ANY_SET_UP = "any"
_DEFAULTS = {
    "players": 2,
    "edition": "classic",
    "deck": _STANDARD_DECK,
    "face_up": _USUAL_FACE_UP,
    "set_up": _ANY_SET_UP,
}

_GAME_TYPE = pyspiel.GameType(
    short_name="python_love_letter",
    long_name="Python Love Letter",
    dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
    chance_mode=pyspiel.GameType.ChanceMode.EXPLICIT_STOCHASTIC,
    information=pyspiel.GameType.Information.IMPERFECT_INFORMATION,
    utility=pyspiel.GameType.Utility.ZERO_SUM,
    reward_model=pyspiel.GameType.RewardModel.TERMINAL,
    min_num_players=min(SECOND.tokens_to_win),
    max_num_players=max(SECOND.tokens_to_win),
    provides_information_state_string=True,
    provides_information_state_tensor=True,
    provides_observation_string=True,
    provides_observation_tensor=True,
    parameter_specification=_DEFAULTS,
)


class LoveLetterGame(pyspiel.Game):  # type: ignore[misc]
    """One round, which player 0 starts. `rules` is its `Game`, and `moves` its actions.

    `set_up` is the face-up cards if they are fixed, and then chance does not deal them.
    """

    def __init__(self, params: Mapping[str, Any] | None = None) -> None:
        rules, self.set_up = _rules({**_DEFAULTS, **(params or {})})
        self.rules = rules
        self.moves = actions_of(rules).moves
        copies = dict(zip(rules.cards, rules.deck, strict=True))
        spy, rivals = min(1, copies.get(Card.SPY, 0)), rules.players - 1
        # A Chancellor adds a decision to its turn, and takes no more cards from the deck.
        info = pyspiel.GameInfo(
            num_distinct_actions=len(self.moves),
            max_chance_outcomes=len(rules.cards),
            num_players=rules.players,
            min_utility=-(rivals + spy) / rivals,
            max_utility=1.0 + spy,
            utility_sum=0.0,
            max_game_length=most_turns(rules) + copies.get(Card.CHANCELLOR, 0),
        )
        super().__init__(_GAME_TYPE, info, dict(params or {}))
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
    edition = next(name for name, edition in _EDITIONS.items() if edition is rules.edition)
    deck = "_".join(map(str, rules.deck))
    params = {"players": rules.players, "edition": edition, "deck": deck, "face_up": rules.face_up}
    return LoveLetterGame(params | {"set_up": "_".join(face_up) or _ANY_SET_UP})


def _rules(params: Mapping[str, Any]) -> tuple[Game, tuple[Card, ...]]:
    if params["edition"] not in _EDITIONS:
        raise RuleError(f"the edition is classic or second, not {params['edition']!r}")
    deck = None
    if params["deck"] != _STANDARD_DECK:
        counts = str(params["deck"]).split("_")
        if not all(count.isdecimal() for count in counts):
            raise RuleError("a deck is the copies of each card, lowest first, like 2_1_1_0_1_0_0_1")
        deck = map(int, counts)
    face_up = None if params["face_up"] == _USUAL_FACE_UP else params["face_up"]
    edition = _EDITIONS[params["edition"]]
    if params["set_up"] == _ANY_SET_UP:
        return Game(edition, params["players"], deck, face_up), ()
    try:
        cards = parse_cards(str(params["set_up"]).replace("_", ","), edition)
    except RecordError as error:
        raise RuleError(f"a set-up is like Guard_Priest_Handmaid: {error}") from None
    if face_up not in (None, len(cards)):
        raise RuleError(f"face_up is {face_up}, and set_up has {len(cards)} cards")
    game = Game(edition, params["players"], deck, len(cards))
    return game, game.sorted(cards)


pyspiel.register_game(_GAME_TYPE, LoveLetterGame)

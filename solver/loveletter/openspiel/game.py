"""The registered game."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

import pyspiel

from loveletter.openspiel.observers import (
    HandObserver,
    HistoryObserver,
    HistoryOnlooker,
    Observer,
    TableObserver,
    TableOnlooker,
    most_turns,
)
from loveletter.openspiel.state import LoveLetterState, actions_of, replay, require_a_history
from loveletter.records import RecordError, parse_cards
from loveletter.records.settings import deck_in
from loveletter.rules import EDITIONS, SECOND, Card, Edition, Game, Move, Round, RuleError, Seat
from loveletter.rules.steps import Bet, Consolation, Earn, Exchange, SoleBonus
from loveletter.rules.wording import listed

# --- A game to and from OpenSpiel's parameters, where a comma or bare digits would break a string.

# In a game string OpenSpiel takes `2019` for a number, so that edition has a second name.
_EDITIONS = {"second": SECOND, **EDITIONS}
_STANDARD, _USUAL, _ANY_SET_UP = "standard", -1, "any"

DEFAULTS = {
    "players": _USUAL,
    "edition": "classic",
    "deck": _STANDARD,
    "face_up": _USUAL,
    "set_up": _ANY_SET_UP,
    "ties": _STANDARD,
    "goal": _USUAL,
}


def read_parameters(parameters: Mapping[str, Any]) -> tuple[Game, tuple[Card, ...]]:
    """The game, and its face-up cards if they are fixed."""
    given = {name: value for name, value in parameters.items() if value != DEFAULTS.get(name)}
    name = str(given.get("edition", DEFAULTS["edition"]))
    if name not in _EDITIONS:
        choices = f"{listed(EDITIONS, 'or')} (in a game string, `second` for 2019)"
        raise RuleError(f"the edition is {choices}, not {name!r:.40}")
    edition, face_up = _EDITIONS[name], given.get("face_up")
    deck = _deck(str(given["deck"]), edition) if "deck" in given else None
    cards: tuple[Card, ...] = ()
    if "set_up" in given:
        cards = _set_up(str(given["set_up"]), edition)
        if face_up not in (None, len(cards)):
            raise RuleError(f"face_up is {face_up}, and set_up has {len(cards)} cards")
        face_up = len(cards)
    players = given.get("players", edition.usual_players)
    game = Game(edition, players, deck, face_up, given.get("ties"), given.get("goal"))
    return game, game.sorted(cards)


def write_parameters(game: Game, set_up: Iterable[Card]) -> dict[str, Any]:
    if not game.edition.is_published:
        raise RuleError(f"OpenSpiel has only the editions {listed(EDITIONS, 'and')}")
    return {
        "players": game.players,
        "edition": next(name for name, edition in _EDITIONS.items() if edition == game.edition),
        "deck": "_".join(map(str, game.deck)),
        "face_up": game.face_up,
        "set_up": "_".join(map(_in_one_word, set_up)) or _ANY_SET_UP,
        **game.house_rules,
    }


def _deck(text: str, edition: Edition) -> tuple[int, ...]:
    try:
        return deck_in(re.sub(r"(?<=\D),", " ", _as_list(text, edition)), edition)
    except RecordError as error:
        raise RuleError(f"{error} (written here like 2_1_1_0_1_0_0_1 or Guard_2_King_1)") from None


def _set_up(text: str, edition: Edition) -> tuple[Card, ...]:
    try:
        return parse_cards(_as_list(text, edition), edition)
    except RecordError as error:
        raise RuleError(f"a set-up is like Guard_Priest_Handmaid: {error}") from None


def _as_list(text: str, edition: Edition) -> str:
    """`Guard,Dowager Queen`, of `Guard_DowagerQueen`."""
    names = {_in_one_word(row.card).lower(): str(row.card) for row in edition.table}
    return ",".join(names.get(word.lower(), word) for word in text.split("_"))


def _in_one_word(card: Card) -> str:
    return re.sub(r"\W", "", card)


# --- The registered game.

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

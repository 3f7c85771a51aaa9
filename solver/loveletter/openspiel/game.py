"""The registered game and its parameters."""

from collections.abc import Mapping
from typing import Any

import pyspiel

from loveletter.openspiel.actions import actions_of
from loveletter.openspiel.observers import HistoryObserver, Observer, TableObserver, most_turns
from loveletter.openspiel.state import LoveLetterState, replay
from loveletter.rules import CLASSIC, SECOND, Card, Game, Move, Round, RuleError

# OpenSpiel would read `2019` as an integer, and commas or bare digits would break a game string.
_EDITIONS = {"classic": CLASSIC, "second": SECOND}
_STANDARD_DECK = "standard"
_USUAL_FACE_UP = -1
_DEFAULTS = {"players": 2, "edition": "classic", "deck": _STANDARD_DECK, "face_up": _USUAL_FACE_UP}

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
    """One round, which player 0 starts. `rules` is its `Game`, and `moves` its actions."""

    def __init__(self, params: Mapping[str, Any] | None = None) -> None:
        self.rules = rules = _rules({**_DEFAULTS, **(params or {})})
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
        self._start = Round.undealt(rules)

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
        return replay(self, round)

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> Observer | None:
        """`None`, as OpenSpiel expects, for any observer but one player's at the table."""
        if params:
            raise ValueError("python_love_letter's observers take no parameters")
        if iig_obs_type is None:
            return TableObserver(self.rules)
        one_player = iig_obs_type.private_info == pyspiel.PrivateInfoType.SINGLE_PLAYER
        if not (one_player and iig_obs_type.public_info):
            return None
        return (HistoryObserver if iig_obs_type.perfect_recall else TableObserver)(self.rules)

    def __reduce__(self) -> tuple[type["LoveLetterGame"], tuple[dict[str, Any]]]:
        return LoveLetterGame, (self.get_parameters(),)


def load(rules: Game) -> LoveLetterGame:
    """The OpenSpiel game with these rules."""
    edition = next(name for name, edition in _EDITIONS.items() if edition is rules.edition)
    deck = "_".join(map(str, rules.deck))
    return LoveLetterGame(
        {"players": rules.players, "edition": edition, "deck": deck, "face_up": rules.face_up}
    )


def _rules(params: Mapping[str, Any]) -> Game:
    if params["edition"] not in _EDITIONS:
        raise RuleError(f"the edition is classic or second, not {params['edition']!r}")
    deck = None
    if params["deck"] != _STANDARD_DECK:
        counts = str(params["deck"]).split("_")
        if not all(count.isdecimal() for count in counts):
            raise RuleError("a deck is the copies of each card, lowest first, like 2_1_1_0_1_0_0_1")
        deck = map(int, counts)
    face_up = None if params["face_up"] == _USUAL_FACE_UP else params["face_up"]
    return Game(_EDITIONS[params["edition"]], params["players"], deck, face_up)


pyspiel.register_game(_GAME_TYPE, LoveLetterGame)

"""The one interface to both engines: a view goes in; a policy, values and beliefs come out."""

import functools
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol, TypeAlias, TypedDict, Unpack, get_args

from loveletter.errors import LoveLetterError
from loveletter.rules import Card, Game, Move, Seat, Ties, View
from loveletter.rules.steps import Bet, SoleBonus
from loveletter.rules.wording import who, whose

# --- Whom advice can take the rivals to be.

Rivals: TypeAlias = Literal["people", "solver", "counting", "uniform"]
MODELS: tuple[Rivals, ...] = get_args(Rivals)
REASONABLE: tuple[Rivals, ...] = ("people", "solver", "counting")
"""The views of the rivals that a good player might take."""

IN_WORDS: dict[Rivals, str] = {
    "people": "ordinary people",
    "solver": "followers of the solver's table",
    "counting": "card-counting bots",
    "uniform": "random players",
}


def default_rivals(has_certificate: bool) -> Rivals:
    return "solver" if has_certificate else "people"


def chosen_rivals(name: str | None, *, has_certificate: bool) -> Rivals:
    return default_rivals(has_certificate) if name is None else checked_rivals(name)


def checked_rivals(name: str) -> Rivals:
    if name not in MODELS:
        raise LoveLetterError(f"there is no rival model {name!r:.40}: choose {', '.join(MODELS)}")
    return name


# --- What a move is valued in.

RankedBy: TypeAlias = Literal["round", "tokens", "match"]


def has_card_tokens(game: Game) -> bool:
    """Whether a card can earn a token, besides the one for winning the round."""
    return game.pays_in_mid_round or any(
        isinstance(game.trait[card], SoleBonus) or game.action[card].has(Bet)
        for card in set(game.all_cards)
    )


@functools.lru_cache(maxsize=256)
def ranking_in_a_round(game: Game) -> RankedBy:
    """`round` if a player's share of it tells what they gain on their rivals."""
    ties_pay_otherwise = game.ties is Ties.NOBODY or (game.ties is Ties.ALL and game.players > 2)
    return "tokens" if ties_pay_otherwise or has_card_tokens(game) else "round"


# --- The question and the answer.

MAX_EFFORT = 100

Engine: TypeAlias = Literal["exact", "sampled"]
Odds: TypeAlias = Mapping[Seat, Mapping[Card, float]]
"""For each rival who is still in, the chance of each card that they can hold, lowest first."""
Reputations: TypeAlias = Mapping[str, Mapping[str, float]]
"""By a rival's name, the chance of each type of `people` that earlier games give them."""


class NoDecisionError(LoveLetterError):
    """The view's player has no move to make."""


class Options(TypedDict, total=False):
    """`rivals` and `search` are as for `advise`. The rest matter only where values are sampled."""

    rivals: str | None
    search: bool | None
    seed: int
    seconds: float | None
    effort: float
    also: Collection[Move]
    """Moves to value as closely as the best."""
    reputations: Reputations | None
    progress: Callable[[float], None] | None
    """It is given the share of the work that is done, and may raise to cancel."""


class Query(NamedTuple):
    """The options, checked, with the game's defaults filled in."""

    rivals: Rivals
    search: bool
    seed: int
    seconds: float | None
    effort: float
    also: Collection[Move]
    reputations: Reputations
    progress: Callable[[float], None] | None

    @staticmethod
    def of(options: Options, *, has_certificate: bool) -> "Query":
        rivals = chosen_rivals(options.get("rivals"), has_certificate=has_certificate)
        search = options.get("search")
        return Query(
            rivals,
            not (has_certificate and rivals == "solver") if search is None else search,
            options.get("seed", 0),
            options.get("seconds"),
            checked_effort(options.get("effort", 1.0)),
            options.get("also", ()),
            options.get("reputations") or {},
            options.get("progress"),
        )


def checked_effort(effort: float) -> float:
    if not (isinstance(effort, int | float) and 0 < effort <= MAX_EFFORT):
        raise LoveLetterError(
            f"the effort must be a positive number, at most {MAX_EFFORT}, not {effort!r:.40}"
        )
    return float(effort)


class MoveValue(NamedTuple):
    """The chances are as `AdvisedMove` describes them."""

    move: Move
    probability: float
    win: float
    value_pp: float
    """What the player plays for. A round is worth 100 more won than lost, and an even share 0."""
    standard_error_pp: float | None = None
    gap_error_pp: float | None = None
    """The standard error of its distance from the best move, in which much of the luck cancels."""
    match_win: float | None = None
    card_tokens: float | None = None
    rivals_card_tokens: float | None = None
    out_soon: float | None = None


@dataclass(frozen=True)
class Analysis:
    moves: tuple[MoveValue, ...]
    """Every legal move, in the order of `view.legal_moves`."""
    beliefs: Odds
    """Assuming `rivals`."""
    counting_odds: Odds
    """Assuming nothing but the rules."""
    off_path: bool
    """Someone has made a move that the solution never makes."""
    engine: Engine
    table_digest: str
    notes: tuple[str, ...] = ()
    """What had to be assumed, such as a forgotten guess."""
    rivals: Rivals = "solver"
    searched: bool = False
    """The values chose the mix, which may then differ from the table's."""
    certified: bool = False
    """The table's certificate covers the mix."""
    cut_short: bool = False
    """Sampling stopped at the deadline."""
    ranked_by: RankedBy = "round"
    """What `value_pp` counts."""
    match_range: tuple[float, float] | None = None
    """Where that is the match: the player's share of it after losing this round, and winning."""
    effort: float = 1.0
    """That of the figures. It is more than was asked for if they were worked out ahead."""

    @property
    def value_pp(self) -> float:
        """Of the advised mix."""
        return sum(move.probability * move.value_pp for move in self.moves)

    @property
    def coarse(self) -> bool:
        """Whether the mix loses over 2 pp, beyond any sampling noise, under this view's beliefs."""
        best = max(move.value_pp - 2 * (move.standard_error_pp or 0) for move in self.moves)
        return best - self.value_pp > 2


class Solution(Protocol):
    """The tables of one game. It is a `ViewPolicy`, and safe to share between threads."""

    @property
    def game(self) -> Game: ...

    def choose(self, view: View) -> Mapping[Move, float]:
        """The moves that the solution makes, without the cost of valuing them."""

    def analyse(self, view: View, **options: Unpack[Options]) -> Analysis:
        """Equal positions get equal answers, whatever the names and whoever is listed first."""


def require_decision(view: View) -> None:
    if view.legal_moves:
        return
    if view.to_move is None:
        raise NoDecisionError("the round is over, so there is no move to advise on")
    if view.to_move != view.seat:
        mover, viewer = (whose(name, alone=True) for name in (view.names[view.to_move], view.name))
        raise NoDecisionError(f"the turn is {mover}, not {viewer}")
    line = f"`{who(view.name, 'draws')} CARD`"
    raise NoDecisionError(f"{who(view.name, 'has')} yet to draw: add a line {line}")

"""The one interface to both engines: a view goes in; a policy, values and beliefs come out."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol, TypeAlias, get_args

from loveletter.errors import LoveLetterError
from loveletter.rules import Card, Game, Move, Seat, View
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


# --- The one interface to both engines: a view goes in; a policy, values and beliefs come out.

Engine: TypeAlias = Literal["exact", "sampled"]
Odds: TypeAlias = Mapping[Seat, Mapping[Card, float]]
"""For each rival who is still in, the chance of each card that they can hold, lowest first."""
Reputations: TypeAlias = Mapping[str, Mapping[str, float]]
"""By a rival's name, the chance of each type of `people` that earlier games give them."""


class NoDecisionError(LoveLetterError):
    """The view's player has no move to make."""


class MoveValue(NamedTuple):
    move: Move
    probability: float
    """In the advised mix."""
    win: float
    """The player's expected share of the round, if they follow the table afterwards."""
    value_pp: float
    """What they play for, on a scale where winning the round is worth 100 more than losing it."""
    standard_error_pp: float | None = None
    """Of `value_pp`, where that is sampled."""


class Prospect(NamedTuple):
    """A move's other chances, where they are known."""

    match_win: float | None = None
    other_tokens: float | None = None
    out_soon: float | None = None
    """Of being knocked out before the player's next turn."""


class Query(NamedTuple):
    """The options of `Solution.analyse`, with the game's defaults filled in."""

    rivals: Rivals
    search: bool
    seed: int
    seconds: float | None
    also: Collection[Move]
    effort: float
    reputations: Reputations | None = None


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
    prospects: tuple[Prospect, ...] = ()
    """In the order of `moves`."""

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

    def analyse(
        self,
        view: View,
        *,
        seed: int = 0,
        seconds: float | None = None,
        rivals: str | None = None,
        search: bool | None = None,
        also: Collection[Move] = (),
        effort: float = 1.0,
        reputations: Reputations | None = None,
    ) -> Analysis:
        """`rivals` and `search` are as for `advise`. The rest matter only where values are sampled.

        The moves in `also` are valued as closely as the best, and `effort` scales the work.
        """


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

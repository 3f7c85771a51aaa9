"""The one interface to both engines: a view goes in; a policy, values and beliefs come out."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol, TypeAlias

from loveletter.errors import LoveLetterError
from loveletter.rules import Card, Game, Move, Seat, View
from loveletter.rules.errors import addressed

Engine: TypeAlias = Literal["exact", "sampled"]
Odds: TypeAlias = Mapping[Seat, Mapping[Card, float]]
"""For each rival who is still in, the chance of each card that they can hold, lowest first."""


class NoDecisionError(LoveLetterError):
    """The view's player has no move to make."""

    def __init__(self, message: str) -> None:
        super().__init__(addressed(message))


class MoveValue(NamedTuple):
    move: Move
    probability: float
    """With which the solution makes it."""
    win: float
    """The player's expected share of the round, if everyone follows the solution afterwards."""
    value_pp: float
    """Their expected return times 100 (n - 1) / n, so that differences are in pp."""
    standard_error_pp: float | None = None
    """Of `value_pp`, where that is sampled."""


@dataclass(frozen=True)
class Analysis:
    moves: tuple[MoveValue, ...]
    """Every legal move, in the order of `view.legal_moves`."""
    beliefs: Odds
    """Assuming that rivals follow the solution, with rare slips."""
    counting_odds: Odds
    """Assuming nothing but the rules."""
    off_path: bool
    """Someone has made a move that the solution never makes."""
    engine: Engine
    table_digest: str
    notes: tuple[str, ...] = ()
    """What had to be assumed, such as a forgotten guess."""

    @property
    def value_pp(self) -> float:
        """Of the solution's own mix."""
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

    def analyse(self, view: View, *, seed: int = 0, seconds: float | None = None) -> Analysis:
        """`seed` and the time allowed matter only where values are sampled."""


def require_decision(view: View) -> None:
    if view.legal_moves:
        return
    if view.to_move is None:
        raise NoDecisionError("the round is over, so there is no move to advise on")
    if view.to_move != view.seat:
        raise NoDecisionError(f"the turn is {view.names[view.to_move]}'s, not {view.name}'s")
    raise NoDecisionError(f"{view.name} has yet to draw: add a line `{view.name} draws CARD`")

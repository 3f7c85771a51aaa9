"""The cards, and the table of them that makes each edition."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from types import MappingProxyType
from typing import NamedTuple

from loveletter.rules.errors import RuleError


class Card(StrEnum):
    """A kind of card, equal to its name. Its value and its order depend on the edition."""

    SPY = "Spy"
    GUARD = "Guard"
    PRIEST = "Priest"
    BARON = "Baron"
    HANDMAID = "Handmaid"
    PRINCE = "Prince"
    CHANCELLOR = "Chancellor"
    KING = "King"
    COUNTESS = "Countess"
    PRINCESS = "Princess"

    def __repr__(self) -> str:
        return f"Card.{self.name}"


class Effect(StrEnum):
    """What a card does."""

    BONUS = "bonus"  # Spy
    GUESS = "guess"  # Guard
    LOOK = "look"  # Priest
    COMPARE = "compare"  # Baron
    PROTECT = "protect"  # Handmaid
    REDRAW = "redraw"  # Prince
    EXCHANGE = "exchange"  # Chancellor
    TRADE = "trade"  # King
    FORCED = "forced"  # Countess
    LOSE = "lose"  # Princess


class CardRow(NamedTuple):
    """One row of an edition's table."""

    card: Card
    value: int
    copies: int
    effect: Effect


@dataclass(frozen=True, eq=False, repr=False)
class Edition:
    """A printing of the game. `table` runs from the lowest card to the highest."""

    name: str
    table: tuple[CardRow, ...]
    tokens_to_win: Mapping[int, int]
    """By the number of players. Its keys are the table sizes that the edition allows."""
    discards_break_ties: bool

    @staticmethod
    def named(name: str) -> "Edition":
        if name not in EDITIONS:
            known = " and ".join(EDITIONS)
            raise RuleError(f"there is no edition {name[:40]!r}: the editions are {known}")
        return EDITIONS[name]

    def __repr__(self) -> str:
        return f"Edition.named({self.name!r})"

    def __reduce__(self) -> tuple[Callable[[str], "Edition"], tuple[str]]:
        return Edition.named, (self.name,)


CLASSIC = Edition(
    name="classic",
    table=(
        CardRow(Card.GUARD, 1, 5, Effect.GUESS),
        CardRow(Card.PRIEST, 2, 2, Effect.LOOK),
        CardRow(Card.BARON, 3, 2, Effect.COMPARE),
        CardRow(Card.HANDMAID, 4, 2, Effect.PROTECT),
        CardRow(Card.PRINCE, 5, 2, Effect.REDRAW),
        CardRow(Card.KING, 6, 1, Effect.TRADE),
        CardRow(Card.COUNTESS, 7, 1, Effect.FORCED),
        CardRow(Card.PRINCESS, 8, 1, Effect.LOSE),
    ),
    tokens_to_win=MappingProxyType({2: 7, 3: 5, 4: 4}),
    discards_break_ties=True,
)

SECOND = Edition(
    name="2019",
    table=(
        CardRow(Card.SPY, 0, 2, Effect.BONUS),
        CardRow(Card.GUARD, 1, 6, Effect.GUESS),
        CardRow(Card.PRIEST, 2, 2, Effect.LOOK),
        CardRow(Card.BARON, 3, 2, Effect.COMPARE),
        CardRow(Card.HANDMAID, 4, 2, Effect.PROTECT),
        CardRow(Card.PRINCE, 5, 2, Effect.REDRAW),
        CardRow(Card.CHANCELLOR, 6, 2, Effect.EXCHANGE),
        CardRow(Card.KING, 7, 1, Effect.TRADE),
        CardRow(Card.COUNTESS, 8, 1, Effect.FORCED),
        CardRow(Card.PRINCESS, 9, 1, Effect.LOSE),
    ),
    tokens_to_win=MappingProxyType({2: 6, 3: 5, 4: 4, 5: 3, 6: 3}),
    discards_break_ties=False,
)

EDITIONS: Mapping[str, Edition] = MappingProxyType({e.name: e for e in (CLASSIC, SECOND)})

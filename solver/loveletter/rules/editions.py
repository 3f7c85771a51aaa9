"""Each edition, as a table of its cards."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from enum import StrEnum
from types import MappingProxyType
from typing import NamedTuple

from loveletter.rules.cards import Card
from loveletter.rules.errors import RuleError
from loveletter.rules.steps import (
    Action,
    Aim,
    Ambush,
    Bet,
    Busts,
    Compare,
    Consolation,
    Earn,
    Exchange,
    Fatal,
    Forced,
    Guess,
    Look,
    LosesTo,
    Mark,
    Naming,
    Protect,
    PutOut,
    Redraw,
    ShowdownBonus,
    SoleBonus,
    Swap,
    Trait,
    Worth,
)
from loveletter.rules.wording import listed


class Ties(StrEnum):
    """Who wins a showdown between equal cards."""

    DISCARDS = "discards"
    """The higher sum of discards, and then all who still tie."""
    ALL = "all"
    NOBODY = "nobody"
    """The higher sum of discards, and then nobody."""


class CardRow(NamedTuple):
    """One row of an edition's table."""

    card: Card
    value: int
    copies: int
    action: Action = Action()
    trait: Trait | None = None


@dataclass(frozen=True, repr=False)
class Edition:
    """A printing of the game. `table` runs from the lowest card to the highest."""

    name: str
    table: tuple[CardRow, ...]
    tokens_to_win: Mapping[int, int]
    """By the number of players. Its keys are the table sizes that the edition allows."""
    ties: Ties = Ties.DISCARDS
    face_up_for_two: int = 3
    has_play_off: bool = False
    """Whether players who reach the goal together play one more round among themselves."""
    usual_players: int = 2
    """The table size of a command or request that gives none."""
    may_choose_protected: bool = False
    """Whether a card may be spent on a protected player, for no effect."""

    def __post_init__(self) -> None:
        self.__dict__["tokens_to_win"] = MappingProxyType(dict(self.tokens_to_win))

    @staticmethod
    def named(name: str) -> "Edition":
        if name not in EDITIONS:
            known = listed(EDITIONS, "and")
            raise RuleError(f"there is no edition {name[:40]!r}: the editions are {known}")
        return EDITIONS[name]

    @property
    def is_published(self) -> bool:
        """Whether it is one of `EDITIONS`, so that its name says all about it."""
        return EDITIONS.get(self.name) == self

    def __hash__(self) -> int:
        return hash(self.name)

    def __repr__(self) -> str:
        return f"Edition.named({self.name!r})" if self.is_published else f"<edition {self.name!r}>"

    def __reduce__(self) -> tuple[Callable[..., "Edition"], tuple[object, ...]]:
        if self.is_published:
            return Edition.named, (self.name,)
        name, table, goals, *rest = (getattr(self, field.name) for field in fields(self))
        return Edition, (name, table, dict(goals), *rest)


RIVAL = Aim()
ANYONE = Aim(includes_me=True)
BY_NUMBER = Aim(names=Naming.NUMBER)

GUARD = Action(Aim(names=Naming.CARD), (Guess(hit=(PutOut(),)),))
PRIEST = Action(RIVAL, (Look(),))
BARON = Action(RIVAL, (Compare(),))
HANDMAID = Action(None, (Protect(),))
PRINCE = Action(ANYONE, (Redraw(),))
CHANCELLOR = Action(None, (Exchange(),))
KING = Action(RIVAL, (Swap(),))

JESTER = Action(RIVAL, (Bet(),))
NUMBER_GUARD = Action(BY_NUMBER, GUARD.steps)
CARDINAL = Action(Aim(sizes=(2,), includes_me=True, looks=True), (Swap(), Look()))
BARONESS = Action(Aim(sizes=(1, 2)), (Look(),))
SYCOPHANT = Action(ANYONE, (Mark(),))
DOWAGER = Action(RIVAL, (Compare(higher_is_out=True),))
BISHOP = Action(BY_NUMBER, (Guess(hit=(Earn(), Redraw(optional=True))),))

CLASSIC = Edition(
    name="classic",
    table=(
        CardRow(Card.GUARD, 1, 5, GUARD),
        CardRow(Card.PRIEST, 2, 2, PRIEST),
        CardRow(Card.BARON, 3, 2, BARON),
        CardRow(Card.HANDMAID, 4, 2, HANDMAID),
        CardRow(Card.PRINCE, 5, 2, PRINCE),
        CardRow(Card.KING, 6, 1, KING),
        CardRow(Card.COUNTESS, 7, 1, trait=Forced(by=(Card.PRINCE, Card.KING))),
        CardRow(Card.PRINCESS, 8, 1, trait=Fatal()),
    ),
    tokens_to_win={2: 7, 3: 5, 4: 4},
)

SECOND = Edition(
    name="2019",
    table=(
        CardRow(Card.SPY, 0, 2, trait=SoleBonus()),
        CardRow(Card.GUARD, 1, 6, GUARD),
        CardRow(Card.PRIEST, 2, 2, PRIEST),
        CardRow(Card.BARON, 3, 2, BARON),
        CardRow(Card.HANDMAID, 4, 2, HANDMAID),
        CardRow(Card.PRINCE, 5, 2, PRINCE),
        CardRow(Card.CHANCELLOR, 6, 2, CHANCELLOR),
        CardRow(Card.KING, 7, 1, KING),
        CardRow(Card.COUNTESS, 8, 1, trait=Forced(by=(Card.PRINCE, Card.KING))),
        CardRow(Card.PRINCESS, 9, 1, trait=Fatal()),
    ),
    tokens_to_win={2: 6, 3: 5, 4: 4, 5: 3, 6: 3},
    ties=Ties.ALL,
)

PREMIUM = Edition(
    name="premium",
    table=(
        CardRow(Card.ASSASSIN, 0, 1, trait=Ambush(against=Card.GUARD)),
        CardRow(Card.JESTER, 0, 1, JESTER),
        CardRow(Card.GUARD, 1, 8, NUMBER_GUARD),
        CardRow(Card.PRIEST, 2, 2, PRIEST),
        CardRow(Card.CARDINAL, 2, 2, CARDINAL),
        CardRow(Card.BARON, 3, 2, BARON),
        CardRow(Card.BARONESS, 3, 2, BARONESS),
        CardRow(Card.HANDMAID, 4, 2, HANDMAID),
        CardRow(Card.SYCOPHANT, 4, 2, SYCOPHANT),
        CardRow(Card.PRINCE, 5, 2, PRINCE),
        CardRow(Card.COUNT, 5, 2, trait=ShowdownBonus(1)),
        CardRow(Card.KING, 6, 1, KING),
        CardRow(Card.CONSTABLE, 6, 1, trait=Consolation()),
        CardRow(Card.COUNTESS, 7, 1, trait=Forced(by=(Card.PRINCE, Card.KING))),
        CardRow(Card.DOWAGER_QUEEN, 7, 1, DOWAGER),
        CardRow(Card.PRINCESS, 8, 1, trait=Fatal()),
        CardRow(Card.BISHOP, 9, 1, BISHOP, LosesTo(Card.PRINCESS)),
    ),
    tokens_to_win=dict.fromkeys(range(2, 9), 4),  # Fewer than five is a play-off, or a house rule.
    face_up_for_two=0,
    has_play_off=True,
    usual_players=5,
)

HOBBIT = Edition(
    name="hobbit",
    table=(
        CardRow(Card.RING, 0, 1, trait=Worth(7)),
        CardRow(Card.SMAUG, 1, 5, GUARD),
        CardRow(Card.BARD, 2, 2, PRIEST),
        CardRow(Card.LEGOLAS, 3, 1, BARON),
        CardRow(Card.TAURIEL, 3, 1, DOWAGER),
        CardRow(Card.GANDALF, 4, 2, HANDMAID),
        CardRow(Card.KILI, 5, 2, PRINCE),
        CardRow(Card.THORIN, 6, 1, KING),
        CardRow(Card.BILBO, 7, 1, trait=Forced(by=(Card.KILI, Card.THORIN))),
        CardRow(Card.ARKENSTONE, 8, 1, trait=Fatal()),
    ),
    tokens_to_win={2: 7, 3: 5, 4: 4},
)

PAID_GUARD = Action(GUARD.aim, (Guess(hit=(PutOut(), Earn(unless_named=Card.ROBIN))),))

BATMAN = Edition(
    name="batman",
    table=(
        CardRow(Card.BATMAN, 1, 5, PAID_GUARD),
        CardRow(Card.CATWOMAN, 2, 2, PRIEST),
        CardRow(Card.BANE, 3, 2, BARON),
        CardRow(Card.ROBIN, 4, 2, HANDMAID),
        CardRow(Card.POISON_IVY, 5, 2, PRINCE),
        CardRow(Card.TWO_FACE, 6, 1, KING),
        CardRow(Card.HARLEY_QUINN, 7, 1, trait=Forced(by=(Card.POISON_IVY, Card.TWO_FACE))),
        CardRow(Card.JOKER, 8, 1, trait=Fatal()),
    ),
    tokens_to_win={2: 7, 3: 7, 4: 7},
)

KANAI = Edition(
    name="kanai",
    table=(
        CardRow(Card.SOLDIER, 1, 5, GUARD),
        CardRow(Card.CLOWN, 2, 2, PRIEST),
        CardRow(Card.KNIGHT, 3, 2, BARON),
        CardRow(Card.PRIESTESS, 4, 2, HANDMAID),
        CardRow(Card.WIZARD, 5, 2, PRINCE),
        CardRow(Card.GENERAL, 6, 1, KING),
        CardRow(Card.MINISTER, 7, 1, trait=Busts(at=12)),
        CardRow(Card.PRINCESS, 8, 1, trait=Fatal()),
    ),
    tokens_to_win={2: 4, 3: 4, 4: 4},
    ties=Ties.ALL,
    may_choose_protected=True,
)

EDITIONS: Mapping[str, Edition] = MappingProxyType(
    {edition.name: edition for edition in (CLASSIC, SECOND, PREMIUM, HOBBIT, BATMAN, KANAI)}
)

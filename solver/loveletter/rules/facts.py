"""What a play brings about, in the order that it happens.

Everyone learns each fact, but not always the cards in it: a card is `None` for those outside its
audience. Views, samplers and the coach read facts, so they need not know what any card does.
"""

from dataclasses import dataclass
from enum import StrEnum
from typing import TypeAlias

from loveletter.rules.cards import Card
from loveletter.rules.game import Seat


class Reason(StrEnum):
    """How the table came to know something of a hidden card."""

    ALLOWED = "allowed"
    """The card played could not have been played beside any other."""
    BUST = "bust"
    """The turn's card was not played: it was turned up, because the two in hand were too high."""
    MISS = "miss"
    HIT = "hit"
    AMBUSH = "ambush"
    SAFE = "safe"
    """It is about to be discarded, and that puts nobody out."""
    FATAL = "fatal"


@dataclass(frozen=True, slots=True)
class Among:
    """The card that `seat` holds is one of `cards`."""

    seat: Seat
    cards: frozenset[Card]
    reason: Reason

    def __repr__(self) -> str:
        # A set's order differs from one process to the next.
        return f"Among({self.seat}, {{{', '.join(sorted(self.cards))}}}, {self.reason})"


@dataclass(frozen=True, slots=True)
class Related:
    """The card of `seat` has a lower value than that of `other`, or the same if they are `tied`."""

    seat: Seat
    other: Seat
    tied: bool


@dataclass(frozen=True, slots=True)
class Saw:
    """`viewer` saw the card that `seat` holds. Those two know it."""

    viewer: Seat
    seat: Seat
    card: Card | None = None


@dataclass(frozen=True, slots=True)
class Swapped:
    """`seat` and `other` traded hands. Both know what `seat` gave and got."""

    seat: Seat
    other: Seat
    gave: Card | None = None
    got: Card | None = None


@dataclass(frozen=True, slots=True)
class Discarded:
    """`seat` laid their card face up, without its effect."""

    seat: Seat
    card: Card | None = None


@dataclass(frozen=True, slots=True)
class Drew:
    """`seat` took a card in place of one discarded: the face-down card, if the deck was empty."""

    seat: Seat
    card: Card | None = None


@dataclass(frozen=True, slots=True)
class Exchanged:
    """`seat` drew cards, given lowest first, and put as many under the deck, given in order."""

    seat: Seat
    drawn: tuple[Card | None, ...]
    returned: tuple[Card | None, ...]


@dataclass(frozen=True, slots=True)
class Out:
    """`seat` is out, and turned up `card`. There is none if they had just discarded it."""

    seat: Seat
    card: Card | None = None


@dataclass(frozen=True, slots=True)
class Chose:
    """`seat` was free to discard their card, and did or did not. `None` until they decide."""

    seat: Seat
    discards: bool | None


@dataclass(frozen=True, slots=True)
class Token:
    """`seat` earned a token through `card`, or with no card, by winning the round."""

    seat: Seat
    card: Card | None = None


@dataclass(frozen=True, slots=True)
class MatchWon:
    """`seat` reached the goal in mid-round, so the round stops without a winner."""

    seat: Seat


@dataclass(frozen=True, slots=True)
class Protected:
    """Nobody else can choose `seat` until their next turn."""

    seat: Seat


@dataclass(frozen=True, slots=True)
class Marked:
    """The next card played must choose `seat`, if it chooses anyone."""

    seat: Seat


@dataclass(frozen=True, slots=True)
class Backed:
    """`seat` earns a token through `card` if `other` wins the round."""

    seat: Seat
    other: Seat
    card: Card


Fact: TypeAlias = (
    Among
    | Related
    | Saw
    | Swapped
    | Discarded
    | Drew
    | Exchanged
    | Out
    | Chose
    | Token
    | MatchWon
    | Protected
    | Marked
    | Backed
)
Facts: TypeAlias = tuple[Fact, ...]


def seen_by(fact: Fact, viewer: Seat) -> Fact:
    """`fact` without the cards that are hidden from `viewer`."""
    match fact:
        case Among():
            pass
        case Saw() if viewer != fact.viewer and viewer != fact.seat:
            return Saw(fact.viewer, fact.seat)
        case Swapped() if viewer != fact.seat and viewer != fact.other:
            return Swapped(fact.seat, fact.other)
        case Drew() if viewer != fact.seat:
            return Drew(fact.seat)
        case Exchanged() if viewer != fact.seat:
            hidden = (None,) * len(fact.drawn)
            return Exchanged(fact.seat, hidden, hidden)
    return fact


def has_reason(facts: Facts, reason: Reason) -> bool:
    for fact in facts:  # noqa: SIM110 (a third of the time of `any`, and asked at every turn)
        if isinstance(fact, Among) and fact.reason is reason:
            return True
    return False


def is_miss_or_tie(facts: Facts) -> bool:
    for fact in facts:
        if isinstance(fact, Among) and fact.reason is Reason.MISS:
            return True
        if isinstance(fact, Related) and fact.tied:
            return True
    return False

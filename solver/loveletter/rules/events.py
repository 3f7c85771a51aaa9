"""What can happen in a round: one type for each kind of line in a record."""

from dataclasses import dataclass
from typing import TypeAlias

from loveletter.rules.editions import Card
from loveletter.rules.game import Seat
from loveletter.rules.moves import Play, Return


@dataclass(frozen=True, slots=True)
class Holds:
    """The card dealt."""

    seat: Seat
    card: Card


@dataclass(frozen=True, slots=True)
class Draws:
    """A turn's draw, the new card after a Prince, or a Chancellor's cards in any order."""

    seat: Seat
    cards: tuple[Card, ...]


@dataclass(frozen=True, slots=True)
class Plays:
    """A card played. `target` may be left out where only one is legal.

    `nobody_out` states a Guard's miss or a Baron's tie. With it, a Guard's `guess` may be `None`,
    for a guess that was forgotten.
    """

    seat: Seat
    card: Card
    target: Seat | None = None
    guess: Card | None = None
    nobody_out: bool = False

    @property
    def move(self) -> Play:
        return Play(self.card, self.target, self.guess)


@dataclass(frozen=True, slots=True)
class Shows:
    """The card that `seat` holds, seen through a Priest or Baron, or at the showdown."""

    seat: Seat
    card: Card


@dataclass(frozen=True, slots=True)
class Gets:
    """The card received in a King's trade."""

    seat: Seat
    card: Card


@dataclass(frozen=True, slots=True)
class Discards:
    """A hand discarded to a Prince."""

    seat: Seat
    card: Card


@dataclass(frozen=True, slots=True)
class IsOut:
    """An elimination, and the card then revealed unless it follows from earlier events."""

    seat: Seat
    card: Card | None = None


@dataclass(frozen=True, slots=True)
class Returns:
    """A Chancellor's cards in the order placed under the deck: the last is the very bottom."""

    seat: Seat
    cards: tuple[Card, ...]

    @property
    def move(self) -> Return:
        return Return(self.cards)


@dataclass(frozen=True, slots=True)
class Wins:
    """Ends a round whose last events were not written down, or confirms its result."""

    seat: Seat


Event: TypeAlias = Holds | Draws | Plays | Shows | Gets | Discards | IsOut | Returns | Wins

"""What can happen in a round: one type for each kind of line in a record."""

from dataclasses import dataclass
from typing import TypeAlias

from loveletter.rules.cards import Card
from loveletter.rules.game import Seat
from loveletter.rules.moves import KEEP, Answer, Play, Return


@dataclass(frozen=True, slots=True)
class Holds:
    """The card dealt."""

    seat: Seat
    card: Card


@dataclass(frozen=True, slots=True)
class Draws:
    """A turn's draw, the new card after a discard, or a Chancellor's cards in any order."""

    seat: Seat
    cards: tuple[Card, ...]


@dataclass(frozen=True, slots=True)
class Plays:
    """A card played. `target` may be left out where only one is legal.

    `nobody_out` states a guess's miss or a comparison's tie. With it, a guess may name nothing, if
    that was forgotten. `hit` states a hit, which only a Bishop's needs. The rest is as in `Play`.
    """

    seat: Seat
    card: Card
    target: Seat | None = None
    guess: Card | None = None
    nobody_out: bool = False
    number: int | None = None
    second: Seat | None = None
    look: Seat | None = None
    hit: bool = False

    @staticmethod
    def of(seat: Seat, play: Play, *, nobody_out: bool = False, hit: bool = False) -> "Plays":
        more = play.number, play.second, play.look
        return Plays(seat, play.card, play.target, play.guess, nobody_out, *more, hit)

    @property
    def move(self) -> Play:
        return Play(self.card, self.target, self.guess, self.number, self.second, self.look)


@dataclass(frozen=True, slots=True)
class Shows:
    """The card that `seat` holds, seen through a Priest or Baron, or at the showdown."""

    seat: Seat
    card: Card


@dataclass(frozen=True, slots=True)
class Gets:
    """The card received in a trade."""

    seat: Seat
    card: Card


@dataclass(frozen=True, slots=True)
class Discards:
    """A hand discarded to a Prince or after a Bishop's hit, or an Assassin that met a Guard."""

    seat: Seat
    card: Card


@dataclass(frozen=True, slots=True)
class Keeps:
    """A hand kept after a Bishop's hit."""

    seat: Seat

    @property
    def move(self) -> Answer:
        return KEEP


@dataclass(frozen=True, slots=True)
class IsOut:
    """An elimination, and the card then revealed unless it follows from earlier events.

    A player whose draw puts them out reveals two cards.
    """

    seat: Seat
    card: Card | None = None
    other: Card | None = None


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


Event: TypeAlias = Holds | Draws | Plays | Shows | Gets | Discards | Keeps | IsOut | Returns | Wins

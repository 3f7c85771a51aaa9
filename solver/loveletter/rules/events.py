"""What can happen in a round: one type for each kind of line in a record."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias

from loveletter.rules.cards import Card
from loveletter.rules.facts import (
    Chose,
    Discarded,
    Drew,
    Exchanged,
    Fact,
    Out,
    Reason,
    Saw,
    Swapped,
    has_reason,
    is_miss_or_tie,
)
from loveletter.rules.game import Seat
from loveletter.rules.moves import KEEP, Answer, Play, Return
from loveletter.rules.turn import Turn, known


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


# --- A turn as the events that tell it.


def events_of(turn: Turn, viewer: Seat | None) -> Iterator[Event]:
    """The events that tell a turn to `viewer`, or to someone who sees everything."""
    facts = turn.facts
    if turn.drew:
        yield Draws(turn.seat, (turn.drew,))
    outs = [fact for fact in facts if isinstance(fact, Out)]
    if turn.is_bust:
        yield IsOut(turn.seat, turn.play.card, outs[0].card)
        return
    has_discarded = any(isinstance(fact, Discarded) and fact.card for fact in facts)
    is_quiet_hit = has_reason(facts, Reason.HIT) and (not outs or has_discarded)
    yield Plays.of(turn.seat, turn.play, nobody_out=is_miss_or_tie(facts), hit=is_quiet_hit)
    for fact in facts:
        yield from _events_of(fact, viewer)


def _events_of(fact: Fact, viewer: Seat | None) -> Iterator[Event]:
    """Nobody is told of a card that they held themselves."""
    match fact:
        case Saw(_, seat, card) if card and viewer != seat:
            yield Shows(seat, card)
        case Swapped(seat, other, gave, got):
            if got and viewer != other:
                yield Gets(seat, got)
            if gave and viewer != seat:
                yield Gets(other, gave)
        case Discarded(seat, card) if card:
            yield Discards(seat, card)
        case Drew(seat, card) if card:
            yield Draws(seat, (card,))
        case Exchanged(seat, drawn, returned):
            if all(drawn):
                yield Draws(seat, known(drawn))
            if all(returned):
                yield Returns(seat, known(returned))
        case Chose(seat, False):
            yield Keeps(seat)
        case Out(seat, card):
            yield IsOut(seat, card)

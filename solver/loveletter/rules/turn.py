"""One turn with its outcome, and the part of it that each player sees."""

from typing import NamedTuple

from loveletter.rules.cards import Card
from loveletter.rules.facts import (
    Chose,
    Drew,
    Exchanged,
    Facts,
    Out,
    Reason,
    Saw,
    Swapped,
    has_reason,
    seen_by,
)
from loveletter.rules.game import Game, Seat
from loveletter.rules.moves import Answer, Move, Play, Return


class Turn(NamedTuple):
    """A card played and all that came of it. A card that is hidden from the viewer is `None`."""

    seat: Seat
    play: Play
    drew: Card | None = None
    """The draw that began the turn. Known to the mover."""
    kept: Card | None = None
    """The mover's other card, before the effect. Known to them and a Baron's or King's target."""
    facts: Facts = ()

    @staticmethod
    def of(seat: Seat, play: Play, drew: Card | None, kept: Card | None, facts: Facts) -> "Turn":
        """With the card kept, if that is not given and the facts show it."""
        for fact in () if kept else facts:
            if isinstance(fact, Saw) and fact.seat == seat:
                kept = fact.card
            elif isinstance(fact, Swapped) and play.second is None:
                kept = fact.gave
        return Turn(seat, play, drew, kept, facts)

    def seen_by(self, game: Game, viewer: Seat) -> "Turn":
        seat, play, drew, kept, facts = self
        seen = tuple([seen_by(fact, viewer) for fact in facts])
        if seen == facts and (viewer == seat or not (drew or kept)):
            return self
        return Turn.of(seat, play, *((drew, kept) if viewer == seat else (None, None)), seen)

    @property
    def extra(self) -> tuple[Card | None, ...]:
        """The new card after a Prince, or a Chancellor's draws, lowest first."""
        last = self.facts[-1] if self.facts else None  # A draw is always the last of its turn.
        if isinstance(last, Drew):
            return (last.card,)
        return last.drawn if isinstance(last, Exchanged) else ()

    @property
    def returned(self) -> tuple[Card | None, ...]:
        """A Chancellor's cards in the order placed, as many as `extra`."""
        last = self.facts[-1] if self.facts else None
        return last.returned if isinstance(last, Exchanged) else ()

    @property
    def out(self) -> Seat | None:
        """Who was eliminated."""
        return next((fact.seat for fact in self.facts if isinstance(fact, Out)), None)

    @property
    def is_bust(self) -> bool:
        """Whether the draw put the mover out, so that `play` is only a card that they turned up."""
        return has_reason(self.facts, Reason.BUST)

    @property
    def is_forgotten(self) -> bool:
        """Whether it is a guess that missed, and what it named was not noted."""
        return self.play.named is None and has_reason(self.facts, Reason.MISS)

    @property
    def moves(self) -> tuple[tuple[Seat, Move], ...]:
        """Each decision of the turn that the viewer saw, with who made it."""
        moves: list[tuple[Seat, Move]] = [] if self.is_bust else [(self.seat, self.play)]
        for fact in self.facts:
            if isinstance(fact, Exchanged) and all(fact.returned):
                moves.append((fact.seat, Return(known(fact.returned))))
            elif isinstance(fact, Chose) and fact.discards is not None:
                moves.append((fact.seat, Answer(fact.discards)))
        return tuple(moves)


def known(cards: tuple[Card | None, ...]) -> tuple[Card, ...]:
    return tuple(filter(None, cards))

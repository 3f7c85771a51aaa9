"""One turn with its outcome, and the part of it that each player sees."""

import functools
from typing import NamedTuple

from loveletter.rules.cards import Card
from loveletter.rules.facts import (
    Chose,
    Discarded,
    Drew,
    Exchanged,
    Facts,
    Out,
    Reason,
    Saw,
    Swapped,
    Token,
    has_reason,
    seen_by,
)
from loveletter.rules.game import Game, Seat
from loveletter.rules.moves import Answer, Move, Play, Return


class _Summary(NamedTuple):
    seat: Seat
    play: Play
    drew: Card | None = None
    """The draw that began the turn. Known to the mover."""
    kept: Card | None = None
    """The mover's other card, before the effect. Known to them and a Baron's or King's target."""
    seen: Card | None = None
    """The card of a Priest's, Baron's or King's target, before the effect. Known to both."""
    discarded: Card | None = None
    """The card lost to a Prince. Public."""
    extra: tuple[Card | None, ...] = ()
    """The new card after a Prince, or a Chancellor's draws, lowest first. Known to who drew."""
    returned: tuple[Card | None, ...] = ()
    """A Chancellor's cards in the order placed, as many as `extra`. Known to the mover."""
    out: Seat | None = None
    """Who was eliminated. Public."""
    revealed: Card | None = None
    """The card left in their hand: none after a Prince, which has `discarded` it. Public."""


class Turn(_Summary):
    """A card played and all that came of it. A card that is hidden from the viewer is `None`.

    `facts` tell the whole outcome. The tuple's last six fields sum them up, but have no room for
    a second target or a decision out of turn.
    """

    facts: Facts = ()

    @staticmethod
    def of(seat: Seat, play: Play, drew: Card | None, kept: Card | None, facts: Facts) -> "Turn":
        seen = discarded = out = revealed = None
        extra: tuple[Card | None, ...] = ()
        returned: tuple[Card | None, ...] = ()
        for fact in facts:
            match fact:
                case Saw() if fact.seat == seat:
                    kept = kept or fact.card
                case Saw() if play.second is None:
                    seen = fact.card
                case Swapped() if play.second is None:
                    kept, seen = kept or fact.gave, fact.got
                case Discarded():
                    discarded = fact.card
                case Drew():
                    extra = (fact.card,)
                case Exchanged():
                    extra, returned = fact.drawn, fact.returned
                case Out():
                    out, revealed = fact.seat, fact.card
        turn = Turn(seat, play, drew, kept, seen, discarded, extra, returned, out, revealed)
        turn.facts = facts
        return turn

    def seen_by(self, game: Game, viewer: Seat) -> "Turn":
        seen = self._as_seen.get(viewer)
        if seen is None:
            own = (self.drew, self.kept) if viewer == self.seat else (None, None)
            facts = tuple([seen_by(fact, viewer) for fact in self.facts])
            seen = self._as_seen[viewer] = Turn.of(self.seat, self.play, *own, facts)
        return seen

    @property
    def drawer(self) -> Seat:
        """Who drew the `extra` cards."""
        return self.seat if self.play.target is None else self.play.target

    @property
    def is_bust(self) -> bool:
        """Whether the draw put the mover out, so that `play` is only a card that they turned up."""
        return self.out is not None and has_reason(self.facts, Reason.BUST)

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

    @functools.cached_property
    def _as_seen(self) -> dict[Seat, "Turn"]:
        return {}

    @functools.cached_property
    def _unsummed(self) -> Facts:
        """The facts, if the tuple does not tell them all."""
        has_more = any(isinstance(fact, Chose | Token) for fact in self.facts)
        return self.facts if has_more or self.play.second is not None else ()

    def __eq__(self, other: object) -> bool:
        more = other._unsummed if isinstance(other, Turn) else ()
        return tuple.__eq__(self, other) is True and self._unsummed == more

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return tuple.__hash__(self)

    def __repr__(self) -> str:
        summary = super().__repr__()
        return f"{summary[:-1]}, facts={self._unsummed})" if self._unsummed else summary

    def __getstate__(self) -> dict[str, Facts]:
        return {"facts": self.facts}


def known(cards: tuple[Card | None, ...]) -> tuple[Card, ...]:
    return tuple(card for card in cards if card)

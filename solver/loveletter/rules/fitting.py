"""Facts applied to cards: to known hands, or to the set of deals that can still be."""

import operator
from collections.abc import Callable, Collection, Sequence
from typing import TypeAlias

from loveletter.rules.cards import Card
from loveletter.rules.deals import DRAWN, SECOND_DRAWN, Deals
from loveletter.rules.facts import (
    Among,
    Chose,
    Discarded,
    Drew,
    Exchanged,
    Fact,
    Facts,
    Out,
    Related,
    Saw,
    Swapped,
)
from loveletter.rules.game import Game, Seat
from loveletter.rules.turn import known

CardOf: TypeAlias = Callable[[Seat], Card | None]
"""The card that a seat held before the outcome, if it is known."""


class MisfitError(Exception):
    """No deal fits `fact`. If a card in it is to blame, `seat` cannot have had `card`."""

    def __init__(self, fact: Fact, seat: Seat, card: Card | None = None) -> None:
        self.fact, self.seat, self.card = fact, seat, card


def meets(game: Game, fact: Fact, card_of: CardOf) -> bool:
    """Whether known hands meet `fact`, if it is a condition."""
    if isinstance(fact, Among):
        return card_of(fact.seat) in fact.cards
    if isinstance(fact, Related):
        mine, theirs = (
            game.value[card] for card in known((card_of(fact.seat), card_of(fact.other)))
        )
        return mine == theirs if fact.tied else mine < theirs
    return True


def happening(game: Game, choices: Sequence[Facts], card_of: CardOf, answer: bool | None) -> Facts:
    """The outcome that known hands meet, with their cards filled in.

    Without an `answer`, it stops at a decision out of turn.
    """
    for outcome in choices:
        is_chosen = all(f.discards == bool(answer) for f in outcome if isinstance(f, Chose))
        if is_chosen and all(meets(game, fact, card_of) for fact in outcome):
            return filled(outcome if answer is not None else undecided(outcome), card_of)
    raise AssertionError("some outcome always happens")


def undecided(outcome: Facts) -> Facts:
    """`outcome` as far as its decision out of turn, which is left open."""
    for place, fact in enumerate(outcome):
        if isinstance(fact, Chose):
            return (*outcome[:place], Chose(fact.seat, None))
    return outcome


def filled(outcome: Facts, card_of: CardOf, viewers: Collection[Seat] | None = None) -> Facts:
    """`outcome` with each blank that is a card held before it, if all or `viewers` see that."""
    facts: list[Fact] = []
    source: dict[Seat, Seat] = {}
    emptied = None
    for fact in outcome:
        match fact:
            case Among():
                pass
            case Saw() if not fact.card:
                viewer, seat = fact.viewer, fact.seat
                if viewers is None or viewer in viewers or seat in viewers:
                    fact = Saw(viewer, seat, card_of(source.get(seat, seat)))
            case Swapped(seat, other):
                source = {seat: other, other: seat}
                if viewers is None or seat in viewers or other in viewers:
                    fact = Swapped(seat, other, card_of(seat), card_of(other))
            case Discarded(seat):
                fact, emptied = Discarded(seat, card_of(seat)), seat
            case Out(seat, None) if seat != emptied:
                fact = Out(seat, card_of(seat))
        facts.append(fact)
    return tuple(facts)


def cards_told(facts: Facts) -> list[tuple[Fact, Seat, Card]]:
    """Each card in `facts` that was in a hand before them, with its fact and that hand."""
    told: list[tuple[Fact, Seat, Card]] = []
    source: dict[Seat, Seat] = {}
    for fact in facts:
        match fact:
            case Among():
                pass
            case Saw() | Discarded() | Out() if fact.card:
                told.append((fact, source.get(fact.seat, fact.seat), fact.card))
            case Swapped(seat, other, gave, got):
                source = {seat: other, other: seat}
                told += [(fact, hand, card) for hand, card in ((seat, gave), (other, got)) if card]
    return told


def narrow(deals: Deals, facts: Facts) -> None:
    """Keep the deals whose hands, before any card moves, fit `facts`."""
    for fact, place, card in cards_told(facts):
        if not deals.require(place, card):
            raise MisfitError(fact, place, card)
    for fact in facts:
        if isinstance(fact, Among):
            fits = deals.require_any(fact.seat, fact.cards)
        elif isinstance(fact, Related):
            fits = deals.compare(fact.seat, fact.other, operator.eq if fact.tied else operator.lt)
        else:
            continue
        if not fits:
            raise MisfitError(fact, fact.seat)


def move_cards(deals: Deals, facts: Facts) -> None:
    """Move the cards as `facts` say, as far as a discard that is not known.

    The cards of an exchange are left in hand, for `put_back`.
    """
    for fact in facts:
        match fact:
            case Among() | Saw():
                pass
            case Swapped(seat, other):
                deals.trade(seat, other)
            case Discarded(card=None):
                return
            case Discarded(seat, card) | Out(seat, card) if card:
                deals.discard(seat, card)
            case Drew(seat, card):
                deals.draw(seat)
                if card and not deals.require(seat, card):
                    raise MisfitError(fact, seat, card)
            case Exchanged(seat, drawn):
                for place in places_drawn(fact):
                    deals.draw(place)
                if all(drawn) and not deals.require_drawn(known(drawn)):
                    raise MisfitError(fact, seat)


def places_drawn(exchange: Exchanged) -> tuple[int, ...]:
    return (DRAWN, SECOND_DRAWN)[: len(exchange.drawn)]

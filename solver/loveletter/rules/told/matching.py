"""Which fact of an outcome an event tells, and which events could tell the rest."""

import functools
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations_with_replacement, product
from typing import NamedTuple

from loveletter.rules.cards import Card
from loveletter.rules.events import Discards, Draws, Event, Gets, IsOut, Keeps, Returns, Shows
from loveletter.rules.facts import (
    Among,
    Chose,
    Discarded,
    Drew,
    Exchanged,
    Fact,
    Facts,
    Out,
    Saw,
    Swapped,
)
from loveletter.rules.fitting import cards_told
from loveletter.rules.game import Game, Seat


class Matched(NamedTuple):
    """What an event makes of some outcomes, whatever the deal."""

    live: tuple[Facts, ...]
    """Those that have a place for it and that it does not contradict, with its cards in them."""
    before: Facts
    """The first that has a place for it."""
    after: Facts
    is_repeated: bool
    """Whether that one had a card told already, which the event may be telling again."""


@functools.lru_cache(maxsize=8192)
def matched(game: Game, outcomes: tuple[Facts, ...], event: Event) -> Matched | None:
    """`None` if no outcome has a place for the event."""
    places = [(outcome, place_of(outcome, event)) for outcome in outcomes]
    ways = [(way, told(game, way, place, event)) for way, place in places if place is not None]
    if not ways:
        return None
    before, after = ways[0]
    live = tuple(way for _, way in ways if not contradiction(way))
    return Matched(
        live, before, after, any(cards_told(before)) or isinstance(before[-1], Exchanged)
    )


def place_of(outcome: Facts, event: Event) -> int | None:
    """Where the fact that `event` tells stands in `outcome`. A draw or return is told once."""
    return next((place for place, fact in enumerate(outcome) if _tells(event, fact)), None)


def _tells(event: Event, fact: Fact) -> bool:
    match event, fact:
        case Gets(), Swapped():
            return event.seat in (fact.seat, fact.other)
        case (Shows(), Saw()) | (Draws(), Drew(card=None)) | (Keeps(), Chose(discards=False)):
            return event.seat == fact.seat
        case Discards(), Discarded() | Out():  # People say "discards" of a card turned up, too.
            return event.seat == fact.seat
        case IsOut(), Out():
            return event.seat == fact.seat
        case Draws() | Returns(), Exchanged():
            return event.seat == fact.seat and None in fact.returned
    return False


def told(game: Game, outcome: Facts, place: int, event: Event) -> Facts:
    """`outcome` with the cards of `event` in the fact at `place`.

    It is remembered for other logs, so a card that is given by its name must not get into it.
    """
    fact = outcome[place]
    if isinstance(fact, Out) and any(_is_discard(f, fact.seat) for f in outcome):
        place = next(at for at, f in enumerate(outcome) if _is_discard(f, fact.seat))
        fact = outcome[place]
    match event, fact:
        case Gets(seat, card), Swapped():
            card = Card(card)
            fact = replace(fact, got=card) if seat == fact.seat else replace(fact, gave=card)
        case Draws(_, cards), Exchanged():
            fact = replace(fact, drawn=game.sorted(map(Card, cards)))
        case Returns(_, cards), Exchanged():
            fact = replace(fact, returned=tuple(map(Card, cards)))
        case Draws(seat, (card,)), Drew():
            fact = Drew(seat, Card(card))
        case Shows() | Discards() | IsOut(), Saw() | Discarded() | Out():
            fact = replace(fact, card=Card(event.card) if event.card else fact.card)
    return (*outcome[:place], fact, *outcome[place + 1 :])


def _is_discard(fact: Fact, seat: Seat) -> bool:
    return isinstance(fact, Discarded) and fact.seat == seat


def contradiction(outcome: Facts) -> tuple[Among, Card] | None:
    """A condition of `outcome` that a card told in it does not meet."""
    for _, seat, card in cards_told(outcome):
        for fact in outcome:
            if isinstance(fact, Among) and fact.seat == seat and card not in fact.cards:
                return fact, card
    return None


def telling_apart(game: Game, outcome: Facts) -> Iterator[Event]:
    """The events that would say that this is how a play turned out. A miss or tie has none."""
    for fact in outcome:
        if isinstance(fact, Chose) and not fact.discards:
            yield Keeps(fact.seat)
            return
        if isinstance(fact, Discarded | Out):
            kind = Discards if isinstance(fact, Discarded) else IsOut
            ways = (kind(fact.seat, card) for card in game.cards)
            place = outcome.index(fact)
            yield from (way for way in ways if not contradiction(told(game, outcome, place, way)))
            return


def filling_in(game: Game, outcome: Facts, facts: Facts, viewer: Seat) -> list[Event]:
    """The events that would give the next card that `viewer` saw in this outcome.

    `outcome` has the cards that were told, and `facts` also those that follow.
    """
    cards, emptied = game.cards, {fact.seat for fact in facts if isinstance(fact, Discarded)}
    for fact in facts:
        if isinstance(fact, Out) and not fact.card and fact.seat not in emptied:
            return [IsOut(fact.seat, card) for card in cards]
    for as_told, fact in zip(outcome, facts, strict=True):
        match as_told, fact:
            case _, Saw(card=None) if fact.viewer == viewer:
                return [Shows(fact.seat, card) for card in cards]
            case _, Swapped() if (viewer, None) in ((fact.seat, fact.got), (fact.other, fact.gave)):
                return [Gets(viewer, card) for card in cards]
            case Drew(card=None), _ if as_told.seat == viewer:
                return [Draws(viewer, (card,)) for card in cards]
            case Exchanged(seat, drawn, returned), _ if seat == viewer and None in returned:
                if all(drawn):
                    return [Returns(seat, order) for order in product(cards, repeat=len(drawn))]
                return [
                    Draws(seat, hand) for hand in combinations_with_replacement(cards, len(drawn))
                ]
    return []

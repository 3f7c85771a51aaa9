"""The kinds of position by which drills are chosen and errors are counted."""

from collections import defaultdict
from enum import StrEnum
from typing import NamedTuple

from loveletter.coach.wording import the
from loveletter.rules import Card, Seat, View
from loveletter.rules.facts import (
    Among,
    Discarded,
    Drew,
    Exchanged,
    Reason,
    Saw,
    Swapped,
)
from loveletter.rules.moves import without
from loveletter.rules.turn import known

ENDGAME_CARDS = 2
"""With no more than these left to draw, the showdown is near."""


class Theme(StrEnum):
    """A situation, or a card that can be played. Every decision is in exactly one situation."""

    EXPOSED = "exposed"
    INFORMED = "informed"
    ENDGAME = "endgame"
    OPENING = "opening"
    MIDGAME = "midgame"

    _ignore_ = "each"
    for each in Card:
        vars()[each.name] = each.lower()

    @property
    def card(self) -> Card | None:
        return Card.__members__.get(self.name)

    @property
    def text(self) -> str:
        """It ends a sentence."""
        return f"with {the(self.card)} in hand" if self.card else _SITUATIONS[self]


_SITUATIONS = {
    Theme.EXPOSED: "when a rival has seen your card",
    Theme.INFORMED: "when you know a rival's card",
    Theme.ENDGAME: "near the showdown",
    Theme.OPENING: "on your first turn",
    Theme.MIDGAME: "in mid-round",
}


def situation_of(view: View) -> Theme:
    """The first of the situations that applies."""
    if exposure(view):
        return Theme.EXPOSED
    rivals = (seat for seat in range(view.game.players) if seat != view.seat)
    if any(len(view.possible_cards(seat)) == 1 for seat in rivals):
        return Theme.INFORMED
    if view.deck_size <= ENDGAME_CARDS:
        return Theme.ENDGAME
    own_turns = sum(turn.seat == view.seat for turn in view.turns) - view.is_returning
    return Theme.MIDGAME if own_turns else Theme.OPENING


def card_at_issue(view: View) -> Card:
    """The card whose play has led to the view's `choice`."""
    return view.turns[-1].play.card


def themes_of(view: View) -> tuple[Theme, ...]:
    """A decision's situation, and then its cards."""
    cards = (card_at_issue(view),) if view.choice else dict.fromkeys(view.hand)
    return situation_of(view), *(Theme[card.name] for card in cards)


# --- Which rivals have seen a player's card.


class Exposure(NamedTuple):
    card: Card
    rivals: tuple[Seat, ...]
    was_named: bool = False
    """A guess hit it, so that they all know its number, though perhaps not which card it is."""


def exposure(view: View) -> Exposure | None:
    """The card in hand that rivals who are still in have been shown, and can be sure is there."""
    me, card = view.seat, view.dealt
    viewers: defaultdict[Seat, set[Seat]] = defaultdict(set)
    named: set[Seat] = set()
    for turn in view.turns:
        # Even with a second copy in hand, those who watch must think that the card has gone.
        # A rival's card is hidden, so any play may have spent it.
        if turn.seat != me or turn.play.card == card or turn.returned:
            viewers[turn.seat], named = set(), named - {turn.seat}
        card = turn.kept if turn.seat == me else card
        for fact in turn.facts:
            match fact:
                case Saw(viewer, seat):
                    viewers[seat].add(viewer)
                case Among(seat, _, Reason.HIT):
                    named.add(seat)
                case Swapped(one, other, gave, got):
                    viewers[one], viewers[other] = viewers[other] | {other}, viewers[one] | {one}
                    named = {{one: other, other: one}.get(seat, seat) for seat in named}
                    card = {one: got, other: gave}.get(me, card)
                case Drew(seat, drawn) if seat == me:
                    card = drawn
                case Exchanged(seat, drawn_cards, returned) if seat == me and all(returned):
                    (card,) = without(known((card, *drawn_cards)), *known(returned))
                case Discarded(seat):
                    viewers[seat], named = set(), named - {seat}
    rivals = set(range(view.game.players)) if me in named else viewers[me]
    still_in = tuple(sorted(rivals - view.out - {me}))
    return Exposure(card, still_in, me in named) if card and still_in else None

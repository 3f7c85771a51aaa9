"""Which rivals have seen a player's card."""

from collections import defaultdict
from typing import NamedTuple

from loveletter.rules import Card, Seat, View
from loveletter.rules.facts import Among, Discarded, Drew, Exchanged, Reason, Saw, Swapped
from loveletter.rules.moves import without
from loveletter.rules.turn import known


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

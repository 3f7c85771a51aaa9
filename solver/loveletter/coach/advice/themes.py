"""The kinds of position by which drills are chosen and errors are counted."""

from enum import StrEnum

from loveletter.coach.advice.exposure import exposure
from loveletter.coach.wording import the
from loveletter.rules import Card, View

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

"""Which rivals have seen a player's card."""

from typing import NamedTuple

from loveletter.rules import Card, Effect, Seat, View


class Exposure(NamedTuple):
    card: Card
    rivals: tuple[Seat, ...]


def exposure(view: View) -> Exposure | None:
    """The card in hand that rivals who are still in have been shown, and can be sure is there."""
    me, card = view.seat, None
    rivals: set[Seat] = set()
    for turn in view.turns:
        target, effect = turn.play.target, view.game.effect[turn.play.card]
        # Even with a second copy in hand, those who watch must think that the card has gone.
        if turn.seat == me and (turn.play.card == card or turn.returned):
            card, rivals = None, set()
        if target is None or me not in (turn.seat, target):
            continue
        other, mine, theirs = turn.seat, turn.seen, turn.kept
        if turn.seat == me:
            other, mine, theirs = target, turn.kept, turn.seen
        if effect is Effect.TRADE:
            card, rivals = theirs, {other}
        elif effect is Effect.COMPARE or (effect is Effect.LOOK and target == me):
            card, rivals = mine, rivals | {other}
        elif effect is Effect.REDRAW and target == me:
            card, rivals = None, set()
    still_in = tuple(sorted(rivals - view.out))
    return Exposure(card, still_in) if card and still_in else None

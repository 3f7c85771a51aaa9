"""One turn with its outcome, and the part of it that each player sees."""

from collections.abc import Iterator
from typing import NamedTuple

from loveletter.rules.editions import Card, Effect
from loveletter.rules.events import Discards, Draws, Event, Gets, IsOut, Plays, Returns, Shows
from loveletter.rules.game import Game, Seat
from loveletter.rules.moves import Play


class Turn(NamedTuple):
    """A card played and all that came of it. A card that is hidden from the viewer is `None`."""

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

    def seen_by(self, game: Game, viewer: Seat) -> "Turn":
        seat, play, drew, kept, seen, discarded, extra, returned, out, revealed = self
        target = play.target
        if viewer != seat:
            drew = None
            if viewer != target:
                kept = seen = None
            elif game.effect[play.card] not in _MUTUAL:
                kept = None
            if returned:
                returned = (None,) * len(returned)
        if extra and viewer != self.drawer:
            extra = (None,) * len(extra)
        return Turn(seat, play, drew, kept, seen, discarded, extra, returned, out, revealed)

    @property
    def drawer(self) -> Seat:
        """Who drew the `extra` cards."""
        return self.seat if self.play.target is None else self.play.target


_MUTUAL = frozenset({Effect.COMPARE, Effect.TRADE})


def known(cards: tuple[Card | None, ...]) -> tuple[Card, ...]:
    return tuple(card for card in cards if card)


def events_of(game: Game, turn: Turn, viewer: Seat | None) -> Iterator[Event]:
    """The events that tell a turn to `viewer`, or to someone who sees everything."""
    seat, play, target = turn.seat, turn.play, turn.play.target
    effect = game.effect[play.card]
    if turn.drew:
        yield Draws(seat, (turn.drew,))
    could_eliminate = target is not None and effect in (Effect.GUESS, Effect.COMPARE)
    yield Plays(seat, play.card, target, play.guess, could_eliminate and turn.out is None)
    if target is not None:
        trade = effect is Effect.TRADE
        if turn.seen and viewer != target:
            yield Gets(seat, turn.seen) if trade else Shows(target, turn.seen)
        if turn.kept and viewer != seat and effect in _MUTUAL:
            yield Gets(target, turn.kept) if trade else Shows(seat, turn.kept)
        if turn.discarded:
            yield Discards(target, turn.discarded)
    if turn.extra and all(turn.extra):
        yield Draws(turn.drawer, known(turn.extra))
    if turn.returned and all(turn.returned):
        yield Returns(seat, known(turn.returned))
    if turn.out is not None:
        yield IsOut(turn.out, turn.revealed)


def untold(game: Game, names: tuple[str, ...], turn: Turn, seat: Seat) -> str | None:
    """What `seat` saw in this turn that the events do not give."""
    target = turn.play.target
    if seat != turn.seat and seat != target:
        return None
    name, card = names[seat], turn.play.card
    if seat == turn.seat and not (turn.drew and turn.kept):
        return f"what {name} draws before playing this {card}"
    if seat == turn.drawer and None in turn.extra:
        return f"what {name} draws after this {card}"
    if None in turn.returned:
        return f"what {name} returns after this {card}"
    if target is None or (turn.seen if seat == turn.seat else turn.kept):
        return None
    effect = game.effect[card]
    if effect is Effect.TRADE:
        return f"what {name} gets from this {card}"
    if effect is Effect.COMPARE or (effect is Effect.LOOK and seat == turn.seat):
        return f"what {names[target if seat == turn.seat else turn.seat]} shows to this {card}"
    return None

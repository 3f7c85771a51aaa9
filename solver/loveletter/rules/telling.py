"""A turn as the events that tell it, and what they must tell for a player to have a view."""

from collections.abc import Iterator

from loveletter.rules.events import (
    Discards,
    Draws,
    Event,
    Gets,
    IsOut,
    Keeps,
    Plays,
    Returns,
    Shows,
)
from loveletter.rules.facts import (
    Among,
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
from loveletter.rules.turn import Turn, known
from loveletter.rules.wording import who


def events_of(turn: Turn, viewer: Seat | None) -> Iterator[Event]:
    """The events that tell a turn to `viewer`, or to someone who sees everything."""
    facts = turn.facts
    if turn.drew:
        yield Draws(turn.seat, (turn.drew,))
    if turn.is_bust:
        yield IsOut(turn.seat, turn.play.card, turn.revealed)
        return
    is_quiet_hit = has_reason(facts, Reason.HIT) and (turn.out is None or bool(turn.discarded))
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


def untold(names: tuple[str, ...], turn: Turn, seat: Seat) -> str | None:
    """What `seat` saw in this turn that the events do not give."""
    name, card = names[seat], turn.play.card
    if seat == turn.seat and not (turn.drew and turn.kept):
        return f"what {who(name, 'draws')} before playing this {card}"
    for fact in turn.facts:
        match fact:
            case Among():
                pass
            case Drew(card=None) if fact.seat == seat:
                return f"what {who(name, 'draws')} after this {card}"
            case Exchanged() if fact.seat == seat and None in (*fact.drawn, *fact.returned):
                verb = "draws" if None in fact.drawn else "returns"
                return f"what {who(name, verb)} after this {card}"
            case Swapped() if (seat, None) in ((fact.seat, fact.got), (fact.other, fact.gave)):
                return f"what {who(name, 'gets')} from this {card}"
            case Saw(card=None) if fact.viewer == seat:
                return f"what {who(names[fact.seat], 'shows')} to this {card}"
    return None

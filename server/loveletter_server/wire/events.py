"""The lines of a round, to and from their messages."""

import contextlib
import functools
from collections.abc import Sequence
from typing import assert_never

from loveletter.rules import (
    Choice,
    ChoiceKind,
    Discards,
    Draws,
    Event,
    Gets,
    Holds,
    IncompleteError,
    IsOut,
    Keeps,
    Plays,
    Returns,
    RoundLog,
    Shows,
    Wins,
)
from loveletter.rules.told.tracker import MAX_EVENTS
from loveletter_server.errors import ServiceError, invalid
from loveletter_server.v1 import solver_pb2 as pb
from loveletter_server.wire.cards import (
    CARD_NUMBERS,
    read_card,
    read_cards,
    read_optional,
    write_cards,
    write_optional,
)
from loveletter_server.wire.moves import read_play, write_play

_EVENT_BYTES = 32  # Only padding makes an event longer, and that is not worth remembering.


def read_events(events: Sequence[pb.Event], path: str, log: RoundLog | None = None) -> list[Event]:
    """`log`, the round before these events, tells which card an answer discards."""
    if len(events) > MAX_EVENTS:
        raise invalid(path, f"a round has at most {MAX_EVENTS} events")
    read: list[Event] = []
    for index, event in enumerate(events):
        if len(data := event.SerializeToString()) <= _EVENT_BYTES and (known := _event_of(data)):
            read.append(known)
        elif event.answers.discards:
            read.append(_read_discard(event.seat, log and log.then(*read), f"{path}[{index}]"))
        else:
            read.append(_read_event(event, f"{path}[{index}]"))
    return read


def write_event(event: Event) -> pb.Event:
    match event:
        case Holds(seat, card):
            return pb.Event(seat=seat, holds=CARD_NUMBERS[card])
        case Draws(seat, cards):
            return pb.Event(seat=seat, draws=pb.Cards(cards=write_cards(cards)))
        case Plays(seat, nobody_out=nobody_out, hit=hit):
            play = write_play(event.move)
            return pb.Event(seat=seat, plays=play, nobody_out=nobody_out, hit=hit)
        case Shows(seat, card):
            return pb.Event(seat=seat, shows=CARD_NUMBERS[card])
        case Gets(seat, card):
            return pb.Event(seat=seat, gets=CARD_NUMBERS[card])
        case Discards(seat, card):
            return pb.Event(seat=seat, discards=CARD_NUMBERS[card])
        case Keeps(seat):
            return pb.Event(seat=seat, answers=pb.Answer())
        case IsOut(seat, revealed, other):
            is_out = pb.Event.IsOut(card=write_optional(revealed), other=write_optional(other))
            return pb.Event(seat=seat, is_out=is_out)
        case Returns(seat, cards):
            return pb.Event(seat=seat, returns=pb.Cards(cards=write_cards(cards)))
        case Wins(seat):
            return pb.Event(seat=seat, wins=pb.Event.Wins())
    assert_never(event)


@functools.lru_cache(maxsize=8192)
def _event_of(data: bytes) -> Event | None:
    """A game has few events in all. `None` for one that is refused, or that needs its round."""
    event = pb.Event.FromString(data)
    with contextlib.suppress(ServiceError):
        return None if event.answers.discards else _read_event(event, "")
    return None


def _read_event(event: pb.Event, path: str) -> Event:
    seat = event.seat
    match event.WhichOneof("kind"):
        case "plays":
            play = read_play(event.plays, f"{path}.plays")
            return Plays.of(seat, play, nobody_out=event.nobody_out, hit=event.hit)
        case _ if event.hit:
            raise invalid(f"{path}.hit", "only a guess played can hit")
        case _ if event.nobody_out:
            raise invalid(f"{path}.nobody_out", "only a Guard or Baron played can put nobody out")
        case "draws":
            return Draws(seat, read_cards(event.draws.cards, f"{path}.draws.cards"))
        case "holds":
            return Holds(seat, read_card(event.holds, f"{path}.holds"))
        case "shows":
            return Shows(seat, read_card(event.shows, f"{path}.shows"))
        case "gets":
            return Gets(seat, read_card(event.gets, f"{path}.gets"))
        case "discards":
            return Discards(seat, read_card(event.discards, f"{path}.discards"))
        case "is_out":
            card = read_optional(event.is_out.card, f"{path}.is_out.card")
            return IsOut(seat, card, read_optional(event.is_out.other, f"{path}.is_out.other"))
        case "answers":
            return Keeps(seat)
        case "returns":
            return Returns(seat, read_cards(event.returns.cards, f"{path}.returns.cards"))
        case "wins":
            return Wins(seat)
    raise invalid(path, "say what happened, such as `holds`, `draws` or `plays`")


def _read_discard(seat: int, log: RoundLog | None, path: str) -> Discards:
    if log and log.choice != Choice(seat, ChoiceKind.ANSWER):
        raise invalid(path, "only the target of a hit that is still to be answered can discard")
    with contextlib.suppress(IncompleteError):
        for card in log.view(seat).hand if log else ():
            return Discards(seat, card)
    raise invalid(path, "that player's card is not given: name it in `discards` instead")

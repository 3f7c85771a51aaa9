"""Games, moves and views as the fields of the service's messages, without protobuf.

The server makes its messages from these, and programs and exports get them as JSON. Unlike
protobuf's own writer this leaves out no zero, so that a reader needs no defaults. What only some
games have, such as a house rule or a second target, is there only where it applies.
"""

import functools
import re
from collections.abc import Iterable
from typing import Any, TypeAlias, assert_never

from loveletter.rules import (
    EDITIONS,
    Answer,
    Card,
    Discards,
    Draws,
    Event,
    Game,
    Gets,
    Holds,
    IsOut,
    Keeps,
    Move,
    Play,
    Plays,
    Return,
    Returns,
    Shows,
    Snapshot,
    View,
    Wins,
)

Fields: TypeAlias = dict[str, Any]

_NAMES = {card: f"CARD_{card.name}" for card in Card}
# A guess by number is also given as the first card of that value.
_OF_VALUE = {row.value: row.card for row in reversed(EDITIONS["premium"].table)}


def as_json(fields: Any) -> Any:
    """With the names that protobuf's JSON gives them."""
    if isinstance(fields, dict):
        return {_camel_case(name): as_json(value) for name, value in fields.items()}
    return [*map(as_json, fields)] if isinstance(fields, list) else fields


def view_fields(view: View) -> Fields:
    """Without its earlier rounds."""
    return _given(
        game=game_fields(view.game),
        names=view.names,
        seat=view.seat,
        starter=view.starter,
        face_up=_cards(view.face_up),
        tokens=view.tokens,
        events=[*map(event_fields, view.events())],
        snapshot=view.snapshot and snapshot_fields(view.snapshot),
    )


def game_fields(game: Game) -> Fields:
    house_rules = game.house_rules
    return _given(
        edition=f"EDITION_{game.edition.name.upper()}",
        players=game.players,
        deck=game.deck,
        face_up_count=game.face_up,
        ties=f"TIES_{game.ties.name}" if "ties" in house_rules else None,
        goal=house_rules.get("goal"),
    )


def snapshot_fields(snapshot: Snapshot) -> Fields:
    """The cards that the viewer knew are not in it: they are `holds` events."""
    return _given(
        piles=[{"cards": _cards(pile)} for pile in snapshot.piles],
        out=sorted(snapshot.out),
        protected=sorted(snapshot.protected),
        marked=snapshot.marked,
        bets=[{"seat": seat, "backs": other} for seat, other in snapshot.bets],
    )


def event_fields(event: Event) -> Fields:
    seat = event.seat
    match event:
        case Holds() | Shows() | Gets() | Discards():
            return {"seat": seat, type(event).__name__.lower(): _NAMES[event.card]}
        case Draws() | Returns():
            return {"seat": seat, type(event).__name__.lower(): {"cards": _cards(event.cards)}}
        case Plays():
            play = _play(event.move)
            return _given(seat=seat, plays=play, nobody_out=event.nobody_out, hit=event.hit or None)
        case Keeps():
            return {"seat": seat, "answers": {"discards": False}}
        case IsOut(card=card, other=other):
            return {"seat": seat, "is_out": _given(card=_name(card), other=_name(other))}
        case Wins():
            return {"seat": seat, "wins": {}}
    assert_never(event)


def move_fields(move: Move) -> Fields:
    if isinstance(move, Return):
        return {"returns": {"cards": _cards(move.cards)}}
    if isinstance(move, Answer):
        return {"answers": {"discards": move.discards}}
    return {"plays": _play(move)}


def _play(play: Play) -> Fields:
    return _given(
        card=_NAMES[play.card],
        target=play.target,
        guess=_name(play.guess if play.number is None else _OF_VALUE.get(play.number)),
        number=play.number,
        second=play.second,
        look=play.look,
    )


def _given(**fields: object) -> Fields:
    return {name: value for name, value in fields.items() if value is not None}


def _name(card: Card | None) -> str | None:
    return card and _NAMES[card]


def _cards(cards: Iterable[Card]) -> list[str]:
    return [_NAMES[card] for card in cards]


@functools.cache
def _camel_case(name: str) -> str:
    return re.sub("_(.)", lambda found: found[1].upper(), name)

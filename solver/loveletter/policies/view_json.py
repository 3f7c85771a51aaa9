"""A view as the JSON of the service's `View` message, which the library cannot import.

Unlike protobuf's own writer it leaves out no zero, so that a reader needs no defaults.
"""

from collections.abc import Iterable
from typing import Any, assert_never

from loveletter.rules import (
    Card,
    Discards,
    Draws,
    Event,
    Gets,
    Holds,
    IsOut,
    Plays,
    Returns,
    Shows,
    View,
    Wins,
)


def view_json(view: View) -> dict[str, Any]:
    game = view.game
    return {
        "game": {
            "edition": f"EDITION_{game.edition.name.upper()}",
            "players": game.players,
            "deck": game.deck,
            "faceUpCount": game.face_up,
        },
        "names": view.names,
        "seat": view.seat,
        "starter": view.starter,
        "faceUp": _cards(view.face_up),
        "tokens": view.tokens,
        "events": [{"seat": event.seat, **_event(event)} for event in view.events()],
    }


def _event(event: Event) -> dict[str, Any]:
    match event:
        case Holds() | Shows() | Gets() | Discards():
            return {type(event).__name__.lower(): _card(event.card)}
        case Draws() | Returns():
            return {type(event).__name__.lower(): {"cards": _cards(event.cards)}}
        case Plays(card=card, target=target, guess=guess):
            play = _given(card=_card(card), target=target, guess=guess and _card(guess))
            return {"plays": play, "nobodyOut": event.nobody_out}
        case IsOut(card=revealed):
            return {"isOut": _given(card=revealed and _card(revealed))}
        case Wins():
            return {"wins": {}}
    assert_never(event)


def _given(**fields: object) -> dict[str, object]:
    return {name: value for name, value in fields.items() if value is not None}


def _card(card: Card) -> str:
    return f"CARD_{card.name}"


def _cards(cards: Iterable[Card]) -> list[str]:
    return [*map(_card, cards)]

"""A view as the JSON of the service's `View` message, which the library cannot import.

Unlike protobuf's own writer it leaves out no zero, so that a reader needs no defaults. What
only some games have, such as a house rule or a second target, is there only where it applies.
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
    Keeps,
    Play,
    Plays,
    Returns,
    Shows,
    Snapshot,
    View,
    Wins,
)


def view_json(view: View) -> dict[str, Any]:
    game, house_rules = view.game, view.game.house_rules
    return {
        "game": {
            "edition": f"EDITION_{game.edition.name.upper()}",
            "players": game.players,
            "deck": game.deck,
            "faceUpCount": game.face_up,
            **_given(
                ties=f"TIES_{game.ties.name}" if "ties" in house_rules else None,
                goal=house_rules.get("goal"),
            ),
        },
        "names": view.names,
        "seat": view.seat,
        "starter": view.starter,
        "faceUp": _cards(view.face_up),
        "tokens": view.tokens,
        "events": [{"seat": event.seat, **_event(event)} for event in view.events()],
        **_given(snapshot=view.snapshot and _snapshot(view.snapshot)),
    }


def _snapshot(snapshot: Snapshot) -> dict[str, object]:
    return _given(
        piles=[{"cards": _cards(pile)} for pile in snapshot.piles],
        out=sorted(snapshot.out),
        protected=sorted(snapshot.protected),
        marked=snapshot.marked,
        bets=[{"seat": seat, "backs": other} for seat, other in snapshot.bets],
    )


def _event(event: Event) -> dict[str, Any]:
    match event:
        case Holds() | Shows() | Gets() | Discards():
            return {type(event).__name__.lower(): _card(event.card)}
        case Draws() | Returns():
            return {type(event).__name__.lower(): {"cards": _cards(event.cards)}}
        case Plays():
            play = _play(event.move)
            return _given(plays=play, nobodyOut=event.nobody_out, hit=event.hit or None)
        case Keeps():
            return {"answers": {"discards": False}}
        case IsOut(card=card, other=other):
            return {"isOut": _given(card=card and _card(card), other=other and _card(other))}
        case Wins():
            return {"wins": {}}
    assert_never(event)


def _play(play: Play) -> dict[str, object]:
    guess = play.guess_as_card
    aim = _given(target=play.target, guess=guess and _card(guess), number=play.number)
    return _given(card=_card(play.card), **aim, second=play.second, look=play.look)


def _given(**fields: object) -> dict[str, object]:
    return {name: value for name, value in fields.items() if value is not None}


def _card(card: Card) -> str:
    return f"CARD_{card.name}"


def _cards(cards: Iterable[Card]) -> list[str]:
    return [*map(_card, cards)]

"""Cards, to and from their numbers in the contract."""

from collections.abc import Iterable, Sequence

from loveletter.rules import (
    Card,
)
from loveletter.rules.game import MAX_CARDS
from loveletter_server.errors import invalid
from loveletter_server.v1 import solver_pb2 as pb

CARD_NUMBERS = {card: pb.Card.Value(f"CARD_{card.name}") for card in Card}
_CARDS = {number: card for card, number in CARD_NUMBERS.items()}


def read_card(number: pb.Card.ValueType, path: str) -> Card:
    if number not in _CARDS:
        raise invalid(path, f"there is no card {number}" if number else "a card is needed")
    return _CARDS[number]


def read_optional(number: pb.Card.ValueType, path: str) -> Card | None:
    return read_card(number, path) if number else None


def read_cards(numbers: Sequence[pb.Card.ValueType], path: str) -> tuple[Card, ...]:
    if len(numbers) > MAX_CARDS:
        raise invalid(path, f"a deck has at most {MAX_CARDS} cards")
    return tuple([read_card(number, path) for number in numbers])


def write_optional(card: Card | None) -> pb.Card.ValueType:
    return CARD_NUMBERS[card] if card else pb.CARD_UNSPECIFIED


def write_cards(cards: Iterable[Card]) -> list[pb.Card.ValueType]:
    return [CARD_NUMBERS[card] for card in cards]

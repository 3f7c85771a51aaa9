"""What a player can choose, and which choices are legal."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, permutations
from typing import TypeAlias

from loveletter.rules.editions import Card, Effect
from loveletter.rules.game import Game, Seat

TARGETED = frozenset({Effect.GUESS, Effect.LOOK, Effect.COMPARE, Effect.REDRAW, Effect.TRADE})
FORCE_THE_COUNTESS = frozenset({Effect.REDRAW, Effect.TRADE})


@dataclass(frozen=True, slots=True)
class Play:
    """A card played. In a history, a Guard with a target and no guess is a forgotten miss."""

    card: Card
    target: Seat | None = None
    guess: Card | None = None

    def text(self, names: Sequence[str]) -> str:
        if self.target is None:
            return str(self.card)
        text = f"{self.card} on {names[self.target]}"
        return f"{text} naming {self.guess or '?'}" if self.card == Card.GUARD else text


@dataclass(frozen=True, slots=True)
class Return:
    """A Chancellor's cards in the order placed under the deck: the last is the very bottom."""

    cards: tuple[Card, ...]

    def text(self, names: Sequence[str] = ()) -> str:
        return f"return {', '.join(self.cards)}"


Move: TypeAlias = Play | Return


def legal_moves(
    game: Game, seat: Seat, hand: tuple[Card, ...], rivals: tuple[Seat, ...], returning: bool
) -> tuple[Move, ...]:
    """The moves of a player with this hand, where `rivals` are those who can be targeted."""
    if returning:
        return _returns(game.sorted(hand))
    return _plays(game, seat, hand, rivals)


def targets(effect: Effect, seat: Seat, rivals: tuple[Seat, ...]) -> tuple[Seat, ...]:
    if effect is Effect.REDRAW:
        return tuple(sorted((seat, *rivals)))
    return rivals if effect in TARGETED else ()


@functools.lru_cache(maxsize=4096)
def plays_of(game: Game, seat: Seat, card: Card, rivals: tuple[Seat, ...]) -> tuple[Play, ...]:
    """Every way to play one card."""
    effect = game.effect[card]
    seats = targets(effect, seat, rivals)
    if not seats:
        return (Play(card),)
    if effect is Effect.GUESS:
        return tuple(Play(card, t, guess) for t in seats for guess in game.cards if guess != card)
    return tuple(Play(card, target) for target in seats)


def is_barred(game: Game, card: Card, other: Card) -> bool:
    """Whether holding `other` forbids playing `card`."""
    return game.effect[other] is Effect.FORCED and game.effect[card] in FORCE_THE_COUNTESS


@functools.lru_cache(maxsize=16384)
def _plays(
    game: Game, seat: Seat, hand: tuple[Card, ...], rivals: tuple[Seat, ...]
) -> tuple[Play, ...]:
    return tuple(
        play
        for card in game.sorted(set(hand))
        if not any(is_barred(game, card, other) for other in hand)
        for play in plays_of(game, seat, card, rivals)
    )


@functools.cache
def _returns(hand: tuple[Card, ...]) -> tuple[Return, ...]:
    orders = (order for cards in combinations(hand, len(hand) - 1) for order in permutations(cards))
    return tuple(Return(order) for order in dict.fromkeys(orders))


def without(cards: tuple[Card, ...], *removed: Card) -> tuple[Card, ...]:
    """`cards`, less one copy of each of `removed`."""
    for card in removed:
        place = cards.index(card)
        cards = cards[:place] + cards[place + 1 :]
    return cards

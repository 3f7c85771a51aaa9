"""What a player can choose, and which choices are legal."""

import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import combinations, permutations
from typing import NamedTuple, TypeAlias

from loveletter.rules.cards import Card
from loveletter.rules.editions import EDITIONS
from loveletter.rules.game import Game, Seat
from loveletter.rules.steps import Aim, Busts, Forced, Guess, Naming

UNNAMEABLE = 1
"""The value that no guess may name."""

GUESSERS = {row.card for e in EDITIONS.values() for row in e.table if row.action.has(Guess)}


@dataclass(frozen=True, slots=True)
class Play:
    """A card played.

    A guess names a card in `guess`, or a value in `number`, as its edition has it. It names nothing
    if its target is protected, or in a history, if it was a miss that is forgotten. `second` is a
    second target, in a later seat than the first, and `look` the one of the two who is looked at.
    A history may lack that too.
    """

    card: Card
    target: Seat | None = None
    guess: Card | None = None
    number: int | None = None
    second: Seat | None = None
    look: Seat | None = None

    @property
    def targets(self) -> tuple[Seat, ...]:
        if self.target is None:
            return ()
        return (self.target,) if self.second is None else (self.target, self.second)

    @property
    def named(self) -> Card | int | None:
        """The card or the number that a guess names."""
        return self.guess or self.number

    def text(self, names: Sequence[str]) -> str:
        if self.target is None:
            return str(self.card)
        text = f"{self.card} on {names[self.target]}"
        if self.second is not None:
            text += f" and {names[self.second]}"
        if self.look is not None:
            return f"{text} looking at {names[self.look]}"
        return text if self.named is None else f"{text} naming {self.named}"


@dataclass(frozen=True, slots=True)
class Return:
    """A Chancellor's cards in the order placed under the deck: the last is the very bottom."""

    cards: tuple[Card, ...]

    def text(self, names: Sequence[str] = ()) -> str:
        return f"return {', '.join(self.cards)}"


@dataclass(frozen=True, slots=True)
class Answer:
    """What the target of a Bishop's hit does with their card."""

    discards: bool

    def text(self, names: Sequence[str] = ()) -> str:
        return "discard" if self.discards else "keep"


Move: TypeAlias = Play | Return | Answer

KEEP, DISCARD = ANSWERS = Answer(discards=False), Answer(discards=True)


class ChoiceKind(StrEnum):
    RETURN = "return"
    ANSWER = "answer"


class Choice(NamedTuple):
    """A decision that the last card played waits for: a `Return` or an `Answer` by `seat`."""

    seat: Seat
    kind: ChoiceKind


def legal_moves(
    game: Game,
    seat: Seat,
    hand: tuple[Card, ...],
    rivals: tuple[Seat, ...],
    choice: Choice | None = None,
    marked: Seat | None = None,
    wasted_on: Seat | None = None,
) -> tuple[Move, ...]:
    """The moves of a player with this hand. `rivals` and `wasted_on` are as a `Board` has them."""
    if choice is None:
        return _plays(game, seat, hand, rivals, marked, wasted_on)
    return _returns(game.sorted(hand)) if choice.kind is ChoiceKind.RETURN else ANSWERS


def target_sets(
    aim: Aim, seat: Seat, rivals: tuple[Seat, ...], marked: Seat | None
) -> list[tuple[Seat, ...]]:
    """The targets that a card can have together. With none, it is played bare."""
    seats = sorted((seat, *rivals)) if aim.includes_me else rivals
    sets = (chosen for size in aim.sizes for chosen in combinations(seats, size))
    return [chosen for chosen in sets if marked is None or marked in chosen]


@functools.lru_cache(maxsize=4096)
def plays_of(
    game: Game, seat: Seat, card: Card, rivals: tuple[Seat, ...], marked: Seat | None = None
) -> tuple[Play, ...]:
    """Every way to play one card, but for wasting it by choice."""
    aim = game.action[card].aim
    if aim is None or not (sets := target_sets(aim, seat, rivals, marked)):
        return (Play(card),)
    return tuple(play for chosen in sets for play in plays_at(game, seat, card, chosen))


def plays_at(game: Game, seat: Seat, card: Card, chosen: tuple[Seat, ...]) -> Iterator[Play]:
    """Every way to play one card on these targets."""
    aim, target = game.action[card].aim or Aim(), chosen[0]
    nameable = {other: value for other, value in game.value.items() if value != UNNAMEABLE}
    if aim.names is Naming.CARD:
        yield from (Play(card, target, guess) for guess in nameable)
    elif aim.names is Naming.NUMBER:
        yield from (Play(card, target, number=value) for value in sorted({*nameable.values()}))
    elif len(chosen) == 1:
        yield Play(card, target)
    elif aim.looks and seat not in chosen:
        yield from (Play(card, target, second=chosen[1], look=look) for look in chosen)
    else:
        yield Play(card, target, second=chosen[1])


def wasted(game: Game, seat: Seat, card: Card, rivals: tuple[Seat, ...], on: Seat) -> Play | None:
    """The one way to waste a card on a protected rival. It is bare if it has no other target."""
    aim = game.action[card].aim
    if aim is None or 1 not in aim.sizes:
        return None
    return Play(card, on if target_sets(aim, seat, rivals, None) else None)


def lacks_look(game: Game, seat: Seat, play: Play) -> bool:
    """Whether its player had to choose one of two to look at, and the play does not say which."""
    if play.second is None or play.look is not None or seat in play.targets:
        return False
    return (game.action[play.card].aim or Aim()).looks


def cards_named(game: Game, play: Play) -> frozenset[Card]:
    """The cards that are what a guess names."""
    return frozenset(c for c in game.cards if c == play.guess or game.value[c] == play.number)


def is_barred(game: Game, card: Card, other: Card) -> bool:
    """Whether holding `other` forbids playing `card`."""
    trait = game.trait[other]
    return (isinstance(trait, Forced) and card in trait.by) or bool(busting(game, (card, other)))


def busting(game: Game, hand: tuple[Card, ...]) -> Card | None:
    """The card in `hand`, if any, that puts its holder out before they can play."""
    for card in hand:
        trait = game.trait[card]
        if isinstance(trait, Busts) and sum(game.value[held] for held in hand) >= trait.at:
            return card
    return None


@functools.lru_cache(maxsize=16384)
def _plays(
    game: Game,
    seat: Seat,
    hand: tuple[Card, ...],
    rivals: tuple[Seat, ...],
    marked: Seat | None,
    wasted_on: Seat | None,
) -> tuple[Play, ...]:
    """Saved matches give moves by their places in this order, so the wasted ones come last."""
    cards = [
        card
        for card in game.sorted(set(hand))
        if not any(is_barred(game, card, other) for other in without(hand, card))
    ]
    plays = [play for card in cards for play in plays_of(game, seat, card, rivals, marked)]
    if wasted_on is not None:
        plays += filter(None, (wasted(game, seat, card, rivals, wasted_on) for card in cards))
    return tuple(dict.fromkeys(plays))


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

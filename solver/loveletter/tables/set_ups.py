"""The games that the exact engine serves, and their set-ups, each of which has a table."""

import itertools
import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property

from loveletter.errors import LoveLetterError
from loveletter.exact import MAX_UNSEEN, Deck
from loveletter.rules import CLASSIC, Card, Game
from loveletter.tables.store import SUFFIX

ENGINE = "exact"


def is_exact(game: Game) -> bool:
    """Whether the exact engine serves a game."""
    small = sum(game.deck) - game.face_up <= MAX_UNSEEN
    return game.edition == CLASSIC and game.players == 2 and small


@dataclass(frozen=True)
class SetUp:
    """A game with its face-up cards known."""

    game: Game
    face_up: tuple[Card, ...]

    def __hash__(self) -> int:
        return hash(self.face_up)

    @property
    def deck(self) -> Deck:
        """The cards in play."""
        copies = zip(self.game.cards, self.game.deck, strict=True)
        return tuple(count - self.face_up.count(card) for card, count in copies)

    @cached_property
    def probability(self) -> float:
        ways = math.prod(map(math.comb, self.game.deck, self.deck))
        return ways / math.comb(sum(self.game.deck), len(self.face_up))

    @property
    def text(self) -> str:
        """As `--face-up` takes it."""
        return ",".join(self.face_up) or "none"

    @property
    def file_name(self) -> str:
        return f"{ENGINE}/{''.join(map(str, self.deck))}{SUFFIX}"


@cache
def set_ups(game: Game) -> tuple[SetUp, ...]:
    copies = Counter(game.all_cards)
    choices = itertools.combinations_with_replacement(copies, game.face_up)
    return tuple(SetUp(game, cards) for cards in choices if Counter(cards) <= copies)


def select(game: Game, face_up: Iterable[Card] | None) -> tuple[SetUp, ...]:
    """The set-up with these cards face up, or else all."""
    if face_up is None:
        return set_ups(game)
    cards = tuple(face_up)
    chosen = tuple(each for each in set_ups(game) if Counter(each.face_up) == Counter(cards))
    if not chosen:
        shown = ", ".join(map(str, cards)) or "no cards"
        raise LoveLetterError(f"this game has no set-up with {shown:.200} face up")
    return chosen

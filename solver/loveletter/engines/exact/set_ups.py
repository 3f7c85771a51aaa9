"""A game's set-ups, and the exact table that each of them has."""

import itertools
import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache

from loveletter.engines.exact.core.packing import Deck
from loveletter.engines.exact.core.positions import Positions, list_positions
from loveletter.engines.exact.core.response import MOST_FOR_EXACT
from loveletter.engines.exact.core.rules import Rules, lane_cards, rules_of
from loveletter.engines.store import SUFFIX
from loveletter.errors import LoveLetterError
from loveletter.rules import CLASSIC, SECOND, Card, Game, Ties

ENGINE = "exact"


@lru_cache(maxsize=256)
def solved_game(game: Game) -> Game:
    """The game whose exact tables serve this one. It must be one that the engine can take.

    The goal plays no part in a round for two. Nor does it matter to a player's lead in tokens
    whether a dead tie goes to both or to nobody.
    """
    ties = Ties.DISCARDS if game.ties is Ties.NOBODY else game.ties
    if game.edition == SECOND and ties is Ties.ALL:
        deck = [game.deck[game.index[row.card]] for row in CLASSIC.table]
        return Game(CLASSIC, 2, deck, game.face_up, ties)
    return Game(game.edition, 2, game.deck, game.face_up, ties)


@lru_cache(maxsize=16)
def table_rules(game: Game) -> Rules:
    """Those that a game's tables follow."""
    solved = solved_game(game)
    if solved.edition == CLASSIC and solved.ties is Ties.ALL:
        # They serve the 2019 edition too, in which a rival may name a card that is not in the deck.
        return rules_of(solved)._replace(has_spare_name=True)
    return rules_of(solved)


def is_certified_exactly(game: Game) -> bool:
    """If not, its exploitability is at most what its certificate says."""
    return sum(game.deck) - game.face_up <= MOST_FOR_EXACT


def folder_of(game: Game) -> str:
    """Each set of rules has its own, so that no table can be taken for another's."""
    solved = solved_game(game)
    if solved.ties is not solved.edition.ties:
        return f"{ENGINE}/{solved.edition.name}-ties-{solved.ties}"
    return ENGINE if solved.edition == CLASSIC else f"{ENGINE}/{solved.edition.name}"


@dataclass(frozen=True)
class SetUp:
    """A game with its face-up cards known."""

    game: Game
    face_up: tuple[Card, ...]

    def __hash__(self) -> int:
        return hash(self.face_up)

    @cached_property
    def in_play(self) -> tuple[int, ...]:
        """The copies of each of the game's cards that are not face up."""
        copies = zip(self.game.cards, self.game.deck, strict=True)
        return tuple(count - self.face_up.count(card) for card, count in copies)

    @property
    def deck(self) -> Deck:
        """`in_play`, as the exact engine takes it."""
        return tuple(self.in_play[self.game.index[card]] for card in lane_cards(self.game.edition))

    def positions(self) -> Positions:
        """Those of its exact table."""
        return list_positions(table_rules(self.game), [self.deck])

    @cached_property
    def probability(self) -> float:
        ways = math.prod(map(math.comb, self.game.deck, self.in_play))
        return ways / math.comb(sum(self.game.deck), len(self.face_up))

    @property
    def text(self) -> str:
        """As `--face-up` takes it."""
        return ",".join(self.face_up) or "none"

    @cached_property
    def file_name(self) -> str:
        return f"{folder_of(self.game)}/{''.join(map(str, self.deck))}{SUFFIX}"


@lru_cache(maxsize=256)
def set_ups_of(game: Game) -> tuple[SetUp, ...]:
    copies = Counter(game.all_cards)
    choices = itertools.combinations_with_replacement(copies, game.face_up)
    return tuple(SetUp(game, cards) for cards in choices if Counter(cards) <= copies)


def select(game: Game, face_up: Iterable[Card] | None) -> tuple[SetUp, ...]:
    """The set-up with these cards face up, or else all."""
    if face_up is None:
        return set_ups_of(game)
    cards = tuple(face_up)
    chosen = tuple(each for each in set_ups_of(game) if Counter(each.face_up) == Counter(cards))
    if not chosen:
        shown = ", ".join(map(str, cards)) or "no cards"
        raise LoveLetterError(f"this game has no set-up with {shown:.200} face up")
    return chosen

"""The parameters that make one game, and the checks on who sits down to it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import TypeAlias

from loveletter.rules.editions import CLASSIC, Card, Edition, Effect
from loveletter.rules.errors import RuleError

Seat: TypeAlias = int

MAX_COPIES = 9
MAX_CARDS = 32
MAX_NAME_LENGTH = 40
DEFAULT_NAMES = ("Ann", "Bo", "Cy", "Di", "Ed", "Flo")


@dataclass(frozen=True, init=False)
class Game:
    """An edition, a table size and a deck.

    `deck` gives the copies of each of `cards`, and `face_up` how many cards are set aside face
    up. Left out, they are the booklet's.
    """

    edition: Edition
    players: int
    deck: tuple[int, ...]
    face_up: int

    cards: tuple[Card, ...] = field(compare=False, repr=False)
    """The edition's cards, lowest first, including any that this deck lacks."""
    index: Mapping[Card, int] = field(compare=False, repr=False)
    value: Mapping[Card, int] = field(compare=False, repr=False)
    effect: Mapping[Card, Effect] = field(compare=False, repr=False)

    def __init__(
        self,
        edition: Edition | str = CLASSIC,
        players: int = 2,
        deck: Iterable[int] | None = None,
        face_up: int | None = None,
    ) -> None:
        if isinstance(edition, str):
            edition = Edition.named(edition)
        table = edition.table
        self.__dict__.update(
            edition=edition,
            players=players,
            deck=tuple(row.copies for row in table) if deck is None else tuple(map(int, deck)),
            face_up=(3 if players == 2 else 0) if face_up is None else face_up,
            cards=tuple(row.card for row in table),
            index=MappingProxyType({row.card: place for place, row in enumerate(table)}),
            value=MappingProxyType({row.card: row.value for row in table}),
            effect=MappingProxyType({row.card: row.effect for row in table}),
        )
        self._check()

    @property
    def tokens_to_win(self) -> int:
        return self.edition.tokens_to_win[self.players]

    @property
    def all_cards(self) -> tuple[Card, ...]:
        """Every copy of every card, lowest first."""
        return tuple(c for c, n in zip(self.cards, self.deck, strict=True) for _ in range(n))

    def sorted(self, cards: Iterable[Card]) -> tuple[Card, ...]:
        """`cards` from lowest to highest."""
        return tuple(sorted(cards, key=self.index.__getitem__))

    def __reduce__(self) -> tuple[type["Game"], tuple[object, ...]]:
        return Game, (self.edition, self.players, self.deck, self.face_up)

    def _check(self) -> None:
        name, sizes = self.edition.name, self.edition.tokens_to_win
        if self.players not in sizes:
            raise RuleError(
                f"the {name} edition is for {min(sizes)} to {max(sizes)} players, "
                f"not {self.players}"
            )
        if len(self.deck) != len(self.cards):
            raise RuleError(
                f"a {name} deck needs {len(self.cards)} counts ({', '.join(self.cards)}), "
                f"not {len(self.deck)}"
            )
        if not all(0 <= copies <= MAX_COPIES for copies in self.deck):
            raise RuleError(f"a deck has from 0 to {MAX_COPIES} copies of each card")
        size = sum(self.deck)
        if size > MAX_CARDS:
            raise RuleError(f"a deck has at most {MAX_CARDS} cards, not {size}")
        if self.face_up < 0:
            raise RuleError("the number of face-up cards cannot be negative")
        if size < (needed := self.players + self.face_up + 2):
            raise RuleError(
                f"a deck of {size} is too small: {self.players} players with {self.face_up} "
                f"cards face up need at least {needed}"
            )


def checked_names(game: Game, names: Sequence[str] | None) -> tuple[str, ...]:
    if names is None:
        return DEFAULT_NAMES[: game.players]
    if len(names) != game.players:
        raise RuleError(f"{game.players} players need {game.players} names, not {len(names)}")
    if len({checked_name(name).casefold() for name in names}) != len(names):
        raise RuleError("two players have the same name")
    return tuple(names)


def checked_name(name: str) -> str:
    if len(name) > MAX_NAME_LENGTH or not name.strip():
        raise RuleError(f"a name has from 1 to {MAX_NAME_LENGTH} characters")
    # The two joiners are part of the spelling of some scripts, and of some emoji.
    if not name.replace("\u200c", "").replace("\u200d", "").isprintable():
        raise RuleError(f"the name {name!r} has a character that cannot be printed")
    return name


def checked_tokens(game: Game, tokens: Sequence[int] | None) -> tuple[int, ...]:
    """The score before a round."""
    if tokens is None:
        return (0,) * game.players
    if len(tokens) != game.players or min(tokens) < 0:
        raise RuleError(f"tokens need one count, 0 or more, for each of {game.players} players")
    if max(tokens) >= game.tokens_to_win:
        raise RuleError(f"the match is over: it ends at {game.tokens_to_win} tokens")
    return tuple(tokens)


def checked_seat(game: Game, seat: Seat) -> Seat:
    if not 0 <= seat < game.players:
        raise RuleError(f"there is no seat {seat}: the seats are 0 to {game.players - 1}")
    return seat


def checked_card(game: Game, card: Card) -> Card:
    if card not in game.index:
        raise RuleError(f"the {game.edition.name} edition has no {card}")
    return card

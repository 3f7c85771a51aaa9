"""The parameters that make one game, and the checks on who sits down to it."""

import functools
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import TypeAlias, TypeVar

from loveletter.rules.cards import Card
from loveletter.rules.editions import CLASSIC, Edition, Ties
from loveletter.rules.errors import RuleError
from loveletter.rules.steps import Action, Busts, Consolation, Earn, Trait
from loveletter.rules.wording import listed

Seat: TypeAlias = int
_T = TypeVar("_T", bound=Trait)

MAX_COPIES = 9
MAX_CARDS = 32
MAX_GOAL = 20
MAX_NAME_LENGTH = 40
DEFAULT_NAMES = ("Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal")
MAX_PLAYERS = len(DEFAULT_NAMES)


@dataclass(frozen=True, init=False, repr=False)
class Game:
    """An edition, a table size, a deck and any house rules.

    `deck` gives the copies of each of `cards`, in order or by name, and `face_up` how many cards
    are set aside face up. `ties` settles a showdown between equal cards, and `goal` is the tokens
    that win the match. Left out, each is the booklet's.
    """

    edition: Edition
    players: int
    deck: tuple[int, ...]
    face_up: int

    cards: tuple[Card, ...] = field(compare=False)
    """The edition's cards, lowest first, including any that this deck lacks."""
    index: Mapping[Card, int] = field(compare=False)
    value: Mapping[Card, int] = field(compare=False)
    action: Mapping[Card, Action] = field(compare=False)
    trait: Mapping[Card, Trait | None] = field(compare=False)

    ties: Ties
    goal: int

    def __init__(
        self,
        edition: Edition | str = CLASSIC,
        players: int = 2,
        deck: Iterable[int] | Mapping[Card, int] | Mapping[str, int] | None = None,
        face_up: int | None = None,
        ties: Ties | str | None = None,
        goal: int | None = None,
    ) -> None:
        if isinstance(edition, str):
            edition = Edition.named(edition)
        table, booklet_face_up = edition.table, edition.face_up_for_two if players == 2 else 0
        self.__dict__.update(
            edition=edition,
            players=players,
            deck=_copies(edition, deck),
            face_up=booklet_face_up if face_up is None else face_up,
            ties=edition.ties if ties is None else _checked_ties(ties),
            goal=edition.tokens_to_win.get(players) if goal is None else goal,
            cards=tuple(row.card for row in table),
            index=MappingProxyType({row.card: place for place, row in enumerate(table)}),
            value=MappingProxyType({row.card: row.value for row in table}),
            action=MappingProxyType({row.card: row.action for row in table}),
            trait=MappingProxyType({row.card: row.trait for row in table}),
        )
        self._check()

    @property
    def all_cards(self) -> tuple[Card, ...]:
        """Every copy of every card, lowest first."""
        return tuple(c for c, n in zip(self.cards, self.deck, strict=True) for _ in range(n))

    @functools.cached_property
    def without_house_rules(self) -> "Game":
        """The game with its edition's own `ties` and `goal`."""
        return Game(self.edition, self.players, self.deck, self.face_up)

    @property
    def house_rules(self) -> dict[str, str | int]:
        """`ties` and `goal`, where they are not the edition's own."""
        booklet = self.without_house_rules
        rules: dict[str, str | int] = {"ties": str(self.ties), "goal": self.goal}
        return {name: rule for name, rule in rules.items() if rule != getattr(booklet, name)}

    @functools.cached_property
    def pays_in_mid_round(self) -> bool:
        """Whether a token can be earned before a round's end, so that the score can stop it."""
        return bool(self.traits(Consolation)) or any(a.has(Earn) for a in self.action.values())

    @functools.cached_property
    def has_answers(self) -> bool:
        """Whether a player can have to decide out of turn."""
        return any(action.asks_for_an_answer for action in self.action.values())

    @functools.cached_property
    def can_bust(self) -> bool:
        """Whether a draw can put a player out."""
        return bool(self.traits(Busts))

    def traits(self, kind: type[_T]) -> dict[Card, _T]:
        """The cards that have a trait of this kind, each with it."""
        return {card: trait for card, trait in self.trait.items() if isinstance(trait, kind)}

    def sorted(self, cards: Iterable[Card]) -> tuple[Card, ...]:
        """`cards` from lowest to highest."""
        return tuple(sorted(cards, key=self.index.__getitem__))

    def __hash__(self) -> int:
        return self._hash

    @functools.cached_property
    def _hash(self) -> int:
        return hash((self.edition.name, self.players, self.deck, self.face_up))

    def __repr__(self) -> str:
        table = {name: getattr(self, name) for name in ("edition", "players", "deck", "face_up")}
        given = ", ".join(f"{name}={it!r}" for name, it in (table | self.house_rules).items())
        return f"Game({given})"

    def __reduce__(self) -> tuple[Callable[..., "Game"], tuple[object, ...]]:
        return Game, (self.edition, self.players, self.deck, self.face_up, self.ties, self.goal)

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
        if not 1 <= self.goal <= MAX_GOAL:
            raise RuleError(f"the goal is from 1 to {MAX_GOAL} tokens, not {self.goal}")
        if self.face_up < 0:
            raise RuleError("the number of face-up cards cannot be negative")
        if size < (needed := self.players + self.face_up + 2):
            raise RuleError(
                f"a deck of {size} is too small: {self.players} players with {self.face_up} "
                f"cards face up need at least {needed}"
            )


def _copies(
    edition: Edition, deck: Iterable[int] | Mapping[Card, int] | Mapping[str, int] | None
) -> tuple[int, ...]:
    if deck is None:
        return tuple(row.copies for row in edition.table)
    if not isinstance(deck, Mapping):
        return tuple(map(int, deck))
    copies = {str(row.card): 0 for row in edition.table}
    for name, count in deck.items():
        if str(name) not in copies:
            raise RuleError(f"the {edition.name} edition has no {str(name)[:40]!r}")
        copies[str(name)] = int(count)
    return tuple(copies.values())


def _checked_ties(ties: Ties | str) -> Ties:
    try:
        return Ties(ties)
    except ValueError:
        raise RuleError(f"ties go to {listed(Ties, 'or')}, not {str(ties)[:40]!r}") from None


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
    if max(tokens) >= game.goal:
        raise RuleError(f"the match is over: it ends at {game.goal} token{'s' * (game.goal > 1)}")
    return tuple(tokens)


def checked_seat(game: Game, seat: Seat) -> Seat:
    if not 0 <= seat < game.players:
        raise RuleError(f"there is no seat {seat}: the seats are 0 to {game.players - 1}")
    return seat


def checked_card(game: Game, card: Card) -> Card:
    if card not in game.index:
        raise RuleError(f"the {game.edition.name} edition has no {card}")
    return card

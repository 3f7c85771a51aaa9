"""The words for cards and players, in all the ways that people type them."""

import difflib
import functools
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

from loveletter._text import quoted as quoted
from loveletter.records.card_names import OTHER_NAMES, PRIESTS_CALLED_SPY, UNSUPPORTED_CARDS
from loveletter.records.errors import RecordError
from loveletter.records.lines import plain
from loveletter.rules import Card, Edition, Seat

Meaning = TypeVar("Meaning")

FILLERS = frozenset({"a", "an", "the", "and", "&"})
PRONOUNS = frozenset({"i", "me", "you"})
YOU = "You"
DECORATION = "*_`@"
"""Emphasis and mentions. A tilde is not among them: what is struck out must not be read."""

_NAMES = {str(card): card for card in Card} | OTHER_NAMES
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe"})
_PUNCTUATION = str.maketrans(dict.fromkeys(',;:.!()"', " "))


def words_of(text: str) -> list[str]:
    """The words of `text`, without case or punctuation."""
    return text.casefold().translate(_PUNCTUATION).replace("?", " ? ").split()


def nearest(word: str, choices: Iterable[str], cutoff: float = 0.6) -> str | None:
    folded = {choice.casefold(): choice for choice in choices}
    matches = difflib.get_close_matches(word.casefold(), folded, n=1, cutoff=cutoff)
    return folded[matches[0]] if matches else None


def hint(word: str, choices: Iterable[str]) -> str:
    """The end of a message, which gives the likely word if one is near."""
    likely = nearest(word, choices)
    return f": did you mean {quoted(likely)}?" if likely else ""


def cards_in(words: Sequence[str], edition: Edition) -> tuple[Card, ...]:
    """The cards of words that each stand for one."""
    spellings = card_spellings(edition)
    try:
        return tuple([spellings[word] for word in words if word not in FILLERS])
    except KeyError as unknown:
        raise not_a_card([unknown.args[0]], edition) from None


@functools.cache
def card_spellings(edition: Edition) -> dict[str, Card]:
    """Each card's names, and the numbers and prefixes that mean one card only."""
    cards = [row.card for row in edition.table]
    meanings: dict[str, set[Card]] = {}
    for row in edition.table:
        name = row.card.casefold()
        for word in (str(row.value), *(name[:length] for length in range(1, len(name)))):
            meanings.setdefault(word, set()).add(row.card)
    short = {word: fitting.pop() for word, fitting in meanings.items() if len(fitting) == 1}
    names = _NAMES if Card.SPY in cards else _NAMES | dict.fromkeys(PRIESTS_CALLED_SPY, Card.PRIEST)
    return short | {word: card for word, card in _as_typed(names).items() if card in cards}


def not_a_card(words: Sequence[str], edition: Edition) -> RecordError:
    """Why `words` do not start with a card."""
    word, cards = words[0], [row.card for row in edition.table]
    for name in (" ".join(words[:2]), word):
        if other := _as_typed(UNSUPPORTED_CARDS).get(name):
            return RecordError(
                f"{quoted(name)} is a card of the {other} edition, which is not supported"
            )
    meanings = [card for card in cards if card.casefold().startswith(word)]
    if word in _as_typed(dict.fromkeys(PRIESTS_CALLED_SPY)):
        meanings = [Card.SPY, Card.PRIEST]
    if meanings:
        return RecordError(f"{quoted(word)} could be {' or '.join(meanings)}")
    if card := _as_typed(_NAMES).get(word):
        return RecordError(f"the {edition.name} edition has no {card}: is 'edition: 2019' missing?")
    advice = _card_hint(word) or f": the cards are {', '.join(cards)}"
    return RecordError(f"{quoted(word)} is not a card{advice}")


def _card_hint(word: str) -> str:
    """Only for a slip of the finger, and none if a name of another card is about as near."""
    likeness = {
        name: difflib.SequenceMatcher(None, _unaccented(word), _unaccented(name.casefold())).ratio()
        for name in (*_NAMES, *UNSUPPORTED_CARDS, *PRIESTS_CALLED_SPY)
        if abs(len(name) - len(word)) <= 1
    }
    best = max(likeness.values(), default=0)
    near = [name for name in likeness if likeness[name] > best - 0.05]
    if best < 0.75 or len({_NAMES.get(name) for name in near}) > 1 or near[0] not in _NAMES:
        return ""
    name, card = near[0], _NAMES[near[0]]
    return f": did you mean {quoted(name)}{'' if name == card else f', the {card}'}?"


def _as_typed(names: Mapping[str, Meaning]) -> dict[str, Meaning]:
    """`names` in lower case, with their accents and without."""
    return {
        spelling: meaning
        for name, meaning in names.items()
        for word in [name.casefold()]
        for spelling in (word, _unaccented(word), word.translate(_UMLAUTS))
    }


def _unaccented(word: str) -> str:
    letters = unicodedata.normalize("NFD", word.replace("ł", "l"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


class Cast:
    """The players, and the words that stand for each."""

    def __init__(self, names: Sequence[str], me: Seat | None = None) -> None:
        self.names = tuple(names)
        self._seats = {tuple(words_of(plain(name))): seat for seat, name in enumerate(names)}
        if len(self._seats) < len(names):
            raise RecordError("two players have the same name")
        self.words = frozenset(word for name in self._seats for word in name)
        self.me = self._seats.get(("you",)) if me is None else me
        bare = [_undecorated(name) for name in self._seats]
        self._seats = {n: seat for seat, n in enumerate(bare) if bare.count(n) == 1} | self._seats
        if self.me is not None:
            self._seats = {(word,): self.me for word in PRONOUNS} | self._seats
        self._lengths = sorted({len(words) for words in self._seats if words}, reverse=True)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Cast) and (self.names, self.me) == (other.names, other.me)

    def __hash__(self) -> int:
        return hash((self.names, self.me))

    def leading(self, words: Sequence[str]) -> tuple[Seat | None, Sequence[str]]:
        """The player with the longest name that `words` start with, and the words after it."""
        for length in self._lengths:
            seat = self._seats.get(tuple(words[:length]))
            if seat is not None:
                return seat, words[length:]
        return None, words

    def seat_of(self, name: str) -> Seat:
        words = tuple(words_of(plain(name)))
        seat = self._seats.get(words, self._seats.get(_undecorated(words)))
        if seat is None:
            raise self.unknown(name)
        return seat

    def unknown(self, name: str) -> RecordError:
        if name.casefold() in PRONOUNS:
            return RecordError(f"say who {quoted(name)} is, in a line like 'me: {self.names[0]}'")
        advice = hint(name, self.names) or f": the players are {', '.join(self.names)}"
        return RecordError(f"{quoted(name)} is not a player{advice}")


def _undecorated(words: Iterable[str]) -> tuple[str, ...]:
    return tuple(word.strip(DECORATION) or word for word in words)

"""The words that stand for an edition's cards, and why another word does not."""

import difflib
import functools
import unicodedata
from collections.abc import Mapping, Sequence
from typing import TypeVar

from loveletter._text import quoted
from loveletter.records.card_names import PRIESTS_CALLED_SPY, names_in
from loveletter.records.errors import RecordError
from loveletter.rules import EDITIONS, Card, CardRow, Edition
from loveletter.rules.steps import Step
from loveletter.rules.wording import listed

Meaning = TypeVar("Meaning")

_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe"})
_ENGLISH = frozenset({"a", "as", "do", "so"})
"""Words of their own, although a card's name starts with each."""


@functools.cache
def card_spellings(edition: Edition) -> dict[str, Card]:
    """Each card's names, and the numbers and prefixes that mean one card only."""
    meanings: dict[str, set[Card]] = {}
    for row in edition.table:
        name = row.card.casefold()
        for word in {str(row.value), *(name[:end] for end in range(1, len(name)))} - _ENGLISH:
            meanings.setdefault(word, set()).add(row.card)
    short = {word: fitting.pop() for word, fitting in meanings.items() if len(fitting) == 1}
    return short | _as_typed(names_in(edition))


@functools.cache
def card_values(edition: Edition) -> dict[str, int]:
    """The number on each card, as it is typed."""
    return {str(row.value): row.value for row in edition.table}


def row_of(edition: Edition, card: Card) -> CardRow:
    return next(row for row in edition.table if row.card == card)


def cards_that(edition: Edition, *kinds: type[Step]) -> list[Card]:
    """The cards whose play has a step of one of these kinds."""
    return [row.card for row in edition.table if any(map(row.action.has, kinds))]


def not_a_card(words: Sequence[str], edition: Edition) -> RecordError:
    """Why `words` do not start with a card."""
    word = words[0]
    for name in (" ".join(words[:2]), word):
        if name in _as_typed(dict.fromkeys(PRIESTS_CALLED_SPY)):
            return RecordError(f"{quoted(name)} could be Spy or Priest")
        if (home := _home_of(name)) and name not in card_spellings(edition):
            card = card_spellings(home)[name]
            return RecordError(
                f"the {edition.name} edition has no {card}: is 'edition: {home.name}' missing?"
            )
    meanings = [
        row.card
        for row in edition.table
        if row.card.casefold().startswith(word) or str(row.value) == word
    ]
    if len(meanings) > 1:
        return RecordError(f"{quoted(word)} could be {listed(meanings, 'or')}")
    cards = ", ".join(row.card for row in edition.table)
    advice = _card_hint(word, edition) or f": the cards are {cards}"
    return RecordError(f"{quoted(word)} is not a card{advice}")


def _home_of(name: str) -> Edition | None:
    """The first edition in which this is a whole name."""
    return next((each for each in EDITIONS.values() if name in _whole_names(each)), None)


@functools.cache
def _whole_names(edition: Edition) -> frozenset[str]:
    return frozenset(_as_typed(names_in(edition)))


def _card_hint(word: str, edition: Edition) -> str:
    """Only for a slip of the finger, and none if a name of another card is about as near."""
    here = names_in(edition)
    likeness = {
        name: difflib.SequenceMatcher(None, _unaccented(word), _unaccented(name.casefold())).ratio()
        for name in dict.fromkeys((*here, *_EVERY_NAME))
        if abs(len(name) - len(word)) <= 1
    }
    best = max(likeness.values(), default=0)
    near = [name for name in likeness if likeness[name] > best - 0.05]
    if best < 0.75 or len({here.get(name) for name in near}) > 1 or near[0] not in here:
        return ""
    card = here[near[0]]
    name = str(card) if card in near else near[0]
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


_EVERY_NAME = [name for edition in EDITIONS.values() for name in names_in(edition)]

"""The words for cards and players, in all the ways that people type them."""

import difflib
import functools
from collections.abc import Iterable, Sequence

from loveletter.records.errors import RecordError
from loveletter.records.lines import plain
from loveletter.rules import Card, Edition, Seat

FILLERS = frozenset({"a", "an", "the", "and", "&"})
PRONOUNS = frozenset({"i", "me", "you"})
YOU = "You"

_PUNCTUATION = str.maketrans(dict.fromkeys(',;:.!()"', " "))


def spelled_words(text: str) -> list[str]:
    return text.translate(_PUNCTUATION).replace("?", " ? ").split()


def words_of(text: str) -> list[str]:
    """The words of `text`, without case or punctuation."""
    return spelled_words(text.casefold())


def quoted(text: str) -> str:
    return repr(text if len(text) <= 40 else f"{text[:40]}…")


def nearest(word: str, choices: Iterable[str], cutoff: float = 0.6) -> str | None:
    folded = {choice.casefold(): choice for choice in choices}
    matches = difflib.get_close_matches(word.casefold(), folded, n=1, cutoff=cutoff)
    return folded[matches[0]] if matches else None


def hint(word: str, choices: Iterable[str]) -> str:
    """The end of a message, which gives the likely word if one is near."""
    likely = nearest(word, choices)
    return f": did you mean {quoted(likely)}?" if likely else ""


def parse_cards(text: str, edition: Edition) -> tuple[Card, ...]:
    """The cards in a list such as `Guard, the priest and 4`, or `none`."""
    words = words_of(plain(text))
    return () if words == ["none"] else cards_in(words, edition)


def cards_in(words: Sequence[str], edition: Edition) -> tuple[Card, ...]:
    spellings = card_spellings(edition)
    try:
        return tuple([spellings[word] for word in words if word not in FILLERS])
    except KeyError as unknown:
        raise _not_a_card(unknown.args[0], edition) from None


@functools.cache
def card_spellings(edition: Edition) -> dict[str, Card]:
    """Each card's name, and the numbers and prefixes that mean one card only."""
    names = {row.card.casefold(): row.card for row in edition.table}
    meanings: dict[str, set[Card]] = {"handmaiden": {Card.HANDMAID}}
    for name, row in zip(names, edition.table, strict=True):
        for word in (str(row.value), *(name[:length] for length in range(1, len(name)))):
            meanings.setdefault(word, set()).add(row.card)
    return {word: cards.pop() for word, cards in meanings.items() if len(cards) == 1} | names


def _not_a_card(word: str, edition: Edition) -> RecordError:
    cards = [row.card for row in edition.table]
    if meanings := [card for card in cards if card.casefold().startswith(word)]:
        return RecordError(f"{quoted(word)} could be {' or '.join(meanings)}")
    if word.title() in tuple(Card):
        return RecordError(
            f"the {edition.name} edition has no {word.title()}: is 'edition: 2019' missing?"
        )
    return RecordError(f"{quoted(word)} is not a card{hint(word, map(str, cards))}")


class Cast:
    """The players, and the words that stand for each."""

    def __init__(self, names: Sequence[str], me: Seat | None = None) -> None:
        self.names = tuple(names)
        self._seats = {tuple(words_of(plain(name))): seat for seat, name in enumerate(names)}
        if len(self._seats) < len(names):
            raise RecordError("two players have the same name")
        self.me = self._seats.get(("you",)) if me is None else me
        if self.me is not None:
            self._seats = {(word,): self.me for word in PRONOUNS} | self._seats
        self._lengths = sorted({len(words) for words in self._seats if words}, reverse=True)

    def leading(self, words: Sequence[str]) -> tuple[Seat | None, Sequence[str]]:
        """The player with the longest name that `words` start with, and the words after it."""
        for length in self._lengths:
            seat = self._seats.get(tuple(words[:length]))
            if seat is not None:
                return seat, words[length:]
        return None, words

    def seat_of(self, name: str) -> Seat:
        seat = self._seats.get(tuple(words_of(plain(name))))
        if seat is None:
            raise self.unknown(name)
        return seat

    def unknown(self, name: str) -> RecordError:
        if name.casefold() in PRONOUNS:
            return RecordError(f"say who {quoted(name)} is, in a line like 'me: {self.names[0]}'")
        advice = hint(name, self.names) or f": the players are {', '.join(self.names)}"
        return RecordError(f"{quoted(name)} is not a player{advice}")

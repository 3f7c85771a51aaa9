"""A line's words, and those that stand for the players."""

import difflib
from collections.abc import Iterable, Sequence

from loveletter._text import quoted
from loveletter.records.errors import RecordError
from loveletter.records.lines import plain
from loveletter.records.spellings import card_spellings, not_a_card
from loveletter.rules import Card, Edition, Seat
from loveletter.rules.wording import YOU

__all__ = ["YOU", "Cast", "card_spellings", "cards_in", "words_of"]

FILLERS = frozenset({"a", "an", "the", "and", "&"})
PRONOUNS = frozenset({"i", "me", "you"})
DECORATION = "*_`@"
"""Emphasis and mentions. A tilde is not among them: what is struck out must not be read."""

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

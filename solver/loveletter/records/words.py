"""A line as words, and a place in them that moves on as they are read."""

import difflib
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate
from typing import TypeVar

from loveletter._text import quoted
from loveletter.records.errors import RecordError
from loveletter.records.lines import TIME, plain
from loveletter.rules import Seat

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


# --- Reading them in order.

Meaning = TypeVar("Meaning")

ARROW = "→"

_LONGEST_TERM = 4
_TOKEN = re.compile(r'([,;:.!()"])|(\?|[^\s,;:.!()"?]+)')
_JOINT = re.compile(r"([-=]{0,2}>|[→⇒<\[\]|/=]|(?<=\d)-(?=[^\W\d])|(?<=[^\W\d])-(?=\d))")
_JOINT_MARKS = {"[": "(", "]": ")", "|": ",", "/": "", "=": "", "-": "", "<": ""}
NICKNAME = re.compile(r"<([^<>]++)>\s")
_TIME_LAST = re.compile(rf"\s{TIME}$")
_CONTRACTIONS = {"m": "am", "ve": "have", "re": "are", "s": "'s"}


class Phrase:
    """The words of `text` in lower case. Those in `names` keep any decoration that they have."""

    def __init__(self, text: str, names: Collection[str] = ()) -> None:
        self.text = text
        self.spelled: list[str] = []
        self._marks = [""]
        for mark, word in _tokens(text, names):
            if word:
                self.spelled.append(word)
                self._marks.append("")
            elif mark not in self._marks[-1]:
                self._marks[-1] += mark
        self.words = [word.casefold() for word in self.spelled]
        self.at = 0
        self._runs: dict[int, list[str]] = {}

    def __bool__(self) -> bool:
        return self.at < len(self.words)

    @property
    def rest(self) -> list[str]:
        return self.words[self.at :]

    def word(self, ahead: int = 0) -> str:
        """Empty past the end."""
        at = self.at + ahead
        return self.words[at] if at < len(self.words) else ""

    def marks(self, ahead: int = 0) -> str:
        """The punctuation just before a word."""
        return self._marks[min(self.at + ahead, len(self.words))]

    def term(self, terms: Collection[str], ahead: int = 0) -> str:
        """The longest of `terms` that comes next, or nothing. A term may have several words."""
        at = self.at + ahead
        if at not in self._runs:
            runs = accumulate(self.words[at : at + _LONGEST_TERM], "{} {}".format)
            self._runs[at] = list(runs)[::-1]
        for term in self._runs[at]:
            if term in terms:
                return term
        return ""

    def take(self, terms: Collection[str]) -> str:
        """As `term`, and moves past it."""
        if term := self.term(terms):
            self.at += term.count(" ") + 1
        return term

    def take_meaning(self, meanings: Mapping[str, Meaning]) -> Meaning | None:
        return meanings.get(self.take(meanings))

    def skip(self, terms: Collection[str]) -> list[str]:
        """Moves past a run of `terms`, and gives them."""
        return list(iter(lambda: self.take(terms), ""))


def _tokens(text: str, names: Collection[str]) -> Iterator[tuple[str, str]]:
    """Each mark of punctuation or word, with nothing in the other's place."""
    if (time := _TIME_LAST.search(text)) and not _is_in_a_name(time[0], names):
        text = text[: time.start()]
    if (nickname := NICKNAME.match(text)) and not _is_in_a_name(nickname[0], names):
        text = f"{nickname[1]}: {text[nickname.end() :]}"
    for mark, word in _TOKEN.findall(text):
        if mark or word.isalpha() or word.casefold() in names:
            yield mark, word
            continue
        for place, part in enumerate(_JOINT.split(word)):
            if place % 2:
                yield (_JOINT_MARKS[part], "") if part in _JOINT_MARKS else ("", ARROW)
                continue
            stem, _, ending = part.strip(DECORATION).rpartition("'")
            if stem and ending.casefold() in _CONTRACTIONS:
                yield "", stem if stem.casefold() in names else stem.strip(DECORATION)
                yield "", _CONTRACTIONS[ending.casefold()]
            else:
                yield "", part.strip(DECORATION)


def _is_in_a_name(text: str, names: Collection[str]) -> bool:
    return all(word.casefold() in names for _, word in _TOKEN.findall(text) if word)

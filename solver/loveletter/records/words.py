"""A line as words, and a place in them that moves on as they are read."""

import difflib
import re
from collections.abc import Collection, Iterable, Iterator, Sequence

from loveletter._text import quoted
from loveletter.records.errors import RecordError
from loveletter.records.lines import TIME, plain
from loveletter.rules import Seat

FILLERS = frozenset({"a", "an", "the", "and", "&"})
PRONOUNS = frozenset({"i", "me", "you"})
ARROW = "→"
"""Stands for every way to type one."""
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
        self._first_words = {words[0] for words in self._seats if words}
        self._as_listed = {name: self._seats[tuple(words_of(plain(name)))] for name in self.names}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Cast) and (self.names, self.me) == (other.names, other.me)

    def __hash__(self) -> int:
        return hash((self.names, self.me))

    def leading(self, words: Sequence[str]) -> tuple[Seat | None, Sequence[str]]:
        """The player with the longest name that `words` start with, and the words after it."""
        seat, width = self.at(words, 0)
        return seat, words[width:]

    def at(self, words: Sequence[str], at: int) -> tuple[Seat | None, int]:
        """The player with the longest name at a place in `words`, and how many words it has."""
        for length in self._lengths if at < len(words) and words[at] in self._first_words else ():
            if (name := tuple(words[at : at + length])) in self._seats:
                return self._seats[name], len(name)
        return None, 0

    def seat_of(self, name: str) -> Seat:
        if name in self._as_listed:
            return self._as_listed[name]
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
        self.text, self.at = text, 0
        self.spelled: list[str] = []
        self._marks = [""]
        for mark, word in _tokens(text, names):
            if word:
                self.spelled.append(word)
                self._marks.append("")
            elif mark not in self._marks[-1]:
                self._marks[-1] += mark
        self.words = list(map(str.casefold, self.spelled))
        self.padded = [*self.words, ""]
        """With an empty word for the end."""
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

    def is_parted(self, ahead: int = 0) -> bool:
        """Whether a comma or a semicolon comes just before a word."""
        return "," in (marks := self.marks(ahead)) or ";" in marks

    def term(self, terms: Collection[str], ahead: int = 0) -> str:
        """The longest of `terms` that comes next, or nothing. A term may have several words."""
        at = self.at + ahead
        if (runs := self._runs.get(at)) is None:
            runs = self._runs[at] = self.words[at : at + 1]
            for word in self.words[at + 1 : at + _LONGEST_TERM]:
                runs.insert(0, f"{runs[0]} {word}")
        for term in runs:
            if term in terms:
                return term
        return ""

    def take(self, terms: Collection[str]) -> str:
        """As `term`, and moves past it."""
        if term := self.term(terms):
            self.at += term.count(" ") + 1
        return term

    def skip(self, terms: Collection[str]) -> list[str]:
        """Moves past a run of `terms`, and gives them."""
        skipped = []
        while term := self.take(terms):
            skipped.append(term)
        return skipped


def _tokens(text: str, names: Collection[str]) -> Iterator[tuple[str, str]]:
    """Each mark of punctuation or word, with nothing in the other's place."""
    if ":" in text and (time := _TIME_LAST.search(text)) and not _is_in_a_name(time[0], names):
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

"""What the header lines can say: the rules, the score, and a snapshot of the table."""

import functools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from loveletter._text import quoted
from loveletter.records.cards import card_spellings, list_in_line, not_a_card
from loveletter.records.errors import Blaming, RecordError, RecordNote
from loveletter.records.lines import Line
from loveletter.records.mentions import is_about_a_card
from loveletter.records.vocabulary import NUMBERS
from loveletter.records.words import Cast, Phrase, hint, words_of
from loveletter.rules import CLASSIC, EDITIONS, SECOND, Card, Edition, Seat, Snapshot, Ties
from loveletter.rules.snapshot import Part, SnapshotError
from loveletter.rules.wording import listed, whose

# --- The header lines that set the rules: the edition, the deck, the goal and ties.

_RENAMINGS = ("loot letter", "munchkin", "munchkin loot letter", "letters to santa")
EDITION_NAMES: dict[str, Edition | None] = {
    "kanai factory": EDITIONS["kanai"],
    **EDITIONS,
    **dict.fromkeys(("2012", "first", "1st", *_RENAMINGS), CLASSIC),
    **dict.fromkeys(("second", "2nd"), SECOND),
    **dict.fromkeys(("archer", "lovecraft", "bridgerton", "jabba", "adventure time")),
    "princess princess": None,
}
"""`None` for an edition with rules of its own, which are not supported."""
EDITION_WORDS = frozenset({"edition", "ed", "version", "rules", "deck", "printing", "variant"})
DIGITS = {word: str(number) for word, number in NUMBERS.items()}

_AROUND_A_NAME = EDITION_WORDS | {"the", "love letter", "-", "–", "—"}
_AROUND_A_GOAL = frozenset({"first", "to", "win", "wins", "token", "tokens", "points", "hearts"})
_AROUND_TIES = frozenset({"go", "to", "by", "the", "win", "wins", "score", "scores"})
_TIES = {
    **dict.fromkeys(("discards", "discard", "discard sum", "sum of discards"), Ties.DISCARDS),
    **dict.fromkeys(("all", "everyone", "everybody", "both", "shared"), Ties.ALL),
    **dict.fromkeys(("nobody", "no one", "no-one"), Ties.NOBODY),
}
_COPIES = re.compile(r"[x×]?(\d++)[x×]?")


@functools.lru_cache(maxsize=64)
def edition_named(text: str) -> Edition:
    name = name_of_edition(text)
    if edition := EDITION_NAMES.get(name):
        return edition
    choices = f": the editions are {listed(EDITIONS, 'and')}"
    if name in EDITION_NAMES:
        raise RecordError(f"the {name.title()} edition is not supported{choices}")
    raise RecordError(f"there is no edition {quoted(text)}{hint(name, EDITIONS) or choices}")


def name_of_edition(text: str) -> str:
    """`2019`, of `Love Letter (2019 edition)`."""
    phrase, words = Phrase(text), []
    while phrase:
        if not phrase.take(_AROUND_A_NAME):
            words.append(phrase.word())
            phrase.at += 1
    return " ".join(words)


def goal_in(text: str) -> int:
    words = [DIGITS.get(word, word) for word in Phrase(text).words if word not in _AROUND_A_GOAL]
    if len(words) != 1 or not words[0].isdecimal():
        raise RecordError("give the tokens that win the match, like 'goal: 3'")
    return int(words[0])


def ties_in(text: str) -> Ties:
    name = " ".join(word for word in Phrase(text).words if word not in _AROUND_TIES)
    if name not in _TIES:
        raise RecordError(f"ties go to {listed(Ties, 'or')}, not {quoted(text)}")
    return _TIES[name]


def deck_in(text: str, edition: Edition) -> tuple[int, ...]:
    """`2,1,1,1,1,1,1,1`, or `Guard 2, Count 2, Bishop 1` with each count before or after."""
    counts = [word for word in words_of(text.replace("_", " ")) if word != "and"]
    if counts and all(count.isdecimal() for count in counts):
        return tuple(map(int, counts))
    copies: dict[Card, int] = {}
    for entry in re.split("[,;]", text):
        card, count = _deck_entry(Phrase(entry).words, edition)
        if card in copies:
            raise RecordError(f"the deck lists the {card} twice")
        copies[card] = count
    return tuple(copies.get(row.card, 0) for row in edition.table)


def _deck_entry(words: list[str], edition: Edition) -> tuple[Card, int]:
    counts = [int(found[1]) for word in words if (found := _COPIES.fullmatch(word))]
    name = [word for word in words if not _COPIES.fullmatch(word) and word not in ("x", "×")]
    name = name[1:] if name[:1] == ["and"] else name
    if len(counts) != 1 or not name:
        example = ", ".join(f"{row.card} {row.copies}" for row in edition.table[:2])
        raise RecordError(
            f"a deck is the copies of each card, by name like '{example}', "
            f"or lowest first like {','.join(str(row.copies) for row in edition.table)}"
        )
    spellings, whole = card_spellings(edition), " ".join(name)
    # The singular comes first, as `Princes` is also the start of Princess.
    singular = whole[:-1] if whole.endswith("s") and not whole.endswith("ss") else whole
    if not (card := spellings.get(singular.replace("spie", "spy")) or spellings.get(whole)):
        raise not_a_card(name, edition)
    return card, counts[0]


# --- A score, as in `Ann 3, Bo 5`.

_SCORE = re.compile(
    r"(.+?)(?<![\s:=])[\s:=]++(\d++)(?:\stokens?)?"
    r"(?:\s*+[,;]\s*+(?:and\s++)?|\s++(?:and|[-–—/|])\s++|\.?$)",
    re.IGNORECASE,
)


def names_in_score(text: str) -> list[str]:
    return [name for name, _ in _entries(text)]


def score_in(text: str, cast: Cast) -> tuple[int, ...]:
    """The tokens of each seat. A player who is left out has none."""
    return corrected(text, (0,) * len(cast.names), cast)


def corrected(text: str, tokens: tuple[int, ...], cast: Cast) -> tuple[int, ...]:
    """`tokens`, with those that `text` gives in their place."""
    given = [(cast.seat_of(name), count) for name, count in _entries(text)]
    if len(scores := dict(given)) < len(given):
        raise RecordError("a player's tokens are given twice")
    return tuple(scores.get(seat, count) for seat, count in enumerate(tokens))


def check_score(line: Line, tokens: tuple[int, ...], cast: Cast) -> None:
    """A score after the first round's header confirms what follows from the rounds."""
    with Blaming(line.number):
        if corrected(line.text, tokens, cast) != tokens:
            score = ", ".join(f"{name} {n}" for name, n in zip(cast.names, tokens, strict=True))
            raise RecordError(f"by the lines above, the score is {score}")


def _entries(text: str) -> Iterator[tuple[str, int]]:
    while text:
        score = _SCORE.match(text)
        if not score:
            raise RecordError("tokens are written like 'tokens: Ann 3, Bo 5'")
        yield score[1], int(score[2])
        text = text[score.end() :]


# --- The lines of a snapshot: each player's pile, and who is out, protected, marked or backed.

_ANY_CASE = re.IGNORECASE | re.ASCII
_PILE = r"(?:discard )?pile|discards|discarded"
_OWNED = (
    re.compile(rf"(?P<key>{_PILE}|bet) (?:(?:of|for) )?(?P<owner>.+)", _ANY_CASE),
    re.compile(rf"(?P<owner>.+?)'s? (?P<key>{_PILE}|bet)", _ANY_CASE),
    re.compile(rf"(?P<owner>my|your) (?P<key>{_PILE}|bet)", _ANY_CASE),
    re.compile(r"(?P<owner>.+?) (?P<key>pile|bet)", _ANY_CASE),
)
_SHARED = {
    **dict.fromkeys(("out", "eliminated", "knocked out"), Part.OUT),
    "protected": Part.PROTECTED,
    "marked": Part.MARKED,
}
_STATE = r"(?P<state>out|eliminated|knocked out|protected|marked)"
_SAID = re.compile(rf"(?P<names>.+?)(?: is| are| am|'s|'m) {_STATE}\.?", _ANY_CASE)
_AFTER_A_PILE = re.compile(rf"(?:[(,;–—-] ?|^){_STATE}\)?\.?$", _ANY_CASE)
_NOBODY: tuple[list[str], ...] = ([], ["none"], ["nobody"], ["no", "one"], ["-"])


class SnapshotLine(NamedTuple):
    number: int
    part: Part
    owner: str
    """Of a pile or a bet."""
    text: str
    """After the colon."""


def snapshot_line(line: Line) -> SnapshotLine | None:
    label, colon, text = (part.strip(" *") for part in line.text.partition(":"))
    if not colon or is_about_a_card(f"I {text}"):
        return None
    if part := _SHARED.get(label.casefold()):
        return SnapshotLine(line.number, part, "", text)
    if not (found := next(filter(None, (form.fullmatch(label) for form in _OWNED)), None)):
        return None
    owner = "me" if found["owner"].casefold() in ("my", "your") else found["owner"]
    return SnapshotLine(
        line.number, Part.BET if found["key"].casefold() == "bet" else Part.PILE, owner, text
    )


def state_said(line: Line) -> SnapshotLine | None:
    """`Cy is out`, which is part of the table if it comes right below the piles."""
    if not (found := _SAID.fullmatch(line.text)):
        return None
    return SnapshotLine(line.number, _SHARED[found["state"].lower()], "", found["names"])


class WrittenSnapshot:
    """A snapshot, with the line that gave each part of it."""

    def __init__(self, lines: Sequence[SnapshotLine], cast: Cast, edition: Edition) -> None:
        self._cast, self._edition = cast, edition
        self._lines: dict[tuple[Part, Seat], int] = {}
        self._piles: dict[Seat, tuple[Card, ...]] = {}
        self._bets: list[tuple[Seat, Seat]] = []
        self.notes: list[RecordNote] = []
        for line in lines:
            with Blaming(line.number):
                self._read(line)
        self.notes += (
            RecordNote(lines[0].number, f"{whose(name)} pile is not given, and is taken as empty")
            for seat, name in enumerate(cast.names)
            if seat not in self._piles
        )

    @property
    def snapshot(self) -> Snapshot:
        return Snapshot(
            tuple(self._piles.get(seat, ()) for seat in range(len(self._cast.names))),
            self._those(Part.OUT),
            self._those(Part.PROTECTED),
            min(self._those(Part.MARKED), default=None),
            tuple(self._bets),
        )

    def refusal(self, error: SnapshotError) -> RecordError:
        """`error`, blamed on the line that gave the part at fault."""
        lines = {seat: line for (part, seat), line in self._lines.items() if part is error.part}
        last = max(lines.values() or self._lines.values(), default=None)
        return RecordError(str(error), last if error.seat is None else lines.get(error.seat, last))

    def _those(self, part: Part) -> frozenset[Seat]:
        return frozenset(seat for given, seat in self._lines if given is part)

    def _read(self, line: SnapshotLine) -> None:
        if not line.owner:
            self._lines |= {
                (line.part, seat): line.number for seat in players_in(line.text, self._cast)
            }
        else:
            owner = self._cast.seat_of(line.owner)
            if earlier := self._lines.get((line.part, owner)):
                name = whose(self._cast.names[owner])
                raise RecordError(f"{name} {line.part} was given already, in line {earlier}")
            self._lines[line.part, owner] = line.number
            if line.part is Part.BET:
                self._bets += [(owner, backed) for backed in players_in(line.text, self._cast)]
            else:
                self._read_pile(owner, line)
        if len(self._those(Part.MARKED)) > 1:
            raise RecordError("only one player can be marked")

    def _read_pile(self, owner: Seat, line: SnapshotLine) -> None:
        text = line.text
        if state := _AFTER_A_PILE.search(text):
            self._lines[_SHARED[state["state"].lower()], owner] = line.number
            text = text[: state.start()]
        written = list_in_line(text, self._edition)
        self._piles[owner] = written.cards()
        if written.has_a_number_beside_a_name:  # No number of cards is there to settle it.
            note = f"{quoted(text)} is read as {', '.join(self._piles[owner])}"
            self.notes.append(RecordNote(line.number, note))


def players_in(text: str, cast: Cast) -> Iterator[Seat]:
    phrase = Phrase(text, cast.words)
    words: Sequence[str] = phrase.words
    if words in _NOBODY and cast.leading(words)[0] is None:
        return
    while words:
        seat, after = cast.leading(words)
        if seat is not None:
            yield seat
        elif words[0] not in ("and", "&", "on"):
            raise cast.unknown(phrase.spelled[-len(words)])
        words = words[1:] if seat is None else after


def lines_of_snapshot(snapshot: Snapshot, names: Sequence[str]) -> Iterator[str]:
    for name, pile in zip(names, snapshot.piles, strict=True):
        yield f"pile {name}: {', '.join(pile) or 'none'}"
    marked = () if snapshot.marked is None else (snapshot.marked,)
    lists = {"out": sorted(snapshot.out), "protected": sorted(snapshot.protected)}
    lists["marked"] = list(marked)
    for seat, backed in snapshot.bets:
        lists.setdefault(f"bet {names[seat]}", []).append(backed)
    for key, seats in lists.items():
        if seats:
            yield f"{key}: {', '.join(names[seat] for seat in seats)}"

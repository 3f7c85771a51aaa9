"""The lines of a snapshot: each player's pile, and who is out, protected, marked or backed."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from loveletter.records.card_lists import list_to_the_end
from loveletter.records.errors import RecordError, at_line
from loveletter.records.lines import Line
from loveletter.records.mentions import is_about_a_card
from loveletter.records.phrase import Phrase
from loveletter.records.record import RecordNote
from loveletter.records.words import Cast
from loveletter.rules import Card, Edition, Seat, Snapshot
from loveletter.rules.snapshot import Part, SnapshotError
from loveletter.rules.wording import whose

_PILE = r"(?:discard )?pile|discards|discarded"
_OWNED = (
    re.compile(rf"(?P<key>{_PILE}|bet) (?:(?:of|for) )?(?P<owner>.+)", re.IGNORECASE),
    re.compile(rf"(?P<owner>.+?)'s? (?P<key>{_PILE}|bet)", re.IGNORECASE),
    re.compile(rf"(?P<owner>my|your) (?P<key>{_PILE}|bet)", re.IGNORECASE),
    re.compile(r"(?P<owner>.+?) (?P<key>pile|bet)", re.IGNORECASE),
)
_SHARED = {
    **dict.fromkeys(("out", "eliminated", "knocked out"), Part.OUT),
    **dict.fromkeys(("protected", "safe"), Part.PROTECTED),
    **dict.fromkeys(("marked", "mark"), Part.MARKED),
}
_NOBODY = ([], ["none"], ["nobody"], ["no", "one"], ["-"])


class TableLine(NamedTuple):
    number: int
    part: Part
    owner: str
    """Of a pile or a bet."""
    text: str
    """After the colon."""


def table_line(line: Line) -> TableLine | None:
    label, colon, text = (part.strip(" *") for part in line.text.partition(":"))
    if not colon or is_about_a_card(f"I {text}"):
        return None
    if part := _SHARED.get(label.casefold()):
        return TableLine(line.number, part, "", text)
    if not (found := next(filter(None, (form.fullmatch(label) for form in _OWNED)), None)):
        return None
    owner = "me" if found["owner"].casefold() in ("my", "your") else found["owner"]
    return TableLine(
        line.number, Part.BET if found["key"].casefold() == "bet" else Part.PILE, owner, text
    )


class Table:
    """A snapshot, with the line that gave each part of it."""

    def __init__(self, lines: Sequence[TableLine], cast: Cast, edition: Edition) -> None:
        self._cast, self._edition = cast, edition
        self._last = lines[-1].number
        self._lines: dict[tuple[Part, Seat | None], int] = {}
        self._piles: dict[Seat, tuple[Card, ...]] = {}
        self._seats: dict[Part, list[Seat]] = {part: [] for part in _SHARED.values()}
        self._bets: list[tuple[Seat, Seat]] = []
        self.notes: list[RecordNote] = []
        for line in lines:
            try:
                self._read(line)
            except RecordError as error:
                raise at_line(line.number, error) from None
        self.notes += (
            RecordNote(lines[0].number, f"{whose(name)} pile is not given, and is taken as empty")
            for seat, name in enumerate(cast.names)
            if seat not in self._piles
        )

    @property
    def snapshot(self) -> Snapshot:
        return Snapshot(
            tuple(self._piles.get(seat, ()) for seat in range(len(self._cast.names))),
            frozenset(self._seats[Part.OUT]),
            frozenset(self._seats[Part.PROTECTED]),
            next(iter(self._seats[Part.MARKED]), None),
            tuple(self._bets),
        )

    def refusal(self, error: SnapshotError) -> RecordError:
        """`error`, blamed on the line that gave the part at fault."""
        line = self._lines.get((error.part, error.seat)) or self._lines.get((error.part, None))
        return at_line(line or self._last, error)

    def _read(self, line: TableLine) -> None:
        owner = self._cast.seat_of(line.owner) if line.owner else None
        if earlier := self._lines.get((line.part, owner)):
            whose_own = "" if owner is None else f" for {self._cast.names[owner]}"
            raise RecordError(f"'{line.part}:' was given already{whose_own}, in line {earlier}")
        self._lines[line.part, owner] = line.number
        phrase = Phrase(line.text, self._cast.words)
        if owner is None:
            self._seats[line.part] = list(dict.fromkeys(self._players(phrase)))
            if line.part is Part.MARKED and len(self._seats[line.part]) > 1:
                raise RecordError("only one player can be marked")
        elif line.part is Part.BET:
            self._bets += [(owner, backed) for backed in self._players(phrase)]
        else:
            written = list_to_the_end(Phrase(line.text), self._edition)
            self._piles[owner] = written.cards()
            if note := written.note(self._piles[owner]):
                self.notes.append(RecordNote(line.number, note))

    def _players(self, phrase: Phrase) -> Iterator[Seat]:
        cast = self._cast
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


def lines_of_table(snapshot: Snapshot, names: Sequence[str]) -> Iterator[str]:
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

"""The lines of a snapshot: each player's pile, and who is out, protected, marked or backed."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from loveletter._text import quoted
from loveletter.records.card_lists import list_in_line
from loveletter.records.errors import RecordError, at_line
from loveletter.records.lines import Line
from loveletter.records.mentions import is_about_a_card
from loveletter.records.phrase import Phrase
from loveletter.records.record import RecordNote
from loveletter.records.words import Cast
from loveletter.rules import Card, Edition, Seat, Snapshot
from loveletter.rules.snapshot import Part, SnapshotError
from loveletter.rules.wording import whose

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


def state_said(line: Line) -> TableLine | None:
    """`Cy is out`, which is part of the table if it comes right below the piles."""
    if not (found := _SAID.fullmatch(line.text)):
        return None
    return TableLine(line.number, _SHARED[found["state"].lower()], "", found["names"])


class Table:
    """A snapshot, with the line that gave each part of it."""

    def __init__(self, lines: Sequence[TableLine], cast: Cast, edition: Edition) -> None:
        self._cast, self._edition = cast, edition
        self._lines: dict[tuple[Part, Seat], int] = {}
        self._piles: dict[Seat, tuple[Card, ...]] = {}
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
            self._those(Part.OUT),
            self._those(Part.PROTECTED),
            min(self._those(Part.MARKED), default=None),
            tuple(self._bets),
        )

    def refusal(self, error: SnapshotError) -> RecordError:
        """`error`, blamed on the line that gave the part at fault."""
        lines = {seat: line for (part, seat), line in self._lines.items() if part is error.part}
        last = max(lines.values() or self._lines.values(), default=None)
        return at_line(last if error.seat is None else lines.get(error.seat, last), error)

    def _those(self, part: Part) -> frozenset[Seat]:
        return frozenset(seat for given, seat in self._lines if given is part)

    def _read(self, line: TableLine) -> None:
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

    def _read_pile(self, owner: Seat, line: TableLine) -> None:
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

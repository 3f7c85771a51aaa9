"""A person's drills so far: their scores, and the missed positions that are to come back."""

import hashlib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import msgspec

from loveletter.coach.advice.themes import Theme, themes_of
from loveletter.coach.advice.verdicts import Verdict
from loveletter.coach.storage import Amount, Count
from loveletter.policies.analysis import require_decision
from loveletter.policies.rivals import checked_rivals
from loveletter.records import read_record, write_record
from loveletter.rules import View

GAPS = (3, 10, 30)
"""The drills that pass before a missed one returns, after each right answer in a row."""
MAX_MISSED = 500
_MOST_ANSWERED, _MOST_RECEIPTS, _DIGEST_LENGTH = 2000, 100, 12


class Tally(NamedTuple):
    answered: int = 0
    errors: int = 0
    loss_pp: float = 0.0
    """Of all the answers together."""

    @property
    def mean_loss_pp(self) -> float:
        return self.loss_pp / max(1, self.answered)

    def after(self, verdict: Verdict) -> "Tally":
        answered, errors, loss_pp = self
        return Tally(answered + 1, errors + verdict.grade.is_error, loss_pp + verdict.loss_pp)


class Missed(NamedTuple):
    view: View
    due_at: int
    """It returns once this many drills have been answered."""
    streak: int
    """Right answers to it since it was last missed."""
    rivals: str | None = None
    """Against whom it was missed."""


@dataclass(frozen=True)
class Progress:
    total: Tally = field(default_factory=Tally)
    tallies: Mapping[Theme, Tally] = field(default_factory=dict)
    missed: tuple[Missed, ...] = ()
    """In the order in which they fall due."""
    answered: tuple[str, ...] = ()
    """Digests of the latest positions answered, oldest first."""
    receipts: tuple[str, ...] = ()
    """Digests of what came with the latest answers, by which one that is sent again is known."""

    @property
    def due(self) -> tuple[View, ...]:
        return tuple(each.view for each in self.missed if each.due_at <= self.total.answered)

    def after(self, verdict: Verdict, receipt: str = "") -> "Progress":
        """The progress with one more answer, unless one with this `receipt` has been counted."""
        if receipt and _digest(receipt) in self.receipts:
            return self
        view, total = verdict.view, self.total.after(verdict)
        tallies = {t: self.tallies.get(t, Tally()).after(verdict) for t in themes_of(view)}
        missed = [each for each in self.missed if each.view != view]
        streak = next((each.streak + 1 for each in self.missed if each.view == view), len(GAPS))
        if (streak := 0 if verdict.grade.is_error else streak) < len(GAPS):
            rivals = verdict.advice.rivals
            missed.append(Missed(view, total.answered + GAPS[streak], streak, rivals))
        missed.sort(key=lambda each: each.due_at)
        position = _digest(write_record(view))
        return Progress(
            total,
            {**self.tallies, **tallies},
            tuple(missed[-MAX_MISSED:]),
            (*(each for each in self.answered if each != position), position)[-_MOST_ANSWERED:],
            (*self.receipts, _digest(receipt))[-_MOST_RECEIPTS:] if receipt else self.receipts,
        )

    def with_drill(self, view: View, rivals: str | None = None) -> "Progress":
        """The progress with a decision that is to be asked next, as if it had been missed."""
        require_decision(view)
        others = [each for each in self.missed if each.view != view]
        return replace(self, missed=(Missed(view, 0, 0, rivals), *others[: MAX_MISSED - 1]))

    def without(self, views: Collection[View]) -> "Progress":
        """With no trace of these decisions. The scores stay."""
        digests = {_digest(write_record(view)) for view in views}
        missed = (each for each in self.missed if _digest(write_record(each.view)) not in digests)
        answered = (each for each in self.answered if each not in digests)
        return replace(self, missed=tuple(missed), answered=tuple(answered))

    def is_added(self, view: View) -> bool:
        """Whether it has come by `with_drill`, and has yet to be answered."""
        return any(each.view == view and not each.due_at for each in self.missed)

    def rivals_for(self, view: View) -> str | None:
        """Whom a missed drill assumes, if it came with any."""
        return next((each.rivals for each in self.missed if each.view == view), None)

    def recency(self, position: str) -> int:
        """Greater for a decision, given as its record, that was answered later. 0 for never."""
        return self._recencies.get(_digest(position), 0)

    @cached_property
    def _recencies(self) -> dict[str, int]:
        return {digest: place for place, digest in enumerate(self.answered, 1)}

    @staticmethod
    def from_fields(fields: dict[str, Any]) -> "Progress":
        kept = msgspec.convert(fields, _Kept)
        return Progress(
            kept.total.read(),
            {theme: tally.read() for theme, tally in kept.themes.items()},
            tuple(each.read() for each in kept.missed[-MAX_MISSED:]),
            tuple(each[:_DIGEST_LENGTH] for each in kept.answered[-_MOST_ANSWERED:]),
            tuple(each[:_DIGEST_LENGTH] for each in kept.receipts[-_MOST_RECEIPTS:]),
        )

    def fields(self) -> dict[str, Any]:
        missed = [
            {"record": write_record(view), "due_at": due_at, "streak": streak}
            | ({"rivals": rivals} if rivals else {})
            for view, due_at, streak, rivals in self.missed
        ]
        themes = {theme: tally._asdict() for theme, tally in self.tallies.items()}
        lists = {"missed": missed, "answered": self.answered, "receipts": self.receipts}
        return {"total": self.total._asdict(), "themes": themes, **lists}


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:_DIGEST_LENGTH]


class _KeptTally(msgspec.Struct):
    answered: Count
    errors: Count
    loss_pp: Amount

    def read(self) -> Tally:
        return Tally(self.answered, self.errors, self.loss_pp)


class _KeptDrill(msgspec.Struct):
    record: str
    due_at: Count
    streak: Count
    rivals: str | None = None

    def read(self) -> Missed:
        require_decision(view := read_record(self.record).view())
        return Missed(view, self.due_at, self.streak, self.rivals and checked_rivals(self.rivals))


class _Kept(msgspec.Struct):
    total: _KeptTally
    themes: dict[Theme, _KeptTally]
    missed: list[_KeptDrill]
    answered: tuple[str, ...] = ()
    receipts: tuple[str, ...] = ()

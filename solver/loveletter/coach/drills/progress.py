"""A person's drills so far: their scores, and the missed positions that are to come back."""

import hashlib
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from loveletter.coach.advice.themes import Theme, themes_of
from loveletter.coach.advice.verdicts import Verdict
from loveletter.coach.storage import checked, home, locked, reading_document, write_document
from loveletter.policies.analysis import require_decision
from loveletter.policies.rivals import checked_rivals
from loveletter.records import read_record, write_record
from loveletter.rules import View

GAPS = (3, 10, 30)
"""The drills that pass before a missed one returns, after each right answer in a row."""
MAX_MISSED = 500
_MOST_ANSWERED, _MOST_RECEIPTS, _DIGEST_LENGTH = 2000, 100, 12
_KIND = "drill progress"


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
    def load(path: str | os.PathLike[str] | None = None) -> "Progress":
        """By default from `drills.json` in the user's data folder. No file is a fresh start."""
        if not _path(path).exists():
            return Progress()
        with reading_document(_path(path), _KIND) as fields:
            return Progress.from_fields(fields)

    def save(self, path: str | os.PathLike[str] | None = None) -> None:
        write_document(_path(path), _KIND, self.fields())

    @staticmethod
    def update(path: Path, change: Callable[["Progress"], "Progress"]) -> "Progress":
        """Loads, changes and saves, losing nothing that another program saves meanwhile."""
        with locked(path):
            (progress := change(Progress.load(path))).save(path)
        return progress

    @staticmethod
    def from_fields(fields: dict[str, Any]) -> "Progress":
        themes = checked(dict, fields["themes"])
        return Progress(
            _tally(fields["total"]),
            {Theme(name): _tally(tally) for name, tally in themes.items()},
            tuple(map(_missed, fields["missed"][-MAX_MISSED:])),
            _digests(fields.get("answered", []), _MOST_ANSWERED),
            _digests(fields.get("receipts", []), _MOST_RECEIPTS),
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


def _digests(field: object, most: int) -> tuple[str, ...]:
    return tuple(checked(str, each)[:_DIGEST_LENGTH] for each in checked(list, field)[-most:])


def _path(path: str | os.PathLike[str] | None) -> Path:
    return home() / "drills.json" if path is None else Path(path)


def _tally(fields: dict[str, Any]) -> Tally:
    answered, errors = checked(int, fields["answered"]), checked(int, fields["errors"])
    return Tally(answered, errors, checked(float, fields["loss_pp"]))


def _missed(fields: dict[str, Any]) -> Missed:
    view = read_record(checked(str, fields["record"])).view()
    require_decision(view)
    due_at, streak = checked(int, fields["due_at"]), checked(int, fields["streak"])
    rivals = checked_rivals(checked(str, fields["rivals"])) if "rivals" in fields else None
    return Missed(view, due_at, streak, rivals)

"""A person's drills so far: their scores, and the missed positions that are to come back."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from loveletter.coach.advice.themes import Theme, themes_of
from loveletter.coach.advice.verdicts import Verdict
from loveletter.coach.storage import checked, home, reading_document, write_document
from loveletter.policies.analysis import require_decision
from loveletter.records import read_record, write_record
from loveletter.rules import View

GAPS = (3, 10, 30)
"""The drills that pass before a missed one returns, after each right answer in a row."""
MAX_MISSED = 500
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


@dataclass(frozen=True)
class Progress:
    total: Tally = field(default_factory=Tally)
    tallies: Mapping[Theme, Tally] = field(default_factory=dict)
    missed: tuple[Missed, ...] = ()
    """In the order in which they fall due."""

    @property
    def due(self) -> tuple[View, ...]:
        return tuple(each.view for each in self.missed if each.due_at <= self.total.answered)

    def after(self, verdict: Verdict) -> "Progress":
        """The progress with one more answer."""
        view, total = verdict.view, self.total.after(verdict)
        tallies = {t: self.tallies.get(t, Tally()).after(verdict) for t in themes_of(view)}
        missed = [each for each in self.missed if each.view != view]
        streak = next((each.streak + 1 for each in self.missed if each.view == view), len(GAPS))
        if (streak := 0 if verdict.grade.is_error else streak) < len(GAPS):
            missed.append(Missed(view, total.answered + GAPS[streak], streak))
        missed.sort(key=lambda each: each.due_at)
        return Progress(total, {**self.tallies, **tallies}, tuple(missed[-MAX_MISSED:]))

    @staticmethod
    def load(path: str | os.PathLike[str] | None = None) -> "Progress":
        """By default from `drills.json` in the user's data folder. No file is a fresh start."""
        if not _path(path).exists():
            return Progress()
        with reading_document(_path(path), _KIND) as fields:
            themes = checked(dict, fields["themes"])
            return Progress(
                _tally(fields["total"]),
                {Theme(name): _tally(tally) for name, tally in themes.items()},
                tuple(map(_missed, fields["missed"][-MAX_MISSED:])),
            )

    def save(self, path: str | os.PathLike[str] | None = None) -> None:
        missed = [
            {"record": write_record(view), "due_at": due_at, "streak": streak}
            for view, due_at, streak in self.missed
        ]
        themes = {theme: tally._asdict() for theme, tally in self.tallies.items()}
        fields = {"total": self.total._asdict(), "themes": themes, "missed": missed}
        write_document(_path(path), _KIND, fields)


def _path(path: str | os.PathLike[str] | None) -> Path:
    return home() / "drills.json" if path is None else Path(path)


def _tally(fields: dict[str, Any]) -> Tally:
    answered, errors = checked(int, fields["answered"]), checked(int, fields["errors"])
    return Tally(answered, errors, checked(float, fields["loss_pp"]))


def _missed(fields: dict[str, Any]) -> Missed:
    view = read_record(checked(str, fields["record"])).view()
    require_decision(view)
    return Missed(view, checked(int, fields["due_at"]), checked(int, fields["streak"]))

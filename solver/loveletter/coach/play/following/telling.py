"""A record as a list of steps, any of which can be taken back, told again or changed."""

import bisect
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

from loveletter.records import Draft, Record, RecordError, read_record
from loveletter.records.line_kinds import correction_line, starts_a_round
from loveletter.records.lines import bare_line
from loveletter.records.sentences import clauses_in
from loveletter.records.vocabulary import Verb
from loveletter.records.words import Cast
from loveletter.rules import RuleError, Seat, View

_TURN_VERBS = (Verb.WAS_DEALT, Verb.HOLDS, Verb.DRAWS, Verb.PLAYS)


class Ahead(NamedTuple):
    """Steps that are not in the record, the next one first."""

    steps: tuple[str, ...] = ()
    is_waiting: bool = False
    """A repair has left them, and they come back once they fit. Otherwise they are for redo."""


@dataclass(frozen=True)
class Telling:
    """A step is a line of a record, or a few. The record may stop anywhere, even in its header."""

    steps: tuple[str, ...] = ()
    viewer: str | None = None
    """Left out, as in `Record.view`."""
    ahead: Ahead = field(default_factory=Ahead)
    dropped: tuple[str, ...] = ()
    """The steps that the last change left no place for."""

    @property
    def text(self) -> str:
        return "".join(f"{step}\n" for step in self.steps)

    @cached_property
    def read(self) -> Record:
        """A `RecordError` says what it still lacks."""
        return read_record(self.text)

    @cached_property
    def view(self) -> View:
        return self.read.view(self.viewer)

    def told(self, step: str) -> Self:
        """With one more step, which takes the place of a waiting one that is about the same."""
        taken, (later, is_waiting) = self._taking([step]), self.ahead
        if not is_waiting:
            return taken._with(Ahead(later[1:] if later[:1] == (step,) else ()))
        if opens_a_round(step):
            opening = next((n for n, each in enumerate(later) if opens_a_round(each)), len(later))
            return taken._catching_up(later[opening + 1 :], later[:opening])
        is_same = taken._subject(step) == taken._subject(later[0])
        return taken._catching_up(later[is_same and not correction_line(step) :])

    def undone(self) -> Self:
        if not self.can_undo:
            raise RuleError("there is nothing to take back")
        ahead = self.ahead._replace(steps=(self.steps[-1], *self.ahead.steps))
        return replace(self, steps=self.steps[:-1], ahead=ahead, dropped=())

    @property
    def can_undo(self) -> bool:
        return bool(self.steps)

    def redone(self) -> Self:
        if not self.ahead.steps:
            raise RuleError("there is nothing to redo")
        return self.told(self.ahead.steps[0])

    def before(self, place: int) -> Self:
        """The game as it stood before one of `steps`."""
        return replace(self, steps=self.steps[:place], ahead=Ahead(), dropped=())

    def repaired(self, place: int, *steps: str) -> Self:
        """With `steps` in place of one, and those after it as far as they still fit."""
        later = (*self.steps[place + 1 :], *(self.ahead.steps if self.ahead.is_waiting else ()))
        return self.before(place)._taking(steps)._catching_up(later)

    def _catching_up(self, later: Sequence[str], dropped: Sequence[str] = ()) -> Self:
        """It stops at a step that has to be told anew, and passes over one that cannot come."""
        now = self
        while later:
            if now._fits(later[:1]):
                count = now._fitting(later)
                now, later = now._taking(later[:count]), later[count:]
            elif now._has_no_place_for(later):
                dropped, later = (*dropped, later[0]), later[1:]
            else:
                break
        return now._with(Ahead(tuple(later), bool(later)), dropped)

    def _fitting(self, later: Sequence[str]) -> int:
        """How many of the steps fit, given that the first does."""
        if self._fits(later):
            return len(later)
        counts = range(2, len(later))
        return 1 + bisect.bisect_left(counts, True, key=lambda n: not self._fits(later[:n]))

    def _has_no_place_for(self, later: Sequence[str]) -> bool:
        """Once the round is over all of them wait, in case the repair was itself a slip."""
        try:
            log = self.read.rounds[-1]
        except RecordError:
            return False
        if log.is_over or opens_a_round(later[0]):
            return False
        if (subject := self._subject(later[0])) is None:
            return self._fits(later[1:2]) and len(later) > 1
        seat, verb = subject
        return seat in log.out or verb not in _TURN_VERBS

    def _subject(self, step: str) -> tuple[Seat, Verb] | None:
        """Who does what in a step's first words, if they can be read alone."""
        try:
            cast, edition = Cast(self.read.names, self.read.me), self.read.game.edition
            clause, *_ = clauses_in(bare_line(step.partition("\n")[0]), cast, edition)
        except (RecordError, ValueError):
            return None
        return clause.seat, clause.verb

    def _fits(self, steps: Sequence[str]) -> bool:
        try:
            self._taking(steps)
        except RecordError:
            return False
        return True

    def _taking(self, steps: Sequence[str]) -> Self:
        """It refuses a step that passes over something that the viewer saw."""
        taken, first = replace(self, steps=(*self.steps, *steps)), self.text.count("\n") + 1
        try:
            record = taken.read
        except RecordError:
            try:
                Draft().then(taken.text)
            except RecordError as error:
                is_new = (error.line or first) >= first
                raise RecordError(error.cause, None if is_new else error.line) from None
            return taken
        try:
            record.view(self.viewer)
        except RecordError as error:
            if error.line:
                raise RecordError(f"first {error.cause}") from None
        return taken

    def _with(self, ahead: Ahead, dropped: Sequence[str] = ()) -> Self:
        twin = replace(self, ahead=ahead, dropped=tuple(dropped))
        if "read" in vars(self):  # The steps are the same, so they need not be read again.
            vars(twin)["read"] = self.read
        return twin


def opens_a_round(step: str) -> bool:
    return starts_a_round(bare_line(step.partition("\n")[0]))

"""A record that has been read and checked."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from loveletter.records.errors import RecordError, RecordNote
from loveletter.records.meaning import LastTurn
from loveletter.records.words import Cast
from loveletter.rules import (
    Event,
    Game,
    IncompleteError,
    Move,
    Plays,
    Returns,
    RoundLog,
    Seat,
    View,
)
from loveletter.rules.view import REMEMBERED
from loveletter.rules.wording import who, whose


@dataclass(frozen=True)
class Decision:
    """A move in a record. `view` is `None` unless the record gives all that its player knew."""

    line: int
    round_index: int
    seat: Seat
    player: str
    view: View | None
    move: Move


class WrittenRound(NamedTuple):
    """A round before its events and after them, with the line of each."""

    opening: RoundLog
    log: RoundLog
    lines: tuple[int, ...]


class Record:
    """One round or several of a match. `read_record` makes it."""

    def __init__(
        self, cast: Cast, rounds: list[WrittenRound], notes: Sequence[RecordNote] = ()
    ) -> None:
        self._cast = cast
        self._rounds = rounds
        self._last_views: dict[tuple[int, Seat], View | None] = {}
        self._notes = tuple(notes)

    @property
    def game(self) -> Game:
        return self._rounds[0].log.game

    @property
    def names(self) -> tuple[str, ...]:
        return self._cast.names

    @property
    def me(self) -> Seat | None:
        """Whom `I`, `me` and `you` mean."""
        return self._cast.me

    @property
    def rounds(self) -> tuple[RoundLog, ...]:
        """There is at least one, and the last is where the record stands."""
        return tuple(written.log for written in self._rounds)

    @property
    def notes(self) -> tuple[RecordNote, ...]:
        assumed = (
            RecordNote(written.lines[note.event_index], note.text)
            for written in self._rounds
            for note in written.log.notes
        )
        return tuple(sorted((*self._notes, *assumed), key=lambda note: note.line))

    def seat(self, name: str) -> Seat:
        """The seat of a player, whose name may be in any letter case."""
        return self._cast.seat_of(name)

    def view(self, player: str | Seat | None = None) -> View:
        """What a player knows at the end of the record.

        Without `player`, it is `me`, the only one whose cards are given, or the one to move.
        """
        written = self._rounds[-1]
        if player is None:
            player = self._likely_viewer(written.log)
        seat = self.seat(player) if isinstance(player, str) else player
        if self.me is not None and not self._may_view(written.log, seat):
            raise RecordError(f"this table is told from {whose(self.names[self.me])} seat alone")
        try:
            view = written.log.view(seat)
        except IncompleteError as error:
            line = None if error.index is None else written.lines[error.index]
            raise RecordError(str(error), line) from None
        return self._remembering(view, len(self._rounds) - 1)

    @cached_property
    def decisions(self) -> tuple[Decision, ...]:
        """Every move that is written, in order."""
        return tuple(self._decisions())

    def _may_view(self, log: RoundLog, seat: Seat) -> bool:
        """The cards given with a snapshot are those that its writer knows."""
        return not log.snapshot or self.me in (None, seat)

    def _likely_viewer(self, log: RoundLog) -> Seat:
        if self.me is not None:
            return self.me
        if len(log.followed) == 1:
            return min(log.followed)
        if not log.followed:
            example = f"{who(self.names[0], 'holds')} {self.game.cards[2]}"
            raise RecordError(f"say which card you hold, like '{example}'")
        if log.to_move is None or log.to_move not in log.followed:
            names = " or ".join(self.names[seat] for seat in sorted(log.followed))
            raise RecordError(f"say whose view is wanted: {names}")
        return log.to_move

    def _decisions(self) -> Iterator[Decision]:
        for round_index, written in enumerate(self._rounds):
            log = written.opening
            for line, event in zip(written.lines, written.log.events, strict=True):
                if move := _move_in(event, log):
                    seat = event.seat
                    view = _view_to_decide(log, seat) if self._may_view(log, seat) else None
                    view = view and self._remembering(view, round_index)
                    yield Decision(line, round_index, seat, self.names[seat], view, move)
                log = log.then(event)

    def _remembering(self, view: View, round_index: int) -> View:
        """With those of the rounds before it in which its player's cards are all given."""
        if round_index == 0:
            return view
        indexes = range(max(0, round_index - REMEMBERED), round_index)
        for index in indexes:
            if (index, view.seat) not in self._last_views:
                log = self._rounds[index].log
                last = _view_of(log, view.seat) if self._may_view(log, view.seat) else None
                self._last_views[index, view.seat] = last
        return view.after([last for i in indexes if (last := self._last_views[i, view.seat])])


def _move_in(event: Event, log: RoundLog) -> Move | None:
    return event.move if isinstance(event, Plays | Returns) else LastTurn.of(log).answer_in(event)


def _view_of(log: RoundLog, seat: Seat) -> View | None:
    try:
        return log.view(seat)
    except IncompleteError:
        return None


def _view_to_decide(log: RoundLog, seat: Seat) -> View | None:
    view = _view_of(log, seat)
    return view if view and view.legal_moves else None

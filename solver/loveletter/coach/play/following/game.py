"""A real game as one of its players tells it, a step at a time."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from loveletter.records import Record, write_record
from loveletter.rules import Card, Event, Game, RoundLog, RuleError, Seat, View
from loveletter.rules.told.next_events import is_in_mid_step


@dataclass(frozen=True)
class Following:
    """It keeps only what `seat` saw, with nothing left to assume."""

    seat: Seat
    rounds: tuple[RoundLog, ...]

    @staticmethod
    def start(
        game: Game, names: Sequence[str] | None, face_up: Sequence[Card], starter: Seat | None
    ) -> "Following":
        return Following(0, (RoundLog(game, names, face_up=face_up, starter=starter),))

    @staticmethod
    def of(source: Record | View) -> "Following":
        if isinstance(source, View):
            return Following(source.seat, (RoundLog.of(source),))
        told = [log.followed for log in source.rounds if log.followed]
        if source.me is not None or not told:
            seat = source.me or 0
        else:
            seat = source.view().seat if source.rounds[-1].followed else min(told[-1])
        return Following(seat, tuple(_as_seen(log, seat) for log in source.rounds))

    @property
    def log(self) -> RoundLog:
        return self.rounds[-1]

    @property
    def record(self) -> str:
        edition, players, rest = write_record(self.rounds).split("\n", 2)
        return f"{edition}\n{players}\nme: {self.log.names[self.seat]}\n{rest}"

    @property
    def can_undo(self) -> bool:
        return bool(self.log.events) or len(self.rounds) > 1

    def then(self, *events: Event) -> "Following":
        return self._with(self.log.then(*events))

    def next_round(self, face_up: Sequence[Card], starter: Seat | None) -> "Following":
        log = self.log.next_round(face_up=face_up, starter=starter)
        return replace(self, rounds=(*self.rounds, log))

    def undone(self) -> "Following":
        """Without the last step that told anything, or the last round if it has none."""
        log, seat = self.log, self.seat
        if not self.can_undo:
            raise RuleError("there is nothing to take back")
        if not log.events:
            return replace(self, rounds=self.rounds[:-1])
        starter = log.starters[0] if len(log.starters) == 1 else None
        if len(self.rounds) > 1:  # After a shared round, who starts is one of the things told.
            opening = self.rounds[-2].next_round(face_up=log.face_up)
        else:
            opening = RoundLog(
                log.game, log.names, face_up=log.face_up, tokens=log.tokens, starter=starter
            )
        for kept in range(len(log.events) - 1, 0, -1):
            earlier = opening.then(*log.events[:kept])
            if not is_in_mid_step(earlier, seat) and earlier.view(seat) != log.view(seat):
                return self._with(earlier)
        return self._with(opening)

    def _with(self, log: RoundLog) -> "Following":
        return replace(self, rounds=(*self.rounds[:-1], _as_seen(log, self.seat)))


def _as_seen(log: RoundLog, seat: Seat) -> RoundLog:
    """A view always names a starter, so a log that has yet to find one is not made from it."""
    if not log.events:
        return log
    view = log.view(seat)
    return RoundLog.of(view) if len(log.starters) == 1 else log

"""A real game as one of its players tells it, a step at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Self

from loveletter.coach.play.following import steps
from loveletter.coach.play.following.telling import Ahead, Telling, opens_a_round
from loveletter.coach.wording import counted
from loveletter.records import Record, RecordError
from loveletter.records.writing import score_text
from loveletter.rules import (
    Card,
    Event,
    Game,
    Holds,
    RoundLog,
    RuleError,
    Seat,
    Snapshot,
    View,
    Wins,
)
from loveletter.rules.game import checked_seat, checked_tokens
from loveletter.rules.wording import who


class Following(Telling):
    """A telling in the game's own terms: events, set-ups, endings and scores."""

    @classmethod
    def start(
        cls, game: Game, names: Sequence[str] | None, face_up: Sequence[Card], starter: Seat | None
    ) -> Self:
        return cls.of_rounds([RoundLog(game, names, face_up=face_up, starter=starter)], 0)

    @classmethod
    def of(cls, source: Record | View) -> Self:
        if isinstance(source, View):
            return cls.of_rounds([RoundLog.of(source)], source.seat)
        return cls.of_rounds(source.rounds, steps.viewer_of(source))

    @classmethod
    def of_rounds(cls, rounds: Sequence[RoundLog], seat: Seat) -> Self:
        """It keeps only what `seat` saw."""
        return cls(tuple(steps.steps_of([steps.as_seen(log, seat) for log in rounds], seat)))

    @cached_property
    def seat(self) -> Seat:
        return self.read.seat(self.viewer) if self.viewer else steps.viewer_of(self.read)

    @cached_property
    def log(self) -> RoundLog:
        """The present round, as the viewer saw it."""
        return steps.as_seen(self.read.rounds[-1], self.seat)

    @property
    def rounds(self) -> tuple[RoundLog, ...]:
        return (*(steps.as_seen(log, self.seat) for log in self.read.rounds[:-1]), self.log)

    @property
    def record(self) -> str:
        """In clean form."""
        return steps.record_of(self.rounds, self.seat)

    @property
    def round_start(self) -> int:
        """The place in `steps` at which the present round starts."""
        return max((n for n, step in enumerate(self.steps) if opens_a_round(step)), default=0)

    @property
    def clean_steps(self) -> tuple[str, ...]:
        """The present round's, as they would be in a game opened from `record`."""
        return tuple(steps.steps_in(self.log, self.seat, self._previous))

    @property
    def can_undo(self) -> bool:
        """A set-up that came whole with the header can only be repaired."""
        return len(self.steps) > 1 or (bool(self.steps) and "\n" not in self.steps[0])

    @property
    def warnings(self) -> Iterator[str]:
        """What the last change did to later steps, in sentences."""
        for step in self.dropped:
            yield f"Left out, as it can no longer have happened: {_in_one_line(step)}."
        if self.ahead.is_waiting:
            first, *rest = self.ahead.steps
            why = ", as the round is over" if self._is_over() else ": tell what happened next"
            yield f"“{_in_one_line(first)}” does not fit here{why}."
            if rest:
                yield f"Kept for when they fit: that and {counted(len(rest), 'later step')}."

    def then(self, *events: Event) -> Self:
        taken = self.log.then(*events).events[len(self.log.events) :]
        return self.told(steps.lines_of(taken, self.log.names)) if taken else self

    def next_round(
        self,
        face_up: Sequence[Card],
        starter: Seat | None,
        snapshot: Snapshot | None = None,
        known: Sequence[Holds] = (),
    ) -> Self:
        """`known` has the rivals' cards that the viewer knows of a `snapshot`."""
        log = self.log.next_round(face_up=face_up, starter=starter, snapshot=snapshot)
        return self.told(self._set_up(log.then(*known), self.log))

    def set_up_anew(
        self,
        face_up: Sequence[Card],
        starter: Seat | None,
        snapshot: Snapshot | None = None,
        known: Sequence[Holds] = (),
        *,
        keeps_turns: bool = True,
    ) -> Self:
        """The present round from another set-up. Without its turns, it keeps what they paid."""
        old = self.log
        tokens = old.tokens if keeps_turns else old.tokens_after
        log = RoundLog(
            old.game, old.names, face_up=face_up, tokens=tokens, starter=starter, snapshot=snapshot
        )
        step, start = self._set_up(log.then(*known), self._previous), self.round_start
        if keeps_turns:
            return self.repaired(start, step)
        return replace(self, steps=self.steps[:start], ahead=Ahead()).told(step)

    def skipped(self, winners: Sequence[Seat], gains: Sequence[int]) -> Self:
        """The round's end with no word of its last turns. `gains` are the tokens still to come."""
        log, names = self.log, self.log.names
        if log.has_result:
            raise RuleError("the round is over")
        self._check_each_has(gains)
        score = tuple(map(sum, zip(log.tokens_after, gains, strict=True)))
        won = log.then(*map(Wins, winners))
        if unpaid := [seat for seat in winners if gains[seat] < 1]:
            raise RuleError(f"{who(names[unpaid[0]], 'wins')} the round, which is worth a token")
        is_implied = won.has_result and won.tokens_after == score
        return self.told(steps.ending_of(winners, None if is_implied else score, names))

    def scored(self, tokens: Sequence[int]) -> Self:
        """With the score as it stands on the table now."""
        log = self.log
        self._check_each_has(tokens)
        is_won = max(tokens) >= log.game.tokens_to_win
        # A token that seemed to end the match in mid-round may not have.
        is_cut_short = bool(log.match_winners and not log.winners and not log.final_score)
        if is_won or (log.has_result and not is_cut_short):
            return self.told(steps.ending_of((), tokens, log.names))
        paid = [now - before for now, before in zip(log.tokens_after, log.tokens, strict=True)]
        before = [count - less for count, less in zip(tokens, paid, strict=True)]
        if min(before) < 0:
            name = log.names[before.index(min(before))]
            raise RuleError(f"{who(name, 'has')} earned more than that in this round alone")
        return self.told(f"score before: {score_text(log.names, checked_tokens(log.game, before))}")

    @property
    def _previous(self) -> RoundLog | None:
        return self.read.rounds[-2] if len(self.read.rounds) > 1 else None

    def _set_up(self, log: RoundLog, previous: RoundLog | None) -> str:
        if checked_seat(log.game, self.seat) in log.out:
            raise RuleError("you are out, so there is nothing to advise until the next round")
        return steps.set_up_of(log, self.seat, previous)

    def _check_each_has(self, counts: Sequence[int]) -> None:
        if len(counts) != (players := self.log.game.players):
            raise RuleError(f"give a number of tokens for each of the {players} players")

    def _is_over(self) -> bool:
        try:
            return self.read.rounds[-1].has_result
        except RecordError:
            return False


def _in_one_line(step: str) -> str:
    return step.replace("\n", "; ")

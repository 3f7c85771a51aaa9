"""A real game as one of its players tells it, a step at a time."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, reduce
from typing import Self

from loveletter.coach.play.following.history import Action, History, Repair, opens_a_round
from loveletter.coach.play.following.steps import (
    Ending,
    Score,
    Seating,
    SetUp,
    Told,
    as_seen,
    record_of,
    steps_of,
    viewer_of,
)
from loveletter.coach.wording import counted
from loveletter.records import Record, RecordError, write_record
from loveletter.records.words import YOU
from loveletter.rules import Event, Game, RoundLog, RuleError, Seat, View, Wins
from loveletter.rules.game import MAX_PLAYERS, checked_tokens
from loveletter.rules.wording import who


def stand_ins(players: int = MAX_PLAYERS) -> tuple[str, ...]:
    """For players who are not named. Nothing is learnt of them from game to game."""
    return YOU, *(
        f"Rival {letter}" if players > 2 else "Rival" for letter in "BCDEFGH"[: players - 1]
    )


class Following(History):
    """A history in the game's own terms: events, set-ups, endings and scores."""

    @classmethod
    def start(cls, game: Game, names: Sequence[str] | None, set_up: SetUp) -> Self:
        log = RoundLog(game, names or stand_ins(game.players), face_up=set_up.face_up)
        write_record(log)  # It refuses a name that could not be saved.
        return cls().do(replace(set_up, seating=Seating(game, log.names, 0)))

    @classmethod
    def of(cls, source: Record | View) -> Self:
        """It keeps only what the viewer saw."""
        if isinstance(source, View):
            return cls.of_actions(steps_of([RoundLog.of(source)], source.seat))
        return cls.of_actions(steps_of(source.rounds, viewer_of(source)))

    @classmethod
    def of_actions(cls, actions: Iterable[Action]) -> Self:
        return reduce(cls.do, actions, cls())

    @property
    def seat(self) -> Seat:
        return self.stage.seating.seat

    @cached_property
    def log(self) -> RoundLog:
        """The present round, as the viewer saw it."""
        return as_seen(self.stage.rounds[-1], self.seat)

    @cached_property
    def record(self) -> str:
        """In clean form."""
        earlier = (as_seen(log, self.seat) for log in self.stage.rounds[:-1])
        return record_of([*earlier, self.log], self.seat)

    @property
    def round_start(self) -> int:
        """The place in `steps` at which the present round starts."""
        if len(self.stage.rounds) == 1:
            return 0
        return max(n for n, step in enumerate(self.steps) if opens_a_round(step))

    @property
    def warnings(self) -> Iterator[str]:
        """What the last action did to later steps, in sentences."""
        for step in self.dropped:
            yield f"Left out, as it can no longer have happened: {self.in_one_line(step)}."
        if self.waiting:
            first, *rest = self.waiting
            why = ", as the round is over" if self._has_result() else ": tell what happened next"
            yield f"“{self.in_one_line(first)}” does not fit here{why}."
            if rest:
                yield f"Kept for when they fit: that and {counted(len(rest), 'later step')}."

    def written(self, action: Action) -> str:
        """As lines of a record, as far as it can be written where the game now stands."""
        if isinstance(action, Repair):
            return "\n".join(map(self.written, action.steps)) or "(leaving steps out)"
        try:
            return self.stage.written(action)
        except (RecordError, RuleError, IndexError):
            return "(a later step)"

    def in_one_line(self, action: Action) -> str:
        return self.written(action).replace("\n", "; ")

    def then(self, *events: Event) -> Self:
        taken = self.log.then(*events).events[len(self.log.events) :]
        return self.do(Told(taken)) if taken else self

    def set_up_anew(self, set_up: SetUp, *, keeps_turns: bool = True) -> Self:
        """The present round from another set-up. Without its turns, it keeps what they paid."""
        start, log, rounds = self.round_start, self.log, self.stage.rounds
        tokens = log.tokens if keeps_turns else log.tokens_after
        follows = start and tokens == rounds[-2].tokens_after
        seating = None if start else self.stage.seating
        step = replace(set_up, tokens=None if follows else tokens, seating=seating)
        return self.repaired(start, step) if keeps_turns else self.do(Repair(start, (step,)))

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
        return self.do(Ending(tuple(winners), None if is_implied else score))

    def scored(self, tokens: Sequence[int]) -> Self:
        """With the score as it stands on the table now."""
        log = self.log
        self._check_each_has(tokens)
        is_won = max(tokens) >= log.game.goal
        # A token that seemed to end the match in mid-round may not have.
        is_cut_short = bool(log.match_winners and not log.winners and not log.final_score)
        if is_won or (log.has_result and not is_cut_short):
            return self.do(Ending((), tuple(tokens)))
        paid = [now - before for now, before in zip(log.tokens_after, log.tokens, strict=True)]
        before = [count - less for count, less in zip(tokens, paid, strict=True)]
        if min(before) < 0:
            name = log.names[before.index(min(before))]
            raise RuleError(f"{who(name, 'has')} earned more than that in this round alone")
        return self.do(Score(checked_tokens(log.game, before)))

    def _check_each_has(self, counts: Sequence[int]) -> None:
        if len(counts) != (players := self.log.game.players):
            raise RuleError(f"give a number of tokens for each of the {players} players")

"""All that a person has done in following a game, in order, so that any of it can be undone."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from typing import Self, TypeAlias

from loveletter.coach.following.steps import (
    Ending,
    Rounds,
    Score,
    Seating,
    SetUp,
    Step,
    Told,
    Typed,
    as_seen,
    record_of,
    steps_of,
    view_in,
    viewer_of,
)
from loveletter.coach.wording import counted
from loveletter.records import Draft, Record, RecordError, read_record, write_record
from loveletter.records.grammar import clauses_in
from loveletter.records.lines import bare_line
from loveletter.records.sections import correction_line, starts_a_round
from loveletter.records.vocabulary import Verb
from loveletter.records.words import Cast
from loveletter.rules import (
    Draws,
    Event,
    Game,
    Holds,
    IncompleteError,
    Plays,
    RoundLog,
    RuleError,
    Seat,
    View,
    Wins,
)
from loveletter.rules.game import MAX_PLAYERS, checked_tokens
from loveletter.rules.wording import YOU, who

_OF_A_TURN = {Verb.WAS_DEALT: Holds, Verb.HOLDS: Holds, Verb.DRAWS: Draws, Verb.PLAYS: Plays}
_MISFITS = (RecordError, RuleError)


@dataclass(frozen=True)
class Repair:
    """From one place on: `steps`, which must fit, and then `later` ones as far as they do."""

    place: int
    steps: tuple[Step, ...] = ()
    later: tuple[Step, ...] = ()


Action: TypeAlias = Step | Repair


@dataclass(frozen=True, eq=False, repr=False)
class Stage:
    """The game after a step. Only a `Typed` step is ever read as text."""

    viewer: str | None
    """Left out, as in `Record.view`."""
    before: "Stage | None" = None
    step: Step | None = None
    _known: tuple[Rounds, Seating] | None = None

    @property
    def path(self) -> "tuple[Stage, ...]":
        """The stage before each step, and then this one."""
        stages = [self]
        while stages[-1].before:
            stages.append(stages[-1].before)
        return tuple(reversed(stages))

    @cached_property
    def words(self) -> str:
        """Its own step's."""
        return self.written(self.step) if self.step else ""

    @property
    def text(self) -> str:
        return "".join(f"{stage.words}\n" for stage in self.path[1:])

    @cached_property
    def record(self) -> Record:
        """A `RecordError` says what it still lacks."""
        return read_record(self.text)

    @property
    def rounds(self) -> Rounds:
        return self._known[0] if self._known else self.record.rounds

    @property
    def seating(self) -> Seating:
        if self._known:
            return self._known[1]
        seat = self.record.seat(self.viewer) if self.viewer else viewer_of(self.record)
        return Seating(self.record.game, self.record.names, seat)

    def written(self, step: Step) -> str:
        return step.words if isinstance(step, Typed) else step.text(self.seating)

    def then(self, step: Step) -> "Stage":
        """It refuses a step that passes over something that the viewer saw."""
        if isinstance(step, Typed):
            return Stage(self.viewer, self, step)._read()
        first = step.seating if isinstance(step, SetUp) and not self.before else None
        seating = first or self.seating
        rounds = step.after(() if first else self.rounds, seating)
        try:
            view_in(rounds[-1], seating.seat)
        except IncompleteError as error:
            raise RuleError(f"first {error}") from None
        return Stage(self.viewer, self, step, (rounds, seating))

    def fitted(self, step: Step) -> "Stage | None":
        try:
            return self.then(step)
        except _MISFITS:
            return None

    def subject(self, step: Step) -> tuple[Seat, object] | None:
        """Who does what at the start of a step."""
        match step:
            case Told((event, *_)):
                return event.seat, type(event)
            case Ending((seat, *_), _):
                return seat, Wins
            case Typed(words):
                try:
                    cast, edition = (
                        Cast(self.record.names, self.record.me),
                        self.record.game.edition,
                    )
                    clause, *_ = clauses_in(bare_line(words.partition("\n")[0]), cast, edition)
                except (RecordError, ValueError):
                    return None
                return clause.seat, _OF_A_TURN.get(clause.verb, clause.verb)
        return None

    def has_no_place_for(self, later: Sequence[Step]) -> bool:
        """Once the round is over all of them wait, in case the repair was itself a slip."""
        try:
            log = self.rounds[-1]
        except RecordError:
            return False
        if log.is_over or opens_a_round(later[0]):
            return False
        if (subject := self.subject(later[0])) is None:
            return len(later) > 1 and bool(self.fitted(later[1]))
        return subject[0] in log.out or subject[1] not in _OF_A_TURN.values()

    def _read(self) -> "Stage":
        try:
            record = self.record
        except RecordError:
            first = self.text.count("\n") - self.words.count("\n")
            try:
                Draft().then(self.text)
            except RecordError as error:
                is_new = (error.line or first) >= first
                raise RecordError(error.cause, None if is_new else error.line) from None
            return self
        try:
            record.view(self.viewer)
        except RecordError as error:
            if error.line:
                raise RecordError(f"first {error.cause}") from None
        return self


@dataclass(frozen=True, eq=False, repr=False)
class History:
    stage: Stage = field(default_factory=lambda: Stage(None))
    waiting: tuple[Step, ...] = ()
    """A repair has left them, and they come back once they fit."""
    dropped: tuple[Step, ...] = ()
    """The steps that the last action left no place for."""
    last: "tuple[Self, Action] | None" = None
    """The last action, and the history before it."""
    undone_actions: tuple[Action, ...] = ()
    """The next to be redone comes first."""

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        """Those that make up the game as it stands."""
        return tuple(stage.step for stage in self.stage.path if stage.step)

    @property
    def actions(self) -> list[Action]:
        """Done again in this order, they give this history."""

        def backwards(history: History) -> Iterator[Action]:
            while history.last:
                history, action = history.last
                yield action

        return [*backwards(self)][::-1]

    def do(self, action: Action) -> Self:
        """Any action but the one that was undone ends redo. A corrected score does not."""
        ahead, history = self.undone_actions, self._after(action)
        if ahead[:1] == (action,):
            ahead = ahead[1:]
        elif _is_a_score(action) or (isinstance(action, Ending) and self._has_result()):
            ahead = tuple(_moved_down(each, len(self.steps)) for each in ahead)
        else:
            ahead = ()
        return replace(history, last=(self, action), undone_actions=ahead)

    @property
    def can_undo(self) -> bool:
        """A set-up that came with the players can only be repaired."""
        return bool(self.last and (self.last[0].last or isinstance(self.last[1], Typed)))

    def undone(self) -> Self:
        if not (self.last and self.can_undo):
            raise RuleError("there is nothing to take back")
        before, action = self.last
        return replace(before, dropped=(), undone_actions=(action, *self.undone_actions))

    def redone(self) -> Self:
        if not self.undone_actions:
            raise RuleError("there is nothing to redo")
        return self.do(self.undone_actions[0])

    def before(self, place: int) -> Self:
        """The game as it stood before one of `steps`."""
        return type(self)(self.stage.path[place])

    def repaired(self, place: int, *steps: Step, replacing: int = 1) -> Self:
        later = (*self.steps[place + replacing :], *self.waiting)
        return self.do(Repair(place, steps, later))

    def without_waiting(self) -> Self:
        return self.do(Repair(len(self.steps)))

    def _has_result(self) -> bool:
        try:
            return self.stage.rounds[-1].has_result
        except RecordError:
            return False

    def _after(self, action: Action) -> Self:
        if isinstance(action, Repair):
            if action.place > len(self.steps):
                raise RuleError("the game has no such step")
            stage = self.stage.path[action.place]
            for step in action.steps:
                stage = stage.then(step)
            return self._catching_up(stage, action.later)
        stage, later = self.stage.then(action), self.waiting
        if later and opens_a_round(action):
            opening = next((n for n, each in enumerate(later) if opens_a_round(each)), len(later))
            return self._catching_up(stage, later[opening + 1 :], later[:opening])
        if later and not _is_a_score(action) and stage.subject(action) == stage.subject(later[0]):
            later = later[1:]  # It has been told anew.
        return self._catching_up(stage, later)

    def _catching_up(
        self, stage: Stage, later: tuple[Step, ...], dropped: tuple[Step, ...] = ()
    ) -> Self:
        """It stops at a step that has to be told anew, and passes over one that cannot come."""
        while later:
            if fitted := stage.fitted(later[0]):
                stage = fitted
            elif stage.has_no_place_for(later):
                dropped = (*dropped, later[0])
            else:
                break
            later = later[1:]
        return type(self)(stage, later, dropped)


def opens_a_round(step: Step) -> bool:
    if isinstance(step, Typed):
        return starts_a_round(bare_line(step.words.partition("\n")[0]))
    return isinstance(step, SetUp)


def _is_a_score(action: Action) -> bool:
    return isinstance(action, Score) or (
        isinstance(action, Typed) and bool(correction_line(action.words))
    )


def _moved_down(action: Action, place: int) -> Action:
    """As it must be once one more step has come in at `place`."""
    if isinstance(action, Repair) and action.place >= place:
        return replace(action, place=action.place + 1)
    return action


# --- A real game as one of its players tells it, a step at a time.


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

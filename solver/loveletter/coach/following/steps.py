"""The steps in which a player tells a real game. Each knows what it does, and how it is written."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from loveletter.records import Record, event_text, write_record
from loveletter.records.writing import score_text
from loveletter.rules import (
    Card,
    Draws,
    Event,
    Game,
    Holds,
    IsOut,
    Plays,
    Returns,
    RoundLog,
    RuleError,
    Seat,
    Snapshot,
    View,
    Wins,
)
from loveletter.rules.events import events_of
from loveletter.rules.facts import Chose

Rounds: TypeAlias = tuple[RoundLog, ...]


class Seating(NamedTuple):
    game: Game
    names: tuple[str, ...]
    seat: Seat
    """The viewer's."""


@dataclass(frozen=True)
class SetUp:
    """The start of a round."""

    face_up: tuple[Card, ...] = ()
    starter: Seat | None = None
    snapshot: Snapshot | None = None
    known: tuple[Holds, ...] = ()
    """The rivals' cards that the viewer knows of a `snapshot`."""
    tokens: tuple[int, ...] | None = None
    """The score before it, unless that follows from the last round."""
    seating: Seating | None = None
    """Only the first round's has it."""

    @staticmethod
    def of(log: RoundLog, seat: Seat) -> "SetUp":
        starter = log.starters[0] if len(log.starters) == 1 else None
        known = (e for e in log.events if log.snapshot and isinstance(e, Holds) and e.seat != seat)
        return SetUp(log.face_up, starter, log.snapshot, tuple(known))

    def after(self, rounds: Rounds, seating: Seating) -> Rounds:
        if rounds and self.seating:
            raise RuleError("only the first round gives the players")
        if rounds and rounds[-1].match_winners:
            raise RuleError("the match is over")
        log = self._opening(rounds[-1] if rounds else None, seating)
        if seating.seat in log.out:
            raise RuleError("you are out, so there is nothing to advise until the next round")
        return (*rounds, log)

    def text(self, seating: Seating) -> str:
        written = record_of([self._opening(None, seating)], seating.seat)
        lines = [line for line in written.splitlines() if line]
        if self.seating:
            return "\n".join(lines)
        header = ("edition", "players", "me", "tokens", "deck", *seating.game.house_rules)
        score = [Score(self.tokens).text(seating)] if self.tokens else []
        return "\n".join(["round", *score, *(x for x in lines if x.split(":")[0] not in header)])

    def _opening(self, previous: RoundLog | None, seating: Seating) -> RoundLog:
        face_up, tokens, starter, table = self.face_up, self.tokens, self.starter, self.snapshot
        if previous:
            log = previous.next_round(
                face_up=face_up, tokens=tokens, starter=starter, snapshot=table
            )
        else:
            game, names, _ = seating
            log = RoundLog(
                game, names, face_up=face_up, tokens=tokens, starter=starter, snapshot=table
            )
        return log.then(*self.known)


@dataclass(frozen=True)
class Told:
    """Some events: a turn, or a part of one that leaves the viewer something to decide."""

    events: tuple[Event, ...]

    def after(self, rounds: Rounds, seating: Seating) -> Rounds:
        return (*rounds[:-1], rounds[-1].then(*self.events))

    def text(self, seating: Seating) -> str:
        return "\n".join(event_text(event, seating.names) for event in self.events)


@dataclass(frozen=True)
class Score:
    """The score before the present round, put right."""

    tokens: tuple[int, ...]

    def after(self, rounds: Rounds, seating: Seating) -> Rounds:
        *earlier, old = rounds
        start = SetUp.of(old, seating.seat)
        set_up = SetUp(start.face_up, start.starter, start.snapshot, tokens=self.tokens)
        log = set_up._opening(earlier[-1] if earlier else None, seating).then(*old.events)
        return (*earlier, log.ended(old.final_score) if old.final_score else log)

    def text(self, seating: Seating) -> str:
        return f"score before: {score_text(seating.names, self.tokens)}"


@dataclass(frozen=True)
class Ending:
    """Winners that the events do not give, and the score after the round if they do not either."""

    winners: tuple[Seat, ...]
    score: tuple[int, ...] | None

    def after(self, rounds: Rounds, seating: Seating) -> Rounds:
        log = rounds[-1].then(*map(Wins, self.winners))
        return (*rounds[:-1], log.ended(self.score) if self.score else log)

    def text(self, seating: Seating) -> str:
        lines = [event_text(Wins(seat), seating.names) for seat in self.winners]
        score = [f"score after: {score_text(seating.names, self.score)}"] if self.score else []
        return "\n".join(lines + score)


@dataclass(frozen=True)
class Typed:
    """A line of a record as it was typed, or a few. It may be in a header that is yet to end."""

    words: str


Step: TypeAlias = SetUp | Told | Score | Ending | Typed


def viewer_of(record: Record) -> Seat:
    """`me`, or else the player whose cards are given."""
    told = [log.followed for log in record.rounds if log.followed]
    if record.me is not None or not told:
        return record.me or 0
    return record.view().seat if record.rounds[-1].followed else min(told[-1])


def view_in(log: RoundLog, seat: Seat) -> View | None:
    """There is none before the viewer's card is told. It refuses a log that skips what they saw."""
    is_bare = log.snapshot or all(isinstance(event, Wins) for event in log.events)
    return None if is_bare and seat not in log.followed else log.view(seat)


def as_seen(log: RoundLog, seat: Seat) -> RoundLog:
    """Only what `seat` saw, with nothing left to assume.

    A view always names a starter, so a log that has yet to find one is not made from it.
    """
    if not (view := view_in(log, seat)) or len(log.starters) > 1:
        return log
    seen = RoundLog.of(view)
    return seen.ended(log.final_score) if log.final_score else seen


def record_of(rounds: Sequence[RoundLog], seat: Seat) -> str:
    edition, players, rest = write_record(rounds).split("\n", 2)
    return f"{edition}\n{players}\nme: {rounds[0].names[seat]}\n{rest}"


def steps_of(rounds: Sequence[RoundLog], seat: Seat) -> Iterator[Step]:
    """Each round's set-up, and then each of its steps that does not follow from those before."""
    seating = Seating(rounds[0].game, rounds[0].names, seat)
    seen = [as_seen(log, seat) for log in rounds]
    for previous, log in zip((None, *seen), seen, strict=False):
        start = SetUp.of(log, seat)
        has_a_turn = any(isinstance(event, Draws | Plays | IsOut) for event in log.events)
        turns_tell = previous and has_a_turn and not log.snapshot and len(previous.winners) != 1
        set_up = SetUp(
            start.face_up,
            None if turns_tell else start.starter,
            start.snapshot,
            start.known,
            None if previous and previous.tokens_after == log.tokens else log.tokens,
            None if previous else seating,
        )
        yield set_up
        told, view = set_up._opening(previous, seating), None
        for events in _parts(log.view(seat)) if seat in log.followed else ():
            after = told.then(*events)
            if (now := after.view(seat)) != view or after.starters != told.starters:
                yield Told(tuple(events))
                told, view = after, now
        if (winners := () if told.winners == log.winners else log.winners) or log.final_score:
            yield Ending(winners, log.final_score)


def _parts(view: View) -> Iterator[list[Event]]:
    """A step ends wherever the viewer has something to decide, and with each turn."""
    yield [*view.events()[:1]]
    count = len(view.known_at_start)
    for turn in view.turns:
        events = [*events_of(turn, view.seat)]
        count += len(events)
        answers = any(isinstance(fact, Chose) and fact.seat == view.seat for fact in turn.facts)
        part: list[Event] = []
        for place, event in enumerate(events):
            is_after_draw = bool(turn.drew) and place == 1
            is_answer = answers and bool(part) and isinstance(part[-1], Plays)
            if is_after_draw or is_answer or isinstance(event, Returns):
                yield part
                part = []
            part.append(event)
        yield part
    for event in view.events()[count:]:
        if not isinstance(event, Wins):
            yield [event]

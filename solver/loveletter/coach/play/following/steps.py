"""What one player saw of a game, as a record and as the steps in which they would tell it."""

from collections.abc import Iterable, Iterator, Sequence

from loveletter.records import Record, event_text, write_record
from loveletter.records.writing import score_text
from loveletter.rules import Draws, Event, Holds, IsOut, Plays, Returns, RoundLog, Seat, View, Wins
from loveletter.rules.facts import Chose
from loveletter.rules.telling import events_of

NEXT_ROUND = "round"


def viewer_of(record: Record) -> Seat:
    """`me`, or else the player whose cards are given."""
    told = [log.followed for log in record.rounds if log.followed]
    if record.me is not None or not told:
        return record.me or 0
    return record.view().seat if record.rounds[-1].followed else min(told[-1])


def as_seen(log: RoundLog, seat: Seat) -> RoundLog:
    """Only what `seat` saw, with nothing left to assume.

    A view always names a starter, so a log that has yet to find one is not made from it.
    """
    if not log.events or (log.snapshot and seat not in log.followed):
        return log
    if seat not in log.followed and all(isinstance(event, Wins) for event in log.events):
        return log
    view = log.view(seat)
    seen = RoundLog.of(view) if len(log.starters) == 1 else log
    return seen.ended(log.final_score) if log.final_score else seen


def record_of(rounds: Sequence[RoundLog], seat: Seat) -> str:
    edition, players, rest = write_record(rounds).split("\n", 2)
    return f"{edition}\n{players}\nme: {rounds[0].names[seat]}\n{rest}"


def steps_of(rounds: Sequence[RoundLog], seat: Seat) -> Iterator[str]:
    for previous, log in zip((None, *rounds), rounds, strict=False):
        yield from steps_in(log, seat, previous)


def steps_in(log: RoundLog, seat: Seat, previous: RoundLog | None) -> Iterator[str]:
    """A round's set-up, and then each of its steps that does not follow from those before it."""
    yield set_up_of(log, seat, previous)
    told, seen = _opening(log, seat), None
    for events in _parts(log.view(seat)) if seat in log.followed else ():
        after = told.then(*events)
        if (view := after.view(seat)) != seen or after.starters != told.starters:
            yield lines_of(events, log.names)
            told, seen = after, view
    winners = () if told.winners == log.winners else log.winners
    if ending := ending_of(winners, log.final_score, log.names):
        yield ending


def set_up_of(log: RoundLog, seat: Seat, previous: RoundLog | None) -> str:
    """The lines that start a round. The first has the header."""
    opening = _opening(log, seat)
    has_a_turn = any(isinstance(event, Draws | Plays | IsOut) for event in log.events)
    if previous and has_a_turn and not log.snapshot and len(previous.winners) != 1:
        opening = previous.next_round(face_up=log.face_up, tokens=log.tokens)  # Its turns tell.
    text = record_of([previous, opening] if previous else [opening], seat)
    lines = [line for line in text.splitlines() if line]
    return "\n".join(lines[lines.index(NEXT_ROUND) :] if previous else lines)


def ending_of(winners: Iterable[Seat], score: Sequence[int] | None, names: Sequence[str]) -> str:
    lines = [event_text(Wins(seat), names) for seat in winners]
    return "\n".join([*lines, f"score after: {score_text(names, score)}"] if score else lines)


def lines_of(events: Iterable[Event], names: Sequence[str]) -> str:
    return "\n".join(event_text(event, names) for event in events)


def known_at_start(log: RoundLog, seat: Seat) -> list[Holds]:
    """The rivals' cards that came with a snapshot."""
    return [e for e in log.events if log.snapshot and isinstance(e, Holds) and e.seat != seat]


def _opening(log: RoundLog, seat: Seat) -> RoundLog:
    starter = log.starters[0] if len(log.starters) == 1 else None
    table = RoundLog(
        log.game,
        log.names,
        face_up=log.face_up,
        tokens=log.tokens,
        starter=starter,
        snapshot=log.snapshot,
    )
    return table.then(*known_at_start(log, seat))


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

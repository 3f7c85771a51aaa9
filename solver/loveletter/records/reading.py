"""Reading a record, whole or a line at a time."""

import contextlib
import functools
from collections.abc import Sequence
from dataclasses import dataclass

from loveletter.records.cards import list_to_the_end
from loveletter.records.errors import Blaming, RecordError, RecordNote
from loveletter.records.grammar import Clause, clauses_in, play_in
from loveletter.records.header import Header
from loveletter.records.lines import bare_line, decoded, lines_of
from loveletter.records.meaning import Interpreter, plain_event
from loveletter.records.record import Record, WrittenRound
from loveletter.records.sections import Section, sections_of
from loveletter.records.settings import check_score, corrected
from loveletter.records.vocabulary import HAND, VERBS, Verb
from loveletter.records.words import Cast, Phrase
from loveletter.rules import (
    Answer,
    ChoiceKind,
    Discards,
    Edition,
    Event,
    Gets,
    Holds,
    Move,
    Plays,
    Return,
    Returns,
    RoundLog,
    RuleError,
    Seat,
    View,
)
from loveletter.rules.wording import a, listed, who, whom

# --- One line as an event, and a move's text as a move.


def parse_event(line: str, log: RoundLog, me: Seat | None = None) -> Event:
    """The event in one line. `log` gives the names and the edition, and its `then` checks it.

    A line is taken at its word. Only one that means nothing alone, such as `I see King`, is
    read as the next line of `log`.
    """
    clauses = clauses_in(bare_line(line), Cast(log.names, me), log.game.edition)
    if len(clauses) == 1 and (event := plain_event(clauses[0], log.game.edition)):
        return event
    events = _events_meant(log, clauses)
    if len(events) != 1:
        raise RecordError(f"one event is wanted, and this line has {len(events)}")
    return events[0]


def parse_move(text: str, view: View) -> Move:
    """The legal move that `text` stands for, such as `Guard on Bo naming Priest`."""
    if not view.legal_moves:
        raise RecordError(f"{who(view.name, 'has')} no move to make")
    cast, edition = Cast(view.names, view.seat), view.game.edition
    phrase = Phrase(bare_line(text), cast.words)
    verb = VERBS.get(phrase.term(VERBS))
    if view.choice and view.choice.kind is ChoiceKind.ANSWER:
        return _answer(phrase, view)
    if verb is Verb.RETURNS and not view.is_returning:
        raise RecordError("cards are returned only after a Chancellor")
    if verb in ((Verb.RETURNS,) if view.is_returning else (Verb.PLAYS, Verb.DISCARDS)):
        phrase.take(VERBS)
    if view.is_returning:
        listed = list_to_the_end(phrase, edition)
        move = Return(listed.cards(len(view.hand) - 1))
        if move in view.legal_moves:
            return move
        clause = Clause(Verb.RETURNS, view.seat, cards=listed)
    else:
        clause = play_in(phrase, view.seat, cast, edition)
        if (
            isinstance(event := plain_event(clause, edition), Plays)
            and event.move in view.legal_moves
        ):
            return event.move
    # The log fills in an only target, or says which rule the move breaks.
    for taken in _events_meant(RoundLog.of(view), [clause]):
        if isinstance(taken, Plays | Returns) and taken.move in view.legal_moves:
            return taken.move
    raise RecordError(f"{a(clause.card)} names a card")


def _answer(phrase: Phrase, view: View) -> Answer:
    """`keep` or `discard`, with or without the card."""
    verb = VERBS.get(phrase.take(VERBS))
    if verb not in (Verb.KEEPS, Verb.DISCARDS):
        raise RecordError("the move is 'keep' or 'discard'")
    phrase.take(HAND)
    cards = list_to_the_end(phrase, view.game.edition).cards(1)
    if cards not in ((), view.hand):
        raise RecordError(f"{who(view.name, 'holds')} {a(view.hand[0])}")
    return Answer(discards=verb is Verb.DISCARDS)


def _events_meant(log: RoundLog, clauses: Sequence[Clause]) -> tuple[Event, ...]:
    interpreter = Interpreter(log)
    with Blaming(None):
        interpreter.take(clauses)
    return interpreter.log.events[len(log.events) :]


# --- A whole record.


def read_record(source: str | bytes) -> Record:
    """Read and check a record. Bytes may be UTF-8, UTF-16 or Windows-1252."""
    text, note = decoded(source) if isinstance(source, bytes) else (source, "")
    if not (lines := lines_of(text)):
        raise RecordError("the record is empty")
    sections = sections_of(lines)
    header = Header(sections)
    rounds = _rounds(header, sections, is_finished=True)
    return Record(header.cast, rounds, [*[RecordNote(1, note)] * bool(note), *header.notes])


@dataclass(frozen=True)
class Draft:
    """A record that is being typed. It is immutable, so undoing is keeping the draft before."""

    text: str = ""

    def then(self, line: str) -> "Draft":
        """The draft with one more line. It may stop in the header, or in the middle of a turn."""
        earlier = self.text.removesuffix("\n") + "\n" if self.text else ""
        text = earlier + line.rstrip("\r\n") + "\n"
        sections = sections_of(lines_of(text))
        _rounds(Header(sections), sections, is_finished=False)
        return Draft(text)

    def record(self) -> Record:
        """The record so far. A `RecordError` says what it still lacks."""
        return read_record(self.text)


def _rounds(header: Header, sections: list[Section], is_finished: bool) -> list[WrittenRound]:
    rounds: list[WrittenRound] = []
    for section in sections:
        previous = rounds[-1].log if rounds else None
        if previous:
            _check_match_goes_on(previous, section.start)
        is_open = not is_finished and section is sections[-1]
        if is_open and not section.events and "face up" not in section.header:
            break
        opening = header.opening(section, previous, is_open and not section.events)
        rounds.append(_round(header, section, opening, is_open))
        if previous:
            header.notes += _on_the_starter(previous, rounds[-1], section)
    return rounds


def _on_the_starter(previous: RoundLog, round: WrittenRound, section: Section) -> list[RecordNote]:
    log, starter = round.log, round.log.starters[0]
    if log.snapshot or not previous.winners or starter in previous.winners:
        return []
    turns = (n for n, e in zip(round.lines, log.events, strict=True) if not isinstance(e, Holds))
    line = given.number if (given := section.header.get("starter")) else next(turns)
    winners = listed((whom(log.names[seat]) for seat in previous.winners), "or")
    text = f"{who(log.names[starter], 'starts')} this round, where the booklet has {winners} start"
    return [RecordNote(line, f"{text}, for winning the last")]


def _check_match_goes_on(previous: RoundLog, line: int) -> None:
    if winners := previous.match_winners:
        names = " and ".join(whom(previous.names[seat]) for seat in winners)
        goal = previous.game.goal
        raise RecordError(
            f"the match is over: {names} reached {goal} token{'s' * (goal > 1)}", line
        )
    if not previous.has_result:
        raise RecordError("the last round has no winner yet: finish it, or say who wins", line)


def _taken_at_its_word(header: Header, section: Section, opening: RoundLog) -> RoundLog | None:
    """The round in one step, if each line is a plain event and the rules allow them all."""
    events: list[Event] = []
    with contextlib.suppress(RecordError, RuleError):
        for line in section.events:
            event = _plain_line(line.text, header.cast, header.edition, header.is_chat)
            # A discard that is told twice gets a note.
            if not event or (isinstance(event, Discards) and event in events[-1:]):
                return None
            events.append(event)
        return opening.then(*events)
    return None


@functools.lru_cache(maxsize=2048)
def _plain_line(text: str, cast: Cast, edition: Edition, is_chat: bool) -> Event | None:
    clause, *more = clauses_in(text, cast, edition, is_chat)
    event = None if more else plain_event(clause, edition)
    has_a_giver = isinstance(event, Gets) and clause.other is not None  # who must be checked
    return None if has_a_giver else event


def _round(header: Header, section: Section, opening: RoundLog, is_open: bool) -> WrittenRound:
    lines: list[int] = []
    try:
        if log := _taken_at_its_word(header, section, opening):
            lines += [line.number for line in section.events]
        else:
            log = _interpreted(header, section, opening, lines)
        log = log if is_open else log.settled()
        if score := section.corrections.get("after"):
            with Blaming(score.number):
                log = log.ended(corrected(score.text, log.tokens_after, header.cast))
        for line in section.scores:
            is_after = bool(lines) and line.number > lines[-1]
            check_score(line, log.tokens_after if is_after else log.tokens, header.cast)
    except RuleError as error:
        raise RecordError(str(error), None if error.index is None else lines[error.index]) from None
    return WrittenRound(opening, log, tuple(lines))


def _interpreted(header: Header, section: Section, log: RoundLog, lines: list[int]) -> RoundLog:
    """The round a line at a time. `lines` gains the line of each event."""
    interpreter = Interpreter(log)
    for number, text in section.events:
        try:
            notes = interpreter.take(clauses_in(text, header.cast, header.edition, header.is_chat))
        except (RecordError, RuleError) as error:
            index = error.index if isinstance(error, RuleError) else None
            with Blaming(lines[index] if index is not None and index < len(lines) else number):
                raise
        lines += [number] * (len(interpreter.log.events) - len(lines))
        header.notes += [RecordNote(number, note) for note in notes]
    return interpreter.log

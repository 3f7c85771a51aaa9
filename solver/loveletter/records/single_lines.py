"""One line as an event, and a move's text as a move."""

from collections.abc import Sequence

from loveletter.records.card_lists import list_to_the_end
from loveletter.records.clauses import Clause
from loveletter.records.errors import RecordError
from loveletter.records.lines import bare_line
from loveletter.records.meaning.plain import plain_event
from loveletter.records.meaning.telling import tell
from loveletter.records.meaning.told import Told
from loveletter.records.phrase import Phrase
from loveletter.records.sentences import clauses_in, play_in
from loveletter.records.vocabulary import HAND, VERBS, Verb
from loveletter.records.words import Cast
from loveletter.rules import (
    Answer,
    ChoiceKind,
    Event,
    Move,
    Plays,
    Return,
    Returns,
    RoundLog,
    RuleError,
    Seat,
    View,
)
from loveletter.rules.wording import a, who


def parse_event(line: str, log: RoundLog, me: Seat | None = None) -> Event:
    """The event in one line. `log` gives the names and the edition, and its `then` checks it.

    A line is taken at its word. Only one that means nothing alone, such as `I see King`, is
    read as the next line of `log`.
    """
    clauses = clauses_in(bare_line(line), Cast(log.names, me), log.game.edition)
    if len(clauses) == 1 and (event := plain_event(clauses[0], log.game.edition)):
        return event
    events = _told(log, clauses)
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
    for taken in _told(RoundLog.of(view), [clause]):
        if isinstance(taken, Plays | Returns) and taken.move in view.legal_moves:
            return taken.move
    raise RecordError(f"{a(clause.card)} names a card")


def _answer(phrase: Phrase, view: View) -> Answer:
    """`keep` or `discard`, with or without the card."""
    verb = phrase.take_meaning(VERBS)
    if verb not in (Verb.KEEPS, Verb.DISCARDS):
        raise RecordError("the move is 'keep' or 'discard'")
    phrase.take(HAND)
    cards = list_to_the_end(phrase, view.game.edition).cards(1)
    if cards not in ((), view.hand):
        raise RecordError(f"{who(view.name, 'holds')} {a(view.hand[0])}")
    return Answer(discards=verb is Verb.DISCARDS)


def _told(log: RoundLog, clauses: Sequence[Clause]) -> tuple[Event, ...]:
    told = Told(log)
    try:
        tell(told, clauses)
    except RuleError as error:
        raise RecordError(str(error)) from None
    return told.log.events[len(log.events) :]

"""Which meaning each verb has."""

import contextlib
from collections.abc import Sequence

from loveletter.errors import LoveLetterError
from loveletter.records.clauses import Clause
from loveletter.records.errors import RecordError
from loveletter.records.meaning import hands, plays, results
from loveletter.records.meaning.plain import play_of
from loveletter.records.meaning.told import Told
from loveletter.records.vocabulary import Verb
from loveletter.rules import (
    Card,
    Gets,
    Holds,
    IsOut,
    Plays,
    Returns,
    Shows,
)
from loveletter.rules.steps import (
    Compare,
    Swap,
)


def tell(told: Told, clauses: Sequence[Clause]) -> None:
    """Takes in one line."""
    told.notes, start = [], len(told.log.events)
    for clause in clauses:
        _tell_or_think_again(told, clause)
        hands.check_kept(told)
    # A review finds each move by its line.
    if sum(isinstance(e, Plays | Returns) for e in told.log.events[start:]) > 1:
        raise RecordError("a line has one move: put the next play or return on a new line")


def _tell_or_think_again(told: Told, clause: Clause) -> None:
    """`Bo plays Assassin` may pass for his turn, until what follows shows that it was not."""
    before = told.log, told.before_play
    try:
        _tell(told, clause)
    except LoveLetterError:
        told.log, told.before_play = before
        with contextlib.suppress(LoveLetterError):
            if plays.was_an_answer(told):
                _tell(told, clause)
                return
        raise


def _tell(told: Told, clause: Clause) -> None:
    seat, card = clause.seat, clause.card
    match clause.verb:
        case Verb.DRAWS | Verb.RETURNS:
            hands.several_cards(told, clause)
        case Verb.HOLDS | Verb.IS_OUT if clause.cards:
            hands.both_cards(told, clause.verb, seat, *clause.cards.cards())
        case Verb.IS_OUT:
            told.add(IsOut(seat, card))
        case Verb.WINS:
            results.wins(told, seat, card)
        case Verb.WINS_MATCH:
            results.wins_the_match(told, seat, card)
        case Verb.WINS_TOKEN | Verb.EARNS:
            results.earns(told, clause)
        case Verb.NOBODY_WINS:
            results.check_nobody_wins(told.log)
        case Verb.WINS_COMPARISON:
            told.add(IsOut(told.partner(seat, "wins", Compare)))
            if card:
                told.add(Shows(seat, card))
        case Verb.LOSES:
            told.partner(seat, "loses", Compare)
            told.add(IsOut(seat, card))
        case Verb.IS_PROTECTED:
            plays.check_protected(told, seat)
        case Verb.TURNS_OUT:
            plays.turns_out(told, clause.outcome)
        case Verb.KEEPS:
            hands.keeps(told, clause)
        case Verb.DISCARDS:
            hands.discards(told, seat, card or hands.only_discard(told, seat))
        case _:
            assert card
            _one_card(told, clause, card)


def _one_card(told: Told, clause: Clause, card: Card) -> None:
    seat = clause.seat
    match clause.verb:
        case Verb.PLAYS:
            plays.played(told, play_of(clause, card, told.log.game.edition), clause.outcome)
        case Verb.WAS_DEALT:
            told.add(Holds(seat, card))
        case Verb.HOLDS:
            told.add(Holds(seat, card), Shows(seat, card), *hands.as_revealed(told, seat, card))
        case Verb.SHOWS:
            told.add(Shows(seat, card), *hands.as_revealed(told, seat, card))
        case Verb.SEES:
            hands.sees(told, seat, card, clause.other)
        case Verb.TURNS_UP:
            hands.turns_up(told, card)
        case Verb.GETS:
            hands.gets(told, seat, card, clause.other)
        case Verb.GIVES:
            told.add(Gets(told.partner(seat, "gives", Swap, clause.other), card))
        case Verb.UNSAID:
            plays.unsaid(told, seat, card)

"""A clause taken at its word."""

from loveletter.records.clauses import Clause
from loveletter.records.spellings import row_of
from loveletter.records.vocabulary import Outcome, Verb
from loveletter.rules import (
    Card,
    Discards,
    Draws,
    Edition,
    Event,
    Gets,
    Holds,
    IsOut,
    Keeps,
    Plays,
    Returns,
    Shows,
    Wins,
)
from loveletter.rules.steps import (
    PutOut,
)

_ONE_EVENT: dict[Verb, type[Holds | Shows | Gets | Discards]] = {
    Verb.WAS_DEALT: Holds,
    Verb.HOLDS: Holds,
    Verb.SHOWS: Shows,
    Verb.GETS: Gets,
    Verb.DISCARDS: Discards,
}
SPARING = (Outcome.MISS, Outcome.TIE)


def plain_event(clause: Clause, edition: Edition) -> Event | None:
    """The event of a clause taken at its word, unless it has no meaning outside a round."""
    verb, seat, card = clause.verb, clause.seat, clause.card
    if verb is Verb.IS_OUT:
        return IsOut(seat, *clause.cards.cards()) if clause.cards else IsOut(seat, card)
    if verb in (Verb.WINS, Verb.KEEPS) and not card:
        return Wins(seat) if verb is Verb.WINS else Keeps(seat)
    if verb in (Verb.DRAWS, Verb.RETURNS) and clause.cards and len(clause.cards.readings) == 1:
        return (Draws if verb is Verb.DRAWS else Returns)(seat, clause.cards.cards())
    if card and verb is Verb.PLAYS:
        play = play_of(clause, card, edition)
        return play if play.nobody_out or play.hit or not clause.outcome else None
    return _ONE_EVENT[verb](seat, card) if card and verb in _ONE_EVENT else None


def play_of(clause: Clause, card: Card, edition: Edition) -> Plays:
    """With its outcome, unless that takes an event of its own."""
    target, second = clause.other, clause.second
    if target is not None and second is not None and second < target:
        target, second = second, target
    is_spared = clause.outcome in SPARING
    hit = clause.outcome is Outcome.HIT and not row_of(edition, card).action.has(PutOut)
    more = clause.number, second, clause.look, hit
    return Plays(clause.seat, card, target, clause.guess, is_spared, *more)

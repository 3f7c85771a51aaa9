"""Cards drawn, seen, traded, kept and discarded."""

from loveletter.records.card_lists import CardList
from loveletter.records.clauses import Clause
from loveletter.records.errors import RecordError
from loveletter.records.meaning import plays
from loveletter.records.meaning.told import Told
from loveletter.records.vocabulary import Verb
from loveletter.rules import (
    Card,
    Discards,
    Draws,
    Event,
    Gets,
    Holds,
    IsOut,
    Keeps,
    Plays,
    Returns,
    Seat,
    Shows,
)
from loveletter.rules.moves import cards_named
from loveletter.rules.steps import (
    Busts,
    Compare,
    Look,
    PutOut,
    Redraw,
    Swap,
)
from loveletter.rules.wording import a, who, whom


def several_cards(told: Told, clause: Clause) -> None:
    seat, cards = clause.seat, clause.cards
    if cards:
        _listed(told, Draws if clause.verb is Verb.DRAWS else Returns, seat, cards)
    elif (turn := told.turn).play and turn.play.hit and turn.answer_in(Keeps(seat)):
        raise RecordError(
            f"first say which card {who(told.log.names[seat], 'discards')}, or 'keeps'"
        )
    elif seat in told.log.followed and not told.log.snapshot:
        raise RecordError("'draws' needs a card")


def _listed(told: Told, kind: type[Draws | Returns], seat: Seat, written: CardList) -> None:
    count = 1
    if len(written.readings) > 1 and told.turn.is_exchange_by(seat):
        singles = (kind(seat, cards) for cards in written.readings if len(cards) == 1)
        count = 1 if any(map(told.fits, singles)) else 2
    cards = written.cards(count)
    told.add(kind(seat, cards))
    if note := written.note(cards):
        told.notes.append(note)


def both_cards(told: Told, verb: Verb, seat: Seat, first: Card, second: Card) -> None:
    """A hand that is too high, or that of the player to move at a snapshot."""
    if verb is Verb.IS_OUT and told.log.game.traits(Busts):
        told.add(IsOut(seat, first, second))
    elif verb is Verb.HOLDS and told.log.snapshot and not told.turn.play:
        told.log = told.log.then(Holds(seat, first), Draws(seat, (second,)))
    else:
        word = "holds" if verb is Verb.HOLDS else "out"
        raise RecordError(f"'{word}' needs just one card")


def keeps(told: Told, clause: Clause) -> None:
    turn, seat, card = told.turn, clause.seat, clause.card
    if turn.is_exchange_by(seat):
        if not card:
            raise RecordError("'keeps' needs a card")
        told.kept = clause
    elif turn.play and turn.offers_a_choice:
        if card and not told.fits(Discards(seat, card)):
            raise RecordError(f"{whom(told.log.names[seat])} cannot keep {a(card)} here")
        told.add(Keeps(seat))
    else:
        raise RecordError(
            "'keeps' is for the player of a Chancellor just played, or the target of a Bishop's hit"
        )


def only_discard(told: Told, seat: Seat) -> Card:
    fitting = [card for card in told.log.game.cards if told.fits(Discards(seat, card))]
    if len(fitting) != 1 or not told.turn.does(Redraw):
        raise RecordError("'discards' needs a card")
    return fitting[0]


def discards(told: Told, seat: Seat, card: Card) -> None:
    turn, event = told.turn, Discards(seat, card)
    if turn.play and turn.does(Redraw) and turn.since[-1:] == (event,):
        repeated = f"this repeats the {turn.play.card}'s discard"
        told.notes.append(f"{repeated}: for a turn, write 'plays'")
    if _is_at_work_on(told, seat) or told.fits(event) or not _is_to_move(told, seat):
        told.add(event)
    else:
        plays.played(told, Plays(seat, card))


def _is_at_work_on(told: Told, seat: Seat) -> bool:
    """Whether the last card played may yet take the card of `seat`."""
    turn = told.turn
    if not turn.play or turn.play.nobody_out or turn.has_told(Discards, IsOut, Draws, Keeps):
        return False
    must_redraw = turn.does(Redraw) and (turn.play.hit or not turn.offers_a_choice)
    return seat in turn.pair(Compare) or (must_redraw and seat == turn.target)


def _is_to_move(told: Told, seat: Seat) -> bool:
    return seat == told.log.to_move if told.turn.play else seat in told.log.starters


def gets(told: Told, seat: Seat, card: Card, giver: Seat | None) -> None:
    turn = told.turn
    if giver is not None:
        told.partner(seat, "gets", Swap, giver)
    if traders := turn.pair(Swap):
        told.add(Gets(seat, card), *([] if seat in traders else [Draws(seat, (card,))]))
    elif seat in told.log.followed:
        told.add(Gets(seat, card), Draws(seat, (card,)))
    else:
        told.add(Gets(seat, card), *([] if turn.play else [Holds(seat, card)]))


def as_revealed(told: Told, seat: Seat, card: Card) -> list[Event]:
    """The card of a player who is out or whom it puts out, or one that sprang at a guess."""
    turn = told.turn
    if turn.play and turn.does(PutOut) and seat == turn.target:
        if card in cards_named(told.log.game, turn.play.move):
            return [IsOut(seat, card), Discards(seat, card)]
        return [Discards(seat, card)]
    return [IsOut(seat, card)] if IsOut(seat) in turn.since else []


def sees(told: Told, seat: Seat, card: Card, owner: Seat | None) -> None:
    turn, names = told.turn, told.log.names
    owners = [other for other in turn.shown_to(seat) if owner in (None, other)]
    if len(owners) > 1:
        example = f"like '{who(names[owners[0]], 'shows')} {card}'"
        raise RecordError(f"say whose card that is, {example}")
    if owners and seat not in turn.pair(Swap):
        told.add(Shows(owners[0], card))
    elif owner is not None and told.log.is_over:
        told.add(Shows(owner, card))
    else:
        raise RecordError(
            f"no {told.a_card_that(Look, Compare)} shows {whom(names[seat])} that card here: "
            "at the showdown, say who shows it"
        )


def turns_up(told: Told, card: Card) -> None:
    turn = told.turn
    if turn.play and turn.does(Look):
        sees(told, turn.play.seat, card, None)
    elif turn.target is not None and (turn.does(Redraw) or turn.does(PutOut)):
        told.add(Discards(turn.target, card))
    else:
        raise RecordError(f"say whose card the {card} is, and what happens to it")


def check_kept(told: Told) -> None:
    if not (kept := told.kept):
        return
    turn = told.turn
    if not turn.is_exchange_by(kept.seat):
        told.kept = None
    elif turn.has_told(Returns):
        told.kept = None
        if kept.card not in told.log.view(kept.seat).hand:
            raise RecordError(f"the cards returned do not leave {a(kept.card)} to keep")

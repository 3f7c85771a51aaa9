"""The grammar of a play: its card, its target, its guess and its outcome."""

from dataclasses import replace

from loveletter.records import vocabulary as terms
from loveletter.records.card_lists import take_card
from loveletter.records.clauses import Clause, Reader
from loveletter.records.errors import RecordError
from loveletter.records.phrase import ARROW
from loveletter.records.vocabulary import Outcome, Verb
from loveletter.records.words import quoted
from loveletter.rules import Card, Seat

_OUTCOME_OF = {Outcome.HIT: Card.GUARD, Outcome.MISS: Card.GUARD, Outcome.TIE: Card.BARON}


def take_played_card(reader: Reader, seat: Seat, missing: str = "say which card is played") -> Card:
    phrase = reader.phrase
    last = reader.clauses[-1] if reader.clauses else None
    if last and last.cards and last.seat == seat and phrase.take(["it"]):
        return last.cards.cards(1)[0]
    phrase.take(terms.POSSESSIVES)
    phrase.take(["the other", "other"])
    if card := take_card(phrase, reader.edition):
        return card
    raise reader.no_card(missing)


def read_play(reader: Reader, seat: Seat, card: Card, target: Seat | None = None) -> None:
    """A card's target, guess and outcome, in any order."""
    play = Clause(Verb.PLAYS, seat, card, target)
    while reader.phrase:
        start = reader.phrase.at
        if not (reader.phrase.term(terms.ON) or reader.starts_clause()):
            reader.phrase.skip(terms.JOINERS - {ARROW})
        if not (fuller := _with_a_detail(reader, play)):
            reader.phrase.at = start
            break
        play = fuller
    reader.clauses.append(play)
    if play.other is not None and card in (Card.PRIEST, Card.PRINCE):
        _card_turned_up(reader, play, play.other)


def _with_a_detail(reader: Reader, play: Clause) -> Clause | None:
    phrase, seat = reader.phrase, play.seat
    is_on_a_player = phrase.word() in terms.ON and reader.players.width(1)
    may_turn_out = not (play.outcome or is_on_a_player or reader.starts_clause())
    if may_turn_out and (outcome := take_outcome(reader, play.card)):
        return replace(play, outcome=outcome)
    if play.other is None and (target := _aim(reader, seat)) is not None:
        return replace(play, other=target)
    if play.guess:
        return None
    start, width = phrase.at, reader.players.width()
    is_guesser = play.card is Card.GUARD and width and phrase.term(terms.NAMING, width)
    if is_guesser and reader.players.take() != seat:
        phrase.at = start
    if phrase.take(terms.NAMING):
        return _with_a_guess(reader, play)
    if play.card is Card.GUARD and not play.outcome and not reader.starts_clause():
        phrase.take([ARROW])
        if guess := take_card(phrase, reader.edition):
            phrase.take(["?"])
            return replace(play, guess=guess)
        phrase.at = start
    return None


def _aim(reader: Reader, seat: Seat) -> Seat | None:
    """The target, with `on` or without. A name that has a verb of its own is none."""
    phrase = reader.phrase
    start = phrase.at
    if phrase.take(terms.ON) not in ("", ARROW):
        return reader.take_target(seat)
    is_guess_next = phrase.term(terms.NAMING, reader.players.width())
    is_parted = phrase.marks(reader.players.width())
    may_be_target = is_guess_next or is_parted or not reader.starts_clause()
    if may_be_target and (target := reader.players.take(seat)) is not None:
        return target
    phrase.at = start
    return None


def _with_a_guess(reader: Reader, play: Clause) -> Clause:
    phrase = reader.phrase
    if (holder := reader.take_holder(play.seat)) is not None:
        if play.other not in (None, holder):
            raise RecordError("the card is named for another player than the target")
        play = replace(play, other=holder)
    if phrase.take(terms.FORGOTTEN):
        play = replace(play, outcome=Outcome.MISS)
        phrase.take([word for word, said in terms.OUTCOMES.items() if said is Outcome.MISS])
    elif guess := take_card(phrase, reader.edition):
        phrase.take(["?"])
        play = replace(play, guess=guess)
    elif outcome := take_outcome(reader, play.card):
        play = replace(play, outcome=outcome)
    else:
        raise reader.no_card("say which card is named, or ?")
    if play.card is not Card.GUARD:
        raise RecordError(f"a {play.card} names no card")
    return play


def _card_turned_up(reader: Reader, play: Clause, target: Seat) -> None:
    """`Priest on Bo: King`. The played card's own value there would say nothing so clear."""
    phrase = reader.phrase
    start = phrase.at
    is_parted = phrase.take(terms.JOINERS - terms.CONJUNCTIONS) or phrase.marks()
    is_number = phrase.word().isdecimal()
    is_bare = is_parted and not (reader.starts_clause() or reader.starts_predicate())
    card = take_card(phrase, reader.edition) if is_bare else None
    if not card or (is_number and card == play.card):
        phrase.at = start
    else:
        reader.add(Verb.SHOWS if play.card is Card.PRIEST else Verb.DISCARDS, target, card)


def take_outcome(reader: Reader, card: Card | None) -> Outcome | None:
    phrase = reader.phrase
    start = phrase.at
    phrase.take(["is", "was", "it was", "it 's", "which was"])
    if not (word := phrase.take(terms.OUTCOMES)):
        phrase.at = start
        return None
    outcome = terms.OUTCOMES[word]
    if card and _OUTCOME_OF.get(outcome, card) != card:
        raise RecordError(f"only a {_OUTCOME_OF[outcome]}'s line can end in {quoted(word)}")
    return outcome

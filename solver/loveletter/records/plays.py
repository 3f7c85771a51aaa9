"""The grammar of a play: its card, its targets, its guess and its outcome."""

from dataclasses import replace

from loveletter._text import quoted
from loveletter.records import vocabulary as terms
from loveletter.records.card_lists import take_card, take_card_or_value
from loveletter.records.clauses import Clause, Reader
from loveletter.records.errors import RecordError
from loveletter.records.phrase import ARROW
from loveletter.records.spellings import card_spellings, cards_that, row_of
from loveletter.records.vocabulary import Outcome, Verb
from loveletter.rules import Card, Seat
from loveletter.rules.steps import Aim, Compare, Guess, Look, Naming, Redraw, Step
from loveletter.rules.wording import a, listed

_STEP_OF: dict[Outcome, type[Step]] = {
    Outcome.HIT: Guess,
    Outcome.MISS: Guess,
    Outcome.TIE: Compare,
}
"""What a card must do, to turn out so."""


def take_played_card(reader: Reader, seat: Seat, missing: str = "say which card is played") -> Card:
    phrase = reader.phrase
    last = reader.clauses[-1] if reader.clauses else None
    if last and last.cards and last.seat == seat and _take_it(reader):
        return last.cards.cards(1)[0]
    phrase.take(terms.POSSESSIVES)
    phrase.take(["the other", "other"])
    if card := take_card(phrase, reader.edition):
        return card
    raise reader.no_card(missing)


def _take_it(reader: Reader) -> bool:
    """`her` and `him` may be a card too, as in `I draw the Countess and play her`."""
    phrase = reader.phrase
    is_owner = phrase.term(card_spellings(reader.edition), 1) or phrase.word(1) == "other"
    return bool(phrase.take(["it"] if is_owner else ["it", "her", "him"]))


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
    steps = reader.action(card).steps
    if play.other is not None and play.second is None and steps in ((Look(),), (Redraw(),)):
        _card_turned_up(reader, play, play.other)
    elif play.look is not None:
        _card_turned_up(reader, play, play.look)


def _with_a_detail(reader: Reader, play: Clause) -> Clause | None:
    phrase, seat = reader.phrase, play.seat
    assert play.card
    aim = reader.action(play.card).aim or Aim()
    is_on_a_player = phrase.word() in terms.ON and reader.players.width(1)
    may_turn_out = not (play.outcome or is_on_a_player or reader.starts_clause())
    if may_turn_out and (outcome := take_outcome(reader, play.card)):
        return replace(play, outcome=outcome)
    if play.other is None and (aimed := _with_targets(reader, play, aim)):
        return aimed
    if aim.looks and play.look is None and phrase.take(terms.LOOKING):
        if not reader.players.width() and phrase.take(terms.SOMEONE):
            return play
        look = _take_hands_owner(reader, seat)
        return replace(play, look=reader.take_target(seat) if look is None else look)
    if play.has_guess:
        return None
    start, width = phrase.at, reader.players.width()
    is_guesser = aim.names and width and phrase.term(terms.NAMING, width)
    if is_guesser and reader.players.take() != seat:
        phrase.at = start
    if phrase.take(terms.NAMING):
        return _with_a_guess(reader, play, aim)
    if aim.names and not play.outcome and not reader.starts_clause():
        phrase.take([ARROW])
        if named := _with_what_is_named(reader, play, aim):
            return named
        phrase.at = start
    return None


def _with_targets(reader: Reader, play: Clause, aim: Aim) -> Clause | None:
    phrase, seat = reader.phrase, play.seat
    is_own_trade = aim.sizes == (2,) and phrase.term(terms.TRADING_WITH)
    if (target := _aim(reader, seat)) is None:
        return None
    if is_own_trade:
        return replace(play, other=seat, second=target)
    start = phrase.at
    if 2 in aim.sizes:
        phrase.take(terms.ALSO_ON)
        second = _take_hands_owner(reader, seat)
        if second is None and not reader.starts_clause():
            second = reader.players.take(seat)
        if second is not None:
            return replace(play, other=target, second=second)
    phrase.at = start
    return replace(play, other=target)


def _aim(reader: Reader, seat: Seat) -> Seat | None:
    """The target, with `on` or without. A name that has a verb of its own is none."""
    phrase = reader.phrase
    start = phrase.at
    if phrase.word() in terms.PICKING and reader.players.width(1):
        phrase.at += 1
        return reader.take_target(seat)
    if phrase.take(terms.ON) not in ("", ARROW):
        owner = _take_hands_owner(reader, seat)
        return reader.take_target(seat) if owner is None else owner
    is_guess_next = phrase.term(terms.NAMING, reader.players.width())
    is_parted = phrase.marks(reader.players.width())
    may_be_target = is_guess_next or is_parted or not reader.starts_clause()
    if may_be_target and (target := reader.players.take(seat)) is not None:
        return target
    phrase.at = start
    return None


def _take_hands_owner(reader: Reader, seat: Seat) -> Seat | None:
    """The player in `Bo's card`, or the first in `Bo's and my cards`."""
    phrase, width = reader.phrase, reader.players.width()
    length = width + 1 if width and phrase.word(width) == "'s" else 0
    length = length or int(phrase.word() in terms.POSSESSIVES and not width)
    is_her_card = phrase.word() == "her" and phrase.word(1) in terms.HAND
    if not (is_her_card or (length and phrase.word(length) in (*terms.HAND, "and", "&"))):
        return None
    owner = reader.players.take_owner(seat)
    phrase.take(terms.HAND)
    return owner


def _with_a_guess(reader: Reader, play: Clause, aim: Aim) -> Clause:
    phrase = reader.phrase
    if (holder := reader.take_holder(play.seat)) is not None:
        if play.other not in (None, holder):
            raise RecordError("the card is named for another player than the target")
        play = replace(play, other=holder)
    if phrase.take(terms.FORGOTTEN):
        play = replace(play, outcome=Outcome.MISS)
        phrase.take([word for word, said in terms.OUTCOMES.items() if said is Outcome.MISS])
    elif named := _with_what_is_named(reader, play, aim):
        play = named
    elif outcome := take_outcome(reader, play.card):
        play = replace(play, outcome=outcome)
    else:
        raise reader.no_card("say which card is named, or ?")
    if not aim.names:
        raise RecordError(f"{a(play.card)} names no card")
    return play


def _with_what_is_named(reader: Reader, play: Clause, aim: Aim) -> Clause | None:
    """Where a guess names a number, a card's name stands for its value."""
    phrase = reader.phrase
    named = take_card_or_value(phrase, reader.edition)
    if named is None and aim.names is Naming.NUMBER:
        phrase.at += phrase.word() in ("a", "an") and phrase.word(1) in terms.NUMBERS
        named = phrase.take_meaning(terms.NUMBERS)
    if named is None:
        return None
    phrase.take(["?"])
    if isinstance(named, int):
        return replace(play, number=named)
    if aim.names is Naming.NUMBER:
        return replace(play, number=row_of(reader.edition, named).value)
    return replace(play, guess=named)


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
        is_look = play.card and reader.action(play.card).has(Look)
        reader.add(Verb.SHOWS if is_look else Verb.DISCARDS, target, card)


def take_outcome(reader: Reader, card: Card | None) -> Outcome | None:
    phrase = reader.phrase
    start = phrase.at
    phrase.take(["is", "was", "it was", "it 's", "which was"])
    if not (word := phrase.take(terms.OUTCOMES)):
        phrase.at = start
        return None
    outcome = terms.OUTCOMES[word]
    if card and outcome in _STEP_OF and not reader.action(card).has(_STEP_OF[outcome]):
        cards = listed((f"{c}'s" for c in cards_that(reader.edition, _STEP_OF[outcome])), "or")
        raise RecordError(f"only {a(cards)} line can end in {quoted(word)}")
    return outcome

"""The grammar of an event's line: its clauses, their verbs, and what each verb takes."""

import functools
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from loveletter._text import quoted
from loveletter.records import vocabulary as terms
from loveletter.records.cards import (
    CardList,
    card_spellings,
    cards_that,
    not_a_card,
    row_of,
    take_card,
    take_card_or_value,
)
from loveletter.records.errors import RecordError
from loveletter.records.vocabulary import POSSESSIVES, SELF, THIRD_PERSON, Outcome, Verb
from loveletter.records.words import ARROW, FILLERS, PRONOUNS, Cast, Phrase, hint, nearest
from loveletter.rules import Card, Edition, Seat
from loveletter.rules.steps import (
    Action,
    Aim,
    Busts,
    Compare,
    Guess,
    Look,
    Naming,
    PutOut,
    Redraw,
    Step,
)
from loveletter.rules.wording import a, listed, who

# --- Whom the names and pronouns of one line stand for.

_SUBJECT_FORMS = {"him": "he", "her": "she", "them": "they"}


class Players:
    """Takes players from a phrase, and remembers them for a later `he` or `she`."""

    def __init__(self, phrase: Phrase, cast: Cast) -> None:
        self._phrase, self._cast = phrase, cast
        self._named: set[Seat] = set()
        self.speaker: Seat | None = None
        """In a chat, who wrote the line, and so who `I` is."""

    def width(self, ahead: int = 0) -> int:
        """How many words the player that comes next has: 0 if none does."""
        rest = self._phrase.rest[ahead:]
        seat, after = self._cast.leading(rest)
        if seat is not None:
            return len(rest) - len(after)
        word = self._phrase.word(ahead)
        return int(word in THIRD_PERSON or (word in PRONOUNS and self.speaker is not None))

    def take(self, actor: Seat | None = None) -> Seat | None:
        """The player that comes next. With an `actor`, it is one whom the actor does it to."""
        phrase, width = self._phrase, self.width()
        if not width:
            return actor if actor is not None and phrase.take(SELF) else None
        word, seat = phrase.word(), self._cast.leading(phrase.rest)[0]
        phrase.at += width
        if seat is None or (width == 1 and word in PRONOUNS):
            return self._pronoun(word, actor)
        self._named.add(seat)
        return seat

    def take_owner(self, actor: Seat) -> Seat | None:
        """The player in `Bo's` or `my`."""
        phrase = self._phrase
        if (width := self.width()) and phrase.word(width) == "'s":
            owner = self.take(actor)
            phrase.at += 1
            return owner
        pronoun = phrase.take_meaning(POSSESSIVES)
        return self._pronoun(pronoun, actor) if pronoun else None

    def _pronoun(self, word: str, actor: Seat | None) -> Seat:
        cast, speaker = self._cast, self.speaker
        if word in THIRD_PERSON:
            # A record without a `players:` line may call the rival just He or She.
            called = cast.leading([_SUBJECT_FORMS.get(word, word)])[0]
            candidates = self._named - {actor, speaker} if called is None else {called}
            writer = cast.me if speaker is None else speaker
            if not self._named and not candidates and writer is not None:
                candidates = set(range(len(cast.names))) - {writer, actor}
        elif speaker is None:
            return cast.seat_of(word)
        else:
            candidates = set(range(len(cast.names))) - {speaker} if word == "you" else {speaker}
        if len(candidates) != 1:
            raise RecordError(f"it is not clear who {quoted(word)} is: write the name")
        return min(candidates)


# --- What a clause says, and the reader that the parts of the grammar share.

_VERB_WORDS = terms.AUXILIARIES.union(terms.VERBS, terms.CARD_VERBS)


@dataclass(frozen=True)
class Clause:
    """One thing that a player does. `other` is a target, or the owner of a card seen."""

    verb: Verb
    seat: Seat
    card: Card | None = None
    other: Seat | None = None
    guess: Card | None = None
    outcome: Outcome | None = None
    cards: CardList | None = None
    """In place of `card`, where there may be several."""
    number: int | None = None
    second: Seat | None = None
    look: Seat | None = None

    @property
    def has_guess(self) -> bool:
        return self.guess is not None or self.number is not None


def is_verb(phrase: Phrase, ahead: int = 0) -> bool:
    return bool(phrase.term(_VERB_WORDS, ahead))


class Reader:
    """A line that is being read, with the clauses found so far."""

    def __init__(self, phrase: Phrase, cast: Cast, edition: Edition) -> None:
        self.phrase, self.cast, self.edition = phrase, cast, edition
        self.players = Players(phrase, cast)
        self.clauses: list[Clause] = []

    def action(self, card: Card) -> Action:
        return row_of(self.edition, card).action

    def starts_clause(self) -> bool:
        """Whether a player and a verb come next."""
        phrase, width = self.phrase, self.players.width()
        if phrase.word() == "i" and phrase.term(card_spellings(self.edition), 1):
            return bool(width)
        return bool(width) and is_verb(phrase, width) and "," not in phrase.marks(width)

    def starts_predicate(self) -> bool:
        return is_verb(self.phrase) or self.starts_aimed_card()

    def starts_aimed_card(self) -> bool:
        """Whether a card and its target come next, as in `I draw King and guard Bo`."""
        phrase = self.phrase
        if not (phrase.word() in card_spellings(self.edition) and phrase.word(1)):
            return False
        if phrase.term(terms.ON - {ARROW}, 1) and not phrase.term(terms.ASIDES, 1):
            return True
        return not phrase.marks(1) and bool(self.players.width(1) or phrase.word(1) in terms.SELF)

    def is_more_said(self) -> bool:
        """Whether the clause goes on, rather than ending or giving way to another."""
        phrase = self.phrase
        start = phrase.at
        phrase.skip(terms.LINKS)
        is_card = bool(phrase.term(card_spellings(self.edition)))
        is_ended = not phrase or self.starts_clause() or (is_verb(phrase) and not is_card)
        phrase.at = start
        return not is_ended

    def is_object_next(self) -> bool:
        """A name that is also a card, or an article, is taken for that."""
        phrase = self.phrase
        if phrase.word() in FILLERS or phrase.term(card_spellings(self.edition)):
            return False
        is_possessive = phrase.word() == "her" and phrase.word(1) in card_spellings(self.edition)
        return bool(self.players.width()) and not (is_possessive or self.starts_clause())

    def add(
        self, verb: Verb, seat: Seat, card: Card | None = None, other: Seat | None = None
    ) -> None:
        self.clauses.append(Clause(verb, seat, card, other))

    def take_target(self, seat: Seat) -> Seat:
        phrase = self.phrase
        if (target := self.players.take(seat)) is not None:
            return target
        if not phrase:
            raise RecordError("say who the target is")
        ends = (n for n in range(1, len(phrase.rest)) if _ends_a_name(phrase, n))
        raise self.cast.unknown(" ".join(phrase.rest[: next(ends, None)]))

    def take_holder(self, actor: Seat) -> Seat | None:
        """The player in `that Bo has`."""
        phrase = self.phrase
        start = phrase.at
        phrase.take(["that", "if"])
        width = self.players.width()
        has = width + (phrase.word(width) in ("is", "am", "was", "are"))
        if width and terms.VERBS.get(phrase.word(has)) is Verb.HOLDS:
            end = phrase.at + has + 1
            holder = self.players.take(actor)
            phrase.at = end
            return holder
        phrase.at = start
        return None

    def card_list(self) -> CardList:
        return CardList(
            self.phrase, self.edition, lambda: self.starts_clause() or self.starts_aimed_card()
        )

    def take_cards(self, verb: str) -> CardList:
        self.phrase.take(terms.POSSESSIVES)
        if cards := self.card_list():
            return cards
        raise self.no_card(f"{quoted(verb)} needs a card")

    def take_one_card(self, verb: str) -> Card:
        cards = self.take_cards(verb).cards(1)
        if len(cards) != 1:
            raise RecordError(f"{quoted(verb)} needs just one card")
        return cards[0]

    def no_card(self, missing: str) -> RecordError:
        self.phrase.skip(FILLERS)
        return not_a_card(self.phrase.rest, self.edition) if self.phrase else RecordError(missing)


def _ends_a_name(phrase: Phrase, ahead: int) -> bool:
    return "," in phrase.marks(ahead) or bool(
        phrase.term(terms.NAMING, ahead) or phrase.term(terms.OUTCOMES, ahead)
    )


# --- The grammar of a play: its card, its targets, its guess and its outcome.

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


# --- The grammar of what follows a player's name: a verb, and what each verb takes.

_PASSIVES = {"shown": Verb.SEES, "given": Verb.GETS}
MAIN_VERBS = ("holds", "draws", "plays", "shows", "gets", "discards", "is out", "returns", "wins")


def read_predicate(reader: Reader, seats: list[Seat]) -> None:
    phrase, seat = reader.phrase, seats[0]
    is_passive = False
    while (word := phrase.term(terms.AUXILIARIES)) and is_verb(phrase, word.count(" ") + 1):
        if phrase.word(1) in card_spellings(reader.edition):
            break  # `has princes`, where that is the start of Princess.
        is_passive |= phrase.take(terms.AUXILIARIES) in terms.BEING
    if not is_passive and (card := phrase.take_meaning(terms.CARD_VERBS)):
        return read_play(reader, seat, _in_this_edition(reader, card))
    if not (word := phrase.take(terms.VERBS)):
        return _without_a_verb(reader, seat)
    verb = _PASSIVES.get(word) if is_passive and word in _PASSIVES else terms.VERBS[word]
    if verb is Verb.IS_OUT and not is_passive and reader.is_object_next():
        verb = Verb.PUTS_OUT
    if verb in (Verb.GETS, Verb.WINS, Verb.EARNS) and _token(reader, verb, seats):
        return None
    match verb:
        case Verb.EARNS:
            raise RecordError(f"{quoted(word)} needs 'a token'")
        case Verb.PLAYS:
            read_play(reader, seat, take_played_card(reader, seat))
        case Verb.GUESSES:
            phrase.at -= 1
            read_play(reader, seat, cards_that(reader.edition, PutOut)[0])
        case Verb.DISCARDS:
            _discard(reader, seat, word)
        case Verb.DRAWS | Verb.RETURNS:
            _several_cards(reader, verb, seat, word)
        case Verb.SEES:
            _sight(reader, seat, word)
        case Verb.PUTS_OUT:
            phrase.take(["out"])
            reader.add(Verb.IS_OUT, reader.take_target(seat))
            phrase.take(["out"])
        case Verb.IS_OUT | Verb.LOSES | Verb.WINS | Verb.IS_PROTECTED:
            _result(reader, verb, seats, word)
        case Verb.SHOWS | Verb.GETS | Verb.GIVES:
            _card_between_two(reader, verb, seat, word)
        case Verb.KEEPS:
            reader.add(verb, seat, None if _is_the_hand(reader) else reader.take_one_card(word))
        case Verb.HOLDS | Verb.WAS_DEALT:
            reader.clauses.append(_one_card_or_two(reader, verb, seat, word))
    return None


def _token(reader: Reader, verb: Verb, seats: list[Seat]) -> bool:
    """`gets a token for the Spy`."""
    phrase = reader.phrase
    if not phrase.take(terms.TOKEN):
        return False
    is_for_a_card = not phrase.term(terms.ASIDES) and phrase.take(["for", "from"])
    card = reader.take_one_card("token") if is_for_a_card or phrase.take(["with"]) else None
    for seat in seats:
        reader.add(
            Verb.WINS_TOKEN if verb is Verb.WINS and not is_for_a_card else Verb.EARNS, seat, card
        )
    return True


def _in_this_edition(reader: Reader, card: Card) -> Card:
    if not (local := card_spellings(reader.edition).get(card.casefold())):
        raise not_a_card([card.casefold()], reader.edition)
    return local


def _is_the_hand(reader: Reader) -> bool:
    """Whether the verb has no card, as in `Bo keeps` or `Bo keeps his card`."""
    phrase = reader.phrase
    is_a_card = phrase.word() in card_spellings(reader.edition)
    return bool(not is_a_card and phrase.take(terms.HAND)) or not reader.is_more_said()


def _one_card_or_two(reader: Reader, verb: Verb, seat: Seat, word: str) -> Clause:
    listed = reader.take_cards(word)
    cards = listed.cards(1)
    if len(cards) > 2 or (len(cards) > 1 and verb not in (Verb.HOLDS, Verb.IS_OUT)):
        raise RecordError(f"{quoted(word)} needs just one card")
    return Clause(verb, seat, cards[0]) if len(cards) == 1 else Clause(verb, seat, cards=listed)


def _without_a_verb(reader: Reader, seat: Seat) -> None:
    """`Ann: Guard on Bo, Priest`, `I baron Bo` or `Ann → Bo: Baron`."""
    phrase = reader.phrase
    is_verb_like = phrase.words[phrase.at - 1] in ("i", "you") and not phrase.marks()
    target = reader.players.take(seat) if phrase.take([ARROW]) else None
    if not (card := take_card(phrase, reader.edition)):
        raise _no_verb(reader, seat)
    place = len(reader.clauses)
    read_play(reader, seat, card, target)
    if reader.clauses[place] == Clause(Verb.PLAYS, seat, card) and not is_verb_like:
        reader.clauses[place] = Clause(Verb.UNSAID, seat, card)


def _discard(reader: Reader, seat: Seat, word: str) -> None:
    place = len(reader.clauses)
    has_just_drawn = place and reader.clauses[-1].cards
    if not has_just_drawn and _is_the_hand(reader):
        reader.add(Verb.DISCARDS, seat)
        return
    read_play(reader, seat, take_played_card(reader, seat, f"{quoted(word)} needs a card"))
    played = reader.clauses[place]
    if played == Clause(Verb.PLAYS, seat, played.card):
        reader.clauses[place] = replace(played, verb=Verb.DISCARDS)


def _several_cards(reader: Reader, verb: Verb, seat: Seat, word: str) -> None:
    phrase = reader.phrase
    if verb is Verb.DRAWS and (phrase.take(terms.UNSEEN_CARD) or not reader.is_more_said()):
        reader.clauses.append(Clause(verb, seat, cards=reader.card_list() or None))
    else:
        reader.clauses.append(Clause(verb, seat, cards=reader.take_cards(word)))


def _sight(reader: Reader, seat: Seat, word: str) -> None:
    """`I see King`, `I see that Bo has a King` or `I see Bo's King and Cy's Guard`."""
    owner = reader.take_holder(seat)
    if owner is None:
        owner = reader.players.take_owner(seat)
    reader.add(Verb.SEES, seat, reader.take_one_card(word), owner)
    phrase = reader.phrase
    start = phrase.at
    phrase.take(["and", "&"])
    width = reader.players.width()
    if width and phrase.word(width) == "'s" and not is_verb(phrase, width + 1):
        _sight(reader, seat, word)
    else:
        phrase.at = start


def _result(reader: Reader, verb: Verb, seats: list[Seat], word: str) -> None:
    phrase = reader.phrase
    is_bare = not phrase.skip(terms.PRIZES if verb is Verb.WINS else terms.ASIDES)
    if verb is Verb.WINS and phrase.take(["match"]):
        verb = Verb.WINS_MATCH
    is_with = bool(phrase.take(["with", "holding"]))
    clause = Clause(verb, seats[0])
    if is_with or (verb is Verb.IS_OUT and reader.is_more_said()):
        clause = _one_card_or_two(reader, verb, seats[0], word)
    elif verb is Verb.WINS and reader.is_more_said():
        raise RecordError(f"{quoted(phrase.word())} cannot follow {quoted(word)}")
    played = [c.card for c in reader.clauses if c.verb is Verb.PLAYS and c.card]
    is_compared = any(reader.action(card).has(Compare) for card in played)
    if verb is Verb.WINS and is_compared and is_bare and " " not in word:
        clause = replace(clause, verb=Verb.WINS_COMPARISON)
    reader.clauses += [replace(clause, seat=seat) for seat in seats]


def _card_between_two(reader: Reader, verb: Verb, seat: Seat, word: str) -> None:
    """`Bo shows me King`, `I give Baron to Bo` or `I get Bo's Prince`."""
    phrase, players = reader.phrase, reader.players
    other = players.take_owner(seat) if verb is Verb.GETS else None
    if other is None and reader.is_object_next():
        other = players.take(seat)
    if verb is Verb.SHOWS and other is None and _is_a_whole_hand(reader):
        reader.clauses.append(_one_card_or_two(reader, Verb.IS_OUT, seat, word))
        return
    card = reader.take_one_card(word)
    if other is None and not phrase.term(terms.ASIDES) and phrase.take(["to", "from"]):
        other = reader.take_target(seat)
    reader.add(verb, seat, card, other)


def _is_a_whole_hand(reader: Reader) -> bool:
    """Whether two cards come next, and one is of those that put their holder out at the draw."""
    start = reader.phrase.at
    cards = reader.card_list().readings[0]
    reader.phrase.at = start
    return len(cards) == 2 and any(
        isinstance(row_of(reader.edition, c).trait, Busts) for c in cards
    )


def _no_verb(reader: Reader, seat: Seat) -> RecordError:
    words = reader.phrase.rest
    choices = f": after a name comes one of {', '.join(MAIN_VERBS)}"
    if not words:
        return RecordError(f"say what {who(reader.cast.names[seat], 'does')}{choices}")
    if words[0] in terms.CARD_VERBS:
        return RecordError("start with who plays the card, like 'Ann plays Baron on Bo'")
    word = " ".join(words[:2]) if words[0] in terms.AUXILIARIES else words[0]
    if not hint(word, MAIN_VERBS) and ":" in reader.phrase.marks():
        return not_a_card(words, reader.edition)
    return RecordError(f"cannot read {quoted(word)}{hint(word, MAIN_VERBS) or choices}")


# --- The grammar of an event's line: who speaks, and how its clauses are joined.

_TURN_NUMBER = re.compile(r"t?\d+")
_ONLY_THE_ACTOR = {
    Verb.SEES,
    Verb.GETS,
    Verb.GIVES,
    Verb.LOSES,
    Verb.WINS,
    Verb.WINS_COMPARISON,
    Verb.EARNS,
    Verb.WINS_TOKEN,
}
_FORCING = ("makes", "make", "made", "making", "forces", "forced", "forcing")


# A draft is read again with each line that it gains.
@functools.lru_cache(maxsize=2048)
def clauses_in(line: str, cast: Cast, edition: Edition, is_chat: bool = False) -> Sequence[Clause]:
    """In a chat, a name and a colon at the start of a line say who wrote it."""
    try:
        return _clauses(Reader(Phrase(line, cast.words), cast, edition), is_chat)
    except RecordError:
        if outcome := _result_in_words(Reader(Phrase(line, cast.words), cast, edition)):
            return [Clause(Verb.TURNS_OUT, 0, outcome=outcome)]
        raise


def _result_in_words(reader: Reader) -> Outcome | None:
    """Of a line that says nothing else, such as `Bo's guess was wrong`."""
    phrase = reader.phrase
    if not phrase.term(terms.AROUND_A_RESULT):
        phrase.at += reader.players.width()
    phrase.skip(terms.AROUND_A_RESULT)
    outcome = phrase.take_meaning(terms.RESULTS)
    phrase.skip(terms.AROUND_A_RESULT)
    return None if phrase else outcome


def _clauses(reader: Reader, is_chat: bool) -> list[Clause]:
    reader.phrase.take(terms.KNOWING)
    while not reader.players.width() and take_opener(reader.phrase):
        pass
    if not reader.players.width() and (_outcome_alone(reader, 0) or _about_nobody(reader)):
        return _further_clauses(reader, None)
    return _further_clauses(reader, _first_clause(reader, is_chat))


def play_in(phrase: Phrase, seat: Seat, cast: Cast, edition: Edition) -> Clause:
    """The play in a phrase that starts with its card, and says nothing more."""
    reader = Reader(phrase, cast, edition)
    read_play(reader, seat, take_played_card(reader, seat))
    phrase.skip(terms.JOINERS)
    if phrase:
        raise _out_of_place(reader)
    if len(reader.clauses) > 1:
        raise RecordError("a move ends with its target, or with what a guess names")
    return reader.clauses[0]


def take_opener(phrase: Phrase) -> bool:
    """Moves past one thing that may come before a line's first name, such as `Turn 3` or `Then`."""
    if phrase.word() == "turn" and phrase.word(1).isdecimal():
        phrase.at += 1
    if _TURN_NUMBER.fullmatch(phrase.word()):
        phrase.at += 1
        return True
    return bool(phrase.take(terms.OPENERS))


def _first_clause(reader: Reader, is_chat: bool) -> Seat:
    phrase, players = reader.phrase, reader.players
    seat = players.take()
    if seat is None:
        raise _no_subject(reader)
    phrase.take(["'s turn"])
    if ":" in phrase.marks():
        if is_chat or (seat == reader.cast.me and not is_verb(phrase)):
            players.speaker = seat
        start = phrase.at
        while not players.width() and phrase.take(terms.OPENERS):
            pass
        if reader.starts_clause():
            players.speaker = seat
            return _subject_and_verb(reader)
        phrase.at = start
    phrase.skip(terms.JOINERS - {ARROW})
    if not _outcome_alone(reader, seat):
        read_predicate(reader, [seat, *_fellows(reader)])
    return seat


def _further_clauses(reader: Reader, subject: Seat | None) -> list[Clause]:
    phrase = reader.phrase
    while True:
        is_parted = bool(phrase.marks())
        links = _links(reader)
        if not phrase:
            return reader.clauses
        last = reader.clauses[-1]
        if reader.starts_clause():
            subject = _subject_and_verb(reader)
        elif last.other is not None and phrase.take(["who"]):
            read_predicate(reader, [subject := last.other])
        elif _outcome_alone(reader, last.seat) or _about_nobody(reader):
            pass
        elif phrase.take(_FORCING):
            subject = reader.take_target(last.seat)
            phrase.take(["to"])
            read_predicate(reader, [subject])
        elif subject is not None and (links or is_parted) and reader.starts_predicate():
            _same_subject(reader, subject, is_joined=bool(terms.CONJUNCTIONS.intersection(links)))
        else:
            raise _out_of_place(reader)


def _links(reader: Reader) -> list[str]:
    """Moves past what comes between two clauses."""
    links = []
    while not reader.starts_clause() and not reader.phrase.term(terms.OUTCOMES):
        if not (link := reader.phrase.take(terms.LINKS) or reader.phrase.take(FILLERS)):
            break
        links.append(link)
    return links


def _subject_and_verb(reader: Reader) -> Seat:
    seat = reader.players.take()
    assert seat is not None
    read_predicate(reader, [seat])
    return seat


def _fellows(reader: Reader) -> list[Seat]:
    """The further names in `Ann, Bo and Cy win`."""
    phrase, fellows = reader.phrase, []
    start = phrase.at
    if not any(terms.VERBS.get(word) is Verb.WINS for word in phrase.rest):
        return []
    while not is_verb(phrase) and (fellow := reader.players.take()) is not None:
        fellows.append(fellow)
        phrase.take(["and", "&"])
    if terms.VERBS.get(phrase.word(int(phrase.word() == "both"))) is Verb.WINS:
        return fellows
    phrase.at = start
    return []


def _same_subject(reader: Reader, subject: Seat, is_joined: bool) -> None:
    """After `Ann plays Baron on Bo,` a verb alone may be said of either player."""
    phrase, last, count = reader.phrase, reader.clauses[-1], len(reader.clauses)
    start = phrase.at
    if last.has_guess and terms.VERBS.get(phrase.word()) is Verb.IS_OUT and last.other is not None:
        return read_predicate(reader, [last.other])
    if last.has_guess and phrase.take(["out"]):
        return reader.clauses.append(Clause(Verb.TURNS_OUT, subject, outcome=Outcome.HIT))
    read_predicate(reader, [subject])
    is_aimed = last.verb is Verb.PLAYS and last.other not in (None, subject)
    if is_aimed and not is_joined and reader.clauses[count].verb not in _ONLY_THE_ACTOR:
        raise RecordError(f"put a name before {quoted(phrase.words[start])}")
    return None


def _outcome_alone(reader: Reader, seat: Seat) -> bool:
    if outcome := take_outcome(reader, None):
        reader.clauses.append(Clause(Verb.TURNS_OUT, seat, outcome=outcome))
    return outcome is not None


def _about_nobody(reader: Reader) -> bool:
    """`Nobody wins` or `It is a King`. Such a clause's seat means nothing."""
    phrase = reader.phrase
    if phrase.take(terms.NOBODY_WINS):
        phrase.skip(terms.PRIZES)
        reader.add(Verb.NOBODY_WINS, 0)
    elif words := phrase.take(terms.IT_IS):
        reader.add(Verb.TURNS_UP, 0, reader.take_one_card(words))
    else:
        return False
    return True


def _no_subject(reader: Reader) -> RecordError:
    phrase, names = reader.phrase, reader.cast.names
    line, words = quoted(phrase.text), phrase.spelled[phrase.at :]
    for length in range(1, len(words)):
        if is_verb(phrase, length) or (length == 1 and ":" in phrase.marks(1)):
            return reader.cast.unknown(" ".join(words[:length]))
    near = (nearest(word, MAIN_VERBS, 0.75) for word in words[1:])
    if likely := next(filter(None, near), None):
        return RecordError(f"cannot read {line}: did you mean {quoted(likely)}?")
    advice = hint(words[0], ["round", *names]) if words else ""
    card = reader.edition.table[2].card
    example = f": a line starts with a player, like '{who(names[0], 'holds')} {card}'"
    return RecordError(f"cannot read {line}{advice or example}")


def _out_of_place(reader: Reader) -> RecordError:
    phrase, word = reader.phrase, reader.phrase.word()
    if is_verb(phrase, 1) and not is_verb(phrase):
        return reader.cast.unknown(phrase.spelled[phrase.at])
    if reader.clauses[-1].cards and not (is_verb(phrase) or reader.players.width()):
        return not_a_card(phrase.rest, reader.edition)
    keywords = ("on", "against", "naming", "guessing", "miss", "tie")
    advice = (
        "" if word in keywords or word in card_spellings(reader.edition) else hint(word, keywords)
    )
    example = ": a full line is like 'Ann plays Guard on Bo naming Priest'"
    return RecordError(f"{quoted(word)} is out of place{advice or example}")

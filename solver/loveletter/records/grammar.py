"""The grammar of an event's line, and the reader that turns such a line into clauses.

`notation.py` has the key to the signs. What a clause means at its point of the round is for
`meaning.py`, and which lines are events at all for `sections.py`.
"""

import functools
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from loveletter._text import quoted
from loveletter.records import vocabulary as terms
from loveletter.records.cards import (
    CardList,
    card_spellings,
    cards_that,
    not_a_card,
    row_of,
    take_card_or_value,
)
from loveletter.records.errors import RecordError
from loveletter.records.notation import Notation
from loveletter.records.vocabulary import Outcome, Verb
from loveletter.records.words import FILLERS, PRONOUNS, Cast, Phrase, hint, nearest
from loveletter.rules import Card, Edition, Seat, steps
from loveletter.rules.wording import a, listed, who

GRAMMAR = """
# A line, and how its clauses are joined:  Turn 3: Ann draws King, plays it on Bo and gets Prince

line         = KNOWING? (!name opener)* (!name remark | first_clause)
               (!end !(link+ end) next_clause)*
first_clause = (subject:player | ^no_subject) "'s turn"?
               (colon (is_chat | is_me !ANY_VERB) speaks)?
               ( colon (!name OPENERS)* &new_clause speaks clause         # Bo: I play Handmaid
               | joiner* (result | winners | predicate) )
next_clause  = link* ( &new_clause clause
                     | $other "who" subject:last_target predicate         # on Bo, who is out
                     | remark
                     | FORCING subject:target "to"? predicate )           # making Bo discard King
             | (link+ | mark) &new_predicate has_subject guessed knockout
             | (!CONJUNCTIONS link)* link link* &new_predicate has_subject predicate
             | (link+ | mark) &new_predicate has_subject                  # on Bo, sees King
               (!is_aimed predicate | predicate is_the_actors | ^whose_verb)
             | link* ^out_of_place
clause       = subject:player predicate
winners      = &((!ANY_VERB name AND?)+ "both"? WINS) (!ANY_VERB fellow AND?)+ predicate for_each
remark       = result | NOBODY_WINS PRIZES* <NOBODY_WINS> | IT_IS <TURNS_UP> card:one_card
result       = <TURNS_OUT> outcome:outcome                                # which was wrong
verdict      = (!AROUND_A_RESULT name)? AROUND_A_RESULT*                  # Bo's guess was wrong
               <TURNS_OUT> outcome:RESULTS AROUND_A_RESULT* end
link         = !new_clause !OUTCOMES BETWEEN_CLAUSES
joiner       = !"→" JOINERS

# What follows a name.

predicate    = (!BEING auxiliary)* (auxiliary+ (passive | action) | active | action)
auxiliary    = !(word card_word) AUXILIARIES &ANY_VERB                    # not: has princes(s)
passive      = "shown" sight | "given" getting
active       = CARD_VERBS <PLAYS> card:in_this_edition play               # barons Bo
             | IS_OUT <IS_OUT> &receiver putting_out                      # eliminated Bo
action       = PLAYS <PLAYS> card:played_card play
             | DRAWS <DRAWS> ((UNSEEN_CARD | &ending) (cards:card_list)? | cards:cards)
             | HOLDS <HOLDS> cards one_or_two
             | WAS_DEALT <WAS_DEALT> card:one_card
             | &GUESSES <PLAYS> card:the_guard play
             | DISCARDS <DISCARDS> (!has_drawn the_hand | card:played_card play)
             | KEEPS <KEEPS> (the_hand | card:one_card)
             | RETURNS <RETURNS> cards:cards
             | SEES sight
             | GETS getting
             | GIVES <GIVES> (other:receiver)? handing
             | SHOWS (!receiver is_too_high <IS_OUT> cards one_or_two
                     | <SHOWS> (other:receiver)? handing)
             | IS_OUT <IS_OUT> going_out
             | PUTS_OUT <IS_OUT> putting_out
             | (LOSES <LOSES> | IS_PROTECTED <IS_PROTECTED>) ASIDES* with_card?
             | EARNS (token | ^no_token)
             | WINS TOKEN (&for <EARNS> for card:one_card | <WINS_TOKEN> ("with" card:one_card)?)
             | WINS PRIZES* "match" <WINS_MATCH> with_card?
             | ("wins, win, won" !PRIZES has_compared <WINS_COMPARISON> | WINS PRIZES* <WINS>)
               (with_card | &ending | ^cannot_follow)
             | (follows_i !mark <PLAYS> | <UNSAID>)                       # I baron Bo
               ("→" (other:object plays)?)? (card:card | ^no_verb) play   # Ann → Bo: Baron
sight        = <SEES> (other:(holder | owner))? card:one_card (AND? &(name "'s" !ANY_VERB) sight)?
getting      = token | <GETS> (other:(owner | receiver))? handing
handing      = card:one_card (!$other !ASIDES "to, from" other:target)?
going_out    = ASIDES* (("with, holding" | !ending) cards one_or_two)?
putting_out  = "out"? seat:target "out"?
knockout     = $other OUT <IS_OUT> seat:last_target (&receiver putting_out | going_out)
             | "out" <TURNS_OUT> hit                                      # naming King, out
token        = TOKEN <EARNS> ((for | "with") card:one_card)?
for          = !ASIDES "for, from"
with_card    = "with, holding" card:one_card

# What follows a card that is played, in any order:  on Bo, naming King: miss

move         = <PLAYS> card:played_card play JOINERS* (end | ^out_of_place)
play         = (!end (&JOINERS !new_clause joiner*)? plays detail)* (!end turned_up)?
detail       = !$outcome !("on" name) !new_clause outcome:outcome
             | !$other targets
             | !$look may_look LOOKING (!name SOMEONE | look:(hands_owner | target))
             | !guessed (may_name &(name NAMING) the_actor)? NAMING guess
             | !guessed may_name !$outcome !new_clause "→"? named
targets      = needs_two &TRADING_WITH second:aim other:actor             # swaps with Bo
             | other:aim (may_have_two ALSO_ON? second:(hands_owner | !new_clause object))?
aim          = PICKING &name target
             | !"→" ON (hands_owner | target)
             | "→"? (&(name (NAMING | mark)) | !new_clause) object
guess        = (holder is_the_target)?                                    # that Bo has the King
               (FORGOTTEN miss MISS? | named | outcome:outcome | ^nothing_named)
               (may_name | ^names_no_card)
named        = (card_or_value | names_numbers "a, an"? NUMBERS) "?"? is_named
guessed      = $guess | $number
outcome      = "is, was, it was, it 's, which was"? &OUTCOMES can_turn_out OUTCOMES
turned_up    = turns_a_card_up (!CONJUNCTIONS JOINERS | mark)             # Priest on Bo: King
               !new_clause !new_predicate !its_own_value card is_turned_up

# Players and cards. A name that is also a card or an article is taken for that.

target       = object | ^no_target
object       = other_player | SELF actor
receiver     = !FILLERS !card_name !("her" card_word) !new_clause other_player
holder       = "that, if"? &(name BE? HOLDS) other_player BE? HOLDS       # that Bo has
owner        = &(name "'s") other_player "'s" | POSSESSIVES pronoun       # Bo's, my
hands_owner  = &((name "'s" | !name POSSESSIVES) (A_HAND | AND) | "her" A_HAND) owner HAND?
played_card  = has_drawn_it ("it" | "her, him" !card_name !"other") the_card_drawn
             | POSSESSIVES? "the other, other"? (card | ^no_card)
cards        = POSSESSIVES? (card_list | ^no_card)
one_card     = cards just_one
the_hand     = !card_word HAND | &ending                                  # keeps his card

# Where one clause gives way to the next.

new_clause    = &name "i" card_name | name !comma ANY_VERB
new_predicate = ANY_VERB | aimed_card
aimed_card    = card_word (!"→" !ASIDES ON | !mark (name | SELF))         # and guard Bo
ending        = LINKS* (end | new_clause | !card_name ANY_VERB)
end_of_list   = &(new_clause | aimed_card)
"""


class Clause(NamedTuple):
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


@functools.lru_cache(maxsize=2048)  # A draft is read again with each line that it gains.
def clauses_in(line: str, cast: Cast, edition: Edition, is_chat: bool = False) -> Sequence[Clause]:
    """In a chat, a name and a colon at the start of a line say who wrote it."""
    try:
        return _Reader(Phrase(line, cast.words), cast, edition, is_chat).read("line")
    except RecordError:
        if clauses := _Reader(Phrase(line, cast.words), cast, edition).read("verdict"):
            return clauses
        raise


def play_in(phrase: Phrase, seat: Seat, cast: Cast, edition: Edition) -> Clause:
    """The play in a phrase that starts with its card, and says nothing more."""
    play, *more = _Reader(phrase, cast, edition).read("move", seat)
    if more:
        raise RecordError("a move ends with its target, or with what a guess names")
    return play


def take_opener(phrase: Phrase) -> bool:
    """Moves past one thing that may come before a line's first name, such as `Turn 3` or `Then`."""
    if phrase.word() == "turn" and phrase.word(1).isdecimal():
        phrase.at += 1
    if re.fullmatch(r"t?\d+", phrase.word()):
        phrase.at += 1
        return True
    return bool(phrase.take(terms.OPENERS))


_SUBJECT_FORMS = {"him": "he", "her": "she", "them": "they"}
STEPS_OF: dict[Outcome | None, tuple[type[steps.Step], ...]] = {
    Outcome.HIT: (steps.Guess,),
    Outcome.MISS: (steps.Guess,),
    Outcome.TIE: (steps.Compare,),
    Outcome.NOTHING: (steps.Guess, steps.Compare),
}
"""What a card with a target must do, to turn out so."""
_ONLY_THE_ACTORS = {Verb.SEES, Verb.GETS, Verb.GIVES, Verb.LOSES, Verb.EARNS}
_ONLY_THE_ACTORS |= {Verb.WINS, Verb.WINS_COMPARISON, Verb.WINS_TOKEN}
_MAIN_VERBS = ("holds", "draws", "plays", "shows", "gets", "discards", "is out", "returns", "wins")


class _State(NamedTuple):
    clauses: tuple[Clause, ...]
    """The last is being read."""
    subject: Seat | None


class _Reader:
    """Each method that the grammar names gives whether it fits, and may leave a `value`."""

    def __init__(self, phrase: Phrase, cast: Cast, edition: Edition, is_chat: bool = False) -> None:
        self.phrase, self.cast, self.edition, self.chat = phrase, cast, edition, is_chat
        self.spellings = card_spellings(edition)
        self.value: Any = None
        self.speaker: Seat | None = None
        """In a chat, who wrote the line, and so who `I` is."""
        self.mentioned: set[Seat] = set()
        self.fellows: list[Seat] = []

    def read(self, rule: str, subject: Seat | None = None) -> Sequence[Clause]:
        self.state = _State((), subject)
        return self.state.clauses if _RULES[rule](self) else ()

    @property
    def last(self) -> Clause:
        return self.state.clauses[-1]

    @property
    def _action(self) -> steps.Action:
        return row_of(self.edition, self.last.card).action if self.last.card else steps.Action()

    def start(self, verb: str) -> bool:
        return self._add(Clause(Verb[verb], self.state.subject or 0))

    def put(self, field: str) -> bool:
        if field == "subject":
            self.state = _State(self.state.clauses, self.value)
            return True
        return self._set(**{field: self.value})

    def has(self, field: str) -> bool:
        return getattr(self.last, field) is not None

    def _add(self, *clauses: Clause) -> bool:
        self.state = _State(self.state.clauses + clauses, self.state.subject)
        return True

    def _set(self, **fields: Any) -> bool:
        *earlier, last = self.state.clauses
        self.state = _State((*earlier, last._replace(**fields)), self.state.subject)
        return True

    def _found(self, value: object, words: int = 0) -> bool:
        self.value = value
        self.phrase.at += words
        return value is not None

    # Words and punctuation.

    def end(self) -> bool:
        return not self.phrase

    def word(self) -> bool:
        return bool(self.phrase) and self._found(self.phrase.word(), 1)

    def mark(self) -> bool:
        return bool(self.phrase.marks())

    def comma(self) -> bool:
        return "," in self.phrase.marks()

    def colon(self) -> bool:
        return ":" in self.phrase.marks()

    def opener(self) -> bool:
        return take_opener(self.phrase)

    def follows_i(self) -> bool:
        return self.phrase.word(-1) in ("i", "you")

    # Players.

    def name(self) -> bool:
        """Any name or pronoun, without asking whom it means."""
        seat, width = self.cast.at(self.phrase.words, self.phrase.at)
        if seat is None:
            word = self.phrase.word()
            width = word in terms.THIRD_PERSON or (word in PRONOUNS and self.speaker is not None)
        self.phrase.at += width
        return bool(width)

    def player(self, actor: Seat | None = None) -> bool:
        word, (seat, width) = self.phrase.word(), self.cast.at(self.phrase.words, self.phrase.at)
        if not self.name():
            return False
        if seat is None or (width == 1 and word in PRONOUNS):
            return self._found(self._meant_by(word, actor))
        self.mentioned.add(seat)
        return self._found(seat)

    def other_player(self) -> bool:
        return self.player(self.last.seat if self.state.clauses else self.state.subject)

    def pronoun(self) -> bool:
        return self._found(self._meant_by(self.value, self.last.seat))

    def _meant_by(self, pronoun: str, actor: Seat | None) -> Seat:
        """`he` is the one player, other than the actor, whom the line has named."""
        cast, speaker, everyone = self.cast, self.speaker, set(range(len(self.cast.names)))
        if pronoun in terms.THIRD_PERSON:
            # A record without a `players:` line may call the rival just He or She.
            called = cast.at([_SUBJECT_FORMS.get(pronoun, pronoun)], 0)[0]
            candidates = self.mentioned - {actor, speaker} if called is None else {called}
            writer = cast.me if speaker is None else speaker
            if not self.mentioned and not candidates and writer is not None:
                candidates = everyone - {writer, actor}
        elif speaker is None:
            return cast.seat_of(pronoun)
        else:
            candidates = everyone - {speaker} if pronoun == "you" else {speaker}
        if len(candidates) != 1:
            raise RecordError(f"it is not clear who {quoted(pronoun)} is: write the name")
        return min(candidates)

    def actor(self) -> bool:
        return self._found(self.last.seat)

    def the_actor(self) -> bool:
        return self.player() and self.value == self.last.seat

    def last_target(self) -> bool:
        return self._found([c.other for c in self.state.clauses if c.other is not None][-1])

    def is_chat(self) -> bool:
        return self.chat

    def is_me(self) -> bool:
        return self.state.subject == self.cast.me

    def has_subject(self) -> bool:
        return self.state.subject is not None

    def speaks(self) -> bool:
        self.speaker = self.state.subject
        return True

    def fellow(self) -> bool:
        if is_named := self.player():
            self.fellows.append(self.value)
        return is_named

    def for_each(self) -> bool:
        return self._add(*(self.last._replace(seat=seat) for seat in self.fellows))

    # Cards.

    def card_word(self) -> bool:
        return self.phrase.word() in self.spellings and self.word()

    def card_name(self) -> bool:
        return bool(self.phrase.take(self.spellings))

    def card_or_value(self) -> bool:
        return self._found(take_card_or_value(self.phrase, self.edition))

    def card(self) -> bool:
        if self.card_or_value() and isinstance(self.value, int):
            raise not_a_card([str(self.value)], self.edition)
        return self.value is not None

    def card_list(self) -> bool:
        cards = CardList(self.phrase, self.edition, lambda: bool(_RULES["end_of_list"](self)))
        return self._found(cards or None)

    def just_one(self) -> bool:
        card, *more = self.value.cards(1)
        if more:
            raise RecordError(f"{self._last_verb()} needs just one card")
        return self._found(card)

    def one_or_two(self) -> bool:
        if len(self.value.cards(1)) == 2:
            return self.put("cards")
        return self.just_one() and self.put("card")

    def in_this_edition(self) -> bool:
        if (name := self.value.casefold()) not in self.spellings:
            raise not_a_card([name], self.edition)
        return self._found(self.spellings[name])

    def the_guard(self) -> bool:
        return self._found(cards_that(self.edition, steps.PutOut)[0])

    def has_drawn(self) -> bool:
        """Whether the clause before this one lists cards."""
        return any(clause.cards for clause in self.state.clauses[-2:-1])

    def has_drawn_it(self) -> bool:
        return self.has_drawn() and self.state.clauses[-2].seat == self.last.seat

    def the_card_drawn(self) -> bool:
        cards = self.state.clauses[-2].cards
        return self._found(cards and cards.cards(1)[0])

    def is_too_high(self) -> bool:
        """Whether two cards come next, one of which puts its holder out at the draw."""
        start = self.phrase.at
        cards = self.value.readings[0] if self.card_list() else ()
        self.phrase.at = start
        traits = (row_of(self.edition, card).trait for card in cards)
        return len(cards) == 2 and any(isinstance(trait, steps.Busts) for trait in traits)

    # What the card that is played can take.

    def plays(self) -> bool:
        return self.last.verb is Verb.PLAYS or self._set(verb=Verb.PLAYS)

    def hit(self) -> bool:
        return self._set(outcome=Outcome.HIT)

    def miss(self) -> bool:
        return self._set(outcome=Outcome.MISS)

    def may_look(self) -> bool:
        return bool((aim := self._action.aim) and aim.looks)

    def may_name(self) -> bool:
        return bool((aim := self._action.aim) and aim.names)

    def names_numbers(self) -> bool:
        return bool((aim := self._action.aim) and aim.names is steps.Naming.NUMBER)

    def may_have_two(self) -> bool:
        return bool((aim := self._action.aim) and 2 in aim.sizes)

    def needs_two(self) -> bool:
        return bool((aim := self._action.aim) and aim.sizes == (2,))

    def is_the_target(self) -> bool:
        if self.last.other not in (None, self.value):
            raise RecordError("the card is named for another player than the target")
        return self.put("other")

    def is_named(self) -> bool:
        """Where a guess names a number, a card's name stands for its value."""
        if isinstance(self.value, Card) and self.names_numbers():
            self.value = row_of(self.edition, self.value).value
        return self.put("guess" if isinstance(self.value, Card) else "number")

    def can_turn_out(self) -> bool:
        word = self.phrase.term(terms.OUTCOMES)
        needed = STEPS_OF.get(terms.OUTCOMES[word], ())
        if len(needed) == 1 and self.last.card and not self._action.has(*needed):
            cards = listed((f"{card}'s" for card in cards_that(self.edition, *needed)), "or")
            raise RecordError(f"only {a(cards)} line can end in {quoted(word)}")
        return True

    def turns_a_card_up(self) -> bool:
        has_one_target = self.has("other") and not self.has("second")
        is_plain = has_one_target and self._action.steps in ((steps.Look(),), (steps.Redraw(),))
        return is_plain or self.has("look")

    def its_own_value(self) -> bool:
        return self.phrase.word().isdecimal() and self.card() and self.value == self.last.card

    def is_turned_up(self) -> bool:
        seat = self.last.look if self.has("look") else self.last.other
        verb = Verb.SHOWS if self._action.has(steps.Look) else Verb.DISCARDS
        return self._add(Clause(verb, seat or 0, self.value))

    def has_compared(self) -> bool:
        played = (clause.card for clause in self.state.clauses if clause.verb is Verb.PLAYS)
        return not {*played}.isdisjoint(cards_that(self.edition, steps.Compare))

    def is_aimed(self) -> bool:
        """Whether a verb alone could now be said of either of two players."""
        return self.last.verb is Verb.PLAYS and self.last.other not in (None, self.state.subject)

    def is_the_actors(self) -> bool:
        return self.last.verb in _ONLY_THE_ACTORS

    # Refusals.

    def no_subject(self) -> RecordError:
        phrase, names = self.phrase, self.cast.names
        line, words = quoted(phrase.text), phrase.spelled[phrase.at :]
        for length in range(1, len(words)):
            if phrase.term(terms.ANY_VERB, length) or (length == 1 and ":" in phrase.marks(1)):
                return self.cast.unknown(" ".join(words[:length]))
        near = (nearest(word, _MAIN_VERBS, 0.75) for word in words[1:])
        if likely := next(filter(None, near), None):
            return RecordError(f"cannot read {line}: did you mean {quoted(likely)}?")
        advice = hint(words[0], ["round", *names]) if words else ""
        example = f"like '{who(names[0], 'holds')} {self.edition.table[2].card}'"
        advice = advice or f": a line starts with a player, {example}"
        return RecordError(f"cannot read {line}{advice}")

    def no_verb(self) -> RecordError:
        words = self.phrase.rest
        choices = f": after a name comes one of {', '.join(_MAIN_VERBS)}"
        if not words:
            return RecordError(f"say what {who(self.cast.names[self.last.seat], 'does')}{choices}")
        if words[0] in terms.CARD_VERBS:
            return RecordError("start with who plays the card, like 'Ann plays Baron on Bo'")
        word = " ".join(words[:2]) if words[0] in terms.AUXILIARIES else words[0]
        if not hint(word, _MAIN_VERBS) and self.colon():
            return not_a_card(words, self.edition)
        return RecordError(f"cannot read {quoted(word)}{hint(word, _MAIN_VERBS) or choices}")

    def no_target(self) -> RecordError:
        phrase, words = self.phrase, self.phrase.rest
        if not words:
            return RecordError("say who the target is")
        after = terms.NAMING.union(terms.OUTCOMES)
        ends = (n for n in range(1, len(words)) if "," in phrase.marks(n) or phrase.term(after, n))
        return self.cast.unknown(" ".join(words[: next(ends, None)]))

    def no_card(self, missing: str = "say which card is played") -> RecordError:
        self.phrase.skip(FILLERS)
        if self.phrase:
            return not_a_card(self.phrase.rest, self.edition)
        if self.last.verb is Verb.PLAYS:
            return RecordError(missing)
        return RecordError(f"{self._last_verb()} needs a card")

    def nothing_named(self) -> RecordError:
        return self.no_card("say which card is named, or ?")

    def names_no_card(self) -> RecordError:
        return RecordError(f"{a(self.last.card)} names no card")

    def no_token(self) -> RecordError:
        return RecordError(f"{self._last_verb()} needs 'a token'")

    def cannot_follow(self) -> RecordError:
        return RecordError(f"{quoted(self.phrase.word())} cannot follow {self._last_verb()}")

    def whose_verb(self) -> RecordError:
        return RecordError(f"put a name before {quoted(self.phrase.word())}")

    def out_of_place(self) -> RecordError:
        phrase, word = self.phrase, self.phrase.word()
        is_verb = phrase.term(terms.ANY_VERB)
        if phrase.term(terms.ANY_VERB, 1) and not is_verb:
            return self.cast.unknown(phrase.spelled[phrase.at])
        if self.last.cards and not (is_verb or self.name()):
            return not_a_card(phrase.rest, self.edition)
        keywords = ("on", "against", "naming", "guessing", "miss", "tie")
        advice = "" if word in keywords or word in self.spellings else hint(word, keywords)
        example = ": a full line is like 'Ann plays Guard on Bo naming Priest'"
        return RecordError(f"{quoted(word)} is out of place{advice or example}")

    def _last_verb(self) -> str:
        verbs = terms.IT_IS.union(terms.VERBS, ["token"])
        found = (self.phrase.term(verbs, -back) for back in range(1, self.phrase.at + 1))
        return quoted(next(filter(None, found)))


_RULES = Notation(GRAMMAR, terms.LISTS, _Reader).rules

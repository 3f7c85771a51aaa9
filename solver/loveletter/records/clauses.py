"""What a clause says, and the reader that the parts of the grammar share."""

from dataclasses import dataclass

from loveletter._text import quoted
from loveletter.records import vocabulary as terms
from loveletter.records.card_lists import CardList
from loveletter.records.errors import RecordError
from loveletter.records.phrase import ARROW, Phrase
from loveletter.records.players import Players
from loveletter.records.spellings import card_spellings, not_a_card, row_of
from loveletter.records.vocabulary import Outcome, Verb
from loveletter.records.words import FILLERS, Cast
from loveletter.rules import Card, Edition, Seat
from loveletter.rules.steps import Action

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

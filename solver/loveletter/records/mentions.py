"""What can be told of a line before the players are known."""

import functools
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import pairwise
from typing import NamedTuple

from loveletter.records import vocabulary as terms
from loveletter.records.cards import card_spellings
from loveletter.records.grammar import take_opener
from loveletter.records.vocabulary import Outcome, Verb
from loveletter.records.words import (
    ARROW,
    DECORATION,
    FILLERS,
    PRONOUNS,
    Phrase,
    words_of,
)
from loveletter.rules import SECOND, Card

_CARDS = card_spellings(SECOND) | {card.casefold().split()[0]: card for card in Card}
"""The words that may be a card, while the edition is not known."""
_ALSO_PEOPLE = ("robin", "harley", "knight", "bishop", "batman")
_ABOUT_A_CARD = (Verb.WAS_DEALT, Verb.HOLDS, Verb.DRAWS, Verb.PLAYS)
_TAKING_A_TURN = (Verb.DRAWS, Verb.PLAYS, Verb.GUESSES)
_PLAIN_VERBS = terms.AUXILIARIES.union(terms.VERBS)
_AFTER_A_PRONOUN = frozenset(card.casefold() for card in Card).union(terms.CARD_VERBS)
_NO_NAME = terms.NOBODY_WINS | terms.IT_IS
_ALSO_IN_NAMES = ("so", "first", "ok")
_NO_TARGET = [term for term, said in terms.OUTCOMES.items() if said is Outcome.NO_TARGET]
_AFTER_A_TARGET = terms.NAMING.union(terms.OUTCOMES, terms.JOINERS, terms.ASIDES)


def is_verb(phrase: Phrase, ahead: int = 0) -> bool:
    return bool(phrase.term(terms.ANY_VERB, ahead))


class Mention(NamedTuple):
    name: str
    takes_a_turn: bool = False
    is_sure: bool = True
    """A target that may be a pronoun, or a known name with more words after it, is not."""


@functools.lru_cache(maxsize=2048)
def is_about_a_card(line: str) -> bool:
    """Whether `line` reads as someone holding, drawing or playing a card, and so is no title."""
    words = [word for word in Phrase(line).words if word not in FILLERS]
    return any(
        terms.VERBS.get(verb) in _ABOUT_A_CARD
        and _is_an_english_card(card)
        and not (terms.VERBS[verb] is Verb.PLAYS and card in _ALSO_PEOPLE and card == words[-1])
        for verb, card in pairwise(words[1:])
    )


@functools.lru_cache(maxsize=64)  # It is asked again at each line of a table.
def is_about_a_turn(line: str) -> bool:
    """Whether `line` may tell more than the cards in a hand."""
    verbs = {terms.VERBS[word] for word in Phrase(line).words if word in terms.VERBS}
    return not verbs or not verbs <= {Verb.HOLDS, Verb.DRAWS}


def names_a_verb(text: str) -> bool:
    return any(word in terms.VERBS for word in words_of(text))


def _is_an_english_card(word: str) -> bool:
    """Other names for cards are too often those of people: `Ann plays Rey` is a title."""
    card = _CARDS.get(word)
    return card is not None and (word.isdecimal() or word.startswith(card[: len(word)].casefold()))


@functools.lru_cache(maxsize=2048)
def is_spoken(line: str) -> bool:
    """Whether `line` is a chat's, like `Bo: I play Handmaid`."""
    if ":" not in line and "<" not in line:
        return False
    phrase = Phrase(line)
    _skip_openers(phrase)
    return bool(_take_speaker(phrase)) and phrase.word() == "i"


def odd_names(lines: list[str]) -> set[str]:
    """Words such as `@al` or `x_y_` that stand where a name does, and are always spelt so."""
    odd, every = set[str](), set[str]()
    for words in map(words_of, lines):
        every.update(words)
        verb = next((at for at in range(1, len(words)) if words[at] in _PLAIN_VERBS), 0)
        subject = words[: verb - 1] if verb and "'" in words[verb - 1] else words[:verb]
        odd.update(subject, (word for before, word in pairwise(words) if before in terms.ON))
    spellings = Counter(word.strip(DECORATION) for word in every)
    odd = {word for word in odd if not word.isalpha() and spellings[word.strip(DECORATION)] == 1}
    return {word for word in odd if word[0] not in "*`" and not {*word} & {*f">|{ARROW}"}}


def mentions_in(line: str, names: Collection[str], is_chat: bool) -> Iterator[Mention]:
    """The names in a line whose players are not declared. `names` are words to leave whole."""
    phrase = Phrase(line, names)
    if phrase.word().isdecimal() and is_verb(phrase, 1) and not is_verb(phrase, 2):
        return
    phrase.take(terms.KNOWING)
    _skip_openers(phrase)
    if speaker := _take_speaker(phrase):
        _skip_openers(phrase)
    has_verb = any(is_verb(phrase, ahead) for ahead in range(len(phrase.rest)))
    outcome = phrase.term(terms.OUTCOMES)
    is_outcome = " " in outcome or (outcome and not is_verb(phrase, 1)) or phrase.term(_NO_NAME)
    subject = "" if is_outcome else _take_name(phrase, _length_of_subject(phrase, bool(speaker)))
    subjects = _fellows(subject, phrase)
    card_verbs = _AFTER_A_PRONOUN if subject.casefold() in PRONOUNS else terms.CARD_VERBS
    is_aimed = not has_verb or phrase.word() in card_verbs
    takes_a_turn = any(terms.VERBS.get(word) in _TAKING_A_TURN for word in phrase.rest)
    target = _target(phrase, card_verbs) if speaker or subject else ""
    takes_a_turn = takes_a_turn or (is_aimed and bool(target))
    if speaker:
        yield Mention(speaker, takes_a_turn and subject.casefold() in ("", "i"))
    if subject and not (speaker and subject.casefold() in PRONOUNS):
        yield from (Mention(name, takes_a_turn) for name in subjects)
    if target and not (is_chat and speaker and target.casefold() in PRONOUNS):
        yield Mention(target, is_sure=False)


def _fellows(subject: str, phrase: Phrase) -> list[str]:
    """The names in `Ann and Bo win`."""
    return subject.split(" and ") if phrase.word() in ("win", "won", "both") else [subject]


def _skip_openers(phrase: Phrase) -> None:
    """A word is no opener if it may be a name, or the start of one."""
    while phrase.word(1) and (phrase.word().isdecimal() or not is_verb(phrase, 1)):
        may_be_a_name = phrase.word() in _ALSO_IN_NAMES and phrase.word(1) not in PRONOUNS
        if may_be_a_name or not take_opener(phrase):
            return


def _take_speaker(phrase: Phrase) -> str:
    """The name before a colon, unless a verb follows it as it would any subject."""
    for length in range(1, len(phrase.rest)):
        if is_verb(phrase, length):
            break
        if ":" in phrase.marks(length):
            return _take_name(phrase, length)
    return ""


def _length_of_subject(phrase: Phrase, has_speaker: bool) -> int:
    """Up to the verb or, in a line that has none, up to the card."""
    if has_speaker and phrase.term(_CARDS) and not is_verb(phrase, 1):
        return 0
    if phrase.word() in PRONOUNS and phrase.word(1) in _AFTER_A_PRONOUN:
        return 1
    lengths = range(0 if has_speaker else 1, len(phrase.rest))
    for length in lengths:
        word = phrase.word(length)
        if is_verb(phrase, length) or word in (ARROW, "not", "never") or word.endswith("n't"):
            return length
        if word in _CARDS and phrase.term(terms.ON, length + 1):
            return length
    return 0


def _target(phrase: Phrase, card_verbs: Collection[str]) -> str:
    is_after_a_card = bool(phrase.take(card_verbs)) and not phrase.marks()
    if phrase.term(terms.ON) or not is_after_a_card:
        while phrase and not phrase.term(terms.ON):
            phrase.at += 1
        if phrase.term(terms.ASIDES) or phrase.term(_NO_TARGET) or not phrase.take(terms.ON):
            return ""
    elif phrase.term(_AFTER_A_TARGET):
        return ""
    if phrase.word() in terms.SELF:
        return ""
    ends = (ahead for ahead in range(1, len(phrase.rest)) if _ends_a_target(phrase, ahead))
    return _take_name(phrase, next(ends, len(phrase.rest)))


def _ends_a_target(phrase: Phrase, ahead: int) -> bool:
    is_parted = phrase.is_parted(ahead) or ":" in phrase.marks(ahead)
    is_parted |= "(" in phrase.marks(ahead) and _is_a_cards_name(phrase.word(ahead))
    return is_parted or is_verb(phrase, ahead) or bool(phrase.term(_AFTER_A_TARGET, ahead))


def _is_a_cards_name(word: str) -> bool:
    return len(word) > 2 and word in _CARDS


def _take_name(phrase: Phrase, length: int) -> str:
    phrase.at += length
    return " ".join(phrase.spelled[phrase.at - length : phrase.at])

"""The header lines that set the rules: the edition, the deck, the goal and ties."""

import functools
import re

from loveletter._text import quoted
from loveletter.records.errors import RecordError
from loveletter.records.phrase import Phrase
from loveletter.records.spellings import card_spellings, not_a_card
from loveletter.records.vocabulary import NUMBERS
from loveletter.records.words import hint, words_of
from loveletter.rules import CLASSIC, EDITIONS, SECOND, Card, Edition, Ties
from loveletter.rules.wording import listed

_RENAMINGS = ("loot letter", "munchkin", "munchkin loot letter", "letters to santa")
EDITION_NAMES: dict[str, Edition | None] = {
    "kanai factory": EDITIONS["kanai"],
    **EDITIONS,
    **dict.fromkeys(("2012", "first", "1st", *_RENAMINGS), CLASSIC),
    **dict.fromkeys(("second", "2nd"), SECOND),
    **dict.fromkeys(("archer", "lovecraft", "bridgerton", "jabba", "adventure time")),
    "princess princess": None,
}
"""`None` for an edition with rules of its own, which are not supported."""
EDITION_WORDS = frozenset({"edition", "ed", "version", "rules", "deck", "printing", "variant"})
DIGITS = {word: str(number) for word, number in NUMBERS.items()}

_AROUND_A_NAME = EDITION_WORDS | {"the", "love letter", "-", "–", "—"}
_AROUND_A_GOAL = frozenset({"first", "to", "win", "wins", "token", "tokens", "points", "hearts"})
_AROUND_TIES = frozenset({"go", "to", "by", "the", "win", "wins", "score", "scores"})
_TIES = {
    **dict.fromkeys(("discards", "discard", "discard sum", "sum of discards"), Ties.DISCARDS),
    **dict.fromkeys(("all", "everyone", "everybody", "both", "shared"), Ties.ALL),
    **dict.fromkeys(("nobody", "no one", "no-one"), Ties.NOBODY),
}
_COPIES = re.compile(r"[x×]?(\d++)[x×]?")


@functools.lru_cache(maxsize=64)
def edition_named(text: str) -> Edition:
    name = name_of_edition(text)
    if edition := EDITION_NAMES.get(name):
        return edition
    choices = f": the editions are {listed(EDITIONS, 'and')}"
    if name in EDITION_NAMES:
        raise RecordError(f"the {name.title()} edition is not supported{choices}")
    raise RecordError(f"there is no edition {quoted(text)}{hint(name, EDITIONS) or choices}")


def name_of_edition(text: str) -> str:
    """`2019`, of `Love Letter (2019 edition)`."""
    phrase, words = Phrase(text), []
    while phrase:
        if not phrase.take(_AROUND_A_NAME):
            words.append(phrase.word())
            phrase.at += 1
    return " ".join(words)


def goal_in(text: str) -> int:
    words = [DIGITS.get(word, word) for word in Phrase(text).words if word not in _AROUND_A_GOAL]
    if len(words) != 1 or not words[0].isdecimal():
        raise RecordError("give the tokens that win the match, like 'goal: 3'")
    return int(words[0])


def ties_in(text: str) -> Ties:
    name = " ".join(word for word in Phrase(text).words if word not in _AROUND_TIES)
    if name not in _TIES:
        raise RecordError(f"ties go to {listed(Ties, 'or')}, not {quoted(text)}")
    return _TIES[name]


def deck_in(text: str, edition: Edition) -> tuple[int, ...]:
    """`2,1,1,1,1,1,1,1`, or `Guard 2, Count 2, Bishop 1` with each count before or after."""
    counts = [word for word in words_of(text.replace("_", " ")) if word != "and"]
    if counts and all(count.isdecimal() for count in counts):
        return tuple(map(int, counts))
    copies: dict[Card, int] = {}
    for entry in re.split("[,;]", text):
        card, count = _deck_entry(Phrase(entry).words, edition)
        if card in copies:
            raise RecordError(f"the deck lists the {card} twice")
        copies[card] = count
    return tuple(copies.get(row.card, 0) for row in edition.table)


def _deck_entry(words: list[str], edition: Edition) -> tuple[Card, int]:
    counts = [int(found[1]) for word in words if (found := _COPIES.fullmatch(word))]
    name = [word for word in words if not _COPIES.fullmatch(word) and word not in ("x", "×")]
    name = name[1:] if name[:1] == ["and"] else name
    if len(counts) != 1 or not name:
        example = ", ".join(f"{row.card} {row.copies}" for row in edition.table[:2])
        raise RecordError(
            f"a deck is the copies of each card, by name like '{example}', "
            f"or lowest first like {','.join(str(row.copies) for row in edition.table)}"
        )
    spellings, whole = card_spellings(edition), " ".join(name)
    # The singular comes first, as `Princes` is also the start of Princess.
    singular = whole[:-1] if whole.endswith("s") and not whole.endswith("ss") else whole
    if not (card := spellings.get(singular.replace("spie", "spy")) or spellings.get(whole)):
        raise not_a_card(name, edition)
    return card, counts[0]

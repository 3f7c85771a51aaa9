"""A deck as a command or a game string gives it: every count in order, or some cards by name."""

import re

from loveletter.records.card_lists import parse_cards
from loveletter.records.errors import RecordError
from loveletter.records.words import quoted
from loveletter.rules import Edition

_MAX_LENGTH = 1000
_COUNTS = re.compile(r"\d{1,9}(?:[\s,]+\d{1,9})*")
_NAMED = re.compile(r"([^\d,=:]+)[=:]?\s*(\d{1,9})[\s,]*")


def parse_deck(text: str, edition: Edition) -> tuple[int, ...]:
    """The copies in `2,1,1,0,1,0,0,1` or `Guard 2, King 1`. A card that is not named has none."""
    text = text.strip()
    if len(text) > _MAX_LENGTH:
        raise RecordError(f"a deck is given in at most {_MAX_LENGTH:,} characters")
    if _COUNTS.fullmatch(text):
        return tuple(map(int, re.findall(r"\d+", text)))
    if not text or _NAMED.sub("", text):
        raise RecordError(f"{quoted(text)} is neither counts nor names with their counts")
    copies = {}
    for name, count in _NAMED.findall(text):
        cards = parse_cards(name, edition)
        if len(cards) != 1:
            raise RecordError(f"each card needs a count of its own: {quoted(name.strip())}")
        if cards[0] in copies:
            raise RecordError(f"the {cards[0]} is listed twice")
        copies[cards[0]] = int(count)
    return tuple(copies.get(row.card, 0) for row in edition.table)

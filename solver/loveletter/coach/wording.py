"""Numbers and lists as the coach says them."""

from collections.abc import Iterable

from loveletter.engines.analysis import IN_WORDS, Rivals
from loveletter.rules import EDITIONS, Card
from loveletter.rules.wording import a

CERTAIN = 1 - 1e-6

_CHARACTERS = {row.card for name in ("hobbit", "batman") for row in EDITIONS[name].table}
_PROPER_NAMES = _CHARACTERS - {Card.RING, Card.ARKENSTONE, Card.JOKER}


def the(card: Card) -> str:
    """`the Baron`, but `Gandalf`."""
    return str(card) if card in _PROPER_NAMES else f"the {card}"


def one(card: Card) -> str:
    """`a Baron`, but `Gandalf`."""
    return str(card) if card in _PROPER_NAMES else a(card)


def copies(count: int, card: Card) -> str:
    """`3 Guards`, but `3 Batman cards`."""
    return counted(count, f"{card} card" if card in _PROPER_NAMES else card)


def percent(chance: float) -> str:
    """Never 0% or 100% for what is merely near."""
    if 0 < chance < 0.005:
        return "<1%"
    return ">99%" if 0.995 <= chance < CERTAIN else f"{chance:.0%}"


def listed(items: Iterable[str]) -> str:
    *most, last = items
    return f"{', '.join(most)} and {last}" if most else last


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def assuming(*models: Rivals) -> str:
    """The sentence that says whom an answer assumes."""
    return f"The rivals are taken to be {' or '.join(IN_WORDS[model] for model in models)}."

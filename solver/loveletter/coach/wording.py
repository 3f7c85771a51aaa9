"""Numbers and lists as the coach says them."""

import math
import re
from collections.abc import Iterable
from dataclasses import replace

from loveletter.engines.analysis import IN_WORDS, RankedBy, Rivals
from loveletter.rules import EDITIONS, Card, Move, Play, View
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
    if 1 - CERTAIN < chance < 0.005:
        return "<1%"
    return ">99%" if 0.995 <= chance < CERTAIN else f"{whole(100 * chance)}%"


def whole(number: float) -> int:
    """A half is rounded up, as the web app does, even if single precision has left it short."""
    return math.floor(number + 0.5001)


def spoken(view: View, move: Move) -> str:
    """A move as the subject of a sentence that calls its player `you`."""
    if not isinstance(move, Play):
        return re.sub(r"^(return|keep|discard)\b", r"\1ing", move.text())
    names = ["yourself" if seat == view.seat else name for seat, name in enumerate(view.names)]
    if move.second is not None:  # in the order of their turns, whoever is listed first
        target, second = sorted(move.targets, key=lambda s: (s - view.seat) % len(names))
        move = replace(move, target=target, second=second)
    return move.text(names)


def listed(items: Iterable[str]) -> str:
    *most, last = items
    return f"{', '.join(most)} and {last}" if most else last


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def assuming(*models: Rivals) -> str:
    """The sentence that says whom an answer assumes."""
    return f"The rivals are taken to be {' or '.join(IN_WORDS[model] for model in models)}."


def losses_in(*rankings: RankedBy) -> str:
    """The sentence that says what a review's losses count."""
    if rankings == ("round",):
        return "A loss is in points of the chance to win the round."
    words = {"round": "the round", "tokens": "tokens", "match": "the match"}
    counts = " or ".join(words[ranking] for ranking in rankings)
    return f"A loss counts {counts}, on a scale where winning a round is 100 pp and losing it 0."

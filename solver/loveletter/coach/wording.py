"""Numbers and lists as the coach says them."""

import re
from collections.abc import Iterable

CERTAIN = 1 - 1e-6

_YOU = re.compile(r"\bYou(?:'s| (?:does|is|has|was|holds|draws|shows|gets|returns|discards))\b")
_IRREGULAR = {
    "You's": "your",
    "You does": "you do",
    "You is": "you are",
    "You was": "you were",
    "You has": "you have",
}


def percent(chance: float) -> str:
    """Never 0% or 100% for what is merely near."""
    if 0 < chance < 0.005:
        return "<1%"
    return ">99%" if 0.995 <= chance < CERTAIN else f"{chance:.0%}"


def addressed(text: str) -> str:
    """A message about a player who is called You, in the second person."""
    return _YOU.sub(lambda found: _IRREGULAR.get(found[0], found[0].lower()[:-1]), text)


def listed(items: Iterable[str]) -> str:
    *most, last = items
    return f"{', '.join(most)} and {last}" if most else last


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"

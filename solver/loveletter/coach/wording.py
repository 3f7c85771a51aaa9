"""Numbers and lists as the coach says them."""

from collections.abc import Iterable

from loveletter.policies.rivals import IN_WORDS, Rivals

CERTAIN = 1 - 1e-6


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

"""A name for what each card of `classic` and `2019` does, kept for programs that ask for it.

It cannot describe every card. Read a card's action and trait, or a turn's facts, instead.
"""

from enum import StrEnum

from loveletter.rules.editions import SECOND, CardRow


class Effect(StrEnum):
    """In the order of the `2019` table, which has a card for each."""

    BONUS = "bonus"
    GUESS = "guess"
    LOOK = "look"
    COMPARE = "compare"
    PROTECT = "protect"
    REDRAW = "redraw"
    EXCHANGE = "exchange"
    TRADE = "trade"
    FORCED = "forced"
    LOSE = "lose"


_EFFECTS = {
    (row.action, type(row.trait)): effect for row, effect in zip(SECOND.table, Effect, strict=True)
}


def effect_of(row: CardRow) -> Effect | None:
    return _EFFECTS.get((row.action, type(row.trait)))

"""What a card is mainly for, read off its steps and its trait.

The rules never ask. Bots and hints do, and key their habits by it.
"""

from typing import assert_never

import numpy as np
from numpy.typing import NDArray

from loveletter.rules import steps

ROLES = 20
(
    SOLE_BONUS,
    GUESS,  # that puts its target out
    LOOK,
    COMPARE,
    PROTECT,
    REDRAW,
    EXCHANGE,
    TRADE,  # with the card's own player
    FORCED,
    FATAL,
    MILD_GUESS,  # that leaves its target in
    COMPARE_LOW,  # which the lower card wins
    SWAP,  # between any two
    MARK,
    BET,
    AMBUSH,
    CONSOLATION,
    POINTS,
    BUSTS,
    IDLE,
) = range(ROLES)
FAMILIAR = frozenset(range(SOLE_BONUS, FATAL + 1))
"""Those of the 2019 edition, for which the bots' habits were tuned."""


def by_role(numbers: dict[int, float], kind: type = np.float64) -> NDArray[np.float64]:
    """A table that kernels can index. No role may be left out."""
    return np.array([numbers[role] for role in range(ROLES)], kind)


def role_of(action: steps.Action, trait: steps.Trait | None) -> int:
    return _of_action(action) if action.steps else _of_trait(trait)


def _of_action(action: steps.Action) -> int:
    match step := action.steps[0]:
        case steps.Guess():
            return GUESS if action.has(steps.PutOut) else MILD_GUESS
        case steps.Compare():
            return COMPARE_LOW if step.higher_is_out else COMPARE
        case steps.Swap():
            return SWAP if action.aim and 2 in action.aim.sizes else TRADE
        case steps.Look():
            return LOOK
        case steps.Redraw():
            return REDRAW
        case steps.Exchange():
            return EXCHANGE
        case steps.Protect():
            return PROTECT
        case steps.Mark():
            return MARK
        case steps.Bet():
            return BET
        case steps.PutOut() | steps.Earn():
            raise NotImplementedError(f"no bot can play a card that begins with {step}")
    assert_never(step)


def _of_trait(trait: steps.Trait | None) -> int:
    match trait:
        case steps.SoleBonus():
            return SOLE_BONUS
        case steps.Forced():
            return FORCED
        case steps.Fatal():
            return FATAL
        case steps.Ambush():
            return AMBUSH
        case steps.Consolation():
            return CONSOLATION
        case steps.ShowdownBonus():
            return POINTS
        case steps.Busts():
            return BUSTS
        case steps.Worth() | steps.LosesTo() | None:
            return IDLE
    assert_never(trait)

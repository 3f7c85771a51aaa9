"""Whatever a user gives as a bot, as a policy."""

import inspect
from typing import Any

from loveletter.errors import LoveLetterError
from loveletter.policies.protocols import Policy, PositionPolicy, ViewPolicy


def as_policy(found: Any, name: str, seed: int | None) -> Policy:
    """`seed` steers OpenSpiel's players, for which alone OpenSpiel is imported."""
    if isinstance(found, ViewPolicy | PositionPolicy):
        return found
    if hasattr(found, "action_probabilities") or hasattr(found, "step") or _is_factory(found):
        from loveletter.openspiel.bots import from_openspiel

        return from_openspiel(found, seed)
    raise LoveLetterError(
        f"{name} is not a bot: it needs a method `choose(view)` or `choose_at(position, hand)`, "
        "or to be an OpenSpiel policy or bot, or a function of (game, seat) that makes one"
    )


def _is_factory(found: Any) -> bool:
    try:
        inspect.signature(found).bind("game", "seat")
    except (TypeError, ValueError):
        return False
    return True

"""The policies that a command line can name."""

import importlib
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from loveletter.errors import LoveLetterError
from loveletter.rules import Game

if TYPE_CHECKING:
    from loveletter.policies.protocols import Policy

POLICY_NAMES = "table, counting, uniform, ismcts or MODULE:NAME"


def read_policy(
    name: str, game: Game, tables: Path | None = None, seed: int | None = None
) -> "Policy":
    """`tables` is where to find `table`, and `seed` steers OpenSpiel's bots."""
    if name == "table":
        from loveletter.policies.solutions import Solutions

        return Solutions(tables).for_game(game)
    if name in ("counting", "uniform"):
        from loveletter.policies import bots

        return bots.counting if name == "counting" else bots.uniform
    if name == "ismcts":
        from loveletter.openspiel.bots import ismcts

        return ismcts(seed=seed)
    return _as_policy(_imported(name), name, seed)


def _imported(name: str) -> Any:
    module, _, attribute = name.partition(":")
    if not (attribute.isidentifier() and all(map(str.isidentifier, module.split(".")))):
        raise LoveLetterError(f"there is no policy {name!r:.60}: give {POLICY_NAMES}")
    # As `python -m` would, so that a bot in the current folder is found.
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    try:
        found = getattr(importlib.import_module(module), attribute)
        return found() if isinstance(found, type) else found
    except Exception as error:
        raise LoveLetterError(f"cannot load {name}: {type(error).__name__}: {error}") from error


def _as_policy(found: Any, name: str, seed: int | None) -> "Policy":
    from loveletter.policies.protocols import PositionPolicy, ViewPolicy

    if isinstance(found, ViewPolicy | PositionPolicy):
        return found
    if hasattr(found, "action_probabilities") or hasattr(found, "step"):
        from loveletter.openspiel.bots import from_openspiel

        return from_openspiel(found, seed)
    raise LoveLetterError(
        f"{name} is not a bot: it needs a method `choose(view)` or `choose_at(position, hand)`, "
        "or to be an OpenSpiel policy or bot"
    )

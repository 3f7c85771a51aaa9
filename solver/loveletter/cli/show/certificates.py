"""Certificates as text and as JSON."""

import math
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from loveletter.evaluation.exploitability import SetUpResult
    from loveletter.exact import Bracket
    from loveletter.tables.catalogue import SetUpEntry


def bracket_json(bracket: "Bracket | None") -> dict[str, Any]:
    if bracket is None:
        return {"exploitability_pp": None, "exact": False}
    return {"exploitability_pp": bracket.exploitability_pp, "exact": True, **bracket._asdict()}


def set_up_json(entry: "SetUpEntry | SetUpResult") -> dict[str, Any]:
    fields = dict(vars(entry))
    bracket = bracket_json(fields.pop("certificate"))
    return fields | bracket


def set_up_name(entry: "SetUpEntry | SetUpResult") -> str:
    return ", ".join(entry.face_up) or "none"


def bounds(bracket: "Bracket") -> tuple[str, str]:
    """Rounded outwards, so that they remain bounds."""
    lower, upper = math.floor(bracket.lower * 1e6), math.ceil(bracket.upper * 1e6)
    return f"{lower / 1e6:.6f}", f"{upper / 1e6:.6f}"


def bracket_text(bracket: "Bracket") -> str:
    lower, upper = bounds(bracket)
    return (
        f"Exploitability: {bracket.exploitability_pp:.4f} pp, exact\n"
        f"The first player's equilibrium share is between {lower} and {upper}."
    )

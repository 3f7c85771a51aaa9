"""Certificates as text and as JSON."""

import math
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from loveletter.engines.exact import Bracket, SetUpEntry
    from loveletter.evaluation.exploitability import SetUpResult


def bracket_json(bracket: "Bracket | None", exact: bool) -> dict[str, Any]:
    if bracket is None:
        return {"exploitability_pp": None, "exact": False}
    kind = {"exact": exact, "is_upper_bound": not exact}
    return {"exploitability_pp": bracket.exploitability_pp, **kind, **bracket._asdict()}


def set_up_json(entry: "SetUpEntry | SetUpResult") -> dict[str, Any]:
    fields = dict(vars(entry))
    bracket = bracket_json(fields.pop("certificate"), entry.exact)
    return fields | bracket


def set_up_name(entry: "SetUpEntry | SetUpResult") -> str:
    return ", ".join(entry.face_up) or "none"


def bounds(bracket: "Bracket") -> tuple[str, str]:
    """Rounded outwards, so that they remain bounds."""
    lower, upper = math.floor(bracket.lower * 1e6), math.ceil(bracket.upper * 1e6)
    return f"{lower / 1e6:.6f}", f"{upper / 1e6:.6f}"


def error_text(bracket: "Bracket", exact: bool, digits: int = 4) -> str:
    if exact:
        return f"{bracket.exploitability_pp:.{digits}f}"
    return f"at most {math.ceil(bracket.exploitability_pp * 10**digits) / 10**digits:.{digits}f}"


def bracket_text(bracket: "Bracket", exact: bool) -> str:
    lower, upper = bounds(bracket)
    return (
        f"Exploitability: {error_text(bracket, exact)} pp, {'exact' if exact else 'certified'}\n"
        f"The first player's equilibrium share is between {lower} and {upper}."
    )

"""Advice as text and as JSON."""

from typing import TYPE_CHECKING, Any

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

if TYPE_CHECKING:
    from loveletter.coach.advice import Advice, AdvisedMove

_OFF_PATH = "Someone has made a move that the solution never makes, so the beliefs are less sure."
_COARSE = "This is a close or uncertain call: the table is coarse here."


def advice_json(advice: "Advice") -> dict[str, Any]:
    moves = {
        "recommended": _move_json(advice.recommended),
        "moves": [*map(_move_json, advice.moves)],
    }
    return vars(advice) | moves


def advice_text(advice: "Advice") -> RenderableType:
    best = advice.recommended
    drawn = "" if best.probability > 0.995 else ", drawn from the solution's mix"
    parts: list[RenderableType] = [Text.assemble("Play ", (best.text, "bold"), drawn), ""]
    parts += [_moves(advice), "", _beliefs(advice)]
    warnings = [_OFF_PATH] * advice.off_path + [_COARSE] * advice.coarse
    if advice.engine == "sampled":
        warnings.append("Values and beliefs are sampled; ± is one standard error.")
    return Group(*parts, *(Text(f"\n{warning}") for warning in (*warnings, *advice.notes)))


def _move_json(move: "AdvisedMove") -> dict[str, Any]:
    fields = move._asdict().items()
    return {name: value for name, value in fields if name != "move" and value is not None}


def _moves(advice: "Advice") -> Table:
    table = _table("Move", "Played", "Win", "Loss, pp")
    for move in advice.moves:
        error = "" if move.standard_error_pp is None else f" ± {move.standard_error_pp:.1f}"
        played = _percent(move.probability) if move.probability else ""
        table.add_row(Text(move.text), played, f"{move.win:.1%}", f"{move.loss_pp:.1f}{error}")
    return table


def _beliefs(advice: "Advice") -> Table:
    table = _table("Who holds what", "Belief", "By counting")
    for name, belief in advice.beliefs.items():
        for card in sorted(belief, key=belief.__getitem__, reverse=True):
            odds = belief[card], advice.counting_odds[name][card]
            table.add_row(Text(f"{name}: {card}"), *map(_percent, odds))
    return table


def _table(first: str, *numbers: str) -> Table:
    table = Table(first, box=None, pad_edge=False)
    for heading in numbers:
        table.add_column(heading, justify="right")
    return table


def _percent(chance: float) -> str:
    """Never 0% or 100% for what is merely near."""
    return "<1%" if chance < 0.005 else ">99%" if 0.995 < chance < 1 - 1e-6 else f"{chance:.0%}"

"""A decision as a row, and the type of each column."""

import random
from typing import Any

from loveletter.export.decisions import Decision, Played, turn_of
from loveletter.policies.analysis import Analysis, Solution
from loveletter.policies.view_json import view_json
from loveletter.records import write_record
from loveletter.rules import View

_MOVE = {"text": str, "probability": float}
_VALUES = dict.fromkeys(("win", "value_pp", "standard_error_pp"), float)
_BELIEF = {"player": str, "card": str, "belief": float, "counting_odds": float}


def columns(*, self_play: bool, values: bool) -> dict[str, Any]:
    """A type, a list of one kind of thing, or a dict of fields. `dict` itself is free-form JSON."""
    return {
        **({"round": int} if self_play else {}),
        "turn": int,
        "seat": int,
        "player": str,
        "face_up": [str],
        "hand": [str],
        "record": str,
        "view": dict,
        "moves": [_MOVE | _VALUES if values else _MOVE],
        **({"beliefs": [_BELIEF | {"held": bool} if self_play else _BELIEF]} if values else {}),
        **({"rivals": str} if values else {}),
        **({"played": str, "won": float, "return": float} if self_play else {"reach": float}),
    }


def row_of(
    decision: Decision, solution: Solution | None, seed: int | None, rivals: str | None = None
) -> dict[str, Any]:
    """With values and beliefs, if there is a `solution` to give them."""
    view, mix, played, reach = decision
    record = write_record(view)
    moves = [{"text": m.text(view.names), "probability": mix.get(m, 0.0)} for m in view.legal_moves]
    row: dict[str, Any] = {"round": played.number} if played else {}
    row |= {
        "turn": turn_of(view),
        "seat": view.seat,
        "player": view.name,
        "face_up": view.face_up,
        "hand": view.hand,
        "record": record,
        "view": view_json(view),
        "moves": moves,
    }
    if solution is not None:
        # Each row has noise of its own, so that it averages out.
        chance = random.Random(None if seed is None else f"{seed} {row.get('round')} {record}")
        analysis = solution.analyse(view, seed=chance.getrandbits(62), rivals=rivals, also=mix)
        for move, value in zip(moves, analysis.moves, strict=True):
            move |= {name: getattr(value, name) for name in _VALUES}
        row["beliefs"], row["rivals"] = _beliefs(view, analysis, played), analysis.rivals
    if played is None:
        return row | {"reach": reach}
    won, returned = played.end.win_shares[view.seat], played.end.returns[view.seat]
    return row | {"played": played.move.text(view.names), "won": won, "return": returned}


def _beliefs(view: View, analysis: Analysis, played: Played | None) -> list[dict[str, Any]]:
    return [
        {
            "player": view.names[seat],
            "card": card,
            "belief": analysis.beliefs[seat].get(card, 0.0),
            "counting_odds": chance,
            **({"held": card in played.before.hands[seat]} if played else {}),
        }
        for seat, odds in analysis.counting_odds.items()
        for card, chance in odds.items()
    ]

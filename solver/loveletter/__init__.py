"""A solver and coach for the card game Love Letter.

    view = loveletter.read_record(text).view("Ann")
    advice = loveletter.advise(view)
    print(advice.recommended.text, advice.beliefs["Bo"])

Names are imported when first used, so that only those who need an engine wait for it.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from loveletter.coach.advice.advising import Advice, AdvisedMove, advise
    from loveletter.coach.advice.verdicts import Grade, Verdict, judge
    from loveletter.coach.review.reviewing import Review, review
    from loveletter.errors import LoveLetterError
    from loveletter.evaluation.adapting import policy
    from loveletter.evaluation.arena import Standings, arena
    from loveletter.evaluation.exploitability import Exploitability, exploitability
    from loveletter.policies.position import Position
    from loveletter.policies.protocols import PositionPolicy, ViewPolicy
    from loveletter.policies.solutions import Solutions
    from loveletter.records import read_record, write_record
    from loveletter.rules import Answer, Card, Game, Match, Move, Play, Return, Round, View
    from loveletter.solving.solve import solve

_HOMES = {
    "coach.advice.advising": ("Advice", "AdvisedMove", "advise"),
    "coach.review.reviewing": ("Review", "review"),
    "coach.advice.verdicts": ("Grade", "Verdict", "judge"),
    "errors": ("LoveLetterError",),
    "evaluation.adapting": ("policy",),
    "evaluation.arena": ("Standings", "arena"),
    "evaluation.exploitability": ("Exploitability", "exploitability"),
    "policies.position": ("Position",),
    "policies.protocols": ("PositionPolicy", "ViewPolicy"),
    "policies.solutions": ("Solutions",),
    "records": ("read_record", "write_record"),
    "rules": ("Answer", "Card", "Game", "Match", "Move", "Play", "Return", "Round", "View"),
    "solving.solve": ("solve",),
}

__all__ = [
    "Advice",
    "AdvisedMove",
    "Answer",
    "Card",
    "Exploitability",
    "Game",
    "Grade",
    "LoveLetterError",
    "Match",
    "Move",
    "Play",
    "Position",
    "PositionPolicy",
    "Return",
    "Review",
    "Round",
    "Solutions",
    "Standings",
    "Verdict",
    "View",
    "ViewPolicy",
    "advise",
    "arena",
    "exploitability",
    "judge",
    "policy",
    "read_record",
    "review",
    "solve",
    "write_record",
]


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            globals()[name] = getattr(importlib.import_module(f"{__name__}.{module}"), name)
            return globals()[name]
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__

"""A solver and coach for the card game Love Letter.

    view = loveletter.read_record(text).view("Ann")
    advice = loveletter.advise(view)
    print(advice.recommended.text, advice.beliefs["Bo"])

Names are imported when first used, so that only those who need an engine wait for it.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from loveletter.bots.protocols import Position, PositionPolicy, ViewPolicy
    from loveletter.coach.advice.advising import Advice, AdvisedMove, advise
    from loveletter.coach.advice.verdicts import Grade, Verdict, judge
    from loveletter.coach.review.reviewing import Review, review
    from loveletter.engines.solutions import Solutions
    from loveletter.engines.solving import solve
    from loveletter.errors import LoveLetterError
    from loveletter.evaluation.adapting import policy
    from loveletter.evaluation.arena import Standings, arena
    from loveletter.evaluation.exploitability import Exploitability, exploitability
    from loveletter.records import read_record, write_record
    from loveletter.rules import Answer, Card, Game, Match, Move, Play, Return, Round, View

_HOMES = {
    "coach.advice.advising": ("Advice", "AdvisedMove", "advise"),
    "coach.review.reviewing": ("Review", "review"),
    "coach.advice.verdicts": ("Grade", "Verdict", "judge"),
    "errors": ("LoveLetterError",),
    "evaluation.adapting": ("policy",),
    "evaluation.arena": ("Standings", "arena"),
    "evaluation.exploitability": ("Exploitability", "exploitability"),
    "bots.protocols": ("Position", "PositionPolicy", "ViewPolicy"),
    "engines.solutions": ("Solutions",),
    "records": ("read_record", "write_record"),
    "rules": ("Answer", "Card", "Game", "Match", "Move", "Play", "Return", "Round", "View"),
    "engines.solving": ("solve",),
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

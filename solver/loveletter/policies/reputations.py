"""A rival's type under `people`, learnt from rounds of any game and carried to another table."""

from collections.abc import Mapping, Sequence

import numpy as np

from loveletter.policies.sampled import SampledSolution, stand_in
from loveletter.policies.solutions import Solutions
from loveletter.rules import Game, View

_MEMORY = 0.98  # of what one round shows, how much still counts a round later


def lessons_from(view: View, solutions: Solutions) -> list[dict[str, float]]:
    """By seat and type: the logarithm of how far a round moves its chance."""
    solution = solutions.for_game(view.game)
    sampler = (
        solution if isinstance(solution, SampledSolution) else stand_in(solution.game)
    ).sampler
    kinds = [kind.name for kind in sampler.models["people"].types]
    lessons = np.broadcast_to(sampler.lesson(view), (view.game.players, len(kinds)))
    return [dict(zip(kinds, lesson, strict=True)) for lesson in lessons.tolist()]


def types_after(lessons: Sequence[Mapping[str, float]]) -> dict[str, float]:
    """The chance of each type, from one rival's lessons, oldest first."""
    model = stand_in(Game()).sampler.models["people"]
    kinds, evidence = [kind.name for kind in model.types], np.zeros(len(model.types))
    for lesson in lessons:
        evidence = _MEMORY * evidence + [lesson.get(kind, 0.0) for kind in kinds]
    chances = model.prior * np.exp(evidence - evidence.max())
    return dict(zip(kinds, (chances / chances.sum()).tolist(), strict=True))

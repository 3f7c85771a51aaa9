"""One move, judged by the value that it loses on what its player knew."""

import math
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

from loveletter.coach.advice import Advice, AdvisedMove, advice_from
from loveletter.coach.explanations import Explanation, explain
from loveletter.errors import LoveLetterError
from loveletter.policies.analysis import Analysis, MoveValue, require_decision
from loveletter.policies.solutions import Solutions, default_solutions
from loveletter.rules import Move, View

MIXED_IN = 0.05
"""The solution really plays a move if it does so this often. Less may be a trace of training."""

_ROUNDING_PP = 1e-3


class Grade(StrEnum):
    """From best to worst."""

    FORCED = "forced"  # the only legal move
    BEST = "best"  # one that the solution really plays
    GOOD = "good"  # loses less than an inaccuracy
    UNCLEAR = "unclear"  # loses more, but within the noise or the table's coarseness
    INACCURACY = "inaccuracy"
    MISTAKE = "mistake"
    BLUNDER = "blunder"

    @property
    def is_error(self) -> bool:
        return self in THRESHOLDS_PP

    def is_as_bad_as(self, other: "Grade") -> bool:
        grades = list(Grade)
        return grades.index(self) >= grades.index(other)


THRESHOLDS_PP = {Grade.BLUNDER: 8.0, Grade.MISTAKE: 4.0, Grade.INACCURACY: 2.0}


@dataclass(frozen=True)
class Verdict:
    view: View
    played: AdvisedMove
    advice: Advice
    """It recommends the move played if the solution really plays it, or else the best that does."""
    grade: Grade
    gain_pp: float
    """The move's value less that of the solution's mix. Over the solution's own play it is 0."""
    doubt_pp: float
    """The loss that sampling noise or the table's coarseness could account for."""

    @property
    def loss_pp(self) -> float:
        return self.played.loss_pp

    @property
    def recommended(self) -> AdvisedMove:
        return self.advice.recommended

    @property
    def win_before(self) -> float:
        """The player's expected share of the round, had they followed the solution."""
        return sum(move.probability * move.win for move in self.advice.moves)

    @cached_property
    def explanation(self) -> Explanation:
        return explain(self.view, self.advice, self.played.move)


def judge(
    view: View, move: Move, *, solutions: Solutions | None = None, seconds: float | None = None
) -> Verdict:
    """The same view and move always get the same verdict, unless `seconds` cuts sampling short."""
    require_decision(view)
    if move not in view.legal_moves:
        raise LoveLetterError(f"that is not one of {view.name}'s legal moves")
    solution = (solutions or default_solutions()).for_game(view.game)
    return verdict_from(solution.analyse(view, seconds=seconds), view, move)


def verdict_from(analysis: Analysis, view: View, move: Move) -> Verdict:
    advice = advice_from(analysis, view, 0)
    advised = {each.move: each for each in advice.moves}
    played = next(each for each in analysis.moves if each.move == move)
    least = min(MIXED_IN, advice.moves[0].probability)
    mixed_in = [each for each in analysis.moves if each.probability >= least]
    better = played if played in mixed_in else max(mixed_in, key=lambda each: each.value_pp)
    loss, doubt = advised[move].loss_pp, _doubt_pp(analysis, played, mixed_in)
    if len(analysis.moves) == 1:
        grade = Grade.FORCED
    else:
        grade = Grade.BEST if played in mixed_in else _grade(loss, doubt)
    advice = replace(advice, recommended=advised[better.move])
    return Verdict(view, advised[move], advice, grade, played.value_pp - analysis.value_pp, doubt)


def _grade(loss_pp: float, doubt_pp: float) -> Grade:
    for grade, threshold in THRESHOLDS_PP.items():
        if loss_pp >= threshold:
            return grade if loss_pp > doubt_pp + _ROUNDING_PP else Grade.UNCLEAR
    return Grade.GOOD


def _doubt_pp(analysis: Analysis, played: MoveValue, mixed_in: list[MoveValue]) -> float:
    """A perfect table's moves are worth the same, and none is worth more. Any gap is its error."""

    def error(move: MoveValue) -> float:
        return move.standard_error_pp or 0.0

    mix = analysis.value_pp
    above = max(move.value_pp - 2 * error(move) for move in analysis.moves) - mix
    below = mix - min(move.value_pp for move in mixed_in)
    mix_error = sum(move.probability * error(move) for move in analysis.moves)
    return max(above, below, 2 * math.hypot(error(played), mix_error))

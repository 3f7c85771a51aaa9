"""One move, judged by the value that it loses on what its player knew."""

import math
import time
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

from loveletter.coach.advice.advising import CLOSE_PP, MIXED_IN, Advice, AdvisedMove, advice_from
from loveletter.coach.advice.explanations import Explanation, explain
from loveletter.coach.wording import spoken
from loveletter.engines.analysis import (
    IN_WORDS,
    REASONABLE,
    Analysis,
    Rivals,
    require_decision,
)
from loveletter.engines.deductions import is_fatal
from loveletter.engines.solutions import Solutions, default_solutions
from loveletter.errors import LoveLetterError
from loveletter.rules import Move, View

__all__ = ["MIXED_IN", "THRESHOLDS_PP", "Grade", "Verdict", "judge", "verdict_from"]

_ROUNDING_PP = 1e-3
_GLANCE = 0.15  # the effort that is enough to see that most blunders are bad against anyone


class Grade(StrEnum):
    """From best to worst."""

    FORCED = "forced"  # the only legal move
    BEST = "best"  # one that the advice really makes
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


THRESHOLDS_PP = {Grade.BLUNDER: 8.0, Grade.MISTAKE: 4.0, Grade.INACCURACY: CLOSE_PP}


@dataclass(frozen=True)
class Verdict:
    view: View
    played: AdvisedMove
    advice: Advice
    """It recommends the move played if it really makes it, or else the best that it does make."""
    grade: Grade
    gain_pp: float
    """The move's value less that of the advised mix. Over the advice's own play it is 0."""
    doubt_pp: float
    """The loss that sampling noise or the table's coarseness could account for."""
    sound_against: Rivals | None = None
    """Other rivals against whom the move is good, where that has kept it from being a blunder."""

    @property
    def loss_pp(self) -> float:
        return self.played.loss_pp

    @property
    def loss_error_pp(self) -> float | None:
        """The standard error of the loss, where that is sampled."""
        return self.played.loss_error_pp or None

    @property
    def recommended(self) -> AdvisedMove:
        return self.advice.recommended

    @property
    def is_sound(self) -> bool:
        return self.grade in (Grade.FORCED, Grade.BEST, Grade.GOOD)

    @property
    def win_before(self) -> float:
        """The player's expected share of the round, had they followed the advice."""
        return sum(move.probability * move.win for move in self.advice.moves)

    @cached_property
    def explanation(self) -> Explanation:
        found = explain(self.view, self.advice, self.played.move)
        if not self.sound_against:
            return found
        whom, move = IN_WORDS[self.sound_against], spoken(self.view, self.played.move)
        return found._replace(text=f"{found.text} Against {whom}, {move} would be sound.")


def judge(
    view: View,
    move: Move,
    *,
    solutions: Solutions | None = None,
    seconds: float | None = None,
    rivals: str | None = None,
    search: bool | None = None,
    effort: float = 1.0,
) -> Verdict:
    """The move against what `advise` gives for these options, with search unless that is off.

    The same view and move always get the same verdict, unless `seconds` cuts sampling short.
    """
    require_decision(view)
    if move not in view.legal_moves:
        raise LoveLetterError(f"that is not one of {view.name}'s legal moves")
    solution = (solutions or default_solutions()).for_game(view.game)
    deadline = time.monotonic() + (math.inf if seconds is None else seconds)

    def verdict_against(rivals: str | None, search: bool, effort: float) -> Verdict:
        left = deadline - time.monotonic()
        analysis = solution.analyse(
            view, seconds=left, rivals=rivals, search=search, also=[move], effort=effort
        )
        return verdict_from(analysis, view, move)

    verdict = verdict_against(rivals, search is not False, effort)
    if verdict.grade is not Grade.BLUNDER or is_fatal(view, move):
        return verdict
    for others in (each for each in REASONABLE if each != verdict.advice.rivals):
        second = verdict_against(others, True, min(_GLANCE, effort))
        if second.loss_pp < THRESHOLDS_PP[Grade.INACCURACY] + 1.5 * second.doubt_pp:
            second = verdict_against(others, True, effort)
        if second.advice.cut_short:
            return replace(verdict, advice=replace(verdict.advice, cut_short=True))
        if second.is_sound:
            return replace(verdict, grade=Grade.MISTAKE, sound_against=others)
    return verdict


def verdict_from(analysis: Analysis, view: View, move: Move) -> Verdict:
    advice = advice_from(analysis, view, 0)
    played = next(each for each in advice.moves if each.move == move)
    least = min(MIXED_IN, advice.moves[0].probability)
    mixed_in = [each for each in advice.moves if each.probability >= least]
    doubt = _doubt_pp(advice, view, played, mixed_in)
    if len(advice.moves) == 1:
        grade = Grade.FORCED
    else:
        grade = Grade.BEST if played in mixed_in else _grade(played.loss_pp, doubt)
    if grade.is_error and played.probability and advice.searched and advice.engine == "sampled":
        grade = Grade.UNCLEAR  # A hint may have given this very move.
    better = played if played in mixed_in else max(mixed_in, key=lambda each: each.value_pp)
    if grade.is_error and better.loss_pp:  # The best of the mix is among its rarer moves.
        better = max((each for each in advice.moves if each.probability), key=lambda m: m.value_pp)
    gain = played.value_pp - advice.value_pp
    return Verdict(view, played, replace(advice, recommended=better), grade, gain, doubt)


def _grade(loss_pp: float, doubt_pp: float) -> Grade:
    for grade, threshold in THRESHOLDS_PP.items():
        if loss_pp >= threshold:
            return grade if loss_pp > doubt_pp + _ROUNDING_PP else Grade.UNCLEAR
    return Grade.GOOD


def _doubt_pp(
    advice: Advice, view: View, played: AdvisedMove, mixed_in: list[AdvisedMove]
) -> float:
    """A perfect table's moves are worth the same, and none is worth more. Any gap is its error.

    But that excuses neither a blunder nor a sure way out of the round.
    """
    mix, noise = advice.value_pp, 2 * (played.loss_error_pp or 0)
    above = max(move.value_pp - 2 * (move.loss_error_pp or 0) for move in advice.moves) - mix
    below = mix - min(move.value_pp for move in mixed_in)
    is_sure = played.loss_pp >= THRESHOLDS_PP[Grade.BLUNDER] or is_fatal(view, played.move)
    return noise if is_sure else max(above, below, noise)

"""What one player's decisions show when taken together: leaks, and how predictable they are."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from loveletter.coach.advice.advising import MIXED_IN, AdvisedMove
from loveletter.coach.advice.themes import Theme, card_at_issue, situation_of
from loveletter.coach.advice.verdicts import Verdict
from loveletter.coach.wording import counted, the
from loveletter.rules import Answer, Card, Play

_RECURRING = 2
_HABIT_ERRORS = 3  # standard errors, and so many because many choices are tested at once
_HABIT_CHANCES = 8


class Mark(NamedTuple):
    """As much of a verdict as leaks are found from."""

    card: Card
    situation: Theme
    loss_pp: float
    is_error: bool
    cure: str
    """For an error, what would have been better."""


class Leak(NamedTuple):
    """An error that recurs with one card in one situation."""

    card: Card
    situation: Theme
    errors: int
    plays: int
    """Of that card in that situation, right or wrong."""
    loss_pp: float
    """Of all its errors together."""
    text: str


class Lean(NamedTuple):
    """How often a player made one choice where the advice mixes it with others."""

    choice: str
    times: int
    chances: int
    expected: float
    """The times that the advice would have made it."""
    standard_error: float

    @property
    def is_telling(self) -> bool:
        """Whether there were enough chances for a habit to show."""
        return self.chances >= _HABIT_CHANCES

    @property
    def is_habit(self) -> bool:
        excess = self.times - self.expected
        return self.is_telling and excess > _HABIT_ERRORS * self.standard_error

    @property
    def text(self) -> str:
        return (
            f"{self.choice}: {self.times} of {counted(self.chances, 'time')}, where the advice "
            f"would {self.expected:.1f} ± {self.standard_error:.1f}"
        )


class Predictability(NamedTuple):
    """Over the decisions where the advice mixes and the player made one of its moves."""

    likeliest: Lean
    """Choosing the advice's likeliest move."""
    habits: tuple[Lean, ...]
    """The choices made far more often than the advice would, which a rival could read."""


def mark_of(verdict: Verdict) -> Mark:
    situation, is_error = situation_of(verdict.view), verdict.grade.is_error
    cure = _cure(verdict) if is_error else ""
    return Mark(_card_of(verdict), situation, verdict.loss_pp, is_error, cure)


def leaks_in(verdicts: Sequence[Verdict]) -> tuple[Leak, ...]:
    erring = Counter(_card_of(each) for each in verdicts if each.grade.is_error)
    return leaks_among(mark_of(each) for each in verdicts if erring[_card_of(each)] >= _RECURRING)


def leaks_among(marks: Iterable[Mark]) -> tuple[Leak, ...]:
    """The costliest first."""
    groups: defaultdict[tuple[Card, Theme], list[Mark]] = defaultdict(list)
    for mark in marks:
        groups[mark.card, mark.situation].append(mark)
    leaks = []
    for (card, situation), plays in groups.items():
        errors = [mark for mark in plays if mark.is_error]
        if len(errors) >= _RECURRING:
            loss = sum(mark.loss_pp for mark in errors)
            ((cure, times),) = Counter(mark.cure for mark in errors).most_common(1)
            text = (
                f"{card} {situation.text}: {len(errors)} errors in {len(plays)} plays, "
                f"{loss:.0f} pp in all; {cure} was better in {times} of them"
            )
            leaks.append(Leak(card, situation, len(errors), len(plays), loss, text))
    return tuple(sorted(leaks, key=lambda leak: -leak.loss_pp))


def predictability_of(verdicts: Sequence[Verdict]) -> Predictability | None:
    """`None` if the advice mixed in none of these decisions."""
    trials: defaultdict[str, list[tuple[bool, float]]] = defaultdict(list)
    for verdict in verdicts:
        mix = [move for move in verdict.advice.moves if move.probability >= MIXED_IN]
        if len(mix) < 2 or verdict.played not in mix:
            continue
        shares: defaultdict[str, float] = defaultdict(float)
        for move in mix:
            for choice in _choices(verdict, move):
                shares[choice] += move.probability / sum(each.probability for each in mix)
        made = set(_choices(verdict, verdict.played))
        for choice, share in shares.items():
            if share < 1 - 1e-9:
                trials[choice].append((choice in made, share))
    leans = {choice: _lean(choice, results) for choice, results in trials.items()}
    if not leans:
        return None
    habits = [lean for lean in leans.values() if lean.is_habit]
    habits.sort(key=lambda lean: lean.expected - lean.times)
    return Predictability(leans[_LIKELIEST], tuple(habits))


_LIKELIEST = "Making the advice's likeliest move"


def _choices(verdict: Verdict, advised: AdvisedMove) -> Iterator[str]:
    """Each description that fits a move, among those that a watchful rival might keep count of."""
    if advised is verdict.advice.moves[0]:
        yield _LIKELIEST
    if isinstance(move := advised.move, Play):
        low, high = verdict.view.hand
        yield f"Playing {the(move.card)} from {low} and {high}"
        if move.named is not None:
            yield f"Naming {the(move.guess) if move.guess else move.number}"
    elif isinstance(move, Answer):
        yield f"{'Discarding' if move.discards else 'Keeping'} a card that was named"


def _lean(choice: str, results: list[tuple[bool, float]]) -> Lean:
    times, expected = sum(made for made, _ in results), sum(share for _, share in results)
    variance = sum(share * (1 - share) for _, share in results)
    return Lean(choice, times, len(results), expected, math.sqrt(variance))


def _card_of(verdict: Verdict) -> Card:
    move = verdict.played.move
    return move.card if isinstance(move, Play) else card_at_issue(verdict.view)


def _cure(verdict: Verdict) -> str:
    played, better = verdict.played.move, verdict.recommended.move
    if isinstance(better, Answer):
        return "discarding" if better.discards else "keeping your card"
    if not (isinstance(played, Play) and isinstance(better, Play)):
        return "another return"
    if played.card != better.card:
        return the(better.card)
    return "another target" if played.targets != better.targets else "another guess"

"""Drills: positions that are worth practising, and a person's scores and misses in them."""

import hashlib
import random
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

import msgspec

from loveletter._cancelling import check_cancelled
from loveletter.coach.advice.claims import claims_about
from loveletter.coach.advice.themes import Theme, themes_of
from loveletter.coach.advice.verdicts import MIXED_IN, Grade, Verdict, verdict_from
from loveletter.coach.storage import Amount, Count
from loveletter.engines.analysis import (
    REASONABLE,
    Analysis,
    Rivals,
    Solution,
    checked_rivals,
    require_decision,
)
from loveletter.engines.solutions import Solutions, default_solutions
from loveletter.errors import LoveLetterError
from loveletter.evaluation.rounds import self_play
from loveletter.records import read_record, write_record
from loveletter.rules import Card, Game, Move, Play, Round, View
from loveletter.rules.moves import cards_named, plays_at

# --- Positions that are worth practising, found in the solution's own play.

_SET_UPS, _ROUNDS_A_SET_UP = 12, 40
_MOST_ANALYSES = 150


def pose(
    game: Game,
    theme: Theme | None = None,
    *,
    face_up: Sequence[Card] = (),
    seed: int | None = None,
    solutions: Solutions | None = None,
    rivals: str | None = None,
) -> View:
    """A decision with a plausible mistake, whose answer holds whoever the rivals are."""
    card = theme.card if theme else None
    if card and card not in game.all_cards:
        raise LoveLetterError(f"this game has no {card}")
    solution, rng = (solutions or default_solutions()).for_game(game), random.Random(seed)
    views = _decisions(solution, card, face_up, rng)
    fitting = (view for view in views if theme is None or theme in themes_of(view))
    for view in islice(fitting, _MOST_ANALYSES):
        if _matters(view, solution, solution.analyse(view, rivals=rivals, search=True)):
            return view
    about = f" {theme.text}" if theme else ""
    raise LoveLetterError(f"found no position{about} in which a plausible move is a mistake")


def _decisions(
    solution: Solution, card: Card | None, face_up: Sequence[Card], rng: random.Random
) -> Iterator[View]:
    """Many rounds share a set-up, since each set-up's table takes a moment to load."""
    game = solution.game
    for _ in range(_SET_UPS):
        set_up = face_up or Round.shuffled(game, rng).face_up
        if card and set_up.count(card) == game.all_cards.count(card):
            continue
        for _ in range(_ROUNDS_A_SET_UP):
            check_cancelled()
            *steps, _ = self_play(solution, Round.shuffled(game, rng, face_up=set_up), rng)
            rng.shuffle(steps)
            for step in steps:
                if step.to_move is not None and len(step.legal_moves) > 1:
                    yield step.view(step.to_move)


def is_error_against_all(verdict: Verdict, solutions: Solutions | None = None) -> bool:
    """Whether a player's own error is one whoever the rivals are, and so is fit to drill."""
    solution = (solutions or default_solutions()).for_game(verdict.view.game)
    return _holds(verdict.view, solution, verdict.advice.rivals, [], [verdict.played.move])


def _matters(view: View, solution: Solution, analysis: Analysis) -> bool:
    if analysis.coarse or analysis.off_path:
        return False
    answers = [each.move for each in analysis.moves if each.probability >= MIXED_IN]
    grades = {move: verdict_from(analysis, view, move).grade for move in _plausible(view, analysis)}
    traps = [move for move, grade in grades.items() if grade.is_as_bad_as(Grade.MISTAKE)]
    return bool(traps) and _holds(view, solution, analysis.rivals, answers, traps)


def _holds(
    view: View, solution: Solution, known: Rivals, answers: list[Move], traps: list[Move]
) -> bool:
    """Whether every answer is sound and some trap is an error, against the other rivals too."""
    for rivals in (each for each in REASONABLE if each != known):
        analysis = solution.analyse(view, rivals=rivals, search=True, also=answers)
        traps = [move for move in traps if verdict_from(analysis, view, move).grade.is_error]
        if not traps or not all(verdict_from(analysis, view, move).is_sound for move in answers):
            return False
    return True


def _plausible(view: View, analysis: Analysis) -> Iterator[Move]:
    """Every move but a sure way out of the round, and a guess that counting speaks against."""
    counting = {view.names[seat]: odds for seat, odds in analysis.counting_odds.items()}

    def hits(guess: Play) -> float:
        odds = analysis.counting_odds[guess.targets[0]]
        return sum(odds.get(card, 0) for card in cards_named(view.game, guess))

    for move in view.legal_moves:
        if isinstance(move, Play) and move.named is not None:
            guesses = plays_at(view.game, view.seat, move.card, move.targets)
            if hits(move) < max(map(hits, guesses)) - 1e-6:
                continue
        first = claims_about(view, counting, move)[0]
        if first.topic != "knocked out" or (first.chance or 0) < 0.999:
            yield move


# --- A person's drills so far: their scores, and the missed positions that are to come back.

GAPS = (3, 10, 30)
"""The drills that pass before a missed one returns, after each right answer in a row."""
MAX_MISSED = 500
_MOST_ANSWERED, _MOST_RECEIPTS, _DIGEST_LENGTH = 2000, 100, 12


class Tally(NamedTuple):
    answered: int = 0
    errors: int = 0
    loss_pp: float = 0.0
    """Of all the answers together."""

    @property
    def mean_loss_pp(self) -> float:
        return self.loss_pp / max(1, self.answered)

    def after(self, verdict: Verdict) -> "Tally":
        answered, errors, loss_pp = self
        return Tally(answered + 1, errors + verdict.grade.is_error, loss_pp + verdict.loss_pp)


class Missed(NamedTuple):
    view: View
    due_at: int
    """It returns once this many drills have been answered."""
    streak: int
    """Right answers to it since it was last missed."""
    rivals: str | None = None
    """Against whom it was missed."""


@dataclass(frozen=True)
class DrillProgress:
    total: Tally = field(default_factory=Tally)
    tallies: Mapping[Theme, Tally] = field(default_factory=dict)
    missed: tuple[Missed, ...] = ()
    """In the order in which they fall due."""
    answered: tuple[str, ...] = ()
    """Digests of the latest positions answered, oldest first."""
    receipts: tuple[str, ...] = ()
    """Digests of what came with the latest answers, by which one that is sent again is known."""

    @property
    def due(self) -> tuple[View, ...]:
        return tuple(each.view for each in self.missed if each.due_at <= self.total.answered)

    def after(self, verdict: Verdict, receipt: str = "") -> "DrillProgress":
        """The progress with one more answer, unless one with this `receipt` has been counted."""
        if receipt and _digest(receipt) in self.receipts:
            return self
        view, total = verdict.view, self.total.after(verdict)
        tallies = {t: self.tallies.get(t, Tally()).after(verdict) for t in themes_of(view)}
        missed = [each for each in self.missed if each.view != view]
        streak = next((each.streak + 1 for each in self.missed if each.view == view), len(GAPS))
        if (streak := 0 if verdict.grade.is_error else streak) < len(GAPS):
            rivals = verdict.advice.rivals
            missed.append(Missed(view, total.answered + GAPS[streak], streak, rivals))
        missed.sort(key=lambda each: each.due_at)
        position = _digest(write_record(view))
        return DrillProgress(
            total,
            {**self.tallies, **tallies},
            tuple(missed[-MAX_MISSED:]),
            (*(each for each in self.answered if each != position), position)[-_MOST_ANSWERED:],
            (*self.receipts, _digest(receipt))[-_MOST_RECEIPTS:] if receipt else self.receipts,
        )

    def with_drill(self, view: View, rivals: str | None = None) -> "DrillProgress":
        """The progress with a decision that is to be asked next, as if it had been missed."""
        require_decision(view)
        others = [each for each in self.missed if each.view != view]
        return replace(self, missed=(Missed(view, 0, 0, rivals), *others[: MAX_MISSED - 1]))

    def without(self, views: Collection[View]) -> "DrillProgress":
        """With no trace of these decisions. The scores stay."""
        digests = {_digest(write_record(view)) for view in views}
        missed = (each for each in self.missed if _digest(write_record(each.view)) not in digests)
        answered = (each for each in self.answered if each not in digests)
        return replace(self, missed=tuple(missed), answered=tuple(answered))

    def is_added(self, view: View) -> bool:
        """Whether it has come by `with_drill`, and has yet to be answered."""
        return any(each.view == view and not each.due_at for each in self.missed)

    def rivals_for(self, view: View) -> str | None:
        """Whom a missed drill assumes, if it came with any."""
        return next((each.rivals for each in self.missed if each.view == view), None)

    def recency(self, position: str) -> int:
        """Greater for a decision, given as its record, that was answered later. 0 for never."""
        return self._recencies.get(_digest(position), 0)

    @cached_property
    def _recencies(self) -> dict[str, int]:
        return {digest: place for place, digest in enumerate(self.answered, 1)}

    @staticmethod
    def from_fields(fields: dict[str, Any]) -> "DrillProgress":
        kept = msgspec.convert(fields, _Kept)
        return DrillProgress(
            kept.total.read(),
            {theme: tally.read() for theme, tally in kept.themes.items()},
            tuple(each.read() for each in kept.missed[-MAX_MISSED:]),
            tuple(each[:_DIGEST_LENGTH] for each in kept.answered[-_MOST_ANSWERED:]),
            tuple(each[:_DIGEST_LENGTH] for each in kept.receipts[-_MOST_RECEIPTS:]),
        )

    def fields(self) -> dict[str, Any]:
        missed = [
            {"record": write_record(view), "due_at": due_at, "streak": streak}
            | ({"rivals": rivals} if rivals else {})
            for view, due_at, streak, rivals in self.missed
        ]
        themes = {theme: tally._asdict() for theme, tally in self.tallies.items()}
        lists = {"missed": missed, "answered": self.answered, "receipts": self.receipts}
        return {"total": self.total._asdict(), "themes": themes, **lists}


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:_DIGEST_LENGTH]


class _KeptTally(msgspec.Struct):
    answered: Count
    errors: Count
    loss_pp: Amount

    def read(self) -> Tally:
        return Tally(self.answered, self.errors, self.loss_pp)


class _KeptDrill(msgspec.Struct):
    record: str
    due_at: Count
    streak: Count
    rivals: str | None = None

    def read(self) -> Missed:
        require_decision(view := read_record(self.record).view())
        return Missed(view, self.due_at, self.streak, self.rivals and checked_rivals(self.rivals))


class _Kept(msgspec.Struct):
    total: _KeptTally
    themes: dict[Theme, _KeptTally]
    missed: list[_KeptDrill]
    answered: tuple[str, ...] = ()
    receipts: tuple[str, ...] = ()

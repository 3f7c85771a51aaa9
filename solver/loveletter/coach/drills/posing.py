"""Positions that are worth practising, found in the solution's own play."""

import random
from collections.abc import Iterator, Sequence
from itertools import islice

from loveletter._cancelling import check_cancelled
from loveletter.coach.advice.claims import claims_about
from loveletter.coach.advice.themes import Theme, themes_of
from loveletter.coach.advice.verdicts import MIXED_IN, Grade, Verdict, verdict_from
from loveletter.coach.selfplay import self_play
from loveletter.errors import LoveLetterError
from loveletter.policies.analysis import Analysis, Solution
from loveletter.policies.rivals import REASONABLE, Rivals
from loveletter.policies.solutions import Solutions, default_solutions
from loveletter.rules import Card, Game, Move, Play, Round, View
from loveletter.rules.moves import cards_named, plays_at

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

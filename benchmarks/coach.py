"""Measurements that show whether review tells good play from bad.

`python -m benchmarks.figures` runs them, and puts the results in the manual.
"""

import random
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from loveletter.bots.protocols import Policy
from loveletter.coach.advice.verdicts import Grade, judge
from loveletter.coach.review.reviewing import review, split_of
from loveletter.engines.solutions import default_solutions
from loveletter.evaluation import arena
from loveletter.evaluation.rounds import deals, play_round, self_play
from loveletter.records import read_record, write_record
from loveletter.rules import Card, Game, Move, Play, View


class Mean(NamedTuple):
    value: float
    standard_error: float


class Reviewed(NamedTuple):
    decisions: int
    errors: int
    decision_loss_pp: Mean
    round_loss_pp: Mean


def review_of_bot(game: Game, bot: Policy, rounds: int, face_up: Sequence[Card] = ()) -> Reviewed:
    """From its own records of rounds against the solution, with the seats starting in turn."""
    rng, seats = random.Random(0), _seats(game, bot)
    played = [
        play_round(game, seats, rng.getrandbits(62), number % game.players, dealt.face_up)
        for number, dealt in enumerate(deals(game, rounds, rng, face_up))
    ]
    records = {str(n): read_record(write_record(r.view(0))) for n, r in enumerate(played)}
    found = review(records, rivals="solver", search=False)
    verdicts = [each.verdict for each in found.decisions if each.verdict.grade is not Grade.FORCED]
    return Reviewed(
        len(verdicts),
        len(found.mistakes),
        _mean([verdict.loss_pp for verdict in verdicts]),
        _mean([-split_of(round, 0).skill_pp for round in found.rounds]),
    )


def arena_loss_pp(game: Game, bot: Policy, rounds: int, face_up: Sequence[Card] = ()) -> Mean:
    score = arena.play(game, _seats(game, bot), rounds, face_up=face_up, seed=0).scores[0]
    return Mean(-score.return_pp, score.return_error_pp)


def planted_blunders(rounds: int, face_up: Sequence[Card] = ()) -> dict[str, Counter[Grade]]:
    """The grades of moves that the rules alone show to be bad, in two-player classic."""
    game, rng = Game(), random.Random(0)
    solution = default_solutions().for_game(game)
    grades: defaultdict[str, Counter[Grade]] = defaultdict(Counter)
    for dealt in deals(game, rounds, rng, face_up):
        for round in self_play(solution, dealt, rng):
            if round.to_move is not None:
                view = round.view(round.to_move)
                for kind, move in _blunders(view):
                    grades[kind][judge(view, move).grade] += 1
    return dict(sorted(grades.items()))


def _blunders(view: View) -> Iterator[tuple[str, Move]]:
    rival, value = 1 - view.seat, view.game.value
    if Card.PRINCESS in view.hand:
        yield "Playing the Princess", Play(Card.PRINCESS)
    theirs, *others = view.possible_cards(rival)
    if others:
        return
    if Play(Card.GUARD, rival, theirs) in view.legal_moves:
        wrong = Card.KING if theirs is Card.PRIEST else Card.PRIEST
        yield "Naming the wrong card when the right one is known", Play(Card.GUARD, rival, wrong)
    kept = sum(value[card] for card in view.hand) - value[Card.BARON]
    if Play(Card.BARON, rival) in view.legal_moves and kept < value[theirs]:
        yield "A Baron against a card known to be higher", Play(Card.BARON, rival)


def _seats(game: Game, bot: Policy) -> list[Policy]:
    return [bot, *[default_solutions().for_game(game)] * (game.players - 1)]


def _mean(values: Sequence[float]) -> Mean:
    return Mean(statistics.fmean(values), statistics.stdev(values) / len(values) ** 0.5)

"""A lower bound on exploitability, from a responder that is trained against a frozen policy."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from loveletter.errors import LoveLetterError
from loveletter.evaluation import arena
from loveletter.evaluation.rounds import check_set_up, is_compiled, play_round
from loveletter.policies.compiled import CompiledPolicy
from loveletter.policies.protocols import Policy, ask
from loveletter.policies.sampled import SampledSolution
from loveletter.rules import Card, Game, Move, View
from loveletter.sampled import Examples, Learner, Player, practise
from loveletter.tables.sampled import find
from loveletter.tables.store import BUNDLED, NoTableError, Store

# The work at an effort of 1.
_TRAINING_STEPS = 1500
_EXAMPLES = 20_000
_COMPILED_ROUNDS, _SLOW_ROUNDS = 400_000, 8000

_HEAD_START = 300  # the steps that a table counts for, so that the first do not undo it
_WARMTH = 0.3  # A frozen policy will not learn its tells, so it has little need to mix.
_TRAINING_SHARE = 0.8  # of the progress
_BUNDLED = Store((BUNDLED,))


class LowerBound(NamedTuple):
    """What one rival gains. A best response gains at least as much, and perhaps far more."""

    gain_pp: float
    """Sampled on fresh deals, and averaged over the seats. A poor rival's is negative."""
    standard_error_pp: float
    rounds: int
    """On which it was scored."""

    @property
    def exploitability_pp(self) -> float:
        return max(0.0, self.gain_pp)


def lower_bound(
    game: Game,
    policy: Policy,
    *,
    face_up: Sequence[Card] = (),
    effort: float = 1,
    seed: int | None = None,
    progress: Callable[[float], None] | None = None,
) -> LowerBound:
    """Trains a responder against a table full of `policy`, and scores it there.

    A policy that is not compiled is too slow to train against, so a network learns to imitate it
    and stands in for it. The score is always against the policy itself. All the work grows with
    `effort`; 1 takes a minute or two. `progress` is given the share done, and may raise to cancel.
    """
    if not 0 < effort < math.inf:
        raise LoveLetterError("the responder's effort must be a positive number")
    check_set_up(game, face_up)
    rng, report = np.random.default_rng(seed), progress or (lambda _: None)

    def between(start: float, end: float) -> Callable[[float], None]:
        return lambda share: report(start + share * (end - start))

    if isinstance(policy, CompiledPolicy) and is_compiled(policy):
        rival, rounds, begun = policy.player_in(game), _COMPILED_ROUNDS, 0.0
    else:
        rounds, begun = _SLOW_ROUNDS, 0.2
        rival = _imitation(game, policy, face_up, _EXAMPLES * effort, rng, between(0, begun))
    learner, steps = _first_learner(game, policy), math.ceil(_TRAINING_STEPS * effort)
    training = between(begun, _TRAINING_SHARE)
    learner = practise(learner, game, steps, [_seed(rng)], rival, face_up, training, _WARMTH)

    seats = [CompiledPolicy(learner.table), *[policy] * (game.players - 1)]
    count, scoring = math.ceil(rounds * effort), between(_TRAINING_SHARE, 1)
    scores, played = arena.play(
        game, seats, count, face_up=face_up, seed=_seed(rng), progress=scoring
    )
    # Among its own kind a policy's mean return is zero, so the responder's return is its gain.
    return LowerBound(scores[0].return_pp, scores[0].return_error_pp, played)


def _first_learner(game: Game, policy: Policy) -> Learner:
    """Starts from good play, where a table has it."""
    try:
        table = policy.table if isinstance(policy, SampledSolution) else find(_BUNDLED, game)
    except NoTableError:
        return Learner.new()
    return replace(table.learner(), steps=_HEAD_START)


def _imitation(
    game: Game,
    policy: Policy,
    face_up: Sequence[Card],
    count: float,
    rng: np.random.Generator,
    progress: Callable[[float], None],
) -> Player:
    watched = _Watched(policy, Examples(game))
    while len(watched.examples) < count:
        play_round(game, [watched] * game.players, _seed(rng), 0, face_up)
        progress(min(1, len(watched.examples) / count))
    return watched.examples.imitation(_seed(rng))


class _Watched(NamedTuple):
    policy: Policy
    examples: Examples

    def choose(self, view: View) -> dict[Move, float]:
        mix = ask(self.policy, view)
        self.examples.add(view, mix)
        return mix


def _seed(rng: np.random.Generator) -> int:
    return int(rng.integers(2**63))

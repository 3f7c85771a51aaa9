"""A lower bound on exploitability, from a responder that is trained against a frozen policy."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from loveletter.evaluation import arena
from loveletter.evaluation.searcher import LowerBound, Subject, between, bundled_table
from loveletter.policies.compiled import CompiledPolicy
from loveletter.policies.protocols import Policy
from loveletter.policies.sampled import SampledSolution
from loveletter.rules import Game
from loveletter.sampled import Learner, practise

# The work at an effort of 1.
_TRAINING_STEPS = 1500
_COMPILED_ROUNDS, _SLOW_ROUNDS = 400_000, 8000

_HEAD_START = 300  # the steps that a table counts for, so that the first do not undo it
_WARMTH = 0.3  # A frozen policy will not learn its tells, so it has little need to mix.
_TRAINING_SHARE = 0.8  # of the progress


def responders_gain(
    subject: Subject,
    *,
    effort: float = 1,
    seed: int | None = None,
    progress: Callable[[float], None] = lambda _: None,
) -> LowerBound:
    """Trains a responder at a table full of the subject's player, and scores it against the policy.

    All the work grows with `effort`. `progress` is given the share done, and may raise to cancel.
    """
    game, face_up, policy, player, is_imitated = subject
    practice, deals = np.random.default_rng(seed).integers(2**63, size=2).tolist()
    learner, steps = _first_learner(game, policy), math.ceil(_TRAINING_STEPS * effort)
    training = between(progress, 0, _TRAINING_SHARE)
    learner = practise(learner, game, steps, [practice], player, face_up, training, _WARMTH)

    seats = [CompiledPolicy(learner.table), *[policy] * (game.players - 1)]
    count = math.ceil((_SLOW_ROUNDS if is_imitated else _COMPILED_ROUNDS) * effort)
    scoring = between(progress, _TRAINING_SHARE, 1)
    found = arena.play(game, seats, count, face_up=face_up, seed=deals, progress=scoring)
    # Among its own kind a policy's mean return is zero, so the responder's return is its gain.
    return LowerBound(found.scores[0].return_pp, found.scores[0].return_error_pp, found.played)


def _first_learner(game: Game, policy: Policy) -> Learner:
    table = policy.table if isinstance(policy, SampledSolution) else bundled_table(game)
    return replace(table.learner(), steps=_HEAD_START) if table else Learner.new()

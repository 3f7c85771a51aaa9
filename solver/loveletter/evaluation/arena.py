"""Policies played against each other, with every deal repeated from each seat."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from loveletter.errors import LoveLetterError
from loveletter.evaluation.rounds import are_compiled, check_set_up, play_rounds
from loveletter.policies.protocols import Policy
from loveletter.rules import Card, Game

_COMPILED_BATCH = 2000  # deals between two reports of progress


class Score(NamedTuple):
    """One policy's sampled means, each with its standard error."""

    win: float
    """Its share of the rounds, or of the matches."""
    standard_error: float
    return_pp: float
    """Its return for each round or match, in pp. Unlike `win`, this counts the Spy's token."""
    return_error_pp: float


class Standings(NamedTuple):
    scores: tuple[Score, ...]
    """In the order of the policies."""
    played: int
    """Rounds or matches: the number asked for, raised to fill two rotations at least."""


def play(
    game: Game,
    policies: Sequence[Policy],
    count: int,
    *,
    matches: bool = False,
    face_up: Sequence[Card] = (),
    seed: int | None = None,
    progress: Callable[[float], None] | None = None,
) -> Standings:
    """Plays `count` rounds or matches, with one policy for each seat.

    Each deal is played once with each policy starting, and errors are taken between deals.
    `progress` is given the share that is done, and may raise to cancel.
    """
    if count < 1:
        raise LoveLetterError("the arena needs at least one round or match to play")
    check_set_up(game, face_up)
    rng, players = np.random.default_rng(seed), game.players
    deals, batch = max(2, math.ceil(count / players)), _COMPILED_BATCH
    batch = batch if are_compiled(policies) else 1
    sums, squares = np.zeros((2, 2, players))
    for done in range(0, deals, batch):
        size = min(batch, deals - done)
        won, tokens = _play_deals(game, policies, size, matches, face_up, rng)
        shares = won / won.sum(1, keepdims=True)
        returns = 100 * (tokens - tokens.mean(1, keepdims=True))
        by_deal = np.array([shares, returns]).reshape(2, size, players, players).mean(2)
        sums += by_deal.sum(1)
        squares += (by_deal**2).sum(1)
        if progress:
            progress((done + size) / deals)
    means = sums / deals
    errors = np.sqrt(np.maximum(squares / deals - means**2, 0) / (deals - 1))
    columns = np.array([means[0], errors[0], means[1], errors[1]])
    return Standings(tuple(Score(*row) for row in columns.T.tolist()), deals * players)


def _play_deals(
    game: Game,
    policies: Sequence[Policy],
    deals: int,
    matches: bool,
    face_up: Sequence[Card],
    rng: np.random.Generator,
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Who won and their tokens, with a row for each deal and starter."""

    def seeds() -> NDArray[np.int64]:
        return np.repeat(rng.integers(2**63, size=deals), game.players)

    starters = np.tile(np.arange(game.players), deals)
    won, tokens = play_rounds(game, policies, seeds(), starters, face_up)
    if not matches:
        return won, tokens
    while (going := tokens.max(1) < game.tokens_to_win).any():
        starters = (won * (1 + rng.random(won.shape))).argmax(1)
        won[going], gained = play_rounds(game, policies, seeds()[going], starters[going], face_up)
        tokens[going] += gained
    return (tokens >= game.tokens_to_win).astype(np.int64), tokens

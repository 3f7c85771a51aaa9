"""Policies played against each other, with every deal repeated from each seat."""

import math
import random
from collections.abc import Callable, Generator, Sequence
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from loveletter.errors import LoveLetterError
from loveletter.evaluation.rounds import (
    are_compiled,
    check_seats,
    check_set_up,
    play_round,
    play_rounds,
)
from loveletter.evaluation.workers import in_processes, in_threads
from loveletter.policies.protocols import Policy
from loveletter.rules import Card, Game, Match, Round
from loveletter.sampled import Ints

_COMPILED_BATCH = 2000  # deals between two reports of progress
_DEALS_FOR_A_PROCESS = 4  # at least, or it is not worth starting
_LONGEST_MATCH = 1000  # rounds


class Score(NamedTuple):
    """One policy's sampled means, each with its standard error."""

    win: float
    """Its share of the rounds, or of the matches."""
    standard_error: float
    return_pp: float
    """Its return for each round or match, in pp. Unlike `win`, this counts every token."""
    return_error_pp: float


class Standings(NamedTuple):
    scores: tuple[Score, ...]
    """In the order of the policies."""
    played: int
    """Rounds or matches: the number asked for, raised to fill two rotations at least."""


class Sitting(NamedTuple):
    """One round, or those of one match."""

    seating: tuple[int, ...]
    """By seat, the place of its policy in the list."""
    rounds: tuple[Round, ...]


def play(
    game: Game,
    policies: Sequence[Policy],
    count: int,
    *,
    matches: bool = False,
    face_up: Sequence[Card] = (),
    seed: int | None = None,
    progress: Callable[[float], None] | None = None,
    workers: int = 1,
    reopen: Callable[[int], AbstractContextManager[Sequence[Policy]]] | None = None,
    watched: int = 0,
    watch: Callable[[Sitting], None] = lambda _: None,
) -> Standings:
    """Plays `count` rounds or matches, with one policy for each seat.

    Each deal has its own order round the table and its own starting seat, and is played once with
    each policy in each seat. So a policy's place in the list means nothing. Errors are taken
    between deals. `progress` is given the share that is done, and may raise to cancel.

    Compiled policies are shared by `workers` threads. Others need processes, in which the
    picklable `reopen` makes the same policies, given the worker's number.

    `watch` is given the first `watched` sittings, or a few more to fill a deal. Those are played
    by the rules and never in compiled code, which keeps no history.
    """
    if count < 1:
        raise LoveLetterError("the arena needs at least one round or match to play")
    check_seats(game, policies)
    check_set_up(game, face_up)
    deals = max(2, math.ceil(count / game.players))
    kept = deals if watched >= count else math.ceil(watched / game.players)
    entropy = int(np.random.default_rng(seed).integers(2**63))
    plan = _Plan(game, matches, tuple(face_up), entropy, deals, kept)
    sums, squares, done = np.zeros((2, game.players)), np.zeros((2, game.players)), 0
    with closing(plan.results(policies, workers, reopen)) as results:
        for by_deal, sittings in results:
            sums += by_deal.sum(1)
            squares += (by_deal**2).sum(1)
            done += by_deal.shape[1]
            for sitting in sittings:
                watch(sitting)
            if progress:
                progress(done / deals)
    means = sums / deals
    errors = np.sqrt(np.maximum(squares / deals - means**2, 0) / (deals - 1))
    columns = np.array([means[0], errors[0], means[1], errors[1]])
    return Standings(tuple(Score(*row) for row in columns.T.tolist()), deals * game.players)


class _Result(NamedTuple):
    by_deal: NDArray[np.float64]
    """Win shares and then returns, by deal and policy."""
    sittings: Sequence[Sitting] = ()


@dataclass(frozen=True)
class _Plan:
    """A deal depends on its number alone, and not on who plays it."""

    game: Game
    matches: bool
    face_up: tuple[Card, ...]
    entropy: int
    deals: int
    kept: int

    def results(
        self,
        policies: Sequence[Policy],
        workers: int,
        reopen: Callable[[int], AbstractContextManager[Sequence[Policy]]] | None,
    ) -> Generator[_Result, None, None]:
        slow = range(self.kept if are_compiled(policies) else self.deals)
        processes = min(workers, math.ceil(len(slow) / _DEALS_FOR_A_PROCESS))
        yield from in_processes(self.by_the_rules, slow, processes, policies, reopen)
        batches = range(len(slow), self.deals, _COMPILED_BATCH)
        yield from in_threads(lambda first: self.compiled(policies, first), batches, workers)

    def by_the_rules(self, policies: Sequence[Policy], deal: int) -> _Result:
        rng = np.random.default_rng([self.entropy, deal])
        seatings, starters = self._seat(1, rng)
        seed, sittings = int(rng.integers(2**63)), []
        won, tokens = np.zeros((2, *seatings.shape), np.int64)
        for row, seating in enumerate(seatings.tolist()):
            match = self._match([policies[place] for place in seating], seed, int(starters[row]))
            winners = match.winners if self.matches else match.rounds[0].winners
            won[row, list(winners)], tokens[row] = 1, match.tokens
            sittings.append(Sitting(tuple(seating), match.rounds))
        return _Result(_by_deal(seatings, won, tokens), sittings if deal < self.kept else ())

    def compiled(self, policies: Sequence[Policy], first: int) -> _Result:
        game, deals = self.game, min(_COMPILED_BATCH, self.deals - first)
        rng = np.random.default_rng([self.entropy, first])
        seatings, starters = self._seat(deals, rng)
        # One policy may fill several places, and rows that differ only in those are played at once.
        firsts = np.array([[*map(id, policies)].index(id(policy)) for policy in policies])
        lineups, lineup_of = np.unique(firsts[seatings], axis=0, return_inverse=True)
        won, tokens = np.zeros((2, *seatings.shape), np.int64)
        going, played = np.ones(len(seatings), np.bool_), 0
        while going.any():
            _check_length(played := played + 1)
            seeds = np.repeat(rng.integers(2**63, size=deals), game.players)
            for number in np.unique(lineup_of[going]):
                rows = going & (lineup_of == number)
                seated = [policies[place] for place in lineups[number]]
                won[rows], gained = play_rounds(
                    game, seated, seeds[rows], starters[rows], self.face_up, tokens[rows]
                )
                tokens[rows] += gained
            going &= self.matches & (tokens.max(1) < game.tokens_to_win)
            lots = np.repeat(rng.random((deals, game.players)), game.players, axis=0)
            starters = (won + lots).argmax(1)
        if self.matches:
            won = (tokens >= game.tokens_to_win).astype(np.int64)
        return _Result(_by_deal(seatings, won, tokens))

    def _seat(self, deals: int, rng: np.random.Generator) -> tuple[Ints, Ints]:
        """Each seat's policy and the starter, with a row for each rotation of each deal."""
        players, seats = self.game.players, np.arange(self.game.players)
        orders = rng.permuted(np.tile(seats, (deals, 1)), axis=1)
        seatings = orders[:, (seats[:, None] + seats) % players].reshape(-1, players)
        return seatings, np.repeat(rng.integers(players, size=deals), players)

    def _match(self, seated: Sequence[Policy], seed: int, starter: int) -> Match:
        """A whole match, or only its first round."""
        rng, match = random.Random(seed), Match.start(self.game)
        while not match.rounds or (self.matches and not match.is_over):
            _check_length(len(match.rounds) + 1)
            deal = rng.getrandbits(63)
            round = play_round(
                self.game, seated, deal, starter, self.face_up, match.tokens, match.rounds
            )
            match = match.after(round)
            starter = match.starters[int(rng.random() * len(match.starters))]
        return match


def _check_length(rounds: int) -> None:
    if rounds > _LONGEST_MATCH:
        raise LoveLetterError(
            f"a match has not ended in {_LONGEST_MATCH:,} rounds: too few of them pay a token"
        )


def _by_deal(seatings: Ints, won: Ints, tokens: Ints) -> NDArray[np.float64]:
    players = seatings.shape[1]
    shares = won / np.maximum(1, won.sum(1, keepdims=True))
    returns = 100 * (tokens - tokens.mean(1, keepdims=True))
    by_policy = np.take_along_axis(np.array([shares, returns]), seatings.argsort(1)[None], 2)
    means: NDArray[np.float64] = by_policy.reshape(2, -1, players, players).mean(2)
    return means

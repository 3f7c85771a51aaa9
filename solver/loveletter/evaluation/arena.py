"""Policies played against each other, with every deal repeated from each seat."""

import functools
import itertools
import math
import os
import random
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from loveletter.bots.protocols import DEFAULT_TIMEOUT, Policy
from loveletter.engines.runner import in_processes, in_threads
from loveletter.engines.sampled import Ints
from loveletter.errors import LoveLetterError
from loveletter.evaluation.policies import open_policies
from loveletter.evaluation.rounds import (
    are_compiled,
    check_seats,
    check_set_up,
    play_round,
    play_rounds,
)
from loveletter.rules import Card, Game, Match, Round

_COMPILED_ROUNDS, _SLOW_ROUNDS = 100_000, 1000
_COMPILED_BATCH = 2000  # deals between two reports of progress
_DEALS_FOR_A_PROCESS = 4  # at least, or it is not worth starting
_LONGEST_MATCH = 1000  # rounds

_Reopen: TypeAlias = Callable[[int], AbstractContextManager[Sequence[Policy]]]


class PolicyResult(NamedTuple):
    """One policy's sampled means, each with its standard error."""

    win: float
    """Its share of the rounds, or of the matches."""
    standard_error: float
    return_pp: float
    """Its return for each round or match, in pp. Unlike `win`, this counts every token."""
    return_error_pp: float


class WinRate(NamedTuple):
    """Of the rounds, or of the matches."""

    win: float
    standard_error: float


class Standings(NamedTuple):
    scores: tuple[PolicyResult, ...]
    """In the order of the policies."""
    played: int
    """Rounds or matches: the number asked for, raised to fill two rotations at least."""
    turn_order: tuple[WinRate, ...]
    """What each seat won, whoever sat there, from the one that starts."""
    turn_order_by_policy: tuple[tuple[WinRate, ...], ...]
    """What each policy won when it had each of those seats."""


class Episode(NamedTuple):
    """One round, or those of one match."""

    seating: tuple[int, ...]
    """By seat, the place of its policy in the list."""
    rounds: tuple[Round, ...]


def arena(
    policies: Sequence[Any],
    game: Game | None = None,
    *,
    rounds: int | None = None,
    matches: int | None = None,
    face_up: Sequence[Card] = (),
    tables: str | os.PathLike[str] | None = None,
    rivals: str | None = None,
    seed: int | None = None,
    workers: int = 1,
    timeout: float = DEFAULT_TIMEOUT,
    progress: Callable[[float], None] | None = None,
    watched: int = 0,
    watch: Callable[[Episode], None] = lambda _: None,
) -> Standings:
    """`loveletter arena`, with the options of the same names. The rest are as for `play`.

    Each policy is a name or a bot. The game is by default classic, with a seat for each. Bots that
    are not compiled are shared among `workers` only if all are given by name.
    """
    if isinstance(policies, str):
        raise LoveLetterError("give a list of policies, with one for each seat")
    if rounds is not None and matches is not None:
        raise LoveLetterError("give --rounds or --matches, not both")
    game, are_named = game or Game(players=len(policies)), all(isinstance(p, str) for p in policies)
    # Sorted, so that with a seed even the noise is the same however they are listed.
    order = sorted(range(len(policies)), key=policies.__getitem__ if are_named else None)
    given = [policies[place] for place in order]
    reopen = functools.partial(open_policies, given, game, tables, seed, timeout, rivals=rivals)
    with reopen() as seats:
        usual = _COMPILED_ROUNDS if are_compiled(seats) else _SLOW_ROUNDS
        found = play(
            game,
            seats,
            next(count for count in (rounds, matches, usual) if count is not None),
            matches=matches is not None,
            face_up=face_up,
            seed=seed,
            progress=progress,
            workers=workers,
            reopen=reopen if are_named else None,
            watched=watched,
            watch=lambda it: watch(it._replace(seating=tuple(order[n] for n in it.seating))),
        )
    back = [order.index(place) for place in range(len(order))]
    return found._replace(
        scores=tuple(found.scores[place] for place in back),
        turn_order_by_policy=tuple(found.turn_order_by_policy[place] for place in back),
    )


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
    reopen: _Reopen | None = None,
    watched: int = 0,
    watch: Callable[[Episode], None] = lambda _: None,
) -> Standings:
    """Plays `count` rounds or matches, with one policy for each seat.

    Each deal has its own order round the table and its own starting seat, and is played once with
    each policy in each seat. So a policy's place in the list means nothing. Errors are taken
    between deals. `progress` is given the share that is done, and may raise to cancel.

    Compiled policies are shared by `workers` threads. Others need processes, in which the
    picklable `reopen` makes the same policies, given the worker's number.

    `watch` is given the first `watched` episodes, or a few more to fill a deal. Those are played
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
    (sums, squares), done = np.zeros((2, 3 + game.players, game.players)), 0
    with closing(plan.results(policies, workers, reopen)) as results:
        for by_deal, episodes in results:
            sums += by_deal.sum(1)
            squares += (by_deal**2).sum(1)
            done += by_deal.shape[1]
            for episode in episodes:
                watch(episode)
            if progress:
                progress(done / deals)
    means = sums / deals
    errors = np.sqrt(np.maximum(squares / deals - means**2, 0) / (deals - 1))
    wins, returns, turn_order, *by_turn = (
        tuple(map(WinRate, *row)) for row in zip(means.tolist(), errors.tolist(), strict=True)
    )
    scores = tuple(PolicyResult(*win, *paid) for win, paid in zip(wins, returns, strict=True))
    return Standings(scores, deals * game.players, turn_order, tuple(zip(*by_turn, strict=True)))


class _Batch(NamedTuple):
    by_deal: NDArray[np.float64]
    """See `_by_deal`."""
    episodes: Sequence[Episode] = ()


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
        self, policies: Sequence[Policy], workers: int, reopen: _Reopen | None
    ) -> Generator[_Batch, None, None]:
        slow = range(self.kept if are_compiled(policies) else self.deals)
        if reopen and (processes := min(workers, math.ceil(len(slow) / _DEALS_FOR_A_PROCESS))) > 1:
            yield from self._shared_out(slow, policies, processes, reopen)
        else:
            yield from (self.by_the_rules(policies, deal) for deal in slow)
        batches = range(len(slow), self.deals, _COMPILED_BATCH)
        yield from in_threads(lambda first: self.compiled(policies, first), batches, workers)

    def _shared_out(
        self, deals: range, policies: Sequence[Policy], workers: int, reopen: _Reopen
    ) -> Iterator[_Batch]:
        """This process is worker 0. Workers take the deals in turn, not as they come free, so that
        a seeded run repeats even with bots that have a state."""
        own = (self.by_the_rules(policies, deal) for deal in deals[::workers])
        shares = [
            functools.partial(self._work, reopen, number, deals[number::workers])
            for number in range(1, workers)
        ]
        try:
            with in_processes(shares) as others:
                yield from map(next, itertools.islice(itertools.cycle([own, *others]), len(deals)))
                yield from itertools.chain(*others)  # Nothing, once they have closed their bots.
        except ChildProcessError:
            raise LoveLetterError(
                "a worker process died: a bot crashed it, or memory ran out. Try --workers 1"
            ) from None

    def _work(
        self, reopen: _Reopen, number: int, deals: range, send: Callable[[_Batch], None]
    ) -> None:
        with reopen(number) as policies:
            for deal in deals:
                send(self.by_the_rules(policies, deal))

    def by_the_rules(self, policies: Sequence[Policy], deal: int) -> _Batch:
        rng = np.random.default_rng([self.entropy, deal])
        seatings, starters = self._seat(1, rng)
        seed, episodes = int(rng.integers(2**63)), []
        won, tokens = np.zeros((2, *seatings.shape), np.int64)
        for row, seating in enumerate(seatings.tolist()):
            match = self._match([policies[place] for place in seating], seed, int(starters[row]))
            winners = match.winners if self.matches else match.rounds[0].winners
            won[row, list(winners)], tokens[row] = 1, match.tokens
            episodes.append(Episode(tuple(seating), match.rounds))
        return _Batch(
            _by_deal(seatings, starters, won, tokens), episodes if deal < self.kept else ()
        )

    def compiled(self, policies: Sequence[Policy], first: int) -> _Batch:
        game, deals = self.game, min(_COMPILED_BATCH, self.deals - first)
        rng = np.random.default_rng([self.entropy, first])
        seatings, starters = self._seat(deals, rng)
        # One policy may fill several places, and rows that differ only in those are played at once.
        firsts = np.array([[*map(id, policies)].index(id(policy)) for policy in policies])
        lineups, lineup_of = np.unique(firsts[seatings], axis=0, return_inverse=True)
        won, tokens = np.zeros((2, *seatings.shape), np.int64)
        going, played, first_starters = np.ones(len(seatings), np.bool_), 0, starters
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
            going &= self.matches & (tokens.max(1) < game.goal)
            lots = np.repeat(rng.random((deals, game.players)), game.players, axis=0)
            starters = (won + lots).argmax(1)
        if self.matches:
            won = (tokens >= game.goal).astype(np.int64)
        return _Batch(_by_deal(seatings, first_starters, won, tokens))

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


def _by_deal(seatings: Ints, starters: Ints, won: Ints, tokens: Ints) -> NDArray[np.float64]:
    """By figure and deal: wins and returns by policy, wins by turn, and each turn's by policy."""
    players, seats = seatings.shape[1], seatings.argsort(1)
    shares = won / np.maximum(1, won.sum(1, keepdims=True))
    returns = 100 * (tokens - tokens.mean(1, keepdims=True))
    wins, paid = (np.take_along_axis(each, seats, 1) for each in (shares, returns))
    turns = (seats - starters[:, None]) % players
    by_turn = np.array([wins * (turns == turn) for turn in range(players)])
    rows = np.array([wins, paid, by_turn.sum(2).T, *(players * by_turn)])
    means: NDArray[np.float64] = rows.reshape(len(rows), -1, players, players).mean(2)
    return means

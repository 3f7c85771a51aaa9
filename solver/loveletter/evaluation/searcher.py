"""Lower bounds on exploitability: what a searcher, or a trained responder, gains on a policy."""

import functools
import math
import random
import statistics
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from loveletter.bots.protocols import Policy, ask
from loveletter.engines.sampled import (
    SLIP,
    CompiledPolicy,
    Deals,
    Examples,
    Learner,
    Player,
    Rollouts,
    SampledSolution,
    SampledTable,
    Search,
    Shadow,
    find_sampled_table,
    practise,
)
from loveletter.engines.store import BUNDLED, NoTableError, Store
from loveletter.evaluation import arena
from loveletter.evaluation.leaks import SampledLeak, SampledLeakTotals
from loveletter.evaluation.rounds import check_set_up, drawn_from, is_compiled
from loveletter.rules import Card, Game, Move, Round, Seat, View

# --- What search gains against any policy: at every move, or at one move at a time.
# Both add up each move's gain over the policy, valued with the policy playing on. Along the
# searcher's own play that sum is, on average, just what the searcher wins, with far less noise. A
# policy that is not compiled is too slow to search with, so a network learns to imitate it. That
# holds for any way of playing on, provided that the deals are as likely as the real policy makes
# them, and that wherever the policy departs from the network, what this gives the searcher is
# added. So a poor imitation makes a poor searcher, but never a false figure.

# At an effort of 1.
_WORK, _WORK_WITH_AN_IMITATION = 40_000_000, 100_000_000  # moves played
_EXAMPLES = 40_000

_SEARCH_COST, _QUESTION_COST = 2000, 250  # in the time of a move
_FEWEST_ROUNDS = 8
_OTHER_DEALS = 8  # about which the real policy is asked, to value one deviation


class Subject(NamedTuple):
    """A policy to be measured, with the player that stands for it in compiled code."""

    game: Game
    face_up: Sequence[Card]
    policy: Policy
    player: Player
    is_imitated: bool


class LowerBound(NamedTuple):
    """What one rival gains. A best response gains at least as much, and perhaps far more."""

    gain_pp: float
    """Sampled on fresh deals, and averaged over the seats. A poor rival's is negative."""
    standard_error_pp: float
    rounds: int
    """On which it was scored."""
    leaks: tuple[SampledLeak, ...] = ()
    """Those that a searcher met, the largest first."""
    likeness: float | None = None
    """The share of an imitated policy's choices in those rounds that the imitation has too."""

    @property
    def exploitability_pp(self) -> float:
        return max(0.0, self.gain_pp)


def subject_of(
    game: Game,
    policy: Policy,
    *,
    face_up: Sequence[Card] = (),
    effort: float = 1,
    seed: int | None = None,
    progress: Callable[[float], None] = lambda _: None,
) -> Subject:
    """A policy that is not compiled is watched as it plays itself, and imitated."""
    check_set_up(game, face_up)
    if isinstance(policy, CompiledPolicy) and is_compiled(policy):
        return Subject(game, face_up, policy, policy.player_in(game), False)
    table, rng, wanted, asked = bundled_table(game), random.Random(seed), _EXAMPLES * effort, 0
    examples = Examples(game, table.weights if table else None)
    while asked < wanted:
        shadow, asked = examples.shadow(Round.shuffled(game, rng, face_up=face_up)), asked + 1
        while (seat := shadow.round.to_move) is not None:
            mix, asked = ask(policy, shadow.round.view(seat)), asked + 1
            examples.add(shadow, mix)
            shadow.apply(drawn_from(mix, rng))
        progress(min(1, asked / wanted))
    return Subject(game, face_up, policy, examples.imitation(rng.getrandbits(63)), True)


def bundled_table(game: Game) -> SampledTable | None:
    """Good play, for a network to start from."""
    try:
        return find_sampled_table(Store((BUNDLED,)), game)
    except NoTableError:
        return None


def searchers_gain(
    subject: Subject,
    *,
    effort: float = 1,
    seed: int | None = None,
    progress: Callable[[float], None] = lambda _: None,
) -> LowerBound:
    """What one rival wins by searching at every move, at a table full of the policy."""
    searcher, seats = _Searcher(subject, seed), range(subject.game.players)

    def each_seat_in_turn() -> float:
        return statistics.fmean(searcher.play([seat], deviates=True) for seat in seats)

    return searcher.measure(each_seat_in_turn, effort, progress)


def regret(subject: Subject, *, effort: float = 1, seed: int | None = None) -> LowerBound:
    """What the best single deviation gains, summed over a seat's decisions in self-play.

    It is for compiled policies: an imitation would do the playing on.
    """
    searcher, seats = _Searcher(subject, seed), range(subject.game.players)
    return searcher.measure(lambda: searcher.play(seats, deviates=False) / len(seats), effort)


def between(report: Callable[[float], None], start: float, end: float) -> Callable[[float], None]:
    """The progress of one part of a job, as that of the whole."""
    return lambda share: report(start + share * (end - start))


class _Searcher:
    def __init__(self, subject: Subject, seed: int | None) -> None:
        self._subject, self._random = subject, random.Random(seed)
        self._rollouts = Rollouts(subject.game, subject.player, self._random.getrandbits(63))
        self._leaks, self._likenesses = SampledLeakTotals(), list[float]()
        self._work = self._rounds = 0
        self._report: Callable[[], None] = lambda: None
        # Within a round each view has one answer, so that a bot with dice of its own is one bot.
        self._mix_at = functools.cache(self._ask)

    def measure(
        self,
        sample: Callable[[], float],
        effort: float,
        progress: Callable[[float], None] = lambda _: None,
    ) -> LowerBound:
        budget = effort * (_WORK_WITH_AN_IMITATION if self._subject.is_imitated else _WORK)

        def share_done() -> float:
            return min(1, (self._work + self._rollouts.work) / budget)

        self._report, gains = lambda: progress(share_done()), list[float]()
        while share_done() < 1 or self._rounds < _FEWEST_ROUNDS or len(gains) < 2:
            gains.append(100 * sample())
        mean, error = statistics.fmean(gains), statistics.stdev(gains) / math.sqrt(len(gains))
        likeness = statistics.fmean(self._likenesses) if self._likenesses else None
        return LowerBound(mean, error, self._rounds, self._leaks.largest(self._rounds), likeness)

    def play(self, searchers: Sequence[Seat], *, deviates: bool) -> float:
        """One round. Gives the sum of the gains that `searchers` found."""
        game, face_up, *_ = self._subject
        round, gain = Round.shuffled(game, self._random, face_up=face_up), 0.0
        shadow = Shadow(round, self._rollouts.lineup)
        self._mix_at.cache_clear()
        while (seat := shadow.round.to_move) is not None:
            view, best = shadow.round.view(seat), None
            mix = self._mix_at(view)
            if len(view.legal_moves) > 1:
                if self._subject.is_imitated:
                    gain += self._departure(shadow, mix, searchers[0])
                if seat in searchers:
                    best, found = self._search(shadow, view, mix)
                    gain += found
            shadow.apply(best if best and deviates else drawn_from(mix, self._random))
            self._report()
        self._work += 1  # A round can end before anyone decides.
        self._rounds += 1
        return gain

    def _ask(self, view: View) -> dict[Move, float]:
        self._work += _QUESTION_COST
        return ask(self._subject.policy, view)

    def _search(
        self, shadow: Shadow, view: View, mix: Mapping[Move, float]
    ) -> tuple[Move | None, float]:
        """The best move, and its gain over `mix`."""
        is_imitated = self._subject.is_imitated
        search, gains = Search(view, self._rollouts, is_imitated), {}
        if (best := search.best(mix)) and mix.get(best, 0) < 1:
            deals = self._as_really_likely(shadow, search.deal()) if is_imitated else search.deal()
            gains = self._rollouts.gains(deals, view.seat, search.code_of, {best: 1}, mix)
            self._leaks.add(view, best, gains, self._rounds)
        self._work += search.work + _SEARCH_COST
        return best, sum(gains.values())

    def _departure(self, shadow: Shadow, mix: Mapping[Move, float], searcher: Seat) -> float:
        """What the searcher gains because the policy plays `mix` here, unlike its imitation."""
        imitated = shadow.mix_of()
        self._likenesses.append(sum(min(share, mix.get(m, 0)) for m, share in imitated.items()))
        deal = Deals(shadow.state(), np.ones(1))
        return sum(self._rollouts.gains(deal, searcher, shadow.code_of, mix, imitated).values())

    def _as_really_likely(self, shadow: Shadow, believed: Deals) -> Deals:
        """The true deal and a few of those believed in, weighed by asking the policy about each.

        With the true deal among them, even a few give an unbiased mean.
        """
        picks = self._rollouts.rng.choice(
            len(believed.weights), _OTHER_DEALS, p=believed.weights / believed.weights.sum()
        )
        states = np.concatenate([shadow.state(), believed.states[picks]])
        return Deals(states, np.array([self._weight_of(shadow, state) for state in states]))

    def _weight_of(self, shadow: Shadow, state: object) -> float:
        """The chance of the rivals' moves in this deal, over the chance that was believed."""
        (retold, moves), weight = shadow.redealt(state), 1.0
        for move in moves:
            if (seat := retold.round.to_move) not in (None, shadow.round.to_move):
                believed = retold.mix_of().get(move, 0) + SLIP
                weight *= self._mix_at(retold.round.view(seat)).get(move, 0) / believed
                if not weight:
                    break
            retold.apply(move)
        return weight


# --- A lower bound on exploitability, from a responder that is trained against a frozen policy.

# The work at an effort of 1.
_TRAINING_STEPS = 1500
_COMPILED_ROUNDS, _SLOW_ROUNDS = 400_000, 8000

_HEAD_START = 300  # the steps that a table counts for, so that the first do not undo it
_TEMPERATURE_SCALE = 0.3  # A frozen policy learns no tells, so there is little need to mix.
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
    learner = practise(
        learner, game, steps, [practice], player, face_up, training, _TEMPERATURE_SCALE
    )

    seats = [CompiledPolicy(learner.table), *[policy] * (game.players - 1)]
    count = math.ceil((_SLOW_ROUNDS if is_imitated else _COMPILED_ROUNDS) * effort)
    scoring = between(progress, _TRAINING_SHARE, 1)
    found = arena.play(game, seats, count, face_up=face_up, seed=deals, progress=scoring)
    # Among its own kind a policy's mean return is zero, so the responder's return is its gain.
    return LowerBound(found.scores[0].return_pp, found.scores[0].return_error_pp, found.played)


def _first_learner(game: Game, policy: Policy) -> Learner:
    table = policy.table if isinstance(policy, SampledSolution) else bundled_table(game)
    return replace(table.learner(), steps=_HEAD_START) if table else Learner.new()

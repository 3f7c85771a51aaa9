"""What search gains against a compiled policy: at every move, or at one move at a time.

Both add up each move's gain over the policy, valued with the policy playing on. Along the
searcher's own play that sum is, on average, just what the searcher wins, with far less noise.
"""

import math
import random
import statistics
from collections.abc import Callable, Container, Sequence

from loveletter.evaluation.responder import LowerBound
from loveletter.policies.compiled import CompiledPolicy
from loveletter.rules import Card, Game, Round
from loveletter.sampled import Player, best_deviation

_WORK = 40_000_000  # moves played, at an effort of 1
_OVERHEAD = 2000  # of a search, in the time of a move
_FEWEST_ROUNDS = 8


def searchers_gain(
    game: Game,
    player: Player,
    *,
    face_up: Sequence[Card] = (),
    effort: float = 1,
    seed: int | None = None,
    progress: Callable[[float], None] = lambda _: None,
) -> LowerBound:
    """What one rival wins by searching at every move, at a table full of `player`."""
    table = _Table(game, player, face_up, seed)

    def each_seat_in_turn() -> float:
        return statistics.fmean(table.play([seat], deviates=True) for seat in range(game.players))

    return table.measure(each_seat_in_turn, effort, progress)


def regret(
    game: Game,
    player: Player,
    *,
    face_up: Sequence[Card] = (),
    effort: float = 1,
    seed: int | None = None,
    progress: Callable[[float], None] = lambda _: None,
) -> LowerBound:
    """What the best single deviation gains, summed over a seat's decisions in self-play."""
    table, seats = _Table(game, player, face_up, seed), range(game.players)
    return table.measure(lambda: table.play(seats, deviates=False) / len(seats), effort, progress)


class _Table:
    def __init__(
        self, game: Game, player: Player, face_up: Sequence[Card], seed: int | None
    ) -> None:
        self._game, self._player, self._face_up = game, player, face_up
        self._policy, self._random = CompiledPolicy(player), random.Random(seed)
        self._work = self._rounds = 0
        self._report: Callable[[], None] = lambda: None

    def measure(
        self, sample: Callable[[], float], effort: float, progress: Callable[[float], None]
    ) -> LowerBound:
        budget, gains = effort * _WORK, list[float]()
        self._report = lambda: progress(min(1, self._work / budget))
        while self._work < budget or self._rounds < _FEWEST_ROUNDS or len(gains) < 2:
            gains.append(100 * sample())
        error = statistics.stdev(gains) / math.sqrt(len(gains))
        return LowerBound(statistics.fmean(gains), error, self._rounds)

    def play(self, searchers: Container[int], *, deviates: bool) -> float:
        """One round. Gives the sum of the gains that `searchers` found."""
        round, gains = Round.shuffled(self._game, self._random, face_up=self._face_up), 0.0
        while (seat := round.to_move) is not None:
            view, move = round.view(seat), None
            if seat in searchers and len(view.legal_moves) > 1:
                move, gain, work = best_deviation(view, self._player, self._random.getrandbits(63))
                gains += gain
                self._work += work
            if move is None or not deviates:
                mix = self._policy.choose(view)
                (move,) = self._random.choices(list(mix), list(mix.values()))
            round = round.apply(move)
            self._work += _OVERHEAD // (1 if seat in searchers else 8)
            self._report()
        self._work += 1  # A round can end before anyone decides.
        self._rounds += 1
        return gains

"""A table of the sampled engine as a `Solution`."""

import functools
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Unpack

import numpy as np

from loveletter.engines.analysis import Analysis, Options, Query, require_decision
from loveletter.engines.deductions import mended
from loveletter.engines.match_odds import MatchOdds, endings_of, match_odds
from loveletter.engines.sampled import files, first_moves
from loveletter.engines.sampled.analysing import Sampler
from loveletter.engines.sampled.core.cards import SEATS
from loveletter.engines.sampled.core.inference import Inference
from loveletter.engines.sampled.core.lineup import Lineup, Player, line_up
from loveletter.engines.sampled.core.playout import play_rounds
from loveletter.engines.sampled.files import SampledTable
from loveletter.engines.sampled.seating import Seating
from loveletter.engines.sampled.valuation import value_moves
from loveletter.engines.store import BUNDLED, Store
from loveletter.errors import LoveLetterError
from loveletter.rules import Game, Move, Play, Round, View

_ROUNDS_FOR_MATCH_ODDS = 4000


class CompiledPolicy:
    """A `ViewPolicy` whose answers come from the same kernels that play it in the arena."""

    def __init__(self, player: Player, only_for: Game | None = None) -> None:
        self._player, self._only_for = player, only_for

    def player_in(self, game: Game) -> Player:
        """What plays this policy in a kernel."""
        self._check(game)
        return self._player

    def choose(self, view: View) -> dict[Move, float]:
        self._check(view.game)
        require_decision(view)
        inference = Inference(view, self._lineup, 0)
        options = inference.decide()
        shares = inference.work.decision.policy[options].tolist()
        total = sum(shares)
        return {m: s / total for m, s in zip(view.legal_moves, shares, strict=True) if s > 0}

    def _check(self, game: Game) -> None:
        if self._only_for not in (None, game):
            raise LoveLetterError("this table is for another game")

    @functools.cached_property
    def _lineup(self) -> Lineup:
        return line_up([self._player] * SEATS)


class SampledSolution(CompiledPolicy):
    """Strong play, with no guarantee. Values and beliefs are sampled for each view."""

    def __init__(self, table: SampledTable) -> None:
        super().__init__(table.weights, table.game)
        self.table = table

    @staticmethod
    def load(game: Game, store: Store | None = None) -> "SampledSolution":
        return SampledSolution(files.find_sampled_table(store or Store.at(None), game))

    @property
    def game(self) -> Game:
        return self.table.game

    @functools.cached_property
    def sampler(self) -> Sampler:
        return Sampler(self.table.weights, self.game)

    def choose(self, view: View) -> dict[Move, float]:
        # The network weighs the first of two targets otherwise than the second.
        if view.seat and any(isinstance(m, Play) and m.second for m in view.legal_moves):
            seating = Seating.of(view)
            return {seating.back.move(m): p for m, p in self.choose(seating.view(view)).items()}
        return mended(view, super().choose(view))

    def analyse(self, view: View, **options: Unpack[Options]) -> Analysis:
        self._check(view.game)
        require_decision(view)
        query = Query.of(options, has_certificate=False)
        found = self.sampler.analyse(view, query, self.choose, self._odds, self.table.digest)
        return replace(found, notes=(*self.table.notes, *house_rule_notes(self.game), *found.notes))

    def store_first_moves(self, views: Iterable[View], effort: float) -> Path:
        """Works out ahead the starter's first decisions in one set-up, as seen from seat 0."""
        query, by_hand = Query.of({}, has_certificate=False), {}
        for view in views:
            task = self.sampler.task(view, query, self.choose(view), self._odds)
            by_hand[view.hand] = value_moves(task, query.seed, effort=effort)
        path = first_moves.path_of(self.game, view.face_up)
        first_moves.write(path, self.table.digest, by_hand)
        return path

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.table,)

    @functools.cached_property
    def _odds(self) -> MatchOdds:
        seeds = np.arange(_ROUNDS_FOR_MATCH_ODDS)
        rounds = play_rounds(self.game, [self.table.weights] * self.game.players, seeds, 0 * seeds)
        return match_odds(self.game, endings_of(*rounds))


@functools.lru_cache(maxsize=32)
def stand_in(game: Game) -> SampledSolution:
    """The network that plays out the rounds of an exact game, whose tables are too slow."""
    table = files.find_sampled_table(Store((BUNDLED,)), Game(game.edition))
    return SampledSolution(replace(table, game=game))


def warm_up_sampling() -> None:
    """Compiles or loads every kernel that advice runs, on a first turn and on a last.

    With a seed of its own, a first turn is not looked up.
    """
    for game in (Game(face_up=0), Game(deck=(0, 0, 0, 4, 0, 0, 0, 0), face_up=0)):
        stand_in(game).analyse(Round.shuffled(game, 0).view(0), seconds=0, seed=1)


def house_rule_notes(game: Game) -> tuple[str, ...]:
    """For a network, which is trained under every rule for ties, but with no match in mind."""
    rule = f"the figures follow the house rule that the match goes to {game.goal}"
    return (f"{rule}, but the table was trained without it",) * ("goal" in game.house_rules)

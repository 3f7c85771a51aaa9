"""A table of the sampled engine as a `Solution`."""

import functools
from collections.abc import Collection
from dataclasses import replace

import numpy as np

from loveletter.policies.analysis import Analysis, Query, Reputations
from loveletter.policies.compiled import CompiledPolicy
from loveletter.policies.coverage import house_rule_notes
from loveletter.policies.deductions import mended
from loveletter.policies.match_odds import MatchOdds, endings_of, match_odds
from loveletter.policies.rivals import chosen_rivals
from loveletter.policies.sampler import Sampler
from loveletter.rules import CLASSIC, Game, Move, Round, View
from loveletter.sampled import bluffs, play_rounds
from loveletter.tables import sampled
from loveletter.tables.sampled import SampledTable
from loveletter.tables.store import BUNDLED, Store

_ROUNDS_FOR_MATCH_ODDS = 4000


class SampledSolution(CompiledPolicy):
    """Strong play, with no guarantee. Values and beliefs are sampled for each view."""

    def __init__(self, table: SampledTable) -> None:
        super().__init__(table.weights, table.game)
        self.table = table

    @staticmethod
    def load(game: Game, store: Store | None = None) -> "SampledSolution":
        table = sampled.find(store or Store.at(None), game.without_house_rules)
        return SampledSolution(replace(table, game=game))

    @property
    def game(self) -> Game:
        return self.table.game

    @functools.cached_property
    def sampler(self) -> Sampler:
        return Sampler(self.table.weights, self.game)

    def choose(self, view: View) -> dict[Move, float]:
        return mended(view, super().choose(view), bluffs=bluffs(self.table.weights))

    def analyse(
        self,
        view: View,
        *,
        seed: int = 0,
        seconds: float | None = None,
        rivals: str | None = None,
        search: bool | None = None,
        also: Collection[Move] = (),
        effort: float = 1.0,
        reputations: Reputations | None = None,
    ) -> Analysis:
        model = chosen_rivals(rivals, has_certificate=False)
        query = Query(model, search is not False, seed, seconds, also, effort, reputations)
        found = self.sampler.analyse(view, query, self.choose(view), self._odds, self.table.digest)
        return replace(found, notes=(*self.table.notes, *house_rule_notes(self.game), *found.notes))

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
    trained_on = Game(game.edition, face_up=0 if game.edition == CLASSIC else None)
    return SampledSolution(replace(sampled.find(Store((BUNDLED,)), trained_on), game=game))


def warm_up() -> None:
    """Compiles or loads every kernel that advice runs, on a first turn and on a last."""
    for game in (Game(face_up=0), Game(deck=(0, 0, 0, 4, 0, 0, 0, 0), face_up=0)):
        stand_in(game).analyse(Round.shuffled(game, 0).view(0), seconds=0)
